#include "list/model.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>

#include <arrow/array/array_base.h>
#include <arrow/scalar.h>
#include <arrow/util/float16.h>

#include "support/check.h"

namespace broadhead::test {
namespace {

using arrow::Type;

template <typename T>
const T& As(const arrow::Scalar& scalar) {
  return dynamic_cast<const T&>(scalar);
}

Value LeafOf(const arrow::Scalar& scalar) {
  const Type::type id = scalar.type->id();
  const std::string_view bytes = As<arrow::internal::PrimitiveScalarBase>(scalar).view();
  if (id != Type::BOOL && id != Type::DURATION && !arrow::is_integer(id) &&
      !arrow::is_temporal(id)) {
    return std::string(bytes);
  }
  const bool is_negative = !arrow::is_unsigned_integer(id) && (bytes.back() & 0x80) != 0;
  int64_t integer = is_negative ? -1 : 0;
  std::memcpy(&integer, bytes.data(), bytes.size());
  return integer;
}

}  // namespace

double Value::number() const {
  return is_integer() ? static_cast<double>(integer()) : std::get<double>(held_);
}

const Values& Value::items() const {
  static const Values none;
  return is_null() ? none : std::get<Values>(held_);
}

template <typename SameFloats>
bool Value::Equals(const Value& other, const SameFloats& same_floats) const {
  if (held_.index() != other.held_.index()) return false;
  if (is_null()) return true;
  if (is_integer()) return integer() == other.integer();
  if (is_float()) {
    return (std::isnan(number()) && std::isnan(other.number())) ||
           same_floats(number(), other.number());
  }
  if (!is_nested()) return bytes() == other.bytes();
  return std::ranges::equal(items(), other.items(), [&](const Value& a, const Value& b) {
    return a.Equals(b, same_floats);
  });
}

bool Value::Matches(const Value& other) const { return Equals(other, std::equal_to<double>()); }

bool Value::IsSameAs(const Value& other, double tolerance) const {
  return Equals(other, [tolerance](double a, double b) {
    if (tolerance == 0) return a == b && std::signbit(a) == std::signbit(b);
    const double size = std::max(1.0, std::min(std::abs(a), std::abs(b)));
    return a == b || (std::isfinite(a - b) && std::abs(a - b) <= tolerance * size);
  });
}

std::ostream& operator<<(std::ostream& out, const Value& value) {
  if (value.is_null()) return out << "null";
  if (value.is_integer()) return out << value.integer();
  if (value.is_float()) return out << value.number();
  if (!value.is_nested()) return out << testing::PrintToString(value.bytes());
  out << '[';
  for (int64_t i = 0; i < value.size(); ++i) out << (i > 0 ? ", " : "") << value.items()[i];
  return out << ']';
}

Value ValueOf(const arrow::Scalar& scalar) {
  if (!scalar.is_valid) return {};
  switch (scalar.type->id()) {
    case Type::EXTENSION:
      return ValueOf(*As<arrow::ExtensionScalar>(scalar).value);
    case Type::DICTIONARY:
      return ValueOf(*Ok(As<arrow::DictionaryScalar>(scalar).GetEncodedValue()));
    case Type::RUN_END_ENCODED:
      return ValueOf(*As<arrow::RunEndEncodedScalar>(scalar).value);
    case Type::SPARSE_UNION:
    case Type::DENSE_UNION:
      return ValueOf(*As<arrow::UnionScalar>(scalar).child_value());
    case Type::STRUCT: {
      Values fields;
      for (const auto& field : As<arrow::StructScalar>(scalar).value) {
        fields.push_back(ValueOf(*field));
      }
      return fields;
    }
    case Type::HALF_FLOAT:
      return arrow::util::Float16::FromBits(As<arrow::HalfFloatScalar>(scalar).value).ToDouble();
    case Type::FLOAT:
      return double{As<arrow::FloatScalar>(scalar).value};
    case Type::DOUBLE:
      return As<arrow::DoubleScalar>(scalar).value;
    default:
      if (scalar.type->num_fields() == 0) return LeafOf(scalar);
      return ValuesOf(*As<arrow::BaseListScalar>(scalar).value);
  }
}

Values ValuesOf(const arrow::Array& array) {
  Values values(array.length());
  for (int64_t i = 0; i < array.length(); ++i) values[i] = ValueOf(*Ok(array.GetScalar(i)));
  return values;
}

}  // namespace broadhead::test
