// Vector searches in padded text (see padding.h). Compiled once a target.

#if defined(BROADHEAD_SIMD_TEXT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BROADHEAD_SIMD_TEXT_INL_H
#undef BROADHEAD_SIMD_TEXT_INL_H
#else
#define BROADHEAD_SIMD_TEXT_INL_H
#endif

#include <bit>
#include <cstdint>

#include <hwy/highway.h>

#include "simd/padding.h"
#include "simd/splats.h"
#include "simd/utf8.h"

HWY_BEFORE_NAMESPACE();
namespace broadhead::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Most strings are short, and 64 bytes a step measured no faster.
using ByteTag = hn::CappedTag<uint8_t, 32>;
using Bytes = hn::Vec<ByteTag>;
using ByteMask = hn::Mask<ByteTag>;
constexpr int kStep = hn::MaxLanes(ByteTag());

template <class Tag = ByteTag>
HWY_INLINE hn::Vec<Tag> LoadBytes(const char* p) {
  return hn::LoadU(Tag(), reinterpret_cast<const uint8_t*>(p));
}

template <class Tag = ByteTag>
HWY_INLINE hn::Vec<Tag> Splat(uint8_t byte) {
  return hn::Load(Tag(), kSplats.bytes[byte].data());
}

/// One bit a lane, the first lane lowest.
template <class Tag = ByteTag>
HWY_INLINE uint32_t Bits(hn::Mask<Tag> mask) {
  uint32_t bits = 0;
  hn::StoreMaskBits(Tag(), mask, reinterpret_cast<uint8_t*>(&bits));
  return bits;
}

/// Compares as signed bytes, where 0x80 to 0xFF lie below 0x00.
HWY_INLINE ByteMask SignedBelow(Bytes bytes, uint8_t bound) {
  const hn::RebindToSigned<ByteTag> tag;
  return hn::RebindMask(ByteTag(), hn::Lt(hn::BitCast(tag, bytes), hn::BitCast(tag, Splat(bound))));
}

constexpr bool IsWhitespace(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

/// The first byte that is not a space, tab or line end; or a place at or past `end`.
HWY_INLINE const char* SkipWhitespace(const char* p, const char* end) {
  // None and a single one are by far the most common runs.
  if (HWY_LIKELY(static_cast<uint8_t>(p[0]) > ' ')) return p;
  if (static_cast<uint8_t>(p[1]) > ' ' && IsWhitespace(p[0])) return p + 1;
  for (; p < end; p += kStep) {
    const Bytes bytes = LoadBytes(p);
    const ByteMask space = hn::Or(hn::Or(hn::Eq(bytes, Splat(' ')), hn::Eq(bytes, Splat('\n'))),
                                  hn::Or(hn::Eq(bytes, Splat('\r')), hn::Eq(bytes, Splat('\t'))));
    if (const uint32_t other = Bits(hn::Not(space))) return p + std::countr_zero(other);
  }
  return p;
}

/// Whether the first `length` bytes are equal. 64 bytes of each side must be readable, and `length`
/// is less than that.
HWY_INLINE bool StartsWith(const char* text, const char* prefix, uint64_t length) {
  for (;; text += kStep, prefix += kStep, length -= kStep) {
    const uint64_t differences = Bits(hn::Ne(LoadBytes(text), LoadBytes(prefix)));
    if (HWY_UNLIKELY(differences & ((uint64_t{1} << length) - 1))) return false;
    if (HWY_LIKELY(length <= kStep)) return true;
  }
}

// Flipping bit 1 moves the quote next to the control characters, so that one comparison finds both:
//
//   byte       00 .. 1F   20 ' '   21 '!'   22 '"'   23 '#' .. 7F
//   byte ^ 2   00 .. 1F   22       23       20       21     .. 7F
//
// A signed comparison also finds the bytes from 0x80 up.
HWY_INLINE ByteMask EndsAscii(Bytes bytes) {
  return hn::Or(SignedBelow(hn::Xor(bytes, Splat(2)), 0x21), hn::Eq(bytes, Splat('\\')));
}

HWY_INLINE ByteMask EndsUtf8(Bytes bytes) {
  return hn::AndNot(SignedBelow(bytes, 0), EndsAscii(bytes));
}

/// Marks each byte at `p` that cannot follow the three before it in UTF-8.
HWY_INLINE ByteMask Utf8Errors(const char* p) {
  const Bytes byte = LoadBytes(p);
  const Bytes previous = LoadBytes(p - 1);
  // Subtracting leaves the top bit on just those lead bytes whose character reaches this far.
  const Bytes reaches = hn::Or(hn::SaturatedSub(previous, Splat(0xC0 - 0x80)),
                               hn::Or(hn::SaturatedSub(LoadBytes(p - 2), Splat(0xE0 - 0x80)),
                                      hn::SaturatedSub(LoadBytes(p - 3), Splat(0xF0 - 0x80))));
  const ByteMask misplaced = hn::Xor(SignedBelow(reaches, 0), SignedBelow(byte, 0xC0));
  const ByteMask never_used = hn::Or(SignedBelow(hn::SaturatedSub(byte, Splat(0xF5 - 0x80)), 0),
                                     hn::Eq(hn::And(byte, Splat(0xFE)), Splat(0xC0)));
  // Each half of the second byte's range is closed to one lead: E0 80..9F and F0 80..8F are
  // overlong, ED A0..BF is a surrogate, and F4 90..BF is past U+10FFFF.
  const Bytes barred_lead3 = hn::IfThenElse(SignedBelow(byte, 0xA0), Splat(0xE0), Splat(0xED));
  const Bytes barred_lead4 = hn::IfThenElse(SignedBelow(byte, 0x90), Splat(0xF0), Splat(0xF4));
  const ByteMask barred = hn::Or(hn::Eq(previous, barred_lead3), hn::Eq(previous, barred_lead4));
  return hn::Or(misplaced, hn::Or(never_used, barred));
}

/// Where a scan of text leaves the bytes that it passes.
struct Discard {
  HWY_INLINE void Put(Bytes /*bytes*/, int64_t /*offset*/) const {}
};

struct CopyTo {
  char* out;

  HWY_INLINE void Put(Bytes bytes, int64_t offset) const {
    hn::StoreU(bytes, ByteTag(), reinterpret_cast<uint8_t*>(out + offset));
  }
};

/// Asks for the text that a scan at `p` will come to soon.
HWY_INLINE void ReadAhead(const char* p) { __builtin_prefetch(p + 1024); }

/// The bytes at `p` before the first quote, backslash, control character or byte outside ASCII. It
/// takes one step in any case, and no more once it has passed `limit()` bytes.
template <class Limit, class Output>
HWY_INLINE int64_t AsciiRun(const char* p, Limit limit, Output output) {
  // Most strings end here, and do not pay for working out the limit.
  const Bytes first = LoadBytes(p);
  output.Put(first, 0);
  if (const uint32_t stops = Bits(EndsAscii(first)); HWY_LIKELY(stops != 0))
    return std::countr_zero(stops);

  int64_t length = kStep;
  for (const int64_t most = limit(); HWY_LIKELY(length < most); length += kStep) {
    ReadAhead(p + length);
    const Bytes bytes = LoadBytes(p + length);
    output.Put(bytes, length);
    if (const uint32_t stops = Bits(EndsAscii(bytes))) return length + std::countr_zero(stops);
  }
  return length;
}

/// As AsciiRun, but passes all valid UTF-8. The run ends between characters, and may end up to a
/// step early if invalid bytes or the limit lie ahead.
template <class Output>
HWY_INLINE int64_t Utf8Run(const char* p, int64_t limit, Output output) {
  // What precedes `p` must not vouch for a stray continuation byte.
  if (IsContinuationByte(*p)) return 0;
  int64_t length = 0;
  for (; length < limit; length += kStep) {
    const Bytes bytes = LoadBytes(p + length);
    output.Put(bytes, length);
    const uint32_t stops = Bits(EndsUtf8(bytes));
    const uint32_t up_to_first_stop = stops ^ (stops - 1);
    if (HWY_UNLIKELY(Bits(Utf8Errors(p + length)) & up_to_first_stop)) break;
    if (stops != 0) return length + std::countr_zero(stops);
  }
  // The last character may be unfinished, so leave it out.
  while (length > 0 && IsContinuationByte(p[length - 1])) --length;
  return length > 0 && static_cast<uint8_t>(p[length - 1]) >= 0xC0 ? length - 1 : length;
}

}  // namespace broadhead::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
