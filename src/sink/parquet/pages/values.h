// The values of a leaf column that are not null, side by side and as Parquet stores them.

#pragma once

#include <cstdint>
#include <string_view>

#include <arrow/array/data.h>

#include "simd/bitmap.h"
#include "simd/unaligned.h"
#include "sink/parquet/layout.h"
#include "sink/parquet/pages/pool_vector.h"

namespace broadhead::sink {

/// A view, which need not be aligned.
struct ValueSpan {
  int64_t count = 0;
  /// Of strings, a uint32_t for each. Empty for values of a fixed width.
  ByteSpan lengths = {};
  ByteSpan bytes = {};

  /// The size in the encoding PLAIN, but that a boolean counts as a byte.
  int64_t plain_size() const { return std::ssize(lengths) + std::ssize(bytes); }

  /// Calls `visit` with each value as a string_view.
  template <typename Visitor>
  void ForEach(Visitor visit) const {
    const auto* value = reinterpret_cast<const char*>(bytes.data());
    const size_t width = count > 0 ? bytes.size() / count : 0;
    for (int64_t i = 0; i < count; ++i) {
      const size_t size = lengths.empty() ? width : simd::LoadWord<uint32_t>(lengths.data(), i);
      visit(std::string_view(value, size));
      value += size;
    }
  }
};

/// Some consecutive elements of an array.
struct ArrayRange {
  ArrayRange(const arrow::ArrayData& array, int64_t first, int64_t count)
      : data(array), offset(array.offset + first), length(count) {}

  /// The same elements of a field of a struct.
  ArrayRange Field(size_t i) const { return {*data.child_data[i], offset, length}; }

  /// The bits of buffer `i`, from the first element on.
  simd::Bitmap Bits(int i) const { return {data.buffers[i]->data(), offset, length}; }

  /// Of strings or lists, from the first element on. The range is not empty.
  simd::Offsets Offsets(const arrow::DataType& type) const;

  int64_t CountValid(const arrow::DataType& type) const;

  const arrow::ArrayData& data;
  /// From the start of the buffers.
  int64_t offset;
  int64_t length;
};

/// Elements of an ArrayRange, in rising order.
struct ElementList {
  int64_t count = 0;
  /// Null for the first `count`.
  const int32_t* indices = nullptr;

  int64_t operator[](int64_t i) const { return indices != nullptr ? indices[i] : i; }
};

class ValueGatherer {
 public:
  explicit ValueGatherer(arrow::MemoryPool* pool) : lengths_(pool), bytes_(pool) {}

  /// The result points into the array where it can, and is good until the next call.
  ValueSpan Gather(const arrow::DataType& type, const LeafColumn& leaf, const ArrayRange& range,
                   ElementList elements);

 private:
  ValueSpan GatherStrings(simd::Offsets offsets, const uint8_t* text, ElementList elements);
  ByteSpan GatherFixed(const arrow::DataType& type, int width, const uint8_t* values,
                       ElementList elements);

  template <typename From, typename To>
  ByteSpan Convert(const uint8_t* values, ElementList elements, To factor = 1);

  PoolVector<uint32_t> lengths_;
  ByteVector bytes_;
};

/// Parquet counts the bytes and the levels of a page in 32 bits. This throws for more.
void CheckFitsInPage(int64_t count);

}  // namespace broadhead::sink
