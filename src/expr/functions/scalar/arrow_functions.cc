// Calls of Arrow's own scalar functions, for the names that the table lacks.

#include "expr/functions/functions.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/array/array_primitive.h>
#include <arrow/compute/function.h>
#include <arrow/compute/initialize.h>
#include <arrow/compute/registry.h>
#include <arrow/type_traits.h>
#include <arrow/util/string.h>

#include "base/concat.h"
#include "broadhead/error.h"
#include "broadhead/text.h"
#include "expr/bind/coercion.h"
#include "expr/eval/datums.h"
#include "expr/functions/scalar/kernels.h"
#include "expr/operators/equality/comparison.h"
#include "expr/operators/operators.h"
#include "types/text/spelling.h"
#include "types/traits.h"

namespace broadhead::expr {
namespace {

using ArrowFunction = arrow::compute::Function;

// These are our operators by another name, and so they mean the same.

constexpr auto kArithmeticNames = std::to_array<std::pair<std::string_view, Arithmetic>>({
    {"add", Arithmetic::kAdd},
    {"subtract", Arithmetic::kSubtract},
    {"multiply", Arithmetic::kMultiply},
    {"divide", Arithmetic::kDivide},
    {"remainder", Arithmetic::kRemainder},
    {"modulo", Arithmetic::kModulo},
});

/// These pick one of their arguments, from the given place on. Arrow would round those to one type.
constexpr auto kPickers = std::to_array<std::pair<std::string_view, size_t>>({
    {"case_when", 1},
    {"choose", 1},
    {"if_else", 1},
    {"max_element_wise", 0},
    {"min_element_wise", 0},
});

/// What SQL also calls some of Arrow's functions.
constexpr auto kSqlNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"ceiling", "ceil"},
    {"isfinite", "is_finite"},
    {"isinf", "is_inf"},
    {"isnan", "is_nan"},
    {"pow", "power"},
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
    return "has no limit on its result. Use repeat";
  }
  return function.is_pure() ? "" : "gives other values each time, which an expression must not";
}

arrow::Result<std::string> Advise(const std::string& name) {
  std::string ours = AdviseOnFunction(name);
  if (ours.ends_with('?')) return ours;
  ARROW_ASSIGN_OR_RAISE(const std::vector<std::string> names, CallableArrowNames());
  const std::vector<std::string_view> spellings(names.begin(), names.end());
  const auto closest = internal::ClosestName(name, spellings);
  return closest ? Concat("Did you mean ", *closest, "?") : ours;
}

arrow::Status CheckArity(const SourceText& source, const ArrowFunction& function,
                         const Syntax& call) {
  const auto [least, takes_more] = function.arity();
  const auto count = static_cast<int>(call.operands.size());
  if (function.name() == "round" && count == 2) return arrow::Status::OK();
  // With no argument, a function could not tell how many rows there are.
  if (count == least ? count > 0 : takes_more && count > least) return arrow::Status::OK();
  std::string parameters;
  for (const std::string& name : function.doc().arg_names) {
    parameters += Concat(parameters.empty() ? "" : ", ", name);
  }
  return source.Error(call.span,
                      Concat("expected ", function.name(), "(", parameters, "), found ",
                             std::to_string(count), count == 1 ? " argument" : " arguments"));
}

/// Few of Arrow's kernels take views.
arrow::Result<NodePtr> WithoutViews(const Binder& binder, const Syntax& syntax, NodePtr node) {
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

arrow::Result<std::vector<NodePtr>> BindArguments(const Binder& binder, const Syntax& call,
                                                  std::string_view name) {
  size_t first_picked = call.operands.size();
  for (const auto& [picker, place] : kPickers) {
    if (name == picker) first_picked = place;
  }
  std::vector<NodePtr> nodes;
  std::vector<const Syntax*> picked;
  for (const auto& operand : call.operands) {
    if (nodes.size() == first_picked) {
      picked.push_back(operand.get());
    } else {
      ARROW_RETURN_NOT_OK(binder.BindBeside(*operand, nullptr).Value(&nodes.emplace_back()));
    }
  }
  ARROW_ASSIGN_OR_RAISE(const std::vector<NodePtr> unified, BindUnified(binder, picked));
  nodes.insert(nodes.end(), unified.begin(), unified.end());
  for (size_t i = 0; i < nodes.size(); ++i) {
    ARROW_ASSIGN_OR_RAISE(nodes[i], WithoutViews(binder, *call.operands[i], nodes[i]));
  }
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

/// Ours, where Arrow's own could give a wrong result.
Kernel KernelFor(const std::string& name) {
  for (const auto find : {MathKernel, RoundingKernel, CalendarKernel}) {
    if (Kernel kernel = find(name)) return kernel;
  }
  return [name](const Arguments& in, auto* pool) { return CallWithinBounds(name, in, pool); };
}

/// Gives literals the types, and times the zone, that `kernel` needs.
arrow::Status FitArguments(const Binder& binder, const Syntax& call, std::string_view name,
                           const Kernel& kernel, std::vector<NodePtr>& nodes) {
  if (RoundingKernel(name) != nullptr) {
    const arrow::Type::type count = nodes.back()->type()->id();
    if (nodes.size() == 1 || arrow::is_integer(count) || count == arrow::Type::NA)
      return arrow::Status::OK();
    return binder.WrongType(*call.operands[1], *nodes[1], "an integer count of digits");
  }
  // No integer is a negative power of another.
  if (UncheckedName(name) == "power" && call.operands[1]->kind == Syntax::Kind::kNumber &&
      call.operands[1]->text.starts_with('-')) {
    return binder.BindBeside(*call.operands[1], arrow::float64()).Value(&nodes[1]);
  }
  // Arrow would make a uint64 meet a literal as an int64, and then fail on the large ones.
  const auto is_uint64 = [](const NodePtr& it) { return it->type()->id() == arrow::Type::UINT64; };
  const bool is_picker =
      std::ranges::count(kPickers, name, &decltype(kPickers)::value_type::first) > 0;
  if (!is_picker && (std::ranges::any_of(nodes, is_uint64) || !CheckTypes(kernel, nodes).ok())) {
    ARROW_RETURN_NOT_OK(RetypeLiterals(binder, call, nodes));
  }
  return CalendarKernel(name) != nullptr ? ShareZone(binder, call.span, nodes)
                                         : arrow::Status::OK();
}

arrow::Result<NodePtr> BindKnown(const Binder& binder, const Syntax& call,
                                 const std::string& name) {
  const std::string_view plain = UncheckedName(name);
  if (plain == "negate") return BindSign(binder, call, /*negates=*/true);
  for (const auto& [known, operation] : kArithmeticNames) {
    if (plain == known) return BindArithmetic(binder, call, operation);
  }
  for (size_t i = 0; i < kArrowComparisons.size(); ++i) {
    if (plain == kArrowComparisons[i])
      return binder.BindComparison(static_cast<Comparison>(i), call);
  }
  ARROW_ASSIGN_OR_RAISE(std::vector<NodePtr> nodes, BindArguments(binder, call, name));
  const Kernel kernel = KernelFor(name);
  ARROW_RETURN_NOT_OK(FitArguments(binder, call, name, kernel, nodes));
  // These round to whole days, so a time of day could become 24:00:00, which is none.
  if (name.ends_with("_temporal") && arrow::is_time(nodes[0]->type()->id())) {
    return binder.WrongType(*call.operands[0], *nodes[0], "a date or a timestamp");
  }
  // A usage error, such as for an unknown zone, says more than the types would.
  const arrow::Status taken = CheckTypes(kernel, nodes);
  if (taken.ok() || (taken.IsInvalid() && IsUsageError(taken)))
    return binder.FallibleCall(call, kernel, std::move(nodes));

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

}  // namespace

arrow::Result<std::vector<std::string>> CallableArrowNames() {
  ARROW_RETURN_NOT_OK(arrow::compute::Initialize());
  std::vector<std::string> names = arrow::compute::GetFunctionRegistry()->GetFunctionNames();
  std::erase_if(names, [](const std::string& name) {
    const std::shared_ptr<ArrowFunction> function = Find(name);
    return FindEntry(name) != nullptr || name.starts_with(kArrowFunctionPrefix) ||
           !Obstacle(*function).empty();
  });
  std::ranges::sort(names);
  return names;
}

arrow::Result<NodePtr> BindArrowFunction(const Binder& binder, const Syntax& call) {
  ARROW_RETURN_NOT_OK(arrow::compute::Initialize());
  const SourceText& source = *binder.source();
  std::string name = arrow::internal::AsciiToLower(call.text);
  for (const auto& [in_sql, in_arrow] : kSqlNames) {
    if (name == in_sql) name = in_arrow;
  }
  const std::shared_ptr<ArrowFunction> function = Find(name);
  if (function == nullptr) {
    ARROW_ASSIGN_OR_RAISE(const std::string advice, Advise(name));
    return source.Error(call.span, Concat("unknown function ", Abridged(call.text), ". ", advice));
  }
  if (const std::string_view obstacle = Obstacle(*function); !obstacle.empty()) {
    const std::string of_lists = "array_" + name;
    const std::string advice =
        FindEntry(of_lists) != nullptr ? ". For a list, use " + of_lists : "";
    return source.Error(call.span, Concat("Arrow's function ", name, " ", obstacle, advice));
  }
  ARROW_RETURN_NOT_OK(CheckArity(source, *function, call));
  return BindKnown(binder, call, name);
}

}  // namespace broadhead::expr
