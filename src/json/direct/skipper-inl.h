// How the direct path passes a value that it does not decode.

#if defined(BROADHEAD_JSON_SKIPPER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BROADHEAD_JSON_SKIPPER_INL_H
#undef BROADHEAD_JSON_SKIPPER_INL_H
#else
#define BROADHEAD_JSON_SKIPPER_INL_H
#endif

#include <cstdint>

#include <hwy/highway.h>

#include "json/direct/container_walker-inl.h"
#include "json/direct/skim-inl.h"

HWY_BEFORE_NAMESPACE();
namespace broadhead::json::HWY_NAMESPACE {

constexpr bool StartsNumber(char c) { return c >= '-' && c <= '9'; }

class Skipper : protected ContainerWalker {
 protected:
  explicit Skipper(DirectPath& path) : ContainerWalker(path) {}

  HWY_INLINE Word ReadWord(const char* p) {
    const Word word = ScanWord(p, end_);
    if (HWY_LIKELY(word.kind != TokenKind::kNonFinite)) return word;
    skipped_non_finite_ = true;
    return path_.options.strict ? Word{} : word;
  }

  HWY_INLINE const char* SkipString(const char* p) const {
    const char* const quote = ScanString(p + 1, end_).p;
    return HWY_LIKELY(*quote == '"') ? quote + 1 : nullptr;
  }

  HWY_INLINE const char* Skip(Node& node, const char* p) {
    if (*p == '"') return SkipString(p);
    // Two brackets differ in one bit.
    if ((*p | 0x20) == '{')
      return simd::LoadWord<uint16_t>(p) == simd::WordOf("[]") && depth_left_ > 0
                 ? p + 2
                 : SkipContainer(node, p);
    const char* const end = ReadWord(p).end;
    return HWY_LIKELY(end != nullptr) ? end : SkipContainer(node, p);
  }

  HWY_NOINLINE const char* SkipContainer(Node& node, const char* p) {
    if (*p == '{')
      return Members(node, p, [&](Node& member, Route, const char* value) BROADHEAD_INLINE_LAMBDA {
        return Skip(member, value);
      });
    if (*p == '[') {
      Node& item = node.item != nullptr ? *node.item : path_.shape.AddItem(node);
      if (StartsNumber(p[1])) return SkipNumbers(item, p);
      return Sequence(p, ']',
                      [&](const char* value) BROADHEAD_INLINE_LAMBDA { return Skip(item, value); });
    }
    if (!vec::IsWhitespace(*p)) return nullptr;
    p = SkipWhitespace(p);
    return p < end_ ? Skip(node, p) : nullptr;
  }

  // Takes any array, and is quickest if its items are numbers.
  HWY_NOINLINE const char* SkipNumbers(Node& item, const char* p) {
    vec::DigitsAhead digits(p);
    return Sequence(p, ']', [&](const char* value) BROADHEAD_INLINE_LAMBDA {
      const Word word = ScanNumber(value, end_, digits.At(value));
      const bool is_finite = word.end != nullptr && word.kind != TokenKind::kNonFinite;
      return HWY_LIKELY(is_finite) ? word.end : Skip(item, value);
    });
  }

  // As Skip, but takes a container to be valid.
  HWY_INLINE const char* Skim(Node& node, const char* p) {
    if ((*p | 0x20) != '{') return Skip(node, p);
    const char* const bracket = SkimToClosingBracket(*p, p + 1, end_, lines_);
    return bracket != nullptr ? bracket + 1 : nullptr;
  }

  bool skipped_non_finite_ = false;
};

}  // namespace broadhead::json::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
