#include "expr/arrow_functions.h"

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <arrow/array/array_primitive.h>
#include <arrow/compute/function.h>
#include <arrow/compute/initialize.h>
#include <arrow/compute/registry.h>
#include <arrow/type_traits.h>
#include <arrow/util/string.h>

#include "broadhead/text.h"
#include "expr/concat.h"
#include "expr/functions.h"
#include "expr/json_text.h"
#include "expr/names.h"
#include "expr/operators/cast.h"
#include "expr/operators/time_arithmetic.h"
#include "expr/operators/zones.h"
#include "expr/time_literal.h"
#include "expr/values.h"

namespace broadhead::expr {
namespace {

using ArrowFunction = arrow::compute::Function;

/// These wrap around where an integer overflows, so their checked forms run in their place.
constexpr auto kUnchecked = std::to_array<std::string_view>(
    {"abs", "add", "divide", "modulo", "multiply", "negate", "power", "remainder", "shift_left",
     "shift_right", "subtract"});

/// These read a timestamp as its zone's clocks show it. Arrow forgets daylight saving after 2037,
/// so they are given that reading in its place.
constexpr auto kReadClocks = std::to_array<std::string_view>(
    {"day", "day_of_week", "day_of_year", "hour", "is_leap_year", "iso_calendar", "iso_week",
     "iso_year", "local_timestamp", "minute", "month", "quarter", "us_week", "us_year", "week",
     "year", "year_month_day"});

constexpr const char* kRoundToDigits = "round_binary";

/// Past the largest power of ten that a double holds, Arrow would leave a number unrounded. It also
/// takes a step for each digit, so a huge count would all but hang.
constexpr int kMostDigits = std::numeric_limits<double>::max_exponent10;

/// What SQL calls some functions. They differ in details, so these are only suggested.
constexpr auto kSqlNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"char_length", "utf8_length"},
    {"greatest", "max_element_wise"},
    {"ifnull", "coalesce"},
    {"least", "min_element_wise"},
    {"length", "utf8_length or array_length"},
    {"lower", "utf8_lower"},
    {"nvl", "coalesce"},
    {"pow", "power"},
    {"trim", "utf8_trim_whitespace"},
    {"upper", "utf8_upper"},
});

std::shared_ptr<ArrowFunction> Find(const std::string& name) {
  return arrow::compute::GetFunctionRegistry()->GetFunction(name).ValueOr(nullptr);
}

/// Why an expression cannot call `function`. Empty if it can.
std::string_view Obstacle(const ArrowFunction& function) {
  if (function.kind() != ArrowFunction::SCALAR) return "works on whole columns, not row by row";
  if (function.doc().options_required) return "needs options, which an expression cannot give";
  // The size of its result wraps around, and it then writes past the end.
  if (function.name() == "binary_repeat") {
    return "has no limit on its result. Use array_to_string(array_repeat(text, count), '')";
  }
  return function.is_pure() ? "" : "gives other values each time, which an expression must not";
}

std::string Advise(const std::string& name) {
  for (const auto& [sql, arrows] : kSqlNames) {
    if (name == sql) return Concat("Did you mean ", arrows, "?");
  }
  std::string ours = AdviseOnFunction(name);
  if (ours.ends_with('?')) return ours;
  std::vector<std::string> names = arrow::compute::GetFunctionRegistry()->GetFunctionNames();
  std::erase_if(names, [](const std::string& known) { return !Obstacle(*Find(known)).empty(); });
  const std::vector<std::string_view> spellings(names.begin(), names.end());
  const auto closest = internal::ClosestName(name, spellings);
  return closest ? Concat("Did you mean ", *closest, "?") : ours;
}

arrow::Status CheckArity(const Source& source, const ArrowFunction& function, const Syntax& call) {
  const auto [least, takes_more] = function.arity();
  const auto count = static_cast<int>(call.operands.size());
  // With no argument, a function could not tell how many rows there are.
  if (count == least ? count > 0 : takes_more && count > least) return arrow::Status::OK();
  std::string parameters;
  for (const std::string& name : function.doc().arg_names) {
    parameters += Concat(parameters.empty() ? "" : ", ", name);
  }
  if (function.name() == "round") parameters += " [, digits]";
  return source.Error(call.span,
                      Concat("expected ", function.name(), "(", parameters, "), found ",
                             std::to_string(count), count == 1 ? " argument" : " arguments"));
}

/// Few of Arrow's kernels take views.
arrow::Result<NodePtr> BindArgument(const Binder& binder, const Syntax& syntax) {
  ARROW_ASSIGN_OR_RAISE(NodePtr node, binder.BindBeside(syntax, nullptr));
  if (!arrow::is_binary_view_like(node->type()->id())) return node;
  const bool is_string = node->type()->id() == arrow::Type::STRING_VIEW;
  return CastNode(binder, syntax, std::move(node), is_string ? arrow::utf8() : arrow::binary());
}

/// Types each literal to meet the first argument that is none.
arrow::Status RetypeLiterals(const Binder& binder, const Syntax& call,
                             std::vector<NodePtr>& nodes) {
  const auto guide = std::ranges::find_if_not(call.operands, &Syntax::is_literal);
  if (guide == call.operands.end()) return arrow::Status::OK();
  const TypePtr type = nodes[guide - call.operands.begin()]->type();
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (!call.operands[i]->is_literal()) continue;
    ARROW_ASSIGN_OR_RAISE(nodes[i], binder.BindBeside(*call.operands[i], type));
  }
  return arrow::Status::OK();
}

arrow::Result<std::vector<NodePtr>> BindArguments(const Binder& binder, const Syntax& call) {
  std::vector<NodePtr> nodes;
  for (const auto& operand : call.operands) {
    ARROW_RETURN_NOT_OK(BindArgument(binder, *operand).Value(&nodes.emplace_back()));
  }
  ARROW_RETURN_NOT_OK(ShareZone(binder, call.span, nodes));
  return nodes;
}

/// Fails unless each value is null or from `least` to `most`. `what` names one of them.
arrow::Status CheckRange(const arrow::Datum& values, std::string_view what, int64_t least,
                         int64_t most, arrow::MemoryPool* pool) {
  const auto out_of_range = [&] {
    return arrow::Status::Invalid("expected ", what, " from ", least, " to ", most);
  };
  const arrow::Result<arrow::Datum> integers = Cast(values, arrow::int64(), pool);
  if (!integers.ok()) return integers.status().IsInvalid() ? out_of_range() : integers.status();
  ARROW_ASSIGN_OR_RAISE(const ArrayPtr all, AsArray(*integers, pool));
  for (const std::optional<int64_t> value : arrow::Int64Array(all->data())) {
    if (value.has_value() && (*value < least || *value > most)) return out_of_range();
  }
  return arrow::Status::OK();
}

arrow::Result<arrow::Datum> CallWithinBounds(const std::string& name, const Arguments& in,
                                             arrow::MemoryPool* pool) {
  // Arrow's own check overflows for the largest int64, and it then reads past a buffer.
  if (name == "choose") {
    ARROW_RETURN_NOT_OK(CheckRange(in[0], "an index", 0, std::ssize(in) - 2, pool));
  }
  return CallArrow(name, in, pool);
}

arrow::Result<NodePtr> BindKnown(const Binder& binder, const Syntax& call, std::string name,
                                 std::vector<NodePtr> nodes) {
  // A count of digits does not meet the number.
  const bool retypes = name != kRoundToDigits;
  const Kernel kernel = std::bind_front(CallWithinBounds, std::move(name));
  // Arrow would make a uint64 meet a literal as an int64, and then fail on the large ones.
  const auto is_uint64 = [](const NodePtr& it) { return it->type()->id() == arrow::Type::UINT64; };
  if (retypes && (std::ranges::any_of(nodes, is_uint64) || !CheckTypes(kernel, nodes).ok())) {
    ARROW_RETURN_NOT_OK(RetypeLiterals(binder, call, nodes));
  }
  if (CheckTypes(kernel, nodes).ok()) return binder.FallibleCall(call, kernel, std::move(nodes));

  std::string types;
  for (size_t i = 0; i < nodes.size(); ++i) {
    // Had the column any values, the function might well take them.
    if (nodes[i]->type()->id() == arrow::Type::NA) return MakeNull(arrow::null());
    types += Concat(i == 0 ? "" : ", and ", binder.Describe(*call.operands[i], *nodes[i]));
  }
  const bool has_json =
      std::ranges::any_of(nodes, [](const auto& it) { return IsJson(*it->type()); });
  return binder.source()->Error(call.span,
                                Concat(call.text, " cannot take these arguments: ", types,
                                       has_json ? ". CAST reads a value out of JSON text" : ""));
}

/// SQL's round(x, digits), which Arrow has under another name, and for int32 alone.
arrow::Result<NodePtr> BindRoundToDigits(const Binder& binder, const Syntax& call) {
  const Syntax& count = *call.operands[1];
  ARROW_ASSIGN_OR_RAISE(std::vector<NodePtr> nodes, BindArguments(binder, call));
  const arrow::Type::type id = nodes[1]->type()->id();
  if (!arrow::is_integer(id) && id != arrow::Type::NA) {
    return binder.WrongType(count, *nodes[1], "an integer count of digits");
  }
  // Arrow lets -19 pass for a uint64, and then divides by zero.
  const int least = nodes[0]->type()->id() == arrow::Type::UINT64 ? -18 : -kMostDigits;
  const auto narrow = [least](const Arguments& in, auto* pool) -> arrow::Result<arrow::Datum> {
    ARROW_RETURN_NOT_OK(CheckRange(in[0], "a count of digits", least, kMostDigits, pool));
    return Cast(in[0], arrow::int32(), pool);
  };
  ARROW_ASSIGN_OR_RAISE(nodes[1], binder.FallibleCall(count, narrow, {nodes[1]}));
  return BindKnown(binder, call, kRoundToDigits, std::move(nodes));
}

}  // namespace

arrow::Result<NodePtr> BindArrowFunction(const Binder& binder, const Syntax& call) {
  ARROW_RETURN_NOT_OK(arrow::compute::Initialize());
  const Source& source = *binder.source();
  std::string name = arrow::internal::AsciiToLower(call.text);
  if ((name == "round" || name == kRoundToDigits) && call.operands.size() == 2)
    return BindRoundToDigits(binder, call);
  const std::shared_ptr<ArrowFunction> function = Find(name);
  if (function == nullptr) {
    return source.Error(call.span,
                        Concat("unknown function ", Abridged(call.text), ". ", Advise(name)));
  }
  if (const std::string_view obstacle = Obstacle(*function); !obstacle.empty()) {
    const std::string of_lists = "array_" + name;
    const std::string advice =
        FindEntry(of_lists) != nullptr ? ". For a list, use " + of_lists : "";
    return source.Error(call.span, Concat("Arrow's function ", name, " ", obstacle, advice));
  }
  ARROW_RETURN_NOT_OK(CheckArity(source, *function, call));
  if (std::ranges::count(kUnchecked, name) > 0) name += "_checked";
  ARROW_ASSIGN_OR_RAISE(std::vector<NodePtr> nodes, BindArguments(binder, call));
  // These round to whole days, so a time of day could become 24:00:00, which is none.
  if (name.ends_with("_temporal") && arrow::is_time(nodes[0]->type()->id())) {
    return binder.WrongType(*call.operands[0], *nodes[0], "a date or a timestamp");
  }
  const bool reads_clocks = std::ranges::count(kReadClocks, name) > 0;
  const std::string zone = reads_clocks ? ZoneOf(*nodes[0]->type()) : "";
  if (!zone.empty() && zone != "UTC") {
    const auto read = [](const Arguments& in, auto* pool) { return LocalTimes(in[0], pool); };
    ARROW_ASSIGN_OR_RAISE(nodes[0], binder.FallibleCall(call, read, {nodes[0]}));
  }
  return BindKnown(binder, call, std::move(name), std::move(nodes));
}

}  // namespace broadhead::expr
