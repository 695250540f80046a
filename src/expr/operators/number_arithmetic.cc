#include "expr/operators/number_arithmetic.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <type_traits>
#include <utility>

#include <arrow/scalar.h>
#include <arrow/type_traits.h>
#include <arrow/util/basic_decimal.h>

#include "compare/common_type.h"
#include "expr/operators/rowwise.h"
#include "list/cast.h"

namespace broadhead::expr {
namespace {

using arrow::Datum;
using arrow::Status;
using arrow::Type;
using compare::DecimalShape;
using Narrow = arrow::BasicDecimal128;
using Wide = arrow::BasicDecimal256;

constexpr int32_t kMaxDigits = Narrow::kMaxPrecision;

bool Divides(Arithmetic operation) { return operation >= Arithmetic::kDivide; }

template <typename Integer>
uint64_t Magnitude(Integer value) {
  const auto bits = static_cast<uint64_t>(value);
  return std::cmp_less(value, 0) ? 0 - bits : bits;
}

/// The builtins work out the exact result whatever the types, and then see whether it fits.
template <typename Out, typename Left, typename Right>
bool Overflows(Arithmetic operation, Left a, Right b, Out& out) {
  const int sign_of_a = std::cmp_less(a, 0) ? -1 : 1;
  switch (operation) {
    case Arithmetic::kAdd:
      return __builtin_add_overflow(a, b, &out);
    case Arithmetic::kSubtract:
      return __builtin_sub_overflow(a, b, &out);
    case Arithmetic::kMultiply:
      return __builtin_mul_overflow(a, b, &out);
    case Arithmetic::kDivide:
      return __builtin_mul_overflow(Magnitude(a) / Magnitude(b),
                                    std::cmp_less(b, 0) ? -sign_of_a : sign_of_a, &out);
    default:
      return __builtin_mul_overflow(Magnitude(a) % Magnitude(b), sign_of_a, &out);
  }
}

template <typename Out, typename Left, typename Right>
arrow::Result<Datum> OnIntegers(Arithmetic operation, const Datum& left, const Datum& right,
                                arrow::MemoryPool* pool) {
  const auto type_of = []<typename T>(T) {
    return std::is_signed_v<T> ? arrow::int64() : arrow::uint64();
  };
  ARROW_ASSIGN_OR_RAISE(const Datum lefts, Cast(left, type_of(Left{}), pool));
  ARROW_ASSIGN_OR_RAISE(const Datum rights, Cast(right, type_of(Right{}), pool));
  const TypePtr type = type_of(Out{});
  const auto step = [&](Left a, Right b, Out& out) {
    if (Divides(operation) && b == 0) return DivisionByZero();
    return Overflows(operation, a, b, out) ? Overflow(*type) : Status::OK();
  };
  return Combine<Out, Left, Right>(lefts, rights, type, step, pool);
}

Kernel IntegerKernel(Arithmetic operation, bool left_unsigned, bool right_unsigned) {
  auto* run = OnIntegers<int64_t, int64_t, int64_t>;
  if (left_unsigned) run = OnIntegers<uint64_t, uint64_t, int64_t>;
  if (right_unsigned) run = OnIntegers<uint64_t, int64_t, uint64_t>;
  if (left_unsigned && right_unsigned) run = OnIntegers<uint64_t, uint64_t, uint64_t>;
  return [=](const Arguments& in, auto* pool) { return run(operation, in[0], in[1], pool); };
}

double Apply(Arithmetic operation, double a, double b) {
  switch (operation) {
    case Arithmetic::kAdd:
      return a + b;
    case Arithmetic::kSubtract:
      return a - b;
    case Arithmetic::kMultiply:
      return a * b;
    case Arithmetic::kDivide:
      return a / b;
    default:
      return std::fmod(a, b);
  }
}

Kernel DoubleKernel(Arithmetic operation) {
  return [operation](const Arguments& in, arrow::MemoryPool* pool) -> arrow::Result<Datum> {
    ARROW_ASSIGN_OR_RAISE(const Datum lefts, Cast(in[0], arrow::float64(), pool));
    ARROW_ASSIGN_OR_RAISE(const Datum rights, Cast(in[1], arrow::float64(), pool));
    const auto step = [operation](double a, double b, double& out) {
      if (Divides(operation) && b == 0) return DivisionByZero();
      out = Apply(operation, a, b);
      return Status::OK();
    };
    return Combine<double, double, double>(lefts, rights, arrow::float64(), step, pool);
  };
}

/// Two sides of 38 digits, even when scaled to meet, stay within the 76 digits of a Wide.
class DecimalKernel {
 public:
  static arrow::Result<Kernel> Make(Arithmetic operation, const arrow::DataType& left,
                                    const arrow::DataType& right) {
    const DecimalShape a = ShapeOf(left);
    const DecimalShape b = ShapeOf(right);
    const bool whole = IsWhole(left) && IsWhole(right);
    int32_t scale = std::max(a.scale, b.scale);
    int32_t precision = std::max(a.whole_digits(), b.whole_digits()) + scale + 1;
    if (operation == Arithmetic::kMultiply) {
      scale = a.scale + b.scale;
      precision = a.precision + b.precision;
    } else if (operation == Arithmetic::kDivide && !whole) {
      scale = std::max(scale, std::min(scale + kExtraQuotientDigits, kMaxDigits));
      precision = kMaxDigits;
    }
    if (scale > kMaxDigits) {
      return Status::Invalid(
          "the result would have more than 38 digits after the point. Cast one "
          "side to fewer, or to DOUBLE");
    }
    return DecimalKernel(operation, a, b, {std::min(precision, kMaxDigits), scale}, !whole);
  }

  arrow::Result<Datum> operator()(const Arguments& in, arrow::MemoryPool* pool) const {
    ARROW_ASSIGN_OR_RAISE(const Datum lefts, list::CastExactly(in[0], TypeOf(left_), pool));
    ARROW_ASSIGN_OR_RAISE(const Datum rights, list::CastExactly(in[1], TypeOf(right_), pool));
    const TypePtr type = TypeOf(result_);
    const auto step = [&](const Narrow& a, const Narrow& b, Narrow& out) {
      if (Divides(operation_) && b == 0) return DivisionByZero();
      const std::optional<Wide> result = Apply(Wide(a), Wide(b));
      if (!result || !result->FitsInPrecision(result_.precision)) return Overflow(*type);
      out = Narrow(result->native_endian_bytes());
      return Status::OK();
    };
    return Combine<Narrow, Narrow, Narrow>(lefts, rights, type, step, pool);
  }

 private:
  static constexpr int32_t kExtraQuotientDigits = 6;

  DecimalKernel(Arithmetic operation, DecimalShape left, DecimalShape right, DecimalShape result,
                bool rounds)
      : operation_(operation), left_(left), right_(right), result_(result), rounds_(rounds) {}

  static DecimalShape ShapeOf(const arrow::DataType& type) {
    const DecimalShape shape = DecimalShape::Of(type);
    const int32_t scale = std::max(shape.scale, 0);
    return {std::min(shape.whole_digits() + scale, kMaxDigits), scale};
  }

  static TypePtr TypeOf(DecimalShape shape) {
    return arrow::decimal128(shape.precision, shape.scale);
  }

  std::optional<Wide> Apply(Wide a, Wide b) const {
    if (operation_ == Arithmetic::kMultiply) return a * b;
    if (operation_ == Arithmetic::kDivide) return Divide(a, b);
    a = a.IncreaseScaleBy(result_.scale - left_.scale);
    b = b.IncreaseScaleBy(result_.scale - right_.scale);
    if (operation_ == Arithmetic::kAdd) return a + b;
    return a + -(operation_ == Arithmetic::kSubtract ? b : a / b * b);
  }

  /// Halves round away from zero.
  std::optional<Wide> Divide(const Wide& a, const Wide& b) const {
    const int32_t shift = result_.scale - left_.scale + right_.scale;
    const int32_t room = Wide::kMaxPrecision - shift;
    if (a != 0 && (room == 0 || !a.FitsInPrecision(room))) return std::nullopt;
    Wide quotient;
    Wide remainder;
    a.IncreaseScaleBy(shift).Divide(b, &quotient, &remainder);
    if (rounds_ && Wide::Abs(remainder) * 2 >= Wide::Abs(b)) quotient += a.Sign() * b.Sign();
    return quotient;
  }

  Arithmetic operation_;
  DecimalShape left_;
  DecimalShape right_;
  DecimalShape result_;
  bool rounds_;
};

}  // namespace

bool IsWhole(const arrow::DataType& type) {
  return arrow::is_integer(type.id()) || type.Equals(*arrow::decimal128(kMaxDigits, 0));
}

arrow::Result<Kernel> NumberArithmetic(Arithmetic operation, const arrow::DataType& left,
                                       const arrow::DataType& right) {
  if (arrow::is_floating(left.id()) || arrow::is_floating(right.id())) {
    return DoubleKernel(operation);
  }
  if (arrow::is_integer(left.id()) && arrow::is_integer(right.id())) {
    return IntegerKernel(operation, left.id() == Type::UINT64, right.id() == Type::UINT64);
  }
  return DecimalKernel::Make(operation, left, right);
}

Kernel NumberNegation(const arrow::DataType& type) {
  if (arrow::is_integer(type.id())) {
    auto* run = type.id() == Type::UINT64 ? OnIntegers<int64_t, int64_t, uint64_t>
                                          : OnIntegers<int64_t, int64_t, int64_t>;
    return [run](const Arguments& in, arrow::MemoryPool* pool) {
      return run(Arithmetic::kSubtract, Datum(int64_t{0}), in[0], pool);
    };
  }
  TypePtr wide = arrow::float64();
  if (arrow::is_decimal(type.id())) {
    const DecimalShape shape = DecimalShape::Of(type);
    wide = type.id() == Type::DECIMAL256 ? arrow::decimal256(shape.precision, shape.scale)
                                         : arrow::decimal128(shape.precision, shape.scale);
  }
  return [wide](const Arguments& in, arrow::MemoryPool* pool) -> arrow::Result<Datum> {
    ARROW_ASSIGN_OR_RAISE(const Datum values, Cast(in[0], wide, pool));
    return CallArrow("negate", {values}, pool);
  };
}

}  // namespace broadhead::expr
