// An array as the kernels see it: by how it lies in memory, whatever its type means.

#pragma once

#include <cstdint>
#include <memory>

#include <arrow/array/data.h>
#include <arrow/result.h>

#include "simd/bitmap.h"
#include "simd/unaligned.h"

namespace broadhead {

enum class Layout {
  kNull,    ///< No buffers.
  kBits,    ///< A bit a value.
  kFixed,   ///< The same number of bytes for each value.
  kBytes,   ///< Offsets into bytes: strings and binary.
  kList,    ///< Offsets into an array of elements: lists and maps.
  kStruct,  ///< An array for each field.
};

/// Borrows an array. Every accessor has the array's offset applied, so row 0 is the first row.
/// An extension array has the layout of its storage.
class ArrayView {
 public:
  /// NotImplemented if the type, or one within it, has no Layout.
  static arrow::Result<ArrayView> Of(const arrow::ArrayData& data);

  const std::shared_ptr<arrow::DataType>& type() const { return data_->type; }
  const arrow::DataType& storage_type() const { return *storage_type_; }
  Layout layout() const { return layout_; }
  int64_t length() const { return length_; }

  /// Right for every layout, the null one included.
  simd::Bitmap validity() const;

  /// For kBits.
  simd::Bitmap bits() const { return {buffer(1), offset_, length_}; }

  /// For kFixed. The values need not be aligned.
  int width() const { return width_; }
  const uint8_t* values() const { return buffer(1) + offset_ * width_; }

  /// For kBytes and kList. The first offset need not be 0, and a null row need not be empty.
  simd::Offsets offsets() const;

  /// For kBytes: what the offsets point into.
  const uint8_t* bytes() const { return buffer(2); }

  /// For kList: all that the offsets may point into.
  ArrayView elements() const;

  /// For kStruct: the field's value in each row, whether or not the row is null.
  ArrayView field(int i) const;

 private:
  ArrayView(const arrow::ArrayData& data, int64_t offset, int64_t length);

  // A buffer with no bytes in it may be absent. Zeros stand in for it.
  const uint8_t* buffer(int i) const;

  const arrow::ArrayData* data_;
  const arrow::DataType* storage_type_;
  int64_t offset_;
  int64_t length_;
  Layout layout_;
  int width_;
};

/// The validity of an array that is not a union or run-end encoded.
inline simd::Bitmap ValidityOf(const arrow::ArrayData& data) {
  if (data.null_count == 0 || data.GetNullCount() == 0) return simd::Bitmap::Filled(true);
  if (data.buffers[0] == nullptr) return simd::Bitmap::Filled(false);
  return {data.buffers[0]->data(), data.offset, data.length};
}

}  // namespace broadhead
