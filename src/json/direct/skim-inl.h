// Passes over text that is known to be valid JSON, by looking only for its brackets.

#if defined(BROADHEAD_JSON_SKIM_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BROADHEAD_JSON_SKIM_INL_H
#undef BROADHEAD_JSON_SKIM_INL_H
#else
#define BROADHEAD_JSON_SKIM_INL_H
#endif

#include <bit>
#include <cstdint>
#include <string_view>
#include <utility>

#include <hwy/highway.h>

#include "json/scan/scan-inl.h"

HWY_BEFORE_NAMESPACE();
namespace broadhead::json::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A bit for each of the 64 bytes at `block` that is `byte`.
HWY_INLINE uint64_t BitsOfByte(const char* block, char byte) {
  const vec::WideTag tag;
  uint64_t bits = 0;
  for (int i = 0; i < 64; i += vec::kWideStep)
    bits |= uint64_t{vec::Bits(tag, vec::Is(tag, vec::LoadBytes(tag, block + i), byte))} << i;
  return bits;
}

constexpr uint64_t BelowLowestBit(uint64_t bits) { return ~bits & (bits - 1); }

/// Follows the strings of consecutive blocks, from a start outside any. It is the extractor's
/// MarkStrings for one word, since the rest of a record is too short for whole stripes.
class StringTracker {
 public:
  /// The bytes of the next block that are outside strings.
  HWY_INLINE uint64_t Outside(const char* block) {
    uint64_t inside = BitsOfByte(block, '"') & ~Escaped(BitsOfByte(block, '\\'));
#pragma GCC unroll 6
    for (int shift = 1; shift < 64; shift *= 2) inside ^= inside << shift;
    inside ^= starts_inside_;
    starts_inside_ = -(inside >> 63);
    return ~inside;
  }

 private:
  // Of a run of backslashes, every other one starts an escape.
  HWY_INLINE uint64_t Escaped(uint64_t backslashes) {
    constexpr uint64_t kEven = 0x5555555555555555;
    backslashes &= ~starts_escaped_;
    const uint64_t run_starts = backslashes & ~(backslashes << 1);
    const uint64_t even_runs = backslashes & ~((run_starts & kEven) + backslashes);
    const uint64_t escapes = backslashes & ~(even_runs ^ kEven);
    return escapes << 1 | std::exchange(starts_escaped_, escapes >> 63);
  }

  /// All ones or all zeros.
  uint64_t starts_inside_ = 0;
  uint64_t starts_escaped_ = 0;
};

/// The bracket that closes the container which `opening` began, where `p` lies directly in that and
/// in no string. Null if there is none before `end`. In valid text, the other kind of bracket is
/// balanced by itself.
inline HWY_NOINLINE const char* SkimToClosingBracket(char opening, const char* p, const char* end,
                                                     vec::LineCount& lines) {
  const char closing = opening == '{' ? '}' : ']';
  StringTracker strings;
  for (int64_t depth = 1; p < end; p += 64) {
    vec::ReadAhead(p);
    const uint64_t outside = strings.Outside(p);
    const uint64_t opens = BitsOfByte(p, opening) & outside;
    const uint64_t closes = BitsOfByte(p, closing) & outside;
    const uint64_t line_feeds = BitsOfByte(p, '\n');
    const uint64_t returns = BitsOfByte(p, '\r');
    // Most blocks have too few closing brackets, and are spared a loop of unpredictable length.
    if (std::popcount(closes) >= depth + std::popcount(opens & BelowLowestBit(closes))) {
      int64_t closed = 0;
      for (uint64_t rest = closes; rest != 0; rest &= rest - 1) {
        const uint64_t before = BelowLowestBit(rest);
        if (++closed < depth + std::popcount(opens & before)) continue;
        lines.Add(line_feeds & before, returns & before);
        const char* const bracket = p + std::countr_zero(rest);
        return bracket < end ? bracket : nullptr;
      }
    }
    depth += std::popcount(opens) - std::popcount(closes);
    lines.Add(line_feeds, returns);
  }
  return nullptr;
}

/// The closing brace of the top-level record that `p` lies in, if that ends the line and a record
/// starts the next; otherwise null. It need not tell strings apart, and so takes a third of the
/// time of counting brackets. No top-level record is followed by , } ] | or \, so the first brace
/// with another byte after it is not past the record's end. And no string holds a line end, and
/// within a record a comma comes between } and {, so that brace is not before the record's end
/// either.
HWY_INLINE const char* FindBraceAtLineEnd(const char* p, const char* end) {
  const vec::WideTag tag;
  for (; p < end; p += vec::kWideStep) {
    vec::ReadAhead(p);
    const auto bytes = vec::LoadBytes(tag, p);
    const auto next = vec::LoadBytes(tag, p + 1);
    // The other four differ in two bits.
    const auto goes_on =
        hn::Or(vec::Is(tag, next, ','), vec::Is(tag, hn::Or(next, vec::Splat(tag, 0x21)), '}'));
    const auto line_ends = hn::Or(vec::Is(tag, bytes, '\n'), vec::Is(tag, bytes, '\r'));
    const auto stops =
        vec::Bits(tag, hn::Or(hn::AndNot(goes_on, vec::Is(tag, bytes, '}')), line_ends));
    if (stops == 0) continue;
    p += std::countr_zero(stops);
    const std::string_view after(p, 4);
    return end - p >= 4 && (after.starts_with("}\n{") || after == "}\r\n{") ? p : nullptr;
  }
  return nullptr;
}

}  // namespace broadhead::json::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
