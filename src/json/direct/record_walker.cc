// The direct path's walk of a run of records into their columns.

#include <algorithm>
#include <span>
#include <utility>

#include "json/columns/nested.h"
#include "json/direct/direct_path.h"
#include "simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "json/direct/record_walker.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "json/direct/plain_values-inl.h"
#include "json/direct/skim-inl.h"
#include "json/direct/skipper-inl.h"

HWY_BEFORE_NAMESPACE();
namespace broadhead::json::HWY_NAMESPACE {
namespace {

bool HasDuplicates(std::span<uint64_t> hashes) {
  std::ranges::sort(hashes);
  return std::ranges::adjacent_find(hashes) != hashes.end();
}

class RecordWalker : private Skipper {
 public:
  explicit RecordWalker(DirectPath& path) : Skipper(path) {}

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

  HWY_INLINE const char* Record(Node& root, int64_t slot, const char* p, bool in_array) {
    return path_.skims ? SkimmedRecord(root, slot, p, in_array) : Struct(root, slot, p);
  }

  // After the last wanted member, jumps to the record's closing brace.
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
      return brace != nullptr ? brace : SkimToClosingBracket('{', end, end_, lines_);
    });
    return column.FindMissing(slot) == nullptr ? p : nullptr;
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

  /// Of the record at hand.
  int64_t ignored_keys_ = 0;
};

}  // namespace

DirectRun WalkRecords(DirectPath& path, std::string_view text, bool in_array,
                      const DirectPath::Limits& limits, int64_t* row) {
  return RecordWalker(path).Run(text, in_array, limits, row);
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
