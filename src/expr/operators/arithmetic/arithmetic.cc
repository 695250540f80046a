// `+`, `-`, `*`, `/`, `//` and `%`. Overflow and division by zero are errors.

#include "expr/operators/operators.h"
#include "expr/parse/time_literal.h"

#include <algorithm>
#include <array>
#include <utility>

#include <arrow/scalar.h>
#include <arrow/type_traits.h>

#include "base/concat.h"
#include "expr/bind/coercion.h"
#include "expr/bind/literals.h"
#include "expr/functions/functions.h"
#include "expr/functions/time/instants.h"
#include "expr/operators/arithmetic/kernels.h"
#include "types/traits.h"

namespace broadhead::expr {
namespace {

using Kind = Syntax::Kind;

/// In the order of Arithmetic.
constexpr std::array kVerbs = {"add",    "subtract",           "multiply",       "divide",
                               "divide", "take the remainder", "take the modulo"};

/// Whether `syntax` gives a length or a position. Those are uint64, but far from its limit.
bool IsCount(const Syntax& syntax) {
  constexpr auto kCounting = std::to_array<std::string_view>(
      {"array_length", "array_ndims", "array_position", "cardinality"});
  const FunctionEntry* function = syntax.kind == Kind::kCall ? FindEntry(syntax.text) : nullptr;
  if (function == nullptr) return false;
  if (function->name != "coalesce") return std::ranges::count(kCounting, function->name) > 0;
  return IsCount(*syntax.operands[0]);
}

/// `other` is the type of the other side, if that is known.
arrow::Result<NodePtr> BindSide(const Binder& binder, Arithmetic operation, const Syntax& syntax,
                                const TypePtr& other) {
  // So that `nanoseconds // 1e9` is exact.
  if (syntax.kind == Kind::kNumber && operation >= Arithmetic::kQuotient && other != nullptr &&
      IsWhole(*other)) {
    ARROW_ASSIGN_OR_RAISE(NodePtr whole, binder.Bind(syntax, arrow::int64()));
    if (whole->type()->id() == arrow::Type::INT64) return whole;
  }
  const bool meets_decimal = other != nullptr && arrow::is_decimal(other->id()) && !IsWhole(*other);
  if (syntax.kind == Kind::kNumber && meets_decimal) {
    if (auto exact = NarrowestDecimal(syntax.text)) return MakeConstant(std::move(exact));
  }
  const bool names_time =
      syntax.kind == Kind::kString && other != nullptr && arrow::is_temporal(other->id());
  ARROW_ASSIGN_OR_RAISE(NodePtr node, binder.BindBeside(syntax, names_time ? other : nullptr));
  // So that `array_length(a) - 1` can be negative.
  if (node->type()->id() != arrow::Type::UINT64 || !IsCount(syntax)) return node;
  return CastNode(binder, syntax, std::move(node), arrow::int64());
}

std::string_view Advise(Family left, Family right) {
  const auto either_is = [=](Family family) { return left == family || right == family; };
  if (either_is(Family::kJson)) return ". CAST reads a value out of JSON text";
  return either_is(Family::kString) ? ". CAST reads a value out of a string, and `||` joins two"
                                    : "";
}

bool HasArithmetic(const TypePtr& type) {
  const Family family = FamilyOf(type);
  return family == Family::kNull || family == Family::kNumber || arrow::is_temporal(type->id()) ||
         family == Family::kDuration || type->id() == arrow::Type::INTERVAL_MONTH_DAY_NANO;
}

/// Whether `syntax`, which has the null type, might be a length of time if its fields had values.
/// So `(end - start) / 2` must not pass for a number.
bool MayComputeTime(const Syntax& syntax) {
  return syntax.kind == Kind::kArithmetic || syntax.kind == Kind::kSign ||
         syntax.kind == Kind::kCall || syntax.kind == Kind::kCase || syntax.kind == Kind::kCaseOf;
}

/// Whether text on one side of `+` or `-` can only be meant as an instant, beside `other`.
bool WantsInstant(Arithmetic operation, const TypePtr& other, bool is_left) {
  const bool adds = operation == Arithmetic::kAdd;
  if (other->id() == arrow::Type::DURATION || other->id() == arrow::Type::INTERVAL_MONTH_DAY_NANO) {
    return adds || is_left;
  }
  return !adds && other->id() == arrow::Type::TIMESTAMP;
}

}  // namespace

arrow::Result<NodePtr> BindArithmetic(const Binder& binder, const Syntax& syntax,
                                      Arithmetic operation) {
  const size_t first =
      syntax.operands[0]->is_literal() && !syntax.operands[1]->is_literal() ? 1 : 0;
  std::vector<NodePtr> sides(2);
  ARROW_ASSIGN_OR_RAISE(sides[first],
                        BindSide(binder, operation, *syntax.operands[first], nullptr));
  ARROW_ASSIGN_OR_RAISE(sides[1 - first], BindSide(binder, operation, *syntax.operands[1 - first],
                                                   sides[first]->type()));
  for (size_t i = 0; i < 2; ++i) {
    const TypePtr& other = sides[1 - i]->type();
    const Syntax& beside = *syntax.operands[1 - i];
    const bool names_time = beside.kind == Kind::kString &&
                            (SpelledInstant(beside.text) || SpelledTimeOfDay(beside.text));
    if (sides[i]->type()->id() != arrow::Type::NA || !(HasArithmetic(other) || names_time))
      continue;
    if (FamilyOf(other) != Family::kNumber || MayComputeTime(*syntax.operands[i])) return sides[i];
    sides[i] = MakeNull(other);
  }

  for (size_t i = 0; i < 2 && operation <= Arithmetic::kSubtract; ++i) {
    const TypePtr& other = sides[1 - i]->type();
    if (!WantsInstant(operation, other, /*is_left=*/i == 0)) continue;
    ARROW_ASSIGN_OR_RAISE(sides[i], AsInstants(binder, syntax, {syntax.operands[i].get(), sides[i]},
                                               arrow::TimeUnit::NANO, ZoneOf(*other)));
  }
  ARROW_RETURN_NOT_OK(ShareZone(binder, syntax.span, sides));
  const Family left = FamilyOf(sides[0]->type());
  const Family right = FamilyOf(sides[1]->type());
  arrow::Result<Kernel> kernel =
      left == Family::kNumber && right == Family::kNumber
          ? NumberArithmetic(operation, *sides[0]->type(), *sides[1]->type())
          : TimeArithmetic(operation, *sides[0], *sides[1]);
  if (!kernel.ok()) return binder.source()->Error(syntax.span, kernel.status().message());
  if (*kernel != nullptr) return binder.FallibleCall(syntax, std::move(*kernel), std::move(sides));
  return binder.source()->Error(
      syntax.span, Concat("cannot ", kVerbs[static_cast<size_t>(operation)], ": ",
                          binder.Describe(*syntax.operands[0], *sides[0]), ", and ",
                          binder.Describe(*syntax.operands[1], *sides[1]), Advise(left, right)));
}

arrow::Result<NodePtr> BindSign(const Binder& binder, const Syntax& syntax, bool negates) {
  ARROW_ASSIGN_OR_RAISE(NodePtr value, binder.BindBeside(*syntax.operands[0], nullptr));
  const Family family = FamilyOf(value->type());
  if (family == Family::kNull) return value;
  if (family == Family::kNumber) {
    return negates ? binder.FallibleCall(syntax, NumberNegation(*value->type()), {value}) : value;
  }
  const NodePtr minus_one = MakeConstant(arrow::MakeScalar(int64_t{-1}));
  Kernel kernel = TimeArithmetic(Arithmetic::kMultiply, *value, *minus_one);
  if (kernel == nullptr) {
    return binder.WrongType(*syntax.operands[0], *value, "a number, a duration or an interval");
  }
  return negates ? binder.FallibleCall(syntax, std::move(kernel), {value, minus_one}) : value;
}

}  // namespace broadhead::expr
