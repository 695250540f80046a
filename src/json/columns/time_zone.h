// Turns the local time of a zone into UTC.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>

#include <arrow/result.h>

namespace broadhead::json {

class TimeZone {
 public:
  /// `name` is UTC, an offset such as +01:00, or a name such as Europe/Paris.
  explicit TimeZone(std::string name);

  /// The seconds that local time is ahead of UTC. Nothing if a change of the clocks skips that
  /// local time, or passes it twice. Fails if there is no such zone.
  arrow::Result<std::optional<int64_t>> OffsetAt(int64_t local_seconds);

 private:
  arrow::Result<std::optional<int64_t>> LookUp(int64_t local_seconds) const;

  std::string name_;
  std::optional<int64_t> fixed_offset_;
  /// Nothing for a day on which the clocks change.
  std::unordered_map<int64_t, std::optional<int64_t>> offset_by_day_;
};

}  // namespace broadhead::json
