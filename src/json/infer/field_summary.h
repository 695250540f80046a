// What has been seen in one field. Summaries merge in any order to the same result.

#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "broadhead/json/tape.h"
#include "json/key_table.h"

namespace broadhead::json {

/// The facts about values that types depend on, as bits.
enum Trait : uint32_t {
  kBool = 1 << 0,
  kInteger = 1 << 1,
  kFraction = 1 << 2,
  kString = 1 << 3,
  kArray = 1 << 4,
  kObject = 1 << 5,

  kNegativeInteger = 1 << 6,
  kOutsideInt64 = 1 << 7,
  kOutsideUint64 = 1 << 8,
  kNonFinite = 1 << 9,
  /// A double would alter it.
  kInexactInDouble = 1 << 10,
  kOutsideDouble = 1 << 11,

  kNotTimestamp = 1 << 12,
  kWithZone = 1 << 13,
  kWithoutZone = 1 << 14,
  kNeedsNanos = 1 << 15,
  kOutsideNanos = 1 << 16,

  kOutsideDecimal = 1 << 17,
};

using Traits = uint32_t;

/// The most digits that a field's numbers have before the point, and after it.
struct DecimalDigits {
  /// Those of decimal128. Counts stop just past it.
  static constexpr int kMost = 38;

  void Widen(int64_t whole_digits, int64_t place_count) {
    whole = std::max<int>(whole, std::min<int64_t>(whole_digits, kMost + 1));
    places = std::max<int>(places, std::min<int64_t>(place_count, kMost + 1));
  }

  bool FitDecimal() const { return whole + places <= kMost; }

  int whole = 0;
  int places = 0;
};

/// How many of a field's strings are date-times of either kind, and how many are not.
struct StringCounts {
  int64_t with_zone = 0;
  int64_t without_zone = 0;
  int64_t others = 0;
};

/// How many of a field's values are of each kind.
class KindCounts {
 public:
  int64_t& operator[](TokenKind kind) { return counts_[static_cast<size_t>(kind)]; }
  int64_t operator[](TokenKind kind) const { return counts_[static_cast<size_t>(kind)]; }

  int64_t Total() const;
  void Add(const KindCounts& other);

 private:
  std::array<int64_t, static_cast<size_t>(TokenKind::kObject) + 1> counts_ = {};
};

/// The start of a value's text. It is held in place, since a part may bring thousands.
class Example {
 public:
  Example() = default;
  explicit Example(std::string_view text);

  /// Whole characters.
  std::string_view text() const { return {bytes_.data(), size_}; }
  bool is_cut() const { return is_cut_; }

 private:
  std::array<char, 46> bytes_ = {};
  uint8_t size_ = 0;
  bool is_cut_ = false;
};

/// Where something was seen. Origins sort in the order of the input.
struct Origin {
  int64_t record = 0;
  /// In the record.
  uint32_t offset = 0;
  /// An index into the summary's sources, and the line there on which the record starts.
  int32_t source = 0;
  int64_t line = 0;
  /// Counts from 1; 0 in a stream.
  int64_t message = 0;

  auto operator<=>(const Origin&) const = default;
};

/// How the origins of a later summary move when it is merged into an earlier one.
struct OriginShift {
  int64_t records = 0;
  int32_t sources = 0;
  /// For its first source only, which may go on from the earlier summary's last.
  int64_t lines = 0;

  Origin operator()(const Origin& origin) const {
    return {origin.record + records, origin.offset, origin.source + sources,
            origin.line + (origin.source == 0 ? lines : 0), origin.message};
  }
};

struct FieldSummary {
  /// Traits with the place where they were first seen.
  struct FirstOccurrence {
    Traits traits;
    Origin origin;
    Example example = {};
  };

  bool Has(Traits any) const { return (traits & any) != 0; }

  /// Of the first value that had any of the traits; or null.
  const FirstOccurrence* FirstWith(Traits any) const;

  /// The indices of the members, in the order in which the input first has their keys.
  std::vector<int> MemberOrder() const;

  /// A new member. Past `most_keys` of them the object can only be a map, so they are pooled, and
  /// the pool is returned.
  FieldSummary& AddMember(std::string_view name, const Origin& first_seen, int most_keys);

  FieldSummary& Item();

  void Merge(const FieldSummary& other, const OriginShift& shift, int most_keys);

  /// All members as one: the values of a map.
  FieldSummary MergeMembers(int most_keys) const;

  /// Forgets the keys, and keeps all members as one.
  void Pool(int most_keys);

  Traits traits = 0;
  DecimalDigits digits;
  StringCounts strings;
  /// For a profile, as the examples are. No type depends on either, so the wire leaves them out.
  KindCounts kinds;
  std::vector<FirstOccurrence> first_occurrences;
  /// Where this field's key was first seen, and in how many objects.
  Origin origin;
  int64_t occurrences = 0;
  /// While an object is being added: the last value under this key.
  const Token* latest_value = nullptr;

  std::unique_ptr<FieldSummary> item;

  int64_t objects = 0;
  KeyTable names;
  std::vector<std::unique_ptr<FieldSummary>> members;
  /// Takes the place of the names and members once there are too many.
  std::unique_ptr<FieldSummary> pooled_members;
};

}  // namespace broadhead::json
