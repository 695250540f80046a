// Between vectors, unaligned memory and words of bits. Compiled once a target.

#if defined(BROADHEAD_SIMD_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef BROADHEAD_SIMD_LANES_INL_H_
#undef BROADHEAD_SIMD_LANES_INL_H_
#else
#define BROADHEAD_SIMD_LANES_INL_H_
#endif

#include <cstdint>

#include <hwy/highway.h>

#include "simd/unaligned.h"

HWY_BEFORE_NAMESPACE();
namespace broadhead::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename D>
constexpr int kLanesOf = static_cast<int>(hn::MaxLanes(D()));

/// The vector that starts at element `index` of `bytes`.
template <typename D>
HWY_INLINE hn::Vec<D> LoadAt(D d, const uint8_t* bytes, int64_t index) {
  using T = hn::TFromD<D>;
  if constexpr (kLanesOf<D> == 1) {
    return hn::Set(d, ReadAt<T>(bytes, index));
  } else {
    return hn::LoadU(d, reinterpret_cast<const T*>(bytes) + index);
  }
}

/// A lane for each of the lowest bits of `word`.
template <typename D>
HWY_INLINE hn::Mask<D> MaskOfWord(D d, uint64_t word) {
  return hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&word));
}

template <typename D>
HWY_INLINE uint64_t WordOfMask(D d, hn::Mask<D> mask) {
  uint8_t bytes[8];
  hn::StoreMaskBits(d, mask, bytes);
  hwy::UnsignedFromSize<(kLanesOf<D> + 7) / 8> word;
  hwy::CopyBytes<sizeof(word)>(bytes, &word);
  return word;
}

/// A bit for each of the kCount elements from `first` on. `test(d, i)` gives the mask for the
/// vector at element `i`.
template <typename T, int kCount, typename Test>
HWY_INLINE uint64_t TestLanes(int64_t first, const Test& test) {
  constexpr hn::CappedTag<T, kCount> d;
  uint64_t word = 0;
#pragma GCC unroll 16
  for (int i = 0; i < kCount; i += kLanesOf<decltype(d)>) {
    word |= WordOfMask(d, test(d, first + i)) << i;
  }
  return word;
}

/// As TestLanes, for any `count` up to 64. It touches no element past those.
template <typename T, typename Test>
HWY_INLINE uint64_t TestFewLanes(int64_t first, int64_t count, const Test& test) {
  uint64_t word = 0;
  if (count < 4) {
    for (int i = 0; i < count; ++i) word |= TestLanes<T, 1>(first + i, test) << i;
    return word;
  }
  for (int i = 0; i < count - 4; i += 4) word |= TestLanes<T, 4>(first + i, test) << i;
  return word | TestLanes<T, 4>(first + count - 4, test) << (count - 4);
}

/// Writes a bit for each of `count` elements, and tells whether any is set.
template <typename T, typename Test>
HWY_INLINE bool TestAllLanes(int64_t count, uint64_t* HWY_RESTRICT out, const Test& test) {
  uint64_t any = 0;
  int64_t i = 0;
  for (; i + 64 <= count; i += 64) any |= * out++ = TestLanes<T, 64>(i, test);
  if (i < count) any |= * out = TestFewLanes<T>(i, count - i, test);
  return any != 0;
}

}  // namespace broadhead::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
