#include "array_view.h"

#include <optional>

#include <arrow/extension_type.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "kernel.h"

namespace broadhead {
namespace {

struct Shape {
  Layout layout;
  // Of a value or of an offset.
  int width = 0;
};

const arrow::DataType* StorageOf(const arrow::DataType* type) {
  if (type->id() != arrow::Type::EXTENSION) return type;
  return StorageOf(static_cast<const arrow::ExtensionType*>(type)->storage_type().get());
}

std::optional<Shape> ShapeOf(const arrow::DataType& storage) {
  switch (storage.id()) {
    case arrow::Type::NA:
      return Shape{Layout::kNull};
    case arrow::Type::BOOL:
      return Shape{Layout::kBits};
    case arrow::Type::STRING:
    case arrow::Type::BINARY:
      return Shape{Layout::kBytes, 4};
    case arrow::Type::LARGE_STRING:
    case arrow::Type::LARGE_BINARY:
      return Shape{Layout::kBytes, 8};
    case arrow::Type::LIST:
    case arrow::Type::MAP:
      return Shape{Layout::kList, 4};
    case arrow::Type::LARGE_LIST:
      return Shape{Layout::kList, 8};
    case arrow::Type::STRUCT:
      return Shape{Layout::kStruct};
    default:
      if (arrow::is_primitive(storage.id()) || arrow::is_fixed_size_binary(storage.id())) {
        return Shape{Layout::kFixed, storage.byte_width()};
      }
      return std::nullopt;
  }
}

const arrow::DataType* FindUnsupported(const arrow::DataType& type) {
  const arrow::DataType& storage = *StorageOf(&type);
  if (!ShapeOf(storage).has_value()) return &storage;
  for (const auto& field : storage.fields()) {
    if (const arrow::DataType* unsupported = FindUnsupported(*field->type())) return unsupported;
  }
  return nullptr;
}

}  // namespace

arrow::Result<ArrayView> ArrayView::Of(const arrow::ArrayData& data) {
  if (const arrow::DataType* unsupported = FindUnsupported(*data.type)) {
    return arrow::Status::NotImplemented("the type ", NameOf(*unsupported), " is not supported");
  }
  return ArrayView(data, data.offset, data.length);
}

ArrayView::ArrayView(const arrow::ArrayData& data, int64_t offset, int64_t length)
    : data_(&data),
      storage_type_(StorageOf(data.type.get())),
      offset_(length == 0 ? 0 : offset),
      length_(length) {
  const Shape shape = ShapeOf(*storage_type_).value_or(Shape{Layout::kNull});
  layout_ = shape.layout;
  width_ = shape.width;
}

simd::Bitmap ArrayView::validity() const {
  if (layout_ == Layout::kNull) return simd::Bitmap::Filled(false);
  if (length_ == 0) return simd::Bitmap::Filled(true);
  return ValidityOf(*data_).From(offset_ - data_->offset);
}

simd::Offsets ArrayView::offsets() const { return simd::Offsets{buffer(1), width_}.From(offset_); }

ArrayView ArrayView::elements() const {
  const arrow::ArrayData& child = *data_->child_data[0];
  return {child, child.offset, child.length};
}

ArrayView ArrayView::field(int i) const {
  const arrow::ArrayData& child = *data_->child_data[i];
  return {child, child.offset + offset_, length_};
}

const uint8_t* ArrayView::buffer(int i) const {
  static constexpr uint8_t kZeros[8] = {};
  const arrow::Buffer* held = data_->buffers[i].get();
  return length_ > 0 && held != nullptr && held->size() > 0 ? held->data() : kZeros;
}

}  // namespace broadhead
