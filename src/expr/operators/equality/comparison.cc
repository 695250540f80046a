#include "expr/operators/equality/comparison.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <arrow/scalar.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "array/array_view.h"
#include "array/kernel.h"
#include "broadhead/compare.h"
#include "expr/bind/leaf_types.h"
#include "expr/eval/rowwise.h"
#include "expr/operators/equality/match_keys.h"
#include "expr/operators/equality/plain_comparison.h"
#include "expr/operators/json_text.h"
#include "expr/parse/time_literal.h"
#include "kernels/cast/cast.h"

namespace broadhead::expr {
namespace {

using arrow::Datum;
using arrow::Type;

bool ArrowCompares(const arrow::DataType& type) {
  if (arrow::is_decimal(type.id()))
    return static_cast<const arrow::DecimalType&>(type).scale() >= 0;
  return type.id() != Type::HALF_FLOAT && !arrow::is_binary_view_like(type.id()) && !IsJson(type);
}

arrow::Result<Datum> CompareAlike(Comparison comparison, const Datum& left, const Datum& right,
                                  arrow::MemoryPool* pool) {
  if (comparison == Comparison::kNotDistinct) return NotDistinct(left, right, pool);
  if (ComparesPlainly(*left.type())) return ComparePlainly(comparison, left, right, pool);
  return CallArrow(kArrowComparisons[static_cast<size_t>(comparison)], {left, right}, pool);
}

/// `values` with keys in place of the JSON text inside, so that it compares by value.
arrow::Result<Datum> WithJsonKeys(const Datum& values, arrow::MemoryPool* pool) {
  const auto key_type = [](const TypePtr& leaf, const TypePtr& /*met*/) {
    return IsJson(*leaf) ? arrow::large_binary() : leaf;
  };
  const auto to_keys = [](const ArrayPtr& texts, const TypePtr& /*type*/, arrow::MemoryPool* from) {
    return JsonKeys(texts, from);
  };
  return CastLeaves(values, ChangeLeaves(values.type(), arrow::null(), key_type), to_keys, pool);
}

/// Null where a whole side is null. Nulls inside the values equal each other.
arrow::Result<Datum> CompareContents(Comparison comparison, const Datum& left, const Datum& right,
                                     arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const Datum left_keys, WithJsonKeys(left, pool));
  ARROW_ASSIGN_OR_RAISE(const Datum right_keys, WithJsonKeys(right, pool));
  ARROW_ASSIGN_OR_RAISE(Datum result, NotDistinct(left_keys, right_keys, pool));
  if (comparison == Comparison::kNotDistinct) return result;
  if (comparison == Comparison::kNotEqual) {
    ARROW_ASSIGN_OR_RAISE(result, CallArrow("invert", {result}, pool));
  }
  const Datum unknown = arrow::MakeNullScalar(arrow::boolean());
  for (const Datum* side : {&left, &right}) {
    // A union keeps its nulls in its fields.
    if (side->null_count() == 0 && !arrow::is_union(side->type()->id())) continue;
    ARROW_ASSIGN_OR_RAISE(const Datum valid, CallArrow("is_valid", {*side}, pool));
    ARROW_ASSIGN_OR_RAISE(result, CallArrow("if_else", {valid, result, unknown}, pool));
  }
  return result;
}

/// Far more than the relative error of any approximation here.
constexpr double kTolerance = 1e-12;

/// Doubles settle all but the closest pairs, and digits settle those.
std::partial_ordering OrderNumbers(const ValueReader& left, const ValueReader& right, int64_t row) {
  const double a = left.approximation(row);
  const double b = right.approximation(row);
  const bool far_apart = std::abs(a - b) > kTolerance * std::max(std::abs(a), std::abs(b));
  if (far_apart || std::isnan(a) || std::isnan(b) ||
      (left.IsDouble(row, a) && right.IsDouble(row, b))) {
    return a <=> b;
  }
  return left.number(row) <=> right.number(row);
}

bool Satisfies(Comparison comparison, std::partial_ordering order) {
  switch (comparison) {
    case Comparison::kLess:
      return order < 0;
    case Comparison::kLessOrEqual:
      return order <= 0;
    case Comparison::kGreater:
      return order > 0;
    case Comparison::kGreaterOrEqual:
      return order >= 0;
    case Comparison::kNotEqual:
      return order != 0;
    default:
      return order == 0;
  }
}

/// Compares row by row where no common type holds both sides: int64 against double, decimals of any
/// scale, times in different units, JSON text, and strings that spell numbers or times.
///
/// Values of different kinds are unequal, and their order is null. So is the order of arrays and
/// objects, which are equal if their contents are. Beside a time, text that spells none is null.
class RowComparer {
 public:
  RowComparer(Comparison comparison, const ValueReader& left, const ValueReader& right,
              TextAs text_as, arrow::MemoryPool* pool)
      : comparison_(comparison),
        left_(left),
        right_(right),
        text_as_(IsTemporal(left.family()) || IsTemporal(right.family()) ? TextAs::kTimes
                                                                         : text_as),
        pool_(pool) {}

  /// Once this is not OK, the answers are void.
  const arrow::Status& status() const { return status_; }
  int64_t passed_over() const { return passed_over_; }

  std::optional<bool> Compare(int64_t row) {
    const JsonKind left = left_.kind(row);
    const JsonKind right = right_.kind(row);
    if (left == JsonKind::kNull || right == JsonKind::kNull) {
      if (comparison_ != Comparison::kNotDistinct) return std::nullopt;
      return left == right;
    }
    if (text_as_ != TextAs::kBytes) {
      const std::optional<SpelledTime> a = left_.time(row);
      const std::optional<SpelledTime> b = right_.time(row);
      if (a && b) return Satisfies(comparison_, *a <=> *b);
      if (text_as_ == TextAs::kTimes && comparison_ != Comparison::kNotDistinct)
        return PassOver(std::nullopt);
      if (a || b) return OfDifferentKinds();
    }
    if (left == JsonKind::kNumber || right == JsonKind::kNumber) {
      const bool are_numbers = left_.IsNumber(row, left) && right_.IsNumber(row, right);
      return are_numbers ? CompareNumbers(row) : OfDifferentKinds();
    }
    if (left != right) return OfDifferentKinds();
    if (left == JsonKind::kBool)
      return Satisfies(comparison_, left_.truth(row) <=> right_.truth(row));
    if (left == JsonKind::kString) {
      return Satisfies(comparison_, left_.string(row) <=> right_.string(row));
    }
    if (IsOrdering(comparison_)) return PassOver(std::nullopt);
    bool are_equal = false;
    status_ &= HaveEqualContents(row).Value(&are_equal);
    return are_equal != (comparison_ == Comparison::kNotEqual);
  }

 private:
  arrow::Result<bool> HaveEqualContents(int64_t row) const {
    if (left_.text(row) == right_.text(row)) return true;
    ARROW_ASSIGN_OR_RAISE(const std::string left, CanonicalJson(left_.text(row), pool_));
    ARROW_ASSIGN_OR_RAISE(const std::string right, CanonicalJson(right_.text(row), pool_));
    return left == right;
  }

  bool CompareNumbers(int64_t row) const {
    const std::partial_ordering order = OrderNumbers(left_, right_, row);
    if (comparison_ == Comparison::kNotDistinct && order == std::partial_ordering::unordered) {
      return std::isnan(left_.approximation(row)) && std::isnan(right_.approximation(row));
    }
    return Satisfies(comparison_, order);
  }

  std::optional<bool> OfDifferentKinds() {
    if (comparison_ == Comparison::kNotEqual) return true;
    return PassOver(IsOrdering(comparison_) ? std::nullopt : std::optional(false));
  }

  std::optional<bool> PassOver(std::optional<bool> answer) {
    ++passed_over_;
    return answer;
  }

  Comparison comparison_;
  const ValueReader& left_;
  const ValueReader& right_;
  TextAs text_as_;
  arrow::MemoryPool* pool_;
  int64_t passed_over_ = 0;
  arrow::Status status_;
};

}  // namespace

bool HoldsInstant(const Datum& strings) {
  const auto spells = [](std::string_view text) {
    return MaySpellInstant(text) && SpelledInstant(text).has_value();
  };
  if (strings.is_scalar()) {
    return strings.scalar()->is_valid &&
           spells(strings.scalar_as<arrow::BaseBinaryScalar>().view());
  }
  const RawView view(*strings.array());
  const simd::Bitmap valid = view.stored_validity();
  for (int64_t row = 0; row < view.length(); ++row) {
    if (valid[row] && spells(view.bytes_at(row))) return true;
  }
  return false;
}

arrow::Result<Datum> Compare(Comparison comparison, Datum left, Datum right,
                             arrow::MemoryPool* pool, TextAs text_as, int64_t* passed_over) {
  ARROW_ASSIGN_OR_RAISE(left, Unencoded(left, pool));
  ARROW_ASSIGN_OR_RAISE(right, Unencoded(right, pool));
  const Family family = FamilyOf(left.type());
  if (family == Family::kNull || right.type()->id() == Type::NA) {
    if (comparison != Comparison::kNotDistinct) return arrow::MakeNullScalar(arrow::boolean());
    return CallArrow("is_null", {family == Family::kNull ? right : left}, pool);
  }
  if (family == Family::kOther) return CompareContents(comparison, left, right, pool);
  const bool are_alike = family == FamilyOf(right.type());
  if (are_alike && family == Family::kString && text_as == TextAs::kTimesIfBoth &&
      !HoldsInstant(left) && !HoldsInstant(right)) {
    text_as = TextAs::kBytes;
  }
  const bool is_plain = are_alike && text_as == TextAs::kBytes;
  if (is_plain && left.type()->Equals(*right.type()) && ArrowCompares(*left.type())) {
    return CompareAlike(comparison, left, right, pool);
  }
  if (is_plain && (family == Family::kString || family == Family::kBinary)) {
    ARROW_ASSIGN_OR_RAISE(left, Cast(left, arrow::large_binary(), pool));
    ARROW_ASSIGN_OR_RAISE(right, Cast(right, arrow::large_binary(), pool));
    return CompareAlike(comparison, left, right, pool);
  }
  // A function may have widened one side since the two were bound.
  if (!Comparable(left.type(), right.type())) {
    return arrow::Status::TypeError("cannot compare ", NameOf(*left.type()), " with ",
                                    NameOf(*right.type()));
  }
  ARROW_ASSIGN_OR_RAISE(const auto lefts, ValueReader::Make(left, right.type(), pool));
  ARROW_ASSIGN_OR_RAISE(const auto rights, ValueReader::Make(right, left.type(), pool));
  RowComparer comparer(comparison, lefts, rights, text_as, pool);
  const int64_t length = left.is_array() ? left.length() : right.length();
  const auto answer = [&](int64_t row) { return comparer.Compare(row); };
  ARROW_ASSIGN_OR_RAISE(const Datum answers, GenerateBooleans(length, answer, pool));
  ARROW_RETURN_NOT_OK(comparer.status());
  if (passed_over != nullptr) *passed_over += comparer.passed_over();
  return ScalarIf(left.is_scalar() && right.is_scalar(), answers.make_array());
}

}  // namespace broadhead::expr
