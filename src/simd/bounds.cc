#include "simd/bounds.h"

#include "simd/dispatch.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/bounds.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace broadhead::simd::HWY_NAMESPACE {
namespace {

// Folds vectors of indices into one that still shows whether any index exceeded `last`. A lane of
// zeros is neutral.
template <typename D>
struct Excess {
  using V = hn::Vec<D>;

  // Few targets have a maximum for 64-bit lanes. These collect sign bits instead: an index is too
  // large if it has its top bit set, or if taking it from `last` does.
  static constexpr bool kBySign = sizeof(hn::TFromD<D>) == 8;

  HWY_INLINE V Of(V indices) const {
    return kBySign ? hn::Or(indices, hn::Sub(last, indices)) : indices;
  }

  HWY_INLINE V Merge(V a, V b) const { return kBySign ? hn::Or(a, b) : hn::Max(a, b); }

  HWY_INLINE bool IsNone(V excess) const {
    if constexpr (kBySign) {
      return hn::AllTrue(D(), hn::Eq(hn::ShiftRight<63>(excess), hn::Zero(D())));
    } else {
      return hn::AllTrue(D(), hn::Eq(hn::Max(excess, last), last));
    }
  }

  V last;
};

template <typename Index, bool kAllValid>
bool AllAtMostAs(const uint8_t* indices, int64_t count, Bitmap valid, Index last) {
  constexpr hn::ScalableTag<Index> d;
  const Excess<hn::ScalableTag<Index>> excess{hn::Set(d, last)};
  auto overall = hn::Zero(d);
  int64_t i = 0;
  for (; i + 64 <= count; i += 64) {
    const uint64_t word = kAllValid ? 0 : valid.Word(i);
    // Each 64 have a fold of their own, so that the processor can work on several at once.
    auto fold = hn::Zero(d);
#pragma GCC unroll 16
    for (int lane = 0; lane < 64; lane += kLanesOf<decltype(d)>) {
      auto next = excess.Of(LoadAt(d, indices, i + lane));
      if constexpr (!kAllValid) next = hn::IfThenElseZero(MaskOfWord(d, word >> lane), next);
      fold = lane == 0 ? next : excess.Merge(fold, next);
    }
    overall = excess.Merge(overall, fold);
  }
  if (!excess.IsNone(overall)) return false;
  if (i == count) return true;

  const uint64_t too_large = TestFewLanes<Index>(i, count - i, [&](auto few, int64_t at) HWY_ATTR {
    const auto index = LoadAt(few, indices, at);
    return hn::Not(hn::Eq(hn::Min(index, hn::Set(few, last)), index));
  });
  return (too_large & valid.Word(i)) == 0;
}

template <typename Index>
void ZeroInvalidAs(const uint8_t* indices, int64_t count, Bitmap valid, Index* out) {
  constexpr hn::ScalableTag<Index> d;
  int64_t i = 0;
  for (; i + 64 <= count; i += 64) {
    const uint64_t word = valid.Word(i);
#pragma GCC unroll 16
    for (int lane = 0; lane < 64; lane += kLanesOf<decltype(d)>) {
      const auto index = LoadAt(d, indices, i + lane);
      hn::StoreU(hn::IfThenElseZero(MaskOfWord(d, word >> lane), index), d, out + i + lane);
    }
  }
  for (; i < count; ++i) out[i] = ReadAt<Index>(indices, i) * Index{valid[i]};
}

bool AllAtMost(const Indices& indices, const Bitmap& valid, uint64_t last) {
  return VisitUnsigned(indices.width, [&]<typename Index>(Index) {
    return valid.is_filled_with_ones()
               ? AllAtMostAs<Index, true>(indices.data, indices.count, valid, last)
               : AllAtMostAs<Index, false>(indices.data, indices.count, valid, last);
  });
}

void ZeroInvalid(const Indices& indices, const Bitmap& valid, uint8_t* out) {
  VisitUnsigned(indices.width, [&]<typename Index>(Index) {
    ZeroInvalidAs(indices.data, indices.count, valid, reinterpret_cast<Index*>(out));
  });
}

}  // namespace
}  // namespace broadhead::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace broadhead::simd {

HWY_EXPORT(AllAtMost);
bool AllAtMost(const Indices& indices, const Bitmap& valid, uint64_t last) {
  return BROADHEAD_DISPATCH(AllAtMost)(indices, valid, last);
}

HWY_EXPORT(ZeroInvalid);
void ZeroInvalid(const Indices& indices, const Bitmap& valid, uint8_t* out) {
  BROADHEAD_DISPATCH(ZeroInvalid)(indices, valid, out);
}

}  // namespace broadhead::simd
#endif
