// How the direct path gets from one value of a container to the next, and learns the gaps between.

#if defined(BROADHEAD_JSON_CONTAINER_WALKER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef BROADHEAD_JSON_CONTAINER_WALKER_INL_H
#undef BROADHEAD_JSON_CONTAINER_WALKER_INL_H
#else
#define BROADHEAD_JSON_CONTAINER_WALKER_INL_H
#endif

#include <algorithm>
#include <cstdint>
#include <utility>

#include <hwy/highway.h>

#include "json/direct/direct_path.h"
#include "json/scan/scan-inl.h"
#include "simd/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace broadhead::json::HWY_NAMESPACE {

// The walk recurses, so deeper records are left to the tape, which does not.
constexpr int kDeepestWalk = 128;

// A guess changes once in this many misses, so that rare keys seldom displace common ones. A prime
// does not fall in step with the records.
constexpr int kMissesPerReplacement = 53;

/// Here and in the subclasses, a function takes the start of a value and returns its end, or null
/// to give the record up. Scans may overshoot `end_` into the padding; every loop checks for that
/// once a turn.
class ContainerWalker {
 protected:
  explicit ContainerWalker(DirectPath& path)
      : path_(path), depth_left_(std::min(path.options.max_depth, kDeepestWalk)) {}

  HWY_INLINE const char* SkipWhitespace(const char* p) {
    return vec::SkipWhitespace(p, end_, lines_);
  }

  HWY_INLINE bool ReadString(const char* p, json::Value* value, bool unescape = true) {
    const StringStop stop = ScanString(p + 1, end_);
    if (HWY_UNLIKELY(*stop.p != '"' || stop.p >= end_)) return false;
    *value = {TokenKind::kString, {p, stop.p + 1}, {}};
    return path_.strings.Read({p + 1, stop.p}, unescape && stop.saved != 0, &value->text).ok();
  }

  // Returns the start of the key's value.
  HWY_INLINE const char* ReadKey(const char* p, json::Value* key) {
    if (*p != '"' || !ReadString(p, key)) return nullptr;
    p = SkipWhitespace(p + key->source.size());
    return *p == ':' ? SkipWhitespace(p + 1) : nullptr;
  }

  // Walks from an opening bracket over elements that commas separate.
  template <typename Element>
  HWY_INLINE const char* Sequence(const char* p, char closing, Element element) {
    if (HWY_UNLIKELY(--depth_left_ < 0)) return nullptr;
    p = SkipWhitespace(p + 1);
    while (*p != closing) {
      if (HWY_UNLIKELY(p >= end_)) return nullptr;
      p = element(p);
      if (HWY_UNLIKELY(p == nullptr)) return nullptr;
      p = SkipWhitespace(p);
      if (*p == closing) break;
      if (HWY_UNLIKELY(*p != ',')) return nullptr;
      p = SkipWhitespace(p + 1);
      if (HWY_UNLIKELY(*p == closing)) return nullptr;
    }
    return Leave(p + 1);
  }

  // Walks from an object's opening brace, guessing each gap.
  template <typename Member>
  HWY_INLINE const char* Members(Node& object, const char* p, Member member) {
    if (HWY_UNLIKELY(--depth_left_ < 0)) return nullptr;
    object.order.NoteObject();
    if (HWY_UNLIKELY(object.order.is_random())) return MembersInAnyOrder(object, p, member);
    for (PredictedGaps* predicted = &object.first;;) {
      if (HWY_UNLIKELY(p >= end_)) return nullptr;
      vec::ReadAhead(p);
      const Gap& gap = predicted->likeliest;
      const GapEnd gap_end =
          HWY_LIKELY(IsAt(gap, p)) ? Cross(gap, p) : CrossUnlikelyGap(object, *predicted, p);
      if (gap_end.member == nullptr) return Leave(gap_end.p);
      p = member(*gap_end.member, gap_end.member->route, gap_end.p);
      if (HWY_UNLIKELY(p == nullptr)) return nullptr;
      predicted = &gap_end.member->after;
    }
  }

  DirectPath& path_;
  const char* end_ = nullptr;
  vec::LineCount lines_;
  int depth_left_;

 private:
  HWY_INLINE const char* Leave(const char* end) {
    ++depth_left_;
    return end;
  }

  // The far side of a gap: a member and the start of its value, or no member and the object's end.
  struct GapEnd {
    const char* p;
    Node* member;
  };

  static HWY_INLINE bool IsAt(const Gap& gap, const char* p) {
    return vec::StartsWith(p, gap.text, gap.length, gap.head_bits);
  }

  HWY_INLINE GapEnd Cross(const Gap& gap, const char* p) {
    lines_.line_feeds += gap.line_feeds;
    return {p + gap.length, gap.next};
  }

  // As Members, but looks each gap up by its key.
  template <typename Member>
  HWY_NOINLINE const char* MembersInAnyOrder(Node& object, const char* p, Member member) {
    for (GapTable* table = &object.tables->first;; table = &object.tables->later) {
      if (HWY_UNLIKELY(p >= end_)) return nullptr;
      vec::ReadAhead(p);
      const Gap& gap = table->At(p);
      GapEnd gap_end;
      Route route = gap.route;
      if (HWY_LIKELY(IsAt(gap, p))) {
        gap_end = Cross(gap, p);
      } else {
        gap_end = ParseGapIntoTable(object, *table, p);
        if (gap_end.member != nullptr) route = gap_end.member->route;
      }
      if (HWY_UNLIKELY(gap_end.member == nullptr)) return Leave(gap_end.p);
      p = member(*gap_end.member, route, gap_end.p);
      if (HWY_UNLIKELY(p == nullptr)) return nullptr;
      if (*p == ',') continue;
      p = SkipWhitespace(p);
      if (*p == '}') return Leave(p + 1);
    }
  }

  HWY_NOINLINE GapEnd CrossUnlikelyGap(Node& object, PredictedGaps& predicted, const char* p) {
    const bool is_first = &predicted == &object.first;
    if (const Gap& gap = predicted.second; IsAt(gap, p)) {
      const GapEnd gap_end = Cross(gap, p);
      if (ShouldReplacePrediction()) std::swap(predicted.likeliest, predicted.second);
      return gap_end;
    }
    const int64_t line_feeds_before = lines_.line_feeds;
    const GapEnd gap_end = ParseGap(object, p, is_first);
    if (object.order.NoteMiss(object.members.size())) {
      object.ForgetPredictions();
      return gap_end;
    }
    if (CanLearn(p, gap_end) && (predicted.has_room() || ShouldReplacePrediction())) {
      predicted.Learn({{p, gap_end.p}, gap_end.member, lines_.line_feeds - line_feeds_before});
    }
    return gap_end;
  }

  HWY_NOINLINE GapEnd ParseGapIntoTable(Node& object, GapTable& table, const char* p) {
    const int64_t line_feeds_before = lines_.line_feeds;
    const GapEnd gap_end = ParseGap(object, p, &table == &object.tables->first);
    if (gap_end.member != nullptr && CanLearn(p, gap_end) &&
        (table.At(p).next == nullptr || ShouldReplacePrediction())) {
      table.Learn(p, {{p, gap_end.p}, gap_end.member, lines_.line_feeds - line_feeds_before});
    }
    return gap_end;
  }

  HWY_INLINE bool CanLearn(const char* p, const GapEnd& gap_end) const {
    return gap_end.p != nullptr && gap_end.p - p <= Gap::kLongest && lines_.may_be_short == 0;
  }

  HWY_INLINE bool ShouldReplacePrediction() {
    if (--path_.misses_left > 0) return false;
    path_.misses_left = kMissesPerReplacement;
    return true;
  }

  HWY_NOINLINE GapEnd ParseGap(Node& object, const char* p, bool is_first) {
    // Nearly always a key that is known and plain, after a comma and before a colon.
    const char* const quote = p[1] == ' ' ? p + 2 : p + 1;
    if (HWY_LIKELY(*quote == '"' && (*p == ',' || is_first))) {
      const char* const name = quote + 1;
      const size_t length = vec::AsciiRun(name, [&] { return end_ - name; }, vec::Discard{});
      if (HWY_LIKELY(simd::LoadWord<uint16_t>(name + length) == simd::WordOf("\":"))) {
        const int index = object.names.Find(Key::InPaddedText({name, length}));
        if (HWY_LIKELY(index != KeyTable::kAbsent))
          return {SkipWhitespace(name + length + 2), object.members[index]};
      }
    }
    return ParseAnyGap(object, p, is_first);
  }

  HWY_NOINLINE GapEnd ParseAnyGap(Node& object, const char* p, bool is_first) {
    p = SkipWhitespace(is_first ? p + 1 : p);
    if (*p == '}') return {p + 1, nullptr};
    if (!is_first) {
      if (*p != ',') return {};
      p = SkipWhitespace(p + 1);
    }
    json::Value key{};
    p = ReadKey(p, &key);
    if (p == nullptr) return {};
    const int index = object.names.Find(Key::InPaddedText(key.text));
    Node* const member = index != KeyTable::kAbsent ? object.members[index]
                                                    : path_.shape.AddMember(object, key.text);
    return {member != nullptr ? p : nullptr, member};
  }
};

}  // namespace broadhead::json::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
