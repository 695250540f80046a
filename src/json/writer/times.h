// Dates and times as RFC 3339 strings, or as plain integers where RFC 3339 has no spelling. Each
// function returns the end of what it wrote, and may overwrite up to eight bytes past that.

#pragma once

#include <cstdint>

#include <arrow/type_fwd.h>

namespace broadhead::json::writer {

/// As in "2031-03-04T05:06:07.123456789Z", with its quotes.
inline constexpr int64_t kMaxTimeBytes = 32;

char* WriteDate32(int32_t days, char* out);
char* WriteDate64(int64_t milliseconds, char* out);

/// Fractions of a second have the fewest of 0, 3, 6 and 9 digits that are exact.
char* WriteTime(int64_t ticks, arrow::TimeUnit::type unit, char* out);
char* WriteTimestamp(int64_t ticks, arrow::TimeUnit::type unit, bool utc, char* out);

}  // namespace broadhead::json::writer
