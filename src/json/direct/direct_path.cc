#include "json/direct/direct_path.h"

#include <algorithm>
#include <span>
#include <utility>

#include "json/columns/nested.h"
#include "simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "json/direct/direct_path.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "json/direct/plain_values-inl.h"
#include "json/direct/skim-inl.h"

HWY_BEFORE_NAMESPACE();
namespace broadhead::json::HWY_NAMESPACE {
namespace {

// The walk recurses, so deeper records are left to the tape, which does not.
constexpr int kDeepestWalk = 128;

// A guess changes once in this many misses, so that rare keys seldom displace common ones. A prime
// does not fall in step with the records.
constexpr int kMissesPerReplacement = 53;

constexpr bool StartsNumber(char c) { return c >= '-' && c <= '9'; }

bool HasDuplicates(std::span<uint64_t> hashes) {
  std::ranges::sort(hashes);
  return std::ranges::adjacent_find(hashes) != hashes.end();
}

// Each function takes the start of a value and returns its end, or null to give the record up.
// Scans may overshoot `end_` into the padding; every loop checks for that once a turn.
class Walker {
 public:
  explicit Walker(DirectPath& path)
      : path_(path), depth_left_(std::min(path.options.max_depth, kDeepestWalk)) {}

  DirectRun Run(std::string_view text, bool in_array, const DirectPath::Limits& limits,
                int64_t* row) {
    Node& root = path_.shape.root();
    const char* const text_end = text.data() + text.size();
    DirectRun run{.stuck = false};
    for (const char* p = text.data();;) {
      end_ = p + std::min<int64_t>(text_end - p, path_.options.max_record_bytes);
      const int64_t offsets_before = path_.counts.converted_offsets;
      const char* const record_end = HWY_LIKELY(root.route == Route::kStruct && *p == '{')
                                         ? Record(root, *row, p, in_array)
                                         : RareValue(root, *row, p);
      if (HWY_UNLIKELY(record_end == nullptr || !IsWholeRecord(record_end, in_array))) {
        if (root.column != nullptr) root.column->Erase(*row, *row + 1);
        path_.key_hashes.clear();
        path_.counts.converted_offsets = offsets_before;
        run.stuck = true;
        return run;
      }
      path_.counts.ignored_keys += std::exchange(ignored_keys_, 0);
      run.bytes = record_end - text.data();
      run.line_ends = lines_.may_be_short == 0 ? lines_.line_feeds : DirectRun::kUncounted;
      if (++*row == limits.end_row || run.bytes >= limits.bytes) return run;

      p = vec::SkipWhitespace(record_end, text_end, lines_);
      if (in_array) {
        if (*p != ',') return run;
        p = vec::SkipWhitespace(p + 1, text_end, lines_);
      }
      // Only objects follow one another here, which leaves all other punctuation to the framer.
      if (p >= text_end || *p != '{') return run;
    }
  }

 private:
  HWY_INLINE const char* SkipWhitespace(const char* p) {
    return vec::SkipWhitespace(p, end_, lines_);
  }

  // A number at the very end of the text may yet go on, and any value but an object may only open
  // a line of junk.
  HWY_INLINE bool IsWholeRecord(const char* p, bool in_array) const {
    if (HWY_LIKELY(p[-1] == '}')) return p <= end_;
    if (!in_array && path_.options.on_bad_row != OnBadRow::kFail) return p < end_ && IsLineEnd(*p);
    return IsWordCharacter(p[-1]) ? p < end_ && !IsWordCharacter(*p) : p <= end_;
  }

  HWY_NOINLINE const char* RareValue(Node& node, int64_t slot, const char* p) {
    return node.route == Route::kSkip ? Skip(node, p) : Value(node, node.route, slot, p);
  }

  // `route` is that of `node`.
  HWY_INLINE const char* Value(Node& node, Route route, int64_t slot, const char* p) {
    Column& column = *node.column;
    const char* end = nullptr;
    // The commonest route spares the jump table.
    if (route == Route::kString) {
      if (HWY_LIKELY(*p == '"'))
        end = PlainString(static_cast<BytesColumn&>(column), slot, p, end_);
      return Settle(column, node, slot, p, end);
    }
    switch (route) {
      case Route::kInteger:
        end = PlainInteger(static_cast<IntegerColumn&>(column), slot, p);
        break;
      case Route::kDouble:
        end = PlainFloat<double>(static_cast<FloatColumn&>(column), slot, p);
        break;
      case Route::kFloat:
        end = PlainFloat<float>(static_cast<FloatColumn&>(column), slot, p);
        break;
      case Route::kBool:
        end = PlainBool(static_cast<BoolColumn&>(column), slot, p);
        break;
      case Route::kTimestamp:
        if (HWY_LIKELY(*p == '"'))
          end = PlainTimestamp(static_cast<TimestampColumn&>(column), slot, p);
        break;
      case Route::kUnkeptString:
        if (HWY_LIKELY(*p == '"')) return SkipString(p);
        break;
      case Route::kStruct:
        if (*p == '{') return NestedStruct(node, slot, p);
        break;
      case Route::kList:
        if (*p == '[') return List(node, slot, p);
        break;
      case Route::kMap:
        if (*p == '{') return Map(node, slot, p);
        break;
      case Route::kOtherScalar:
        break;
      default:
        __builtin_unreachable();
    }
    return Settle(column, node, slot, p, end);
  }

  // `end` is that of the value at `p` if it had its plain spelling, and else null.
  HWY_INLINE const char* Settle(Column& column, Node& node, int64_t slot, const char* p,
                                const char* end) {
    if (HWY_LIKELY(end != nullptr)) {
      column.Mark(slot, Slot::kValue);
      return end;
    }
    return HasFour(p, "null") ? Null(column, p + 4) : OtherSpelling(node, slot, p);
  }

  // A slot that is left unset is null.
  static HWY_INLINE const char* Null(const Column& column, const char* end) {
    return column.nullable() ? end : nullptr;
  }

  HWY_NOINLINE const char* OtherSpelling(Node& node, int64_t slot, const char* p) {
    // A gap ends where the value began last time, and there may be more whitespace now.
    if (vec::IsWhitespace(*p)) {
      p = SkipWhitespace(p);
      return p < end_ ? RareValue(node, slot, p) : nullptr;
    }
    if (*p == '"' && path_.options.conversions) {
      if (const char* const end = QuotedNumber(node, slot, p)) return end;
    }

    Column& column = *node.column;
    json::Value value{};
    if (!ReadValue(node, p, &value)) return nullptr;
    const char* const end = p + value.source.size();
    if (value.kind == TokenKind::kString && MeansNull(value.text, path_.options))
      return Null(column, end);
    return Set(column, slot, value) ? end : nullptr;
  }

  static HWY_INLINE const char* QuotedNumber(Node& node, int64_t slot, const char* p) {
    const char* end = nullptr;
    if (node.route == Route::kInteger) {
      end = PlainInteger(static_cast<IntegerColumn&>(*node.column), slot, p + 1);
    } else if (node.route == Route::kDouble) {
      end = PlainFloat<double>(static_cast<FloatColumn&>(*node.column), slot, p + 1);
    }
    if (end == nullptr || *end != '"') return nullptr;
    node.column->Mark(slot, Slot::kValue);
    return end + 1;
  }

  static HWY_INLINE bool Set(Column& column, int64_t slot, const json::Value& value) {
    const arrow::Result<Fit> fit = column.Set(slot, value);
    if (!fit.ok() || *fit != Fit::kFits) return false;
    column.Mark(slot, Slot::kValue);
    return true;
  }

  HWY_INLINE bool ReadValue(Node& node, const char* p, json::Value* value) {
    const bool is_json = node.column->kind() == Column::Kind::kJson;
    // JSON text keeps a string as it is written, so only a test for null needs its value.
    if (*p == '"') return ReadString(p, value, !is_json || !path_.options.null_values.empty());
    skipped_non_finite_ = false;
    Word word;
    if (*p != '{' && *p != '[') {
      word = ReadWord(p);
    } else if (node.column->takes_any_value()) {
      word = {SkipContainer(*node.item, p), *p == '{' ? TokenKind::kObject : TokenKind::kArray};
    }
    // JSON text must be valid, and it takes the tape to put NaN in quotes.
    if (word.end == nullptr || word.end > end_ || (skipped_non_finite_ && is_json)) return false;
    *value = {word.kind, {p, word.end}, {p, word.end}};
    return true;
  }

  HWY_INLINE bool ReadString(const char* p, json::Value* value, bool unescape = true) {
    const StringStop stop = ScanString(p + 1, end_);
    if (HWY_UNLIKELY(*stop.p != '"' || stop.p >= end_)) return false;
    *value = {TokenKind::kString, {p, stop.p + 1}, {}};
    return path_.strings.Read({p + 1, stop.p}, unescape && stop.saved != 0, &value->text).ok();
  }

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

  HWY_INLINE const char* Record(Node& root, int64_t slot, const char* p, bool in_array) {
    return path_.skims ? SkimmedRecord(root, slot, p, in_array) : Struct(root, slot, p);
  }

  // The value of the last wanted member seems to reach up to the record's closing brace.
  HWY_NOINLINE const char* SkimmedRecord(Node& root, int64_t slot, const char* p, bool in_array) {
    auto& column = static_cast<StructColumn&>(*root.column);
    column.Mark(slot, Slot::kValue);
    const int64_t object = ++path_.objects;
    size_t missing = column.wanted().size();
    p = Members(root, p, [&](Node& member, Route route, const char* value) BROADHEAD_INLINE_LAMBDA {
      // A part whose cut was wrong is not the text that was checked.
      const bool seen = std::exchange(member.last_object, object) == object;
      const char* end = nullptr;
      if (route == Route::kSkip) {
        end = Skim(member, value);
      } else if (HWY_LIKELY(!seen)) {
        end = Value(member, route, slot, value);
        --missing;
      }
      if (missing > 0 || end == nullptr) return end;
      const char* const brace = in_array ? nullptr : FindBraceAtLineEnd(end, end_);
      return brace != nullptr ? brace : FindClosingBracket('{', end, end_, lines_);
    });
    return column.FindMissing(slot) == nullptr ? p : nullptr;
  }

  HWY_INLINE const char* Skim(Node& node, const char* p) {
    if ((*p | 0x20) != '{') return Skip(node, p);
    const char* const bracket = FindClosingBracket(*p, p + 1, end_, lines_);
    return bracket != nullptr ? bracket + 1 : nullptr;
  }

  HWY_NOINLINE const char* NestedStruct(Node& node, int64_t slot, const char* p) {
    return Struct(node, slot, p);
  }

  HWY_INLINE const char* Struct(Node& node, int64_t slot, const char* p) {
    auto& column = static_cast<StructColumn&>(*node.column);
    column.Mark(slot, Slot::kValue);
    const int64_t object = ++path_.objects;
    p = Members(node, p,
                [this, object, slot](Node& member, Route route, const char* value)
                    BROADHEAD_INLINE_LAMBDA {
                      const bool seen = std::exchange(member.last_object, object) == object;
                      if (route == Route::kSkip) {
                        ignored_keys_ += int{member.is_ignored};
                        return Skip(member, value);
                      }
                      return HWY_UNLIKELY(seen) ? nullptr : Value(member, route, slot, value);
                    });
    return column.FindMissing(slot) == nullptr ? p : nullptr;
  }

  HWY_NOINLINE const char* List(Node& node, int64_t slot, const char* p) {
    auto& column = static_cast<ListColumn&>(*node.column);
    if (!column.Open(slot)) return nullptr;
    Node& item = *node.item;
    p = item.route == Route::kDouble
            ? Doubles(column, item, p)
            : Items(column, p, [&](int64_t item_slot, const char* value) BROADHEAD_INLINE_LAMBDA {
                return Value(item, item.route, item_slot, value);
              });
    return column.HasRightLength(slot) ? p : nullptr;
  }

  // Lists of floats are the long ones.
  HWY_NOINLINE const char* Doubles(ListColumn& list, Node& item, const char* p) {
    auto& column = static_cast<FloatColumn&>(*item.column);
    vec::DigitsAhead digits(p);
    return Items(list, p, [&](int64_t slot, const char* value) BROADHEAD_INLINE_LAMBDA {
      return Settle(column, item, slot, value,
                    PlainFloat<double>(column, slot, value, digits.At(value)));
    });
  }

  template <typename Item>
  HWY_INLINE const char* Items(ListColumn& column, const char* p, Item item) {
    return Sequence(p, ']', [&](const char* value) BROADHEAD_INLINE_LAMBDA {
      const int64_t slot = column.AddItem();
      return slot != ListColumn::kNoMemory ? item(slot, value) : nullptr;
    });
  }

  HWY_NOINLINE const char* Map(Node& node, int64_t slot, const char* p) {
    auto& column = static_cast<ListColumn&>(*node.column);
    if (!column.Open(slot)) return nullptr;
    std::vector<uint64_t>& hashes = path_.key_hashes;
    const size_t first = hashes.size();
    p = Sequence(p, '}', [&](const char* key) BROADHEAD_INLINE_LAMBDA { return Entry(node, key); });
    if (p == nullptr || HasDuplicates(std::span(hashes).subspan(first))) return nullptr;
    hashes.resize(first);
    return p;
  }

  HWY_INLINE const char* Entry(Node& map, const char* p) {
    auto& column = static_cast<ListColumn&>(*map.column);
    auto& entries = static_cast<StructColumn&>(column.item());
    const int64_t slot = column.AddItem();
    Column& keys = *entries.member(0);
    json::Value key{};
    p = ReadKey(p, &key);
    if (p == nullptr || slot == ListColumn::kNoMemory || !Set(keys, slot, key)) return nullptr;
    entries.Mark(slot, Slot::kValue);
    // A key that is converted has several spellings, such as "1" and "1.0".
    const bool is_text = keys.kind() == Column::Kind::kString;
    path_.key_hashes.push_back(
        (is_text ? Key::InPaddedText(key.text) : Key::Anywhere(keys.Written(slot))).Hash());
    return RareValue(*map.item, slot, p);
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

  DirectPath& path_;
  const char* end_ = nullptr;
  vec::LineCount lines_;
  int depth_left_;
  /// Of the record at hand.
  int64_t ignored_keys_ = 0;
  bool skipped_non_finite_ = false;
};

}  // namespace

DirectRun WalkRecords(DirectPath& path, std::string_view text, bool in_array,
                      const DirectPath::Limits& limits, int64_t* row) {
  return Walker(path).Run(text, in_array, limits, row);
}

}  // namespace broadhead::json::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace broadhead::json {

bool DirectPath::SawKeySince(int64_t objects_before) const {
  return std::ranges::any_of(shape.root().members, [&](const Node* member) {
    return member->last_object > objects_before && !member->is_ignored;
  });
}

DirectRun DirectPath::Run(std::string_view text, bool in_array, const Limits& limits,
                          int64_t* row) {
  return BROADHEAD_DISPATCH(WalkRecords)(*this, text, in_array, limits, row);
}

}  // namespace broadhead::json
#endif
