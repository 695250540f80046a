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
  if (!arrow::is_fixed_width(type.id())) {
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

std::vector<std::string> KeysOf(const arrow::Array& array, bool merge_zeros);

std::string KeyOf(const arrow::Scalar& scalar, bool merge_zeros) {
  if (!scalar.is_valid) return "null";
  const arrow::Type::type id = scalar.type->id();
  std::string key = "(";
  if (id == arrow::Type::EXTENSION) {
    return KeyOf(*static_cast<const arrow::ExtensionScalar&>(scalar).value, merge_zeros);
  } else if (id == arrow::Type::DICTIONARY) {
    return KeyOf(*Ok(static_cast<const arrow::DictionaryScalar&>(scalar).GetEncodedValue()),
                 merge_zeros);
  } else if (id == arrow::Type::RUN_END_ENCODED) {
    return KeyOf(*static_cast<const arrow::RunEndEncodedScalar&>(scalar).value, merge_zeros);
  } else if (arrow::is_union(id)) {
    const auto& variant = static_cast<const arrow::UnionScalar&>(scalar);
    const std::string value = KeyOf(*variant.child_value(), merge_zeros);
    if (value == "null") return "null";
    const auto& fields = static_cast<const arrow::UnionType&>(*scalar.type).child_ids();
    key += std::to_string(fields[variant.type_code]) + value;
  } else if (id == arrow::Type::STRUCT) {
    for (const auto& field : static_cast<const arrow::StructScalar&>(scalar).value) {
      key += KeyOf(*field, merge_zeros);
    }
  } else if (arrow::is_nested(id)) {
    const auto& elements = *static_cast<const arrow::BaseListScalar&>(scalar).value;
    for (const auto& element : KeysOf(elements, merge_zeros)) key += element;
  } else if (arrow::is_floating(id)) {
    const double value =
        id == arrow::Type::DOUBLE ? static_cast<const arrow::DoubleScalar&>(scalar).value
        : id == arrow::Type::FLOAT
            ? static_cast<const arrow::FloatScalar&>(scalar).value
            : Float16::FromBits(static_cast<const arrow::HalfFloatScalar&>(scalar).value)
                  .ToDouble();
    key += std::isnan(value) ? "nan" : value == 0 && merge_zeros ? "zero" : BytesOf(value);
  } else {
    const auto bytes = dynamic_cast<const arrow::internal::PrimitiveScalarBase&>(scalar).view();
    key += std::to_string(bytes.size()) + ":" + std::string(bytes);
  }
  return key + ")";
}

std::vector<std::string> KeysOf(const arrow::Array& array, bool merge_zeros) {
  std::vector<std::string> keys(array.length());
  for (int64_t i = 0; i < array.length(); ++i)
    keys[i] = KeyOf(*Ok(array.GetScalar(i)), merge_zeros);
  return keys;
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
          arrow::utf8_view(),
          arrow::extension::json(),
          arrow::dictionary(arrow::int16(), arrow::utf8()),
          arrow::run_end_encoded(arrow::int32(), arrow::float64()),
          arrow::sparse_union({field("n", arrow::int32()), field("s", arrow::utf8())}, {5, 2}),
          arrow::dense_union({field("n", arrow::int8()), field("l", arrow::list(arrow::int8()))},
                             {1, 7}),
          arrow::list(arrow::float64()),
          arrow::list_view(arrow::int16()),
          arrow::fixed_size_list(arrow::utf8(), 2),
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

  auto data = arrow::ArrayData::Make(field.type(), length, {nullptr});
  const bool has_nulls = field.nullable() && options.null_share > 0;
  // For children whose nulls are those of their parent.
  RandomOptions inherited = options;
  if (!has_nulls) inherited.null_share = 0;
  if (arrow::is_union(type.id()) || type.id() == arrow::Type::RUN_END_ENCODED) {
    arrow::is_union(type.id()) ? AddUnions(inherited, *data) : AddRuns(inherited, *data);
    return data;
  }

  std::vector<bool> valid(length, true);
  if (has_nulls) {
    for (int64_t i = 0; i < length; ++i) valid[i] = !Chance(options.null_share);
    data->buffers[0] = BitmapOf(valid);
    data->null_count = arrow::kUnknownNullCount;
  }
  if (type.id() == arrow::Type::BOOL) {
    std::vector<bool> bits(length);
    for (int64_t i = 0; i < length; ++i) bits[i] = Chance(0.5);
    data->buffers.push_back(BitmapOf(bits));
  } else if (type.id() == arrow::Type::STRUCT) {
    for (const auto& child : type.fields()) {
      data->child_data.push_back(MakeData(*child, length, options));
    }
  } else if (type.id() == arrow::Type::DICTIONARY) {
    AddIndices(inherited, *data);
  } else if (arrow::is_nested(type.id())) {
    AddLists(valid, options, *data);
  } else {
    AddBytes(valid, options.palette, *data);
  }
  return data;
}

void RandomArrays::AddLists(const std::vector<bool>& valid, RandomOptions options,
                            arrow::ArrayData& data) {
  const arrow::DataType& type = *data.type;
  int64_t total = 0;
  if (type.id() == arrow::Type::FIXED_SIZE_LIST) {
    total = data.length * static_cast<const arrow::FixedSizeListType&>(type).list_size();
  } else {
    std::vector<int64_t> offsets = {0};
    std::vector<int64_t> sizes;
    for (const bool is_valid : valid) {
      sizes.push_back(is_valid ? Below(options.max_list_length + 1) : 0);
      offsets.push_back(total += sizes.back());
    }
    data.buffers.push_back(OffsetsFor(type, offsets));
    if (arrow::is_list_view(type.id())) data.buffers.push_back(OffsetsFor(type, sizes));
  }
  options.max_list_length = 2;
  data.child_data.push_back(MakeData(*type.field(0), total, options));
}

void RandomArrays::AddBytes(const std::vector<bool>& valid, int palette, arrow::ArrayData& data) {
  const arrow::DataType& type = *data.type;
  std::vector<std::string> values;
  std::vector<int64_t> offsets = {0};
  std::string bytes;
  for (const bool is_valid : valid) {
    const bool has_bytes = is_valid || arrow::is_fixed_width(type.id());
    bytes += values.emplace_back(has_bytes ? PaletteValue(type, Below(palette)) : "");
    offsets.push_back(std::ssize(bytes));
  }
  if (arrow::is_binary_view_like(type.id())) {
    for (auto& buffer : ViewsOf(values)) data.buffers.push_back(std::move(buffer));
    return;
  }
  if (!arrow::is_fixed_width(type.id())) data.buffers.push_back(OffsetsFor(type, offsets));
  data.buffers.push_back(arrow::Buffer::FromString(std::move(bytes)));
}

void RandomArrays::AddUnions(const RandomOptions& options, arrow::ArrayData& data) {
  const auto& type = static_cast<const arrow::UnionType&>(*data.type);
  const bool is_dense = type.mode() == arrow::UnionMode::DENSE;
  std::vector<int8_t> codes;
  std::vector<int32_t> offsets;
  std::vector<int32_t> counts(type.num_fields());
  for (int64_t i = 0; i < data.length; ++i) {
    const int64_t field = Below(type.num_fields());
    codes.push_back(type.type_codes()[field]);
    offsets.push_back(counts[field]++);
  }
  data.buffers.push_back(arrow::Buffer::FromVector(std::move(codes)));
  if (is_dense) data.buffers.push_back(arrow::Buffer::FromVector(std::move(offsets)));
  for (int i = 0; i < type.num_fields(); ++i) {
    data.child_data.push_back(
        MakeData(*type.field(i), is_dense ? counts[i] : data.length, options));
  }
}

void RandomArrays::AddIndices(const RandomOptions& options, arrow::ArrayData& data) {
  const auto& type = static_cast<const arrow::DictionaryType&>(*data.type);
  data.dictionary = MakeData(arrow::Field("", type.value_type()), options.palette, options);
  std::vector<int64_t> indices(data.length);
  for (int64_t& index : indices) index = Below(options.palette);
  data.buffers.push_back(IntegersOf(type.byte_width(), indices));
}

void RandomArrays::AddRuns(const RandomOptions& options, arrow::ArrayData& data) {
  std::vector<int64_t> ends;
  for (int64_t end = 0; end < data.length;) ends.push_back(end += 1 + Below(4));
  const auto& end_type = data.type->field(0)->type();
  data.child_data = {arrow::ArrayData::Make(end_type, std::ssize(ends),
                                            {nullptr, IntegersOf(end_type->byte_width(), ends)}),
                     MakeData(*data.type->field(1), std::ssize(ends), options)};
}

std::vector<std::string> KeysOf(const arrow::Array& array) {
  return KeysOf(array, /*merge_zeros=*/true);
}

std::vector<std::string> ExactKeysOf(const arrow::Array& array) {
  return KeysOf(array, /*merge_zeros=*/false);
}

}  // namespace broadhead::test
