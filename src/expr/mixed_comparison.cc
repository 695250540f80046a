#include "expr/mixed_comparison.h"

#include <algorithm>
#include <cmath>
#include <compare>
#include <optional>
#include <utility>

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/array/util.h>

#include "expr/comparison.h"
#include "expr/digits.h"
#include "expr/json_text.h"

namespace broadhead::expr {
namespace {

using arrow::Datum;

/// Below this, every integer is a double.
constexpr double kExactIntegers = 0x1p53;

/// Far more than the relative error of any approximation here.
constexpr double kTolerance = 1e-12;

template <typename ArrayType>
arrow::Result<std::shared_ptr<ArrayType>> CastTo(const Datum& values, arrow::MemoryPool* pool) {
  using Traits = arrow::TypeTraits<typename ArrayType::TypeClass>;
  ARROW_ASSIGN_OR_RAISE(const Datum cast, Cast(values, Traits::type_singleton(), pool));
  return std::make_shared<ArrayType>(cast.array());
}

/// One side of a comparison, seen as JSON sees values. Times are numbers of seconds.
class Side {
 public:
  static arrow::Result<Side> Make(const Datum& values, arrow::MemoryPool* pool) {
    Side side;
    side.stride_ = values.is_array() ? 1 : 0;
    if (values.is_array()) {
      side.values_ = values.make_array();
    } else if (IsJson(*values.type())) {
      const auto& text = *values.scalar_as<arrow::ExtensionScalar>().value;
      ARROW_ASSIGN_OR_RAISE(side.values_, arrow::MakeArrayFromScalar(text, 1, pool));
    } else {
      ARROW_ASSIGN_OR_RAISE(side.values_, arrow::MakeArrayFromScalar(*values.scalar(), 1, pool));
    }
    side.family_ = FamilyOf(values.type());
    ARROW_RETURN_NOT_OK(side.Prepare(pool));
    return side;
  }

  JsonKind kind(int64_t row) const {
    if (values_->IsNull(row * stride_)) return JsonKind::kNull;
    if (family_ == Family::kJson) return KindOfJson(text(row));
    if (family_ == Family::kString) return JsonKind::kString;
    return family_ == Family::kBool ? JsonKind::kBool : JsonKind::kNumber;
  }

  bool truth(int64_t row) const {
    if (family_ == Family::kJson) return text(row) == "true";
    return static_cast<const arrow::BooleanArray&>(*values_).Value(row * stride_);
  }

  std::string_view string(int64_t row) const { return strings_->GetView(row * stride_); }
  std::string_view text(int64_t row) const { return TrimJson(texts_->GetView(row * stride_)); }

  double approximation(int64_t row) const {
    if (family_ == Family::kJson) return NearestDouble(text(row));
    return doubles_->Value(row * stride_) * factor_;
  }

  /// Whether approximation(row) is the very number that meets `other`. A JSON fraction meets a
  /// float as the double that it would be read as.
  bool IsDouble(int64_t row, const Side& other) const {
    if (family_ != Family::kJson) return texts_ == nullptr;
    return arrow::is_floating(other.values_->type_id()) && !IsIntegerText(text(row)) &&
           std::isfinite(approximation(row));
  }

  Digits digits(int64_t row) const {
    return texts_ != nullptr ? Digits::Parse(text(row), exponent_) : Digits::Of(approximation(row));
  }

 private:
  arrow::Status Prepare(arrow::MemoryPool* pool) {
    switch (family_) {
      case Family::kBool:
        return arrow::Status::OK();
      case Family::kString:
        return CastTo<arrow::LargeStringArray>(values_, pool).Value(&strings_);
      case Family::kJson:
        ARROW_RETURN_NOT_OK(CastTo<arrow::LargeStringArray>(values_, pool).Value(&texts_));
        return JsonStrings(*texts_, pool).Value(&strings_);
      case Family::kNumber:
        return PrepareNumbers(values_, pool);
      default:
        return PrepareTimes(pool);
    }
  }

  arrow::Status PrepareNumbers(const Datum& numbers, arrow::MemoryPool* pool) {
    ARROW_ASSIGN_OR_RAISE(doubles_, CastTo<arrow::DoubleArray>(numbers, pool));
    const arrow::Type::type id = numbers.type()->id();
    if (arrow::is_floating(id)) return arrow::Status::OK();
    const auto is_small = [](double value) { return std::abs(value) < kExactIntegers; };
    if (arrow::is_integer(id) && exponent_ == 0 &&
        std::all_of(doubles_->raw_values(), doubles_->raw_values() + doubles_->length(),
                    is_small)) {
      return arrow::Status::OK();
    }
    return CastTo<arrow::LargeStringArray>(numbers, pool).Value(&texts_);
  }

  arrow::Status PrepareTimes(arrow::MemoryPool* pool) {
    const auto [type, unit] = TicksOf(values_->type());
    exponent_ = -3 * static_cast<int>(unit);
    factor_ = std::pow(10.0, exponent_);
    ARROW_ASSIGN_OR_RAISE(const Datum times, Cast(values_, type, pool));
    ARROW_ASSIGN_OR_RAISE(const Datum ticks, Cast(times, arrow::int64(), pool));
    return PrepareNumbers(ticks, pool);
  }

  Family family_ = Family::kNull;
  /// 0 for a scalar, whose one value serves every row.
  int64_t stride_ = 1;
  std::shared_ptr<arrow::Array> values_;
  std::shared_ptr<arrow::LargeStringArray> strings_;
  std::shared_ptr<arrow::DoubleArray> doubles_;
  /// JSON text, or the digits of numbers that doubles_ may not hold exactly.
  std::shared_ptr<arrow::LargeStringArray> texts_;
  /// The power of ten that turns ticks into seconds.
  int exponent_ = 0;
  double factor_ = 1;
};

/// Doubles settle all but the closest pairs, and digits settle those.
std::partial_ordering OrderNumbers(const Side& left, const Side& right, int64_t row) {
  const double a = left.approximation(row);
  const double b = right.approximation(row);
  const bool far_apart = std::abs(a - b) > kTolerance * std::max(std::abs(a), std::abs(b));
  if (far_apart || std::isnan(a) || std::isnan(b) ||
      (left.IsDouble(row, right) && right.IsDouble(row, left))) {
    return a <=> b;
  }
  return left.digits(row) <=> right.digits(row);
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

std::optional<bool> CompareRow(Comparison comparison, const Side& left, const Side& right,
                               int64_t row) {
  const JsonKind kind = left.kind(row);
  const JsonKind right_kind = right.kind(row);
  if (kind == JsonKind::kNull || right_kind == JsonKind::kNull) {
    if (comparison != Comparison::kNotDistinct) return std::nullopt;
    return kind == right_kind;
  }
  if (kind != right_kind || kind == JsonKind::kArray || kind == JsonKind::kObject) {
    if (IsOrdering(comparison)) return std::nullopt;
    const bool equal = kind == right_kind && left.text(row) == right.text(row);
    return equal != (comparison == Comparison::kNotEqual);
  }
  if (kind == JsonKind::kBool) return Satisfies(comparison, left.truth(row) <=> right.truth(row));
  if (kind == JsonKind::kString) {
    return Satisfies(comparison, left.string(row) <=> right.string(row));
  }
  const std::partial_ordering order = OrderNumbers(left, right, row);
  if (comparison == Comparison::kNotDistinct && order == std::partial_ordering::unordered) {
    return std::isnan(left.approximation(row)) && std::isnan(right.approximation(row));
  }
  return Satisfies(comparison, order);
}

}  // namespace

arrow::Result<Datum> CompareMixed(Comparison comparison, const Datum& left, const Datum& right,
                                  arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const Side left_side, Side::Make(left, pool));
  ARROW_ASSIGN_OR_RAISE(const Side right_side, Side::Make(right, pool));
  const int64_t length = left.is_array() ? left.length() : right.length();
  arrow::BooleanBuilder builder(pool);
  ARROW_RETURN_NOT_OK(builder.Reserve(length));
  for (int64_t row = 0; row < length; ++row) {
    if (const auto answer = CompareRow(comparison, left_side, right_side, row)) {
      builder.UnsafeAppend(*answer);
    } else {
      builder.UnsafeAppendNull();
    }
  }
  ARROW_ASSIGN_OR_RAISE(auto answers, builder.Finish());
  if (left.is_array() || right.is_array()) return answers;
  return answers->GetScalar(0);
}

}  // namespace broadhead::expr
