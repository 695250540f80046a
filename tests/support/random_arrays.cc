#include "support/random_arrays.h"

#include <cmath>
#include <iterator>
#include <limits>

#include <arrow/array.h>
#include <arrow/buffer.h>
#include <arrow/extension/json.h>
#include <arrow/scalar.h>
#include <arrow/type.h>
#include <arrow/util/float16.h>

#include "support/buffers.h"
#include "support/check.h"

namespace broadhead::test {
namespace {

using arrow::util::Float16;

template <typename T>
std::string BytesOf(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

std::string PaletteFloat(int width, int64_t choice) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const double specials[] = {0.0, -0.0, std::nan(""), -std::nan(""), kInfinity, -kInfinity, -8};
  const double value =
      choice < std::ssize(specials) ? specials[choice] : static_cast<double>(choice);
  std::string bytes = width == 2   ? BytesOf(Float16(value).bits())
                      : width == 4 ? BytesOf(static_cast<float>(value))
                                   : BytesOf(value);
  if (std::isnan(value)) bytes[0] = static_cast<char>(choice);
  return bytes;
}

std::string PaletteValue(const arrow::DataType& type, int64_t choice) {
  if (arrow::is_floating(type.id())) return PaletteFloat(type.byte_width(), choice);
  if (arrow::is_base_binary_like(type.id())) {
    // Each length comes plain, and changed at the start, in the middle and at the end.
    constexpr int kLengths[] = {5, 20, 1, 12, 70, 3, 8, 33, 2, 16, 4, 17};
    if (choice == 0) return "";
    std::string text(kLengths[choice / 4 % std::size(kLengths)], '1');
    if (choice % 4 != 0) text[(text.size() - 1) * (choice % 4 - 1) / 2] = '2';
    return text;
  }
  std::string bytes(type.byte_width(), 0);
  // A decimal's top byte stays clear, which keeps it within its precision.
  const int64_t usable = type.byte_width() - int{arrow::is_decimal(type.id())};
  if (choice > 0) bytes[choice * 7 % usable] = static_cast<char>(0x7E + choice);
  return bytes;
}

std::string KeyOf(const arrow::Scalar& scalar) {
  if (!scalar.is_valid) return "null";
  const arrow::Type::type id = scalar.type->id();
  std::string key = "(";
  if (id == arrow::Type::EXTENSION) {
    return KeyOf(*static_cast<const arrow::ExtensionScalar&>(scalar).value);
  } else if (id == arrow::Type::STRUCT) {
    for (const auto& field : static_cast<const arrow::StructScalar&>(scalar).value) {
      key += KeyOf(*field);
    }
  } else if (arrow::is_list_like(id)) {
    for (const auto& element : KeysOf(*static_cast<const arrow::BaseListScalar&>(scalar).value)) {
      key += element;
    }
  } else if (arrow::is_floating(id)) {
    const double value =
        id == arrow::Type::DOUBLE ? static_cast<const arrow::DoubleScalar&>(scalar).value
        : id == arrow::Type::FLOAT
            ? static_cast<const arrow::FloatScalar&>(scalar).value
            : Float16::FromBits(static_cast<const arrow::HalfFloatScalar&>(scalar).value)
                  .ToDouble();
    key += std::isnan(value) ? "nan" : value == 0 ? "zero" : BytesOf(value);
  } else {
    const auto bytes = dynamic_cast<const arrow::internal::PrimitiveScalarBase&>(scalar).view();
    key += std::to_string(bytes.size()) + ":" + std::string(bytes);
  }
  return key + ")";
}

}  // namespace

std::vector<std::shared_ptr<arrow::DataType>> KernelTypes() {
  using arrow::field;
  return {arrow::null(),
          arrow::boolean(),
          arrow::int8(),
          arrow::uint16(),
          arrow::int32(),
          arrow::int64(),
          arrow::float16(),
          arrow::float32(),
          arrow::float64(),
          arrow::timestamp(arrow::TimeUnit::NANO, "UTC"),
          arrow::decimal128(38, 2),
          arrow::fixed_size_binary(3),
          arrow::utf8(),
          arrow::large_binary(),
          arrow::extension::json(),
          arrow::list(arrow::float64()),
          arrow::large_list(arrow::list(arrow::utf8())),
          arrow::map(arrow::utf8(), arrow::int64()),
          arrow::struct_({}),
          arrow::struct_({field("id", arrow::int32(), /*nullable=*/false),
                          field("flags", arrow::list(arrow::boolean())),
                          field("inner", arrow::struct_({field("raw", arrow::extension::json()),
                                                         field("none", arrow::null())}))})};
}

std::shared_ptr<arrow::Array> RandomArrays::Make(const std::shared_ptr<arrow::DataType>& type,
                                                 int64_t length, const RandomOptions& options) {
  auto array = arrow::MakeArray(MakeData(arrow::Field("", type), length, options));
  Ok(array->ValidateFull());
  return array;
}

std::shared_ptr<arrow::ArrayData> RandomArrays::MakeData(const arrow::Field& field, int64_t length,
                                                         const RandomOptions& options) {
  const arrow::DataType& type = *field.type();
  if (type.id() == arrow::Type::NA) return arrow::NullArray(length).data();
  if (type.id() == arrow::Type::EXTENSION) {
    const auto& storage = static_cast<const arrow::ExtensionType&>(type).storage_type();
    auto data = MakeData(*field.WithType(storage), length, options);
    data->type = field.type();
    return data;
  }

  std::vector<bool> valid(length, true);
  std::shared_ptr<arrow::Buffer> validity;
  if (field.nullable() && options.null_share > 0) {
    for (int64_t i = 0; i < length; ++i) valid[i] = !Chance(options.null_share);
    validity = BitmapOf(valid);
  }
  auto data = arrow::ArrayData::Make(field.type(), length, {validity});

  std::vector<int64_t> offsets = {0};
  if (type.id() == arrow::Type::BOOL) {
    std::vector<bool> bits(length);
    for (int64_t i = 0; i < length; ++i) bits[i] = Chance(0.5);
    data->buffers.push_back(BitmapOf(bits));
  } else if (type.id() == arrow::Type::STRUCT) {
    for (const auto& child : type.fields()) {
      data->child_data.push_back(MakeData(*child, length, options));
    }
  } else if (arrow::is_list_like(type.id())) {
    for (int64_t i = 0; i < length; ++i) {
      offsets.push_back(offsets.back() + (valid[i] ? Below(options.max_list_length + 1) : 0));
    }
    data->buffers.push_back(OffsetsFor(type, offsets));
    RandomOptions inner = options;
    inner.max_list_length = 2;
    data->child_data.push_back(MakeData(*type.field(0), offsets.back(), inner));
  } else {
    const bool has_offsets = arrow::is_base_binary_like(type.id());
    std::string bytes;
    for (int64_t i = 0; i < length; ++i) {
      if (valid[i] || !has_offsets) bytes += PaletteValue(type, Below(options.palette));
      offsets.push_back(std::ssize(bytes));
    }
    if (has_offsets) data->buffers.push_back(OffsetsFor(type, offsets));
    data->buffers.push_back(arrow::Buffer::FromString(std::move(bytes)));
  }
  return data;
}

std::vector<std::string> KeysOf(const arrow::Array& array) {
  std::vector<std::string> keys(array.length());
  for (int64_t i = 0; i < array.length(); ++i) keys[i] = KeyOf(*Ok(array.GetScalar(i)));
  return keys;
}

}  // namespace broadhead::test
