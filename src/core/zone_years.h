// Arrow knows the changes of a zone's clocks only as far as zone files list them one by one.

#pragma once

#include <chrono>
#include <cstdint>

namespace broadhead {

inline std::chrono::sys_days DayOf(int64_t seconds) {
  return std::chrono::floor<std::chrono::days>(
      std::chrono::sys_seconds(std::chrono::seconds(seconds)));
}

/// Clocks change by rules such as "the last Sunday of March", so a later day behaves as the same
/// date does in a listed year where it falls on the same weekday.
inline int64_t InListedYears(int64_t seconds) {
  constexpr std::chrono::year kLastListedYear(2037);
  const std::chrono::sys_days day = DayOf(seconds);
  const std::chrono::year_month_day date(day);
  if (date.year() <= kLastListedYear) return seconds;
  for (std::chrono::year year = kLastListedYear;; --year) {
    const auto back = day - std::chrono::sys_days(year / date.month() / date.day());
    if (back.count() % 7 == 0) return seconds - std::chrono::seconds(back).count();
  }
}

}  // namespace broadhead
