#include "json/columns/time_zone.h"

#include <utility>

#include <arrow/compute/api_scalar.h>
#include <arrow/compute/initialize.h>
#include <arrow/scalar.h>

#include "broadhead/error.h"
#include "broadhead/text.h"
#include "core/zone_years.h"
#include "json/date_time.h"

namespace broadhead::json {
namespace {

using Zoning = arrow::compute::AssumeTimezoneOptions;

}  // namespace

TimeZone::TimeZone(std::string name) : name_(std::move(name)) {
  const std::string padded = name_ + std::string(8, '\0');
  Instant shift;
  if (name_ == "UTC" || shift.ParseZone(padded.data()) == padded.data() + name_.size()) {
    fixed_offset_ = -shift.seconds;
  }
}

arrow::Result<std::optional<int64_t>> TimeZone::OffsetAt(int64_t local_seconds) {
  if (fixed_offset_.has_value()) return fixed_offset_;
  const int64_t midnight = DayOf(local_seconds).time_since_epoch().count() * kSecondsPerDay;
  auto known = offset_by_day_.find(midnight);
  if (known == offset_by_day_.end()) {
    ARROW_ASSIGN_OR_RAISE(const auto at_start, LookUp(midnight));
    ARROW_ASSIGN_OR_RAISE(const auto at_end, LookUp(midnight + kSecondsPerDay - 1));
    known = offset_by_day_.emplace(midnight, at_start == at_end ? at_start : std::nullopt).first;
  }
  return known->second.has_value() ? known->second : LookUp(local_seconds);
}

arrow::Result<std::optional<int64_t>> TimeZone::LookUp(int64_t local_seconds) const {
  ARROW_RETURN_NOT_OK(arrow::compute::Initialize());
  const int64_t seconds = InListedYears(local_seconds);
  const arrow::TimestampScalar local(seconds, arrow::TimeUnit::SECOND);
  const auto earliest = arrow::compute::AssumeTimezone(
      local, Zoning(name_, Zoning::AMBIGUOUS_EARLIEST, Zoning::NONEXISTENT_EARLIEST));
  if (earliest.status().IsInvalid()) {
    return AsUsageError(arrow::Status::Invalid("the time zone '", Printable(name_),
                                               "' is not in this system's zone database"));
  }
  ARROW_RETURN_NOT_OK(earliest);
  ARROW_ASSIGN_OR_RAISE(
      const arrow::Datum latest,
      arrow::compute::AssumeTimezone(
          local, Zoning(name_, Zoning::AMBIGUOUS_LATEST, Zoning::NONEXISTENT_LATEST)));
  const int64_t utc = latest.scalar_as<arrow::TimestampScalar>().value;
  if (utc != earliest->scalar_as<arrow::TimestampScalar>().value) return std::nullopt;
  return seconds - utc;
}

}  // namespace broadhead::json
