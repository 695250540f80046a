// What the direct path knows and learns about the structure of the records.

#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <memory_resource>
#include <string_view>
#include <vector>

#include "broadhead/json/options.h"
#include "json/columns/column.h"
#include "json/key_table.h"

namespace broadhead::json {

struct Node;

/// Which inlined parser the direct path tries on a value. Column::Set takes what that refuses.
using Route = Column::Kind;

/// Bytes that stood between two values of an object, and the member that they led to:
///
///     {"id": 7, "tags": []}
///     ^^^^^^^ ^^^^^^^^^^  ^
///
/// Records repeat them, so one vector comparison mostly takes the place of finding the comma, the
/// key, the colon and the whitespace, of validating the key, and of looking it up. A gap is only
/// ever bytes that were parsed the long way at the same place, so a match cannot be wrong.
struct alignas(64) Gap {
  static constexpr int kLongest = 48;

  inline Gap(std::string_view bytes, Node* member, int64_t line_feed_count = 0);

  char text[kLongest] = {};
  /// A mask with a bit for each of the gap's first 32 bytes.
  uint32_t head_bits;
  uint16_t length;
  uint8_t line_feeds;
  /// A copy of `next->route`. It saves a dependent load, so a mispredicted branch ends sooner.
  Route route;
  /// Null if the gap closes the object.
  Node* next;
};

/// The two gaps that are predicted at one place in an object. The second serves an optional key.
struct PredictedGaps {
  /// Both start as the gap that closes the object.
  explicit PredictedGaps(std::string_view closing)
      : likeliest(closing, nullptr), second(likeliest) {}

  void Learn(const Gap& gap) {
    (learned_count == 0 ? likeliest : second) = gap;
    if (has_room()) ++learned_count;
  }

  bool has_room() const { return learned_count < 2; }

  Gap likeliest;
  Gap second;
  int learned_count = 0;
};

/// A hash table of gaps by the first four bytes of their key, for an object with unordered keys.
/// It finds a gap in half the time of a search for the key's end and a hash of it, and so ends each
/// wrong prediction of the value's type that much sooner.
class GapTable {
 public:
  /// As in PredictedGaps, each place starts as the gap that closes the object.
  explicit GapTable(std::string_view closing) : gaps_(size_t{1} << kBits, Gap(closing, nullptr)) {}

  /// The one gap that may start at `p`.
  const Gap& At(const char* p) const { return gaps_[PlaceFor(p)]; }

  /// `gap` starts at `p`, and leads to a member.
  void Learn(const char* p, const Gap& gap) {
    key_offset_ = std::string_view(gap.text, gap.length).find('"') + 1;
    gaps_[PlaceFor(p)] = gap;
  }

 private:
  static constexpr int kBits = 8;

  uint32_t PlaceFor(const char* p) const {
    return simd::LoadWord<uint32_t>(p + key_offset_) * 0x9E3779B1 >> (32 - kBits);
  }

  size_t key_offset_ = 0;
  std::vector<Gap> gaps_;
};

struct GapTables {
  GapTable first{"{}"};
  GapTable later{"}"};
};

/// Whether an object's keys come in an order that can be guessed. A wrong guess costs more than
/// none.
class KeyOrder {
 public:
  void NoteObject() { ++objects_; }

  bool is_random() const { return objects_ < 0; }

  /// Returns true if this makes the order count as random, which it then does for a while.
  bool NoteMiss(size_t known_keys) {
    if (++misses_ < kMissesPerVerdict) return false;
    const bool misses_dominate = misses_ > objects_ * (1 + static_cast<int64_t>(known_keys) / 3);
    objects_ = misses_dominate ? -kRestObjects : 0;
    misses_ = 0;
    return misses_dominate;
  }

 private:
  static constexpr int64_t kMissesPerVerdict = 2048;
  static constexpr int64_t kRestObjects = 16'384;

  /// The objects since the order was last judged; below zero while it counts as random.
  int64_t objects_ = 0;
  int64_t misses_ = 0;
};

/// One field of the records, which has a column or is skipped, and what is predicted around it.
struct Node {
  /// Gives up guessing the order of this value's members.
  void ForgetPredictions() {
    if (tables == nullptr) tables = std::make_unique<GapTables>();
    first = PredictedGaps("{}");
    for (Node* member : members) member->after = PredictedGaps("}");
  }

  Route route = Route::kSkip;
  /// Whether it stands for a key that its struct's type does not have.
  bool is_ignored = false;
  Column* column = nullptr;
  /// The number of the last object that had this key, which shows a key that comes twice.
  int64_t last_object = 0;
  /// The items of an array, or the values of a map. For text, the whole value that it keeps.
  Node* item = nullptr;
  /// The shared node of all keys that have none of their own. Null if they are not allowed.
  Node* other_keys = nullptr;
  KeyOrder order;

  /// From the end of this value to the next one in the same object.
  PredictedGaps after{"}"};
  /// From the start of this value, if it is an object, to its first member's value.
  PredictedGaps first{"{}"};
  /// Null until the order has once been random.
  std::unique_ptr<GapTables> tables;
  KeyTable names;
  std::vector<Node*> members;
};

inline Gap::Gap(std::string_view bytes, Node* member, int64_t line_feed_count)
    : head_bits((uint64_t{1} << bytes.size()) - 1),
      length(bytes.size()),
      line_feeds(line_feed_count),
      route(member != nullptr ? member->route : Route::kSkip),
      next(member) {
  bytes.copy(text, kLongest);
}

/// The nodes of a schema, and of as many skipped fields as are worth remembering.
class Shape {
 public:
  /// A null column skips whole records.
  Shape(Column* root, const Options& options, bool keeps_strings);

  Node& root() const { return *root_; }

  /// The node for a key that `object` does not know, or null if such keys are not allowed.
  Node* AddMember(Node& object, std::string_view name);

  /// Sets the item of a skipped array.
  Node& AddItem(Node& array);

 private:
  Node* Mirror(Column* column);
  Node* NewSkipped();

  const Options& options_;
  const bool keeps_strings_;
  /// Keeps the nodes together, and so spread evenly over the cache: 6% on records of 200 keys.
  std::pmr::monotonic_buffer_resource arena_;
  std::pmr::deque<Node> nodes_{&arena_};
  /// Serves all skipped values once the limit is reached.
  Node* anything_;
  Node* root_;
  size_t most_nodes_;
};

}  // namespace broadhead::json
