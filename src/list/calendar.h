// Counting days and months.

#pragma once

#include <chrono>
#include <cstdint>

namespace broadhead::list {

/// Days from 1970, either way, within which std::chrono's calendar is safe to use.
constexpr int64_t kCalendarDays = 11'000'000;

inline int64_t FloorDivide(__int128_t value, int64_t divisor) {
  return static_cast<int64_t>(value / divisor - int{value % divisor < 0});
}

/// How many days lie between `day` and the same day of a month `months` on, or that month's last.
inline int64_t DaysInMonthsFrom(int64_t day, int64_t months) {
  namespace chrono = std::chrono;
  // The calendar repeats every 400 years, which keeps any step within std::chrono's years.
  constexpr int64_t kCycleMonths = 4800;
  constexpr int64_t kCycleDays = 146'097;
  const chrono::sys_days from{chrono::days(day)};
  chrono::year_month_day date =
      chrono::year_month_day(from) + chrono::months(months % kCycleMonths);
  if (!date.ok()) date = date.year() / date.month() / chrono::last;
  return (chrono::sys_days(date) - from).count() + months / kCycleMonths * kCycleDays;
}

}  // namespace broadhead::list
