#include "expr/functions/time/calls.h"

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <arrow/scalar.h>
#include <arrow/type.h>

#include "base/concat.h"
#include "expr/bind/coercion.h"
#include "expr/functions/functions.h"
#include "expr/functions/text/operands.h"
#include "expr/functions/time/instants.h"
#include "expr/functions/time/kernels.h"
#include "expr/operators/arithmetic/kernels.h"
#include "expr/operators/operators.h"

namespace broadhead::expr {
namespace {

bool HasNullType(const NodePtr& node) { return node->type()->id() == arrow::Type::NA; }

arrow::Status CheckTime(const Binder& binder, const Syntax& syntax, const Node& node, Takes takes) {
  const Family family = FamilyOf(node.type());
  const bool is_length =
      family == Family::kDuration || node.type()->id() == arrow::Type::INTERVAL_MONTH_DAY_NANO;
  if (family == Family::kNull || family == Family::kInstant ||
      (family == Family::kTimeOfDay && takes >= Takes::kAlsoTimesOfDay) ||
      (is_length && takes == Takes::kAlsoLengths)) {
    return arrow::Status::OK();
  }
  return binder.source()->Error(
      syntax.span,
      Concat("expected a date or a timestamp, but ", binder.Describe(syntax, node),
             family == Family::kNumber ? ". Use to_timestamp for seconds, or epoch_ms" : ""));
}

/// The part that the first argument names.
arrow::Result<const DatePart*> BindPartName(const Binder& binder, const Syntax& call) {
  const Syntax& syntax = *call.operands[0];
  ARROW_ASSIGN_OR_RAISE(const std::string word,
                        BindConstantString(binder, syntax, "a part such as 'day'"));
  return PointAt(binder, syntax, DatePart::Find(word));
}

arrow::Result<TimeStep> BindStepName(const Binder& binder, const Syntax& call) {
  ARROW_ASSIGN_OR_RAISE(const DatePart* part, BindPartName(binder, call));
  if (part->step.kind != TimeStep::Kind::kNone) return part->step;
  return binder.source()->Error(call.operands[0]->span, "this part is no unit of time");
}

/// `part` of the last argument.
arrow::Result<NodePtr> BindPartOfLast(const Binder& binder, const Syntax& call,
                                      const DatePart& part) {
  ARROW_ASSIGN_OR_RAISE(NodePtr times,
                        BindTime(binder, call, call.operands.size() - 1, Takes::kAlsoLengths));
  if (HasNullType(times))
    return MakeNull(part.of_time != nullptr ? arrow::int64() : arrow::float64());
  const auto extract = [&part](const Arguments& in, auto* pool) {
    return ExtractPart(part, in[0], pool);
  };
  return binder.FallibleCall(call, extract, {std::move(times)});
}

arrow::Result<Interval> BindWidth(const Binder& binder, const Syntax& syntax) {
  ARROW_ASSIGN_OR_RAISE(const NodePtr node, binder.BindBeside(syntax, nullptr));
  const arrow::Datum* const constant = node->constant();
  Interval width{};
  if (const std::optional<std::string> text = ConstantString(*node)) {
    ARROW_ASSIGN_OR_RAISE(width, PointAt(binder, syntax, ParseIntervalLiteral(*text)));
  } else if (constant != nullptr && constant->null_count() == 0 &&
             node->type()->id() == arrow::Type::INTERVAL_MONTH_DAY_NANO) {
    width = constant->scalar_as<arrow::MonthDayNanoIntervalScalar>().value;
  }
  const Int128 nanos = Int128{width.days} * kNanosPerDay + width.nanoseconds;
  if (width.months == 0 ? nanos > 0 : width.months > 0 && nanos == 0) return width;
  return binder.source()->Error(syntax.span,
                                "expected a positive constant such as INTERVAL '5 minutes', with "
                                "either months or shorter units");
}

}  // namespace

arrow::Result<NodePtr> BindTime(const Binder& binder, const Syntax& call, size_t place, Takes takes,
                                arrow::TimeUnit::type unit) {
  const Syntax& syntax = *call.operands[place];
  ARROW_ASSIGN_OR_RAISE(NodePtr node, binder.BindBeside(syntax, nullptr));
  ARROW_ASSIGN_OR_RAISE(node, AsInstants(binder, call, {&syntax, node}, unit));
  ARROW_RETURN_NOT_OK(CheckTime(binder, syntax, *node, takes));
  return node;
}

arrow::Result<NodePtr> BindNow(const Binder& binder, const Syntax& /*call*/) {
  const auto now = std::chrono::floor<std::chrono::microseconds>(binder.source()->now());
  return MakeConstant(std::make_shared<arrow::TimestampScalar>(now.time_since_epoch().count(),
                                                               arrow::TimeUnit::MICRO, "UTC"));
}

arrow::Result<NodePtr> BindToday(const Binder& binder, const Syntax& /*call*/) {
  const auto today = std::chrono::floor<std::chrono::days>(binder.source()->now());
  return MakeConstant(std::make_shared<arrow::Date32Scalar>(
      static_cast<int32_t>(today.time_since_epoch().count())));
}

arrow::Result<NodePtr> BindDatePart(const Binder& binder, const Syntax& call) {
  ARROW_ASSIGN_OR_RAISE(const DatePart* part, BindPartName(binder, call));
  return BindPartOfLast(binder, call, *part);
}

arrow::Result<NodePtr> BindNamedPart(const Binder& binder, const Syntax& call) {
  ARROW_ASSIGN_OR_RAISE(const DatePart* part, DatePart::Find(call.text));
  return BindPartOfLast(binder, call, *part);
}

arrow::Result<NodePtr> BindDateTrunc(const Binder& binder, const Syntax& call) {
  ARROW_ASSIGN_OR_RAISE(const TimeStep step, BindStepName(binder, call));
  ARROW_ASSIGN_OR_RAISE(NodePtr times, BindTime(binder, call, 1, Takes::kInstants));
  if (HasNullType(times)) return times;
  const auto truncate = [step](const Arguments& in, auto* pool) {
    return TruncateTimes(step, in[0], pool);
  };
  return binder.FallibleCall(call, truncate, {std::move(times)});
}

arrow::Result<NodePtr> BindDateDiff(const Binder& binder, const Syntax& call) {
  ARROW_ASSIGN_OR_RAISE(const TimeStep step, BindStepName(binder, call));
  std::vector<NodePtr> ends(2);
  for (size_t i = 0; i < 2; ++i) {
    ARROW_ASSIGN_OR_RAISE(ends[i], binder.BindBeside(*call.operands[i + 1], nullptr));
  }
  for (size_t i = 0; i < 2; ++i) {
    const Syntax& syntax = *call.operands[i + 1];
    ARROW_ASSIGN_OR_RAISE(ends[i],
                          AsInstants(binder, call, {&syntax, ends[i]}, arrow::TimeUnit::MICRO,
                                     ZoneOf(*ends[1 - i]->type())));
    ARROW_RETURN_NOT_OK(CheckTime(binder, syntax, *ends[i], Takes::kAlsoTimesOfDay));
  }
  if (HasNullType(ends[0]) || HasNullType(ends[1])) return MakeNull(arrow::int64());
  ARROW_RETURN_NOT_OK(ShareZone(binder, call.span, ends));
  const auto count = [step](const Arguments& in, auto* pool) {
    return CountSteps(step, in[0], in[1], pool);
  };
  return binder.FallibleCall(call, count, std::move(ends));
}

arrow::Result<NodePtr> BindTimeBucket(const Binder& binder, const Syntax& call) {
  ARROW_ASSIGN_OR_RAISE(const Interval width, BindWidth(binder, *call.operands[0]));
  const auto unit =
      width.nanoseconds % kMicroNanos == 0 ? arrow::TimeUnit::MICRO : arrow::TimeUnit::NANO;
  ARROW_ASSIGN_OR_RAISE(NodePtr times, BindTime(binder, call, 1, Takes::kInstants, unit));
  if (HasNullType(times)) return times;
  const auto bucket = [width](const Arguments& in, auto* pool) {
    return BucketTimes(width, in[0], pool);
  };
  return binder.FallibleCall(call, bucket, {std::move(times)});
}

arrow::Result<NodePtr> BindTimezone(const Binder& binder, const Syntax& call) {
  ARROW_ASSIGN_OR_RAISE(NodePtr zones, BindText(binder, *call.operands[0]));
  if (const std::optional<std::string> name = ConstantString(*zones)) {
    ARROW_RETURN_NOT_OK(PointAt(binder, *call.operands[0], TimeZone::Find(*name).status()));
  }
  ARROW_ASSIGN_OR_RAISE(NodePtr times,
                        BindTime(binder, call, 1, Takes::kInstants, arrow::TimeUnit::NANO));
  if (HasNullType(times)) return times;
  const auto convert = [](const Arguments& in, auto* pool) {
    return Apply("timezone", AtTimeZone, in, pool);
  };
  return binder.FallibleCall(call, convert, {std::move(zones), std::move(times)});
}

arrow::Result<NodePtr> BindToInterval(const Binder& binder, const Syntax& call) {
  const Syntax& syntax = *call.operands[0];
  ARROW_ASSIGN_OR_RAISE(NodePtr counts, binder.BindBeside(syntax, nullptr));
  if (HasNullType(counts)) return counts;
  const std::string_view unit = FindEntry(call.text)->name.substr(std::string_view("to_").size());
  ARROW_ASSIGN_OR_RAISE(const Interval length, ParseIntervalLiteral(Concat("1 ", unit)));
  NodePtr one = MakeConstant(std::make_shared<arrow::MonthDayNanoIntervalScalar>(length));
  Kernel multiply = TimeArithmetic(Arithmetic::kMultiply, *one, *counts);
  if (multiply == nullptr) return binder.WrongType(syntax, *counts, "a number");
  return binder.FallibleCall(call, std::move(multiply), {std::move(one), std::move(counts)});
}

}  // namespace broadhead::expr
