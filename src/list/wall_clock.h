// Between UTC and what the clocks of a zone show, in seconds.

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

namespace broadhead::list {

constexpr int64_t kSecondsPerDay = 86'400;

class WallClock {
 public:
  /// `zone` is that of a timestamp type, and may be empty.
  explicit WallClock(const std::string& zone);

  /// Whether the clocks may ever be put forward or back.
  bool can_change() const { return can_change_; }

  /// How far the clocks are ahead of UTC at an instant. Fails if there is no such zone.
  arrow::Result<int64_t> OffsetAt(int64_t utc);

  /// The same for a reading of the clocks. One that they skip counts as if they had not been put
  /// forward yet, and one that they pass twice is the later, both as in PostgreSQL.
  arrow::Result<int64_t> OffsetOfReading(int64_t local);

 private:
  struct Midnight {
    int64_t day = INT64_MIN;
    int64_t offset = 0;
  };

  arrow::Result<int64_t> OffsetAtMidnight(int64_t day);
  arrow::Result<int64_t> LookUp(int64_t utc) const;

  /// Null for UTC.
  std::shared_ptr<arrow::DataType> type_;
  bool can_change_;
  /// Recent answers, by day modulo their number.
  std::vector<Midnight> midnights_;
};

}  // namespace broadhead::list
