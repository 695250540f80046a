#include "json/writer/times.h"

#include <chrono>

#include "simd/write_digits.h"

namespace broadhead::json::writer {
namespace {

constexpr int64_t kSecondsPerDay = 86'400;

struct Moment {
  int64_t day;
  uint32_t second;
  uint32_t nanosecond;
};

template <int64_t kTicksPerSecond>
Moment Split(int64_t ticks) {
  constexpr int64_t kTicksPerDay = kTicksPerSecond * kSecondsPerDay;
  const int64_t remainder = ticks % kTicksPerDay;
  const uint64_t in_day = remainder < 0 ? remainder + kTicksPerDay : remainder;
  return {ticks / kTicksPerDay - int{remainder < 0},
          static_cast<uint32_t>(in_day / kTicksPerSecond),
          static_cast<uint32_t>(in_day % kTicksPerSecond * (1'000'000'000 / kTicksPerSecond))};
}

// Dividing by a constant is several times faster than dividing by a variable.
Moment Split(int64_t ticks, arrow::TimeUnit::type unit) {
  switch (unit) {
    case arrow::TimeUnit::SECOND:
      return Split<1>(ticks);
    case arrow::TimeUnit::MILLI:
      return Split<1'000>(ticks);
    case arrow::TimeUnit::MICRO:
      return Split<1'000'000>(ticks);
    default:
      return Split<1'000'000'000>(ticks);
  }
}

bool HasFourDigitYear(int64_t day) {
  using namespace std::chrono;
  constexpr int64_t kFirst = sys_days(0y / January / 1).time_since_epoch().count();
  constexpr int64_t kLast = sys_days(9999y / December / 31).time_since_epoch().count();
  return day >= kFirst && day <= kLast;
}

/// Three numbers below 100, as in 05:06:07.
char* WriteTriple(uint32_t first, uint32_t second, uint32_t third, char separator, char* out) {
  simd::WritePadded(first * 1'000'000 + second * 1'000 + third, 8, out);
  out[2] = out[5] = separator;
  return out + 8;
}

char* WriteDay(int64_t day, char* out) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day))};
  const auto year = static_cast<uint32_t>(int{date.year()});
  out = simd::WritePadded(year / 100, 2, out);
  return WriteTriple(year % 100, unsigned{date.month()}, unsigned{date.day()}, '-', out);
}

char* WriteClock(const Moment& moment, char* out) {
  out = WriteTriple(moment.second / 3600, moment.second / 60 % 60, moment.second % 60, ':', out);
  const uint32_t fraction = moment.nanosecond;
  if (fraction == 0) return out;
  *out++ = '.';
  *out = static_cast<char>('0' + fraction / 100'000'000);
  simd::WritePadded(fraction % 100'000'000, 8, out + 1);
  return out + (fraction % 1'000'000 == 0 ? 3 : fraction % 1'000 == 0 ? 6 : 9);
}

char* WriteQuote(char* out) { return simd::WriteText("\"", out); }

}  // namespace

char* WriteDate32(int32_t days, char* out) {
  if (!HasFourDigitYear(days)) return simd::WriteSigned(days, out);
  return WriteQuote(WriteDay(days, WriteQuote(out)));
}

char* WriteDate64(int64_t milliseconds, char* out) {
  const Moment moment = Split(milliseconds, arrow::TimeUnit::MILLI);
  const bool midnight = moment.second == 0 && moment.nanosecond == 0;
  if (!midnight || !HasFourDigitYear(moment.day)) return simd::WriteSigned(milliseconds, out);
  return WriteQuote(WriteDay(moment.day, WriteQuote(out)));
}

char* WriteTime(int64_t ticks, arrow::TimeUnit::type unit, char* out) {
  const Moment moment = Split(ticks, unit);
  if (moment.day != 0) return simd::WriteSigned(ticks, out);
  return WriteQuote(WriteClock(moment, WriteQuote(out)));
}

char* WriteTimestamp(int64_t ticks, arrow::TimeUnit::type unit, bool utc, char* out) {
  const Moment moment = Split(ticks, unit);
  if (!HasFourDigitYear(moment.day)) return simd::WriteSigned(ticks, out);
  out = WriteDay(moment.day, WriteQuote(out));
  *out++ = 'T';
  out = WriteClock(moment, out);
  *out = 'Z';
  return WriteQuote(out + int{utc});
}

}  // namespace broadhead::json::writer
