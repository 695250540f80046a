// The strings of an array of any layout, for loops that take them a word at a time.

#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "array_view.h"
#include "simd/words.h"

namespace broadhead::compare {

struct Text {
  const uint8_t* data;
  int64_t size;
  /// How many bytes from `data` on may be read. No fewer than `size`.
  int64_t room;

  std::string_view view() const {
    return {reinterpret_cast<const char*>(data), static_cast<size_t>(size)};
  }

  /// Eight bytes from `first` on, with zeros for those past the end.
  uint64_t Word(int64_t first) const {
    const int64_t count = std::clamp<int64_t>(size - first, 0, 8);
    if (first + 8 <= room) [[likely]] {
      return simd::LoadWord(data + first) & simd::FirstBytes(count);
    }
    uint64_t word = 0;
    if (count > 0) std::memcpy(&word, data + first, count);
    return word;
  }
};

/// Borrows strings, binary values or values of a fixed width. A null one reads as any text.
class Strings {
 public:
  explicit Strings(const ArrayView& values)
      : values_(values),
        valid_(values.validity()),
        offsets_(values.offsets()),
        has_offsets_(values.layout() == Layout::kBytes),
        bytes_(has_offsets_ ? values.bytes() : values.values()),
        end_(has_offsets_ ? offsets_[values.length()] : values.length() * values.width()) {}

  Text operator[](int64_t row) const {
    if (has_offsets_) return At(offsets_[row], offsets_[row + 1] - offsets_[row]);
    if (values_.layout() == Layout::kFixed) return At(row * values_.width(), values_.width());
    if (!valid_[row]) return At(0, 0);
    const auto view = simd::LoadWord<simd::ByteView>(bytes_, row);
    if (view.is_inline()) return At(row * int64_t{sizeof view} + sizeof view.size, view.size);
    const arrow::Buffer& buffer = *values_.byte_buffers()[view.buffer];
    return {buffer.data() + view.offset, view.size, buffer.size() - view.offset};
  }

 private:
  Text At(int64_t begin, int64_t size) const { return {bytes_ + begin, size, end_ - begin}; }

  // Keeps `valid_` alive.
  ArrayView values_;
  simd::Bitmap valid_;
  simd::Offsets offsets_;
  bool has_offsets_;
  const uint8_t* bytes_;
  int64_t end_;
};

}  // namespace broadhead::compare
