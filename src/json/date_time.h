// ISO 8601 dates and times in padded text. Each parser returns the end of what it read, or null.

#pragma once

#include <bit>
#include <chrono>
#include <cstdint>

#include "json/words.h"
#include "simd/words.h"

namespace broadhead::json {

constexpr int64_t kSecondsPerDay = 86'400;
constexpr uint32_t kNanosPerSecond = 1'000'000'000;

struct Instant {
  /// Since 1970 for a date, in UTC if it has a zone; since midnight for a time alone.
  int64_t seconds = 0;
  uint32_t nanos = 0;
  /// Digits past the ninth that are not zero.
  bool finer_than_nanos = false;
  bool has_seconds = false;
  bool has_zone = false;
  /// False for one that is well formed but names no day or time, such as 30 February.
  bool exists = true;

  /// In 128 bits, which no date overflows.
  __int128_t TotalNanos() const { return __int128_t{seconds} * kNanosPerSecond + nanos; }
};

/// YYYY-MM-DD
[[gnu::always_inline]] inline const char* ParseDate(const char* p, Instant& instant) {
  constexpr simd::DigitPattern kYearAndMonth("0000-00-");
  constexpr simd::DigitPattern kDay("00");
  const uint64_t front = kYearAndMonth.Digits(p);
  const uint64_t back = kDay.Digits(p + 8);
  if ((kYearAndMonth.Breaks(front) | kDay.Breaks(back)) != 0) return nullptr;

  const auto year =
      static_cast<int>(simd::TwoDigitsAt(front, 0) * 100 + simd::TwoDigitsAt(front, 2));
  const std::chrono::year_month_day date(std::chrono::year(year),
                                         std::chrono::month(simd::TwoDigitsAt(front, 5)),
                                         std::chrono::day(simd::TwoDigitsAt(back, 0)));
  instant.exists = date.ok();
  instant.seconds = std::chrono::sys_days(date).time_since_epoch().count() * kSecondsPerDay;
  return p + 10;
}

/// The digits after a point.
[[gnu::always_inline]] inline const char* ParseFraction(const char* p, Instant& instant) {
  constexpr simd::DigitPattern kDigits("00000000");
  const uint64_t digits = kDigits.Digits(p);
  const int count = std::countr_zero(kDigits.Breaks(digits)) / 8;
  if (count == 0) return nullptr;
  instant.nanos = simd::EightDigits(digits & simd::FirstBytes(count)) * 10;
  p += count;
  if (!IsDigit(*p)) return p;
  instant.nanos += *p++ - '0';
  // The bound keeps this inside the padding.
  for (int more = 0; more < 64 && IsDigit(*p); ++more) instant.finer_than_nanos |= *p++ != '0';
  return p;
}

/// hh:mm[:ss[.fraction]]
[[gnu::always_inline]] inline const char* ParseTime(const char* p, Instant& instant) {
  constexpr simd::DigitPattern kTime("00:00:00");
  constexpr uint64_t kHoursAndMinutes = simd::FirstBytes(5);
  uint64_t digits = kTime.Digits(p);
  instant.has_seconds = kTime.Breaks(digits) == 0;
  if (!instant.has_seconds) [[unlikely]] {
    digits &= kHoursAndMinutes;
    if (kTime.Breaks(digits) != 0) return nullptr;
  }
  const uint32_t hours = simd::TwoDigitsAt(digits, 0);
  const uint32_t minutes = simd::TwoDigitsAt(digits, 3);
  const uint32_t seconds = simd::TwoDigitsAt(digits, 6);
  instant.exists = instant.exists && hours < 24 && minutes < 60 && seconds < 60;
  instant.seconds += hours * 3600 + minutes * 60 + seconds;
  if (!instant.has_seconds) return p + 5;
  return p[8] == '.' ? ParseFraction(p + 9, instant) : p + 8;
}

/// Nothing, Z, +hh, +hhmm or +hh:mm
[[gnu::always_inline]] inline const char* ParseZone(const char* p, Instant& instant) {
  if (*p == 'Z' || *p == 'z') {
    instant.has_zone = true;
    return p + 1;
  }
  if (*p != '+' && *p != '-') return p;
  instant.has_zone = true;
  const auto is_pair = [](const char* q) { return IsDigit(q[0]) && IsDigit(q[1]); };
  const auto pair = [](const char* q) { return (q[0] - '0') * 10 + (q[1] - '0'); };
  if (!is_pair(p + 1)) return nullptr;
  const char* const minutes_at = p[3] == ':' ? p + 4 : p + 3;
  const bool has_minutes = is_pair(minutes_at);
  const int hours = pair(p + 1);
  const int minutes = has_minutes ? pair(minutes_at) : 0;
  instant.exists = instant.exists && hours < 24 && minutes < 60;
  instant.seconds += (*p == '+' ? -60 : 60) * (hours * 60 + minutes);
  return has_minutes ? minutes_at + 2 : p + 3;
}

/// A date, perhaps with a time after a T or a space, and then perhaps a zone.
[[gnu::always_inline]] inline const char* ParseDateTime(const char* p, Instant& instant) {
  p = ParseDate(p, instant);
  if (p == nullptr || (*p != 'T' && *p != ' ' && *p != 't')) return p;
  p = ParseTime(p + 1, instant);
  return p != nullptr ? ParseZone(p, instant) : nullptr;
}

}  // namespace broadhead::json
