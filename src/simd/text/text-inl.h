// Vector searches in padded text (see padding.h). Compiled once a target.

#if defined(BROADHEAD_SIMD_TEXT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BROADHEAD_SIMD_TEXT_INL_H
#undef BROADHEAD_SIMD_TEXT_INL_H
#else
#define BROADHEAD_SIMD_TEXT_INL_H
#endif

#include <bit>
#include <cstdint>
#include <type_traits>

#include <hwy/highway.h>

#include "base/utf8.h"
#include "simd/text/padding.h"
#include "simd/text/splats.h"

HWY_BEFORE_NAMESPACE();
namespace broadhead::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// For searches that mostly end at once.
using NarrowTag = hn::CappedTag<uint8_t, 32>;
/// For those that mostly go on.
using WideTag = hn::CappedTag<uint8_t, 64>;
constexpr int kNarrowStep = hn::MaxLanes(NarrowTag());
constexpr int kWideStep = hn::MaxLanes(WideTag());

template <class Tag>
HWY_INLINE hn::Vec<Tag> LoadBytes(Tag tag, const char* p) {
  return hn::LoadU(tag, reinterpret_cast<const uint8_t*>(p));
}

template <class Tag>
HWY_INLINE hn::Vec<Tag> Splat(Tag tag, uint8_t byte) {
  return hn::Load(tag, kSplats.bytes[byte].data());
}

template <class Tag>
HWY_INLINE hn::Mask<Tag> Is(Tag tag, hn::Vec<Tag> bytes, uint8_t byte) {
  return hn::Eq(bytes, Splat(tag, byte));
}

/// Compares as signed bytes, where 0x80 to 0xFF lie below 0x00.
template <class Tag>
HWY_INLINE hn::Mask<Tag> SignedBelow(Tag tag, hn::Vec<Tag> bytes, uint8_t bound) {
  const hn::RebindToSigned<Tag> as_signed;
  return hn::RebindMask(
      tag, hn::Lt(hn::BitCast(as_signed, bytes), hn::BitCast(as_signed, Splat(tag, bound))));
}

/// One bit a lane, the first lane lowest.
template <class Tag>
HWY_INLINE auto Bits(Tag tag, hn::Mask<Tag> mask) {
  // Highway may write eight bytes, however few lanes there are.
  uint8_t bytes[8];
  hn::StoreMaskBits(tag, mask, bytes);
  std::conditional_t<(hn::MaxLanes(Tag()) > 32), uint64_t, uint32_t> bits = 0;
  hwy::CopyBytes<(hn::MaxLanes(Tag()) + 7) / 8>(bytes, &bits);
  return bits;
}

constexpr bool IsWhitespace(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

/// The line ends in the whitespace that has been skipped.
struct LineCount {
  HWY_INLINE void Add(uint64_t lf_bits, uint64_t cr_bits) {
    line_feeds += std::popcount(lf_bits);
    may_be_short |= cr_bits & ~(lf_bits >> 1);
  }

  int64_t line_feeds = 0;
  /// Not zero if a CR may have ended a line by itself.
  uint64_t may_be_short = 0;
};

struct NoLineCount {
  HWY_INLINE void Add(uint64_t /*lf_bits*/, uint64_t /*cr_bits*/) const {}
};

/// The first byte that is not a space, tab or line end; or a place at or past `end`.
template <class Lines = NoLineCount>
HWY_INLINE const char* SkipWhitespace(const char* p, const char* end, Lines&& lines = {}) {
  // None and a single one are by far the most common runs.
  if (HWY_LIKELY(static_cast<uint8_t>(p[0]) > ' ')) return p;
  if (static_cast<uint8_t>(p[1]) > ' ' && (p[0] == ' ' || p[0] == '\n')) {
    lines.Add(p[0] == '\n' ? 1 : 0, 0);
    return p + 1;
  }
  const NarrowTag tag;
  for (; p < end; p += kNarrowStep) {
    const auto bytes = LoadBytes(tag, p);
    const auto lf = Is(tag, bytes, '\n');
    const auto cr = Is(tag, bytes, '\r');
    const auto space = hn::Or(hn::Or(lf, cr), hn::Or(Is(tag, bytes, ' '), Is(tag, bytes, '\t')));
    const uint32_t others = Bits(tag, hn::Not(space));
    const uint32_t skipped = others ^ (others - 1);
    lines.Add(Bits(tag, lf) & skipped, Bits(tag, cr) & skipped);
    if (others != 0) return p + std::countr_zero(others);
  }
  return p;
}

/// Whether the first `length` bytes are equal, for a length under 64. `head_bits` has one bit for
/// each of them among the first 32. Reads 64 bytes of each side at most.
HWY_INLINE bool StartsWith(const char* text, const char* prefix, uint64_t length,
                           uint32_t head_bits) {
  const NarrowTag tag;
  const auto equal_at = [&](uint64_t i) BROADHEAD_INLINE_LAMBDA {
    return Bits(tag, hn::Eq(LoadBytes(tag, text + i), LoadBytes(tag, prefix + i)));
  };
  constexpr uint32_t kLanes = (uint64_t{1} << kNarrowStep) - 1;
  if (HWY_UNLIKELY(~equal_at(0) & head_bits & kLanes)) return false;
  for (uint64_t i = kNarrowStep; HWY_UNLIKELY(i < length); i += kNarrowStep) {
    if (~equal_at(i) & kLanes & ((uint64_t{1} << (length - i)) - 1)) return false;
  }
  return true;
}

// Flipping bit 1 moves the quote next to the control characters, so that one comparison finds both:
//
//   byte       00 .. 1F   20 ' '   21 '!'   22 '"'   23 '#' .. 7F
//   byte ^ 2   00 .. 1F   22       23       20       21     .. 7F
//
// A signed comparison also finds the bytes from 0x80 up.
template <class Tag>
HWY_INLINE hn::Mask<Tag> EndsAscii(Tag tag, hn::Vec<Tag> bytes) {
  return hn::Or(SignedBelow(tag, hn::Xor(bytes, Splat(tag, 2)), 0x21), Is(tag, bytes, '\\'));
}

/// Marks each byte at `p` that cannot follow the three before it in UTF-8.
template <class Tag>
HWY_INLINE hn::Mask<Tag> Utf8Errors(Tag tag, const char* p) {
  // Leaves the top bit on just the bytes from `least` up.
  const auto at_least = [&](hn::Vec<Tag> bytes, uint8_t least) BROADHEAD_INLINE_LAMBDA {
    return hn::SaturatedSub(bytes, Splat(tag, least - 0x80));
  };
  const auto byte = LoadBytes(tag, p);
  const auto previous = LoadBytes(tag, p - 1);
  const auto must_continue =
      hn::Or(at_least(previous, 0xC0),
             hn::Or(at_least(LoadBytes(tag, p - 2), 0xE0), at_least(LoadBytes(tag, p - 3), 0xF0)));
  const auto continues = hn::AndNot(at_least(byte, 0xC0), byte);
  const auto never_used =
      hn::Or(at_least(byte, 0xF5), hn::AndNot(at_least(byte, 0xC2), at_least(byte, 0xC0)));
  const auto misplaced = SignedBelow(tag, hn::Or(hn::Xor(must_continue, continues), never_used), 0);
  // Each half of the second byte's range is closed to one lead: E0 80..9F and F0 80..8F are
  // overlong, ED A0..BF is a surrogate, and F4 90..BF is past U+10FFFF.
  const auto barred_lead3 =
      hn::IfThenElse(SignedBelow(tag, byte, 0xA0), Splat(tag, 0xE0), Splat(tag, 0xED));
  const auto barred_lead4 =
      hn::IfThenElse(SignedBelow(tag, byte, 0x90), Splat(tag, 0xF0), Splat(tag, 0xF4));
  return hn::Or(misplaced, hn::Or(hn::Eq(previous, barred_lead3), hn::Eq(previous, barred_lead4)));
}

/// Where a scan of text leaves the bytes that it passes.
struct Discard {
  template <class Tag>
  HWY_INLINE void Put(Tag /*tag*/, hn::Vec<Tag> /*bytes*/, int64_t /*offset*/) const {}
};

struct CopyTo {
  char* out;

  template <class Tag>
  HWY_INLINE void Put(Tag tag, hn::Vec<Tag> bytes, int64_t offset) const {
    __builtin_prefetch(out + offset + 256, /*for writing*/ 1);
    hn::StoreU(bytes, tag, reinterpret_cast<uint8_t*>(out + offset));
  }
};

/// Asks for the text that a scan at `p` will come to soon.
HWY_INLINE void ReadAhead(const char* p) { __builtin_prefetch(p + 2048); }

/// The bytes at `p` before the first quote, backslash, control character or byte outside ASCII. It
/// takes one step in any case, and no more once it has passed `limit()` bytes.
template <class Limit, class Output>
HWY_INLINE int64_t AsciiRun(const char* p, Limit limit, Output output) {
  // Most strings end here, and do not pay for working out the limit.
  const NarrowTag narrow;
  const auto first = LoadBytes(narrow, p);
  output.Put(narrow, first, 0);
  if (const auto stops = Bits(narrow, EndsAscii(narrow, first)); HWY_LIKELY(stops != 0))
    return std::countr_zero(stops);

  const WideTag tag;
  int64_t length = kNarrowStep;
  for (const int64_t most = limit(); HWY_LIKELY(length < most); length += kWideStep) {
    ReadAhead(p + length);
    const auto bytes = LoadBytes(tag, p + length);
    output.Put(tag, bytes, length);
    if (const auto stops = Bits(tag, EndsAscii(tag, bytes)))
      return length + std::countr_zero(stops);
  }
  return length;
}

/// What one step of a scan finds in a string that has escapes, with a bit for each byte.
struct EscapeStep {
  /// Where the text goes on with something else than ASCII or a common escape.
  uint64_t stops;
  /// The backslashes of the common escapes before the first stop.
  uint64_t escapes;
};

/// Looks at kWideStep bytes from `p`, which is not inside an escape. The common escapes are
/// `\"`, `\n`, `\t`, `\r` and `\/`. An escaped backslash is a stop, so runs of them need no count:
///
///     text        a\"b\n"
///     EndsAscii   .11.1.1
///     escapes     .1..1..
///     stops       ......1
HWY_INLINE EscapeStep FindCommonEscapes(const char* p) {
  const WideTag tag;
  const auto bytes = LoadBytes(tag, p);
  const auto next = LoadBytes(tag, p + 1);
  const auto is_letter = hn::Or(hn::Or(Is(tag, next, 'n'), Is(tag, next, 't')), Is(tag, next, 'r'));
  const auto is_common = hn::Or(hn::Or(Is(tag, next, '"'), Is(tag, next, '/')), is_letter);
  const uint64_t escapes = Bits(tag, hn::And(Is(tag, bytes, '\\'), is_common));
  const uint64_t stops = Bits(tag, EndsAscii(tag, bytes)) & ~(escapes | escapes << 1);
  return {stops, escapes & (stops ^ (stops - 1))};
}

/// As AsciiRun, but passes all valid UTF-8. The run ends between characters, and may end up to a
/// step early if invalid bytes or the limit lie ahead.
template <class Output>
HWY_INLINE int64_t Utf8Run(const char* p, int64_t limit, Output output) {
  // What precedes `p` must not vouch for a stray continuation byte.
  if (IsContinuationByte(*p)) return 0;
  const WideTag tag;
  int64_t length = 0;
  for (; length < limit; length += kWideStep) {
    ReadAhead(p + length);
    const auto bytes = LoadBytes(tag, p + length);
    output.Put(tag, bytes, length);
    const auto stops = Bits(tag, hn::AndNot(SignedBelow(tag, bytes, 0), EndsAscii(tag, bytes)));
    const auto up_to_first_stop = stops ^ (stops - 1);
    if (HWY_UNLIKELY(Bits(tag, Utf8Errors(tag, p + length)) & up_to_first_stop)) break;
    if (stops != 0) return length + std::countr_zero(stops);
  }
  // The last character may be unfinished, so leave it out.
  while (length > 0 && IsContinuationByte(p[length - 1])) --length;
  return length > 0 && static_cast<uint8_t>(p[length - 1]) >= 0xC0 ? length - 1 : length;
}

}  // namespace broadhead::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
