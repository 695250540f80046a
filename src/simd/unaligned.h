// Reading numbers from memory that need not be aligned for them.

#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

namespace broadhead::simd {

/// Element `index` of the array of words at `bytes`.
template <typename Word = uint64_t>
inline Word LoadWord(const void* bytes, int64_t index = 0) {
  Word word;
  std::memcpy(&word, static_cast<const char*>(bytes) + index * int64_t{sizeof word}, sizeof word);
  return word;
}

/// Calls `visit` with a zero of the unsigned type that is `width` bytes wide: 1, 2, 4 or 8.
template <typename Visitor>
auto VisitUnsigned(int width, Visitor visit) {
  if (width == 1) return visit(uint8_t{});
  if (width == 2) return visit(uint16_t{});
  if (width == 4) return visit(uint32_t{});
  return visit(uint64_t{});
}

/// Whether VisitUnsigned has a type for `width`.
constexpr bool IsLaneWidth(int width) {
  return width == 1 || width == 2 || width == 4 || width == 8;
}

/// Passed in place of a size, this gives a template a copy of itself for that size.
template <int64_t kValue>
using Constant = std::integral_constant<int64_t, kValue>;

/// Where each of a run of strings or lists starts, followed by where the last one ends.
struct Offsets {
  const uint8_t* data;
  /// 4 or 8.
  int width;

  int64_t operator[](int64_t i) const {
    return width == 4 ? LoadWord<int32_t>(data, i) : LoadWord<int64_t>(data, i);
  }

  Offsets From(int64_t i) const { return {data + i * width, width}; }
};

}  // namespace broadhead::simd
