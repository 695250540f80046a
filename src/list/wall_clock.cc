#include "list/wall_clock.h"

#include <arrow/compute/exec.h>
#include <arrow/compute/initialize.h>
#include <arrow/scalar.h>
#include <arrow/type.h>

#include "core/zone_years.h"

namespace broadhead::list {

WallClock::WallClock(const std::string& zone)
    : type_(zone.empty() || zone == "UTC" ? nullptr
                                          : arrow::timestamp(arrow::TimeUnit::SECOND, zone)),
      can_change_(type_ != nullptr && zone[0] != '+' && zone[0] != '-') {}

arrow::Result<int64_t> WallClock::OffsetAt(int64_t utc) {
  if (type_ == nullptr) return 0;
  if (!can_change_) return OffsetAtMidnight(0);
  const int64_t day = DayOf(utc).time_since_epoch().count();
  ARROW_ASSIGN_OR_RAISE(const int64_t at_start, OffsetAtMidnight(day));
  ARROW_ASSIGN_OR_RAISE(const int64_t at_end, OffsetAtMidnight(day + 1));
  if (at_start == at_end) return at_start;
  return LookUp(utc);
}

arrow::Result<int64_t> WallClock::OffsetOfReading(int64_t local) {
  ARROW_ASSIGN_OR_RAISE(const int64_t before, OffsetAt(local - kSecondsPerDay));
  ARROW_ASSIGN_OR_RAISE(const int64_t after, OffsetAt(local + kSecondsPerDay));
  if (before == after) return before;
  ARROW_ASSIGN_OR_RAISE(const int64_t in_force, OffsetAt(local - after));
  return in_force == after ? after : before;
}

arrow::Result<int64_t> WallClock::OffsetAtMidnight(int64_t day) {
  // More than the 28 years that all later ones are mapped onto.
  constexpr size_t kDaysKept = 16'384;
  day = InListedYears(day * kSecondsPerDay) / kSecondsPerDay;
  midnights_.resize(kDaysKept);
  Midnight& midnight = midnights_[static_cast<uint64_t>(day) % kDaysKept];
  if (midnight.day != day) {
    ARROW_ASSIGN_OR_RAISE(midnight.offset, LookUp(day * kSecondsPerDay));
    midnight.day = day;
  }
  return midnight.offset;
}

arrow::Result<int64_t> WallClock::LookUp(int64_t utc) const {
  ARROW_RETURN_NOT_OK(arrow::compute::Initialize());
  const arrow::TimestampScalar instant(InListedYears(utc), type_);
  ARROW_ASSIGN_OR_RAISE(const arrow::Datum local,
                        arrow::compute::CallFunction("local_timestamp", {instant}));
  return local.scalar_as<arrow::TimestampScalar>().value - instant.value;
}

}  // namespace broadhead::list
