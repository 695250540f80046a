#include "simd/equal.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>

#include "simd/dispatch.h"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/equal.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace broadhead::simd::HWY_NAMESPACE {
namespace {

// A kind of number, seen as signed integers that are equal exactly if the numbers are.
template <typename T>
struct Integer {
  using Lane = T;

  template <typename D>
  static HWY_INLINE hn::Vec<D> Key(D /*d*/, hn::Vec<D> bits) {
    return bits;
  }
};

template <typename T>
struct Float {
  using Lane = T;

  static constexpr T kMagnitude = hwy::LimitsMax<T>();
  static constexpr int kFractionBits = sizeof(T) == 2 ? 10 : sizeof(T) == 4 ? 23 : 52;
  static constexpr T kInfinity = kMagnitude >> kFractionBits << kFractionBits;

  // Whether other bits than these stand for an equal number.
  static constexpr bool HasTwin(T bits) {
    return (bits & kMagnitude) == 0 || (bits & kMagnitude) > kInfinity;
  }

  template <typename D>
  static HWY_INLINE hn::Vec<D> Key(D d, hn::Vec<D> bits) {
    const auto magnitude = hn::And(bits, hn::Set(d, kMagnitude));
    const auto is_nan = hn::Gt(magnitude, hn::Set(d, kInfinity));
    return hn::IfThenElse(is_nan, hn::Set(d, kMagnitude),
                          hn::IfThenZeroElse(hn::Eq(magnitude, hn::Zero(d)), bits));
  }
};

// Calls `visit` with the kind of `numbers`. If all are compared with `sole_needle`, and that has no
// twin, floats need no more work than integers.
template <typename Visitor>
void VisitKind(const Numbers& numbers, const uint8_t* sole_needle, Visitor visit) {
  VisitUnsigned(numbers.width, [&]<typename Unsigned>(Unsigned) {
    using T = std::make_signed_t<Unsigned>;
    if constexpr (sizeof(T) > 1) {
      if (numbers.is_float &&
          (sole_needle == nullptr || Float<T>::HasTwin(ReadAt<T>(sole_needle)))) {
        return visit(Float<T>());
      }
    }
    visit(Integer<T>());
  });
}

template <typename Kind>
struct EqualsNeedle {
  template <typename D>
  HWY_INLINE hn::Mask<D> operator()(D d, int64_t i) const {
    return hn::Eq(Kind::Key(d, LoadAt(d, numbers, i)), Kind::Key(d, hn::Set(d, needle)));
  }

  const uint8_t* numbers;
  typename Kind::Lane needle;
};

template <typename Kind>
struct EqualsCounterpart {
  template <typename D>
  HWY_INLINE hn::Mask<D> operator()(D d, int64_t i) const {
    return hn::Eq(Kind::Key(d, LoadAt(d, numbers, i)), Kind::Key(d, LoadAt(d, others, i)));
  }

  const uint8_t* numbers;
  const uint8_t* others;
};

template <typename Offset>
struct HasLength {
  template <typename D>
  HWY_INLINE hn::Mask<D> operator()(D d, int64_t i) const {
    return hn::Eq(hn::Sub(LoadAt(d, offsets, i + 1), LoadAt(d, offsets, i)), hn::Set(d, length));
  }

  const uint8_t* offsets;
  Offset length;
};

void EqualToOne(const Numbers& numbers, const uint8_t* needle, uint64_t* out) {
  VisitKind(numbers, needle, [&]<typename Kind>(Kind) HWY_ATTR {
    using T = typename Kind::Lane;
    TestAllLanes<T>(numbers.count, out, EqualsNeedle<Kind>{numbers.data, ReadAt<T>(needle)});
  });
}

void EqualInPairs(const Numbers& numbers, const uint8_t* others, uint64_t* out) {
  VisitKind(numbers, nullptr, [&]<typename Kind>(Kind) HWY_ATTR {
    TestAllLanes<typename Kind::Lane>(numbers.count, out,
                                      EqualsCounterpart<Kind>{numbers.data, others});
  });
}

// Lengths rule out most strings, a vector of them at a time. Only the rest have their bytes read.
template <typename Offset>
void EqualToStringAs(std::string_view bytes, const uint8_t* offsets, int64_t count,
                     std::string_view needle, uint64_t* out) {
  const auto length = static_cast<Offset>(needle.size());
  TestAllLanes<Offset>(count, out, HasLength<Offset>{offsets, length});
  if (length == 0) return;

  const auto confirm = [=](auto equals_needle) {
    for (int64_t w = 0; w < WordsFor(count); ++w) {
      uint64_t confirmed = 0;
      ForEachSetBit(out[w], [&](int bit) {
        const char* text = bytes.data() + ReadAt<Offset>(offsets, 64 * w + bit);
        confirmed |= uint64_t{equals_needle(text)} << bit;
      });
      out[w] = confirmed;
    }
  };
  // Two words, one at each end, cover a string of up to twice their size.
  const int width = static_cast<int>(std::min<size_t>(std::bit_floor(needle.size()), 8));
  VisitUnsigned(width, [&]<typename Word>(Word) {
    const int64_t last = length - sizeof(Word);
    const auto head = ReadAt<Word>(needle.data());
    const auto tail = ReadAt<Word>(needle.data() + last);
    confirm([=](const char* text) {
      const bool ends_agree =
          ((ReadAt<Word>(text) ^ head) | (ReadAt<Word>(text + last) ^ tail)) == 0;
      if (sizeof(Word) < 8 || length <= 16) return ends_agree;
      return ends_agree && std::memcmp(text, needle.data(), length) == 0;
    });
  });
}

void EqualToString(std::string_view bytes, Offsets offsets, int64_t count, std::string_view needle,
                   uint64_t* out) {
  if (offsets.width == 8) {
    EqualToStringAs<int64_t>(bytes, offsets.data, count, needle, out);
  } else if (needle.size() <= size_t{hwy::LimitsMax<int32_t>()}) {
    EqualToStringAs<int32_t>(bytes, offsets.data, count, needle, out);
  } else {
    std::fill_n(out, WordsFor(count), 0);
  }
}

// 1 for a hit at the start of a range, and 0 for one past its end.
HWY_INLINE uint64_t PositionWithin(int64_t length, int64_t hit) {
  return (hit + 1) & -int64_t{hit < length};
}

template <typename Kind>
void FindEqualAs(Numbers numbers, Bitmap valid, Ranges ranges, const uint8_t* needles,
                 int needle_stride, uint64_t* HWY_RESTRICT positions) {
  using T = typename Kind::Lane;
  constexpr int kStep = std::min<int>(128 / sizeof(T), 64);
  // Leaving ranges early makes jumps that the hardware's prefetcher does not follow.
  constexpr int kRangesAhead = 8;

  for (int64_t r = 0; r < ranges.count; ++r) {
    const int64_t begin = ranges.begins[r];
    const int64_t end = ranges.ends[r];
    const int64_t jump = ranges.begins[std::min(r + kRangesAhead, ranges.count - 1)] - begin;
    const EqualsNeedle<Kind> equals{numbers.data, ReadAt<T>(needles + r * needle_stride)};
    int64_t i = begin;
    uint64_t hits = 0;
    // A step may look past the range, though not past the numbers. Such hits are dropped below.
    for (;; i += kStep) {
      if (i + kStep > numbers.count) [[unlikely]] {
        hits = TestFewLanes<T>(i, end - i, equals) & valid.Word(i);
        break;
      }
      const uint8_t* ahead = numbers.data + std::min(i + jump, numbers.count - kStep) * sizeof(T);
      for (size_t line = 0; line < kStep * sizeof(T); line += 64) __builtin_prefetch(ahead + line);
      hits = TestLanes<T, kStep>(i, equals) & valid.Word(i);
      if (hits != 0 || i + kStep >= end) break;
    }
    positions[r] = PositionWithin(end - begin, i - begin + std::countr_zero(hits));
  }
}

void FindEqual(const Numbers& numbers, const Bitmap& valid, const Ranges& ranges,
               const uint8_t* needles, int needle_stride, uint64_t* positions) {
  VisitKind(numbers, needle_stride == 0 ? needles : nullptr, [&]<typename Kind>(Kind) {
    FindEqualAs<Kind>(numbers, valid, ranges, needles, needle_stride, positions);
  });
}

void FindSetBit(const uint64_t* words, int64_t origin, const Ranges& ranges,
                uint64_t* HWY_RESTRICT positions) {
  // One load from the byte that holds a bit brings at least this many of the bits after it.
  constexpr int kReach = 56;
  const auto bits_from = [bytes = reinterpret_cast<const uint8_t*>(words)](int64_t i) {
    return ReadAt<uint64_t>(bytes + (i >> 3)) >> (i & 7);
  };
  const auto [begins, ends, count] = ranges;
  for (int64_t r = 0; r < count; ++r) {
    const int64_t begin = begins[r] - origin;
    const int64_t length = ends[r] - begins[r];
    int64_t skipped = 0;
    uint64_t hits = bits_from(begin);
    if (length > kReach) [[unlikely]] {
      while (hits == 0 && skipped + kReach < length) hits = bits_from(begin + (skipped += kReach));
    }
    positions[r] = PositionWithin(length, skipped + std::countr_zero(hits));
  }
}

}  // namespace
}  // namespace broadhead::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace broadhead::simd {

HWY_EXPORT(EqualToOne);
void EqualToOne(const Numbers& numbers, const uint8_t* needle, uint64_t* out) {
  BROADHEAD_DISPATCH(EqualToOne)(numbers, needle, out);
}

HWY_EXPORT(EqualInPairs);
void EqualInPairs(const Numbers& numbers, const uint8_t* others, uint64_t* out) {
  BROADHEAD_DISPATCH(EqualInPairs)(numbers, others, out);
}

HWY_EXPORT(EqualToString);
void EqualToString(std::string_view bytes, Offsets offsets, int64_t count, std::string_view needle,
                   uint64_t* out) {
  BROADHEAD_DISPATCH(EqualToString)(bytes, offsets, count, needle, out);
}

HWY_EXPORT(FindEqual);
void FindEqual(const Numbers& numbers, const Bitmap& valid, const Ranges& ranges,
               const uint8_t* needles, int needle_stride, uint64_t* positions) {
  BROADHEAD_DISPATCH(FindEqual)(numbers, valid, ranges, needles, needle_stride, positions);
}

HWY_EXPORT(FindSetBit);
void FindSetBit(const uint64_t* words, int64_t origin, const Ranges& ranges, uint64_t* positions) {
  BROADHEAD_DISPATCH(FindSetBit)(words, origin, ranges, positions);
}

}  // namespace broadhead::simd
#endif
