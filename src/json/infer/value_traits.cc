#include "json/infer/value_traits.h"

#include <cmath>
#include <limits>

#include "json/date_time.h"
#include "json/number_text.h"

namespace broadhead::json {
namespace {

// JSON has no leading zeros, so the longer number is the larger.
bool Exceeds(std::string_view digits, std::string_view limit) {
  return digits.size() != limit.size() ? digits.size() > limit.size() : digits > limit;
}

}  // namespace

Traits IntegerTraits(std::string_view text) {
  const bool negative = text[0] == '-';
  Traits traits = negative && text != "-0" ? kInteger | kNegativeInteger : kInteger;
  if (text.size() <= std::numeric_limits<double>::digits10) return traits;

  const std::string_view digits = text.substr(negative ? 1 : 0);
  if (Exceeds(digits, negative ? "9223372036854775808" : "9223372036854775807"))
    traits |= kOutsideInt64;
  if (Exceeds(digits, "18446744073709551615")) traits |= kOutsideUint64;
  if (digits.size() > 38) traits |= kOutsideDecimal;
  if (!IsExactInDouble(text)) traits |= kInexactInDouble;
  return traits;
}

Traits FractionTraits(std::string_view text) {
  // Only a very long number or one with an exponent can overflow.
  constexpr size_t kLongestPlain = std::numeric_limits<double>::max_exponent10;
  const auto is_exponent = [](char c) { return (c | 0x20) == 'e'; };
  bool may_overflow = text.size() > kLongestPlain;
  for (const char c : text) may_overflow |= is_exponent(c);
  return may_overflow && std::isinf(NearestFloat<double>(text).value_or(0))
             ? kFraction | kOutsideDouble
             : kFraction;
}

Traits StringTraits(std::string_view text) {
  Instant instant;
  LastDate last_date;
  const bool is_whole = EndsAt(instant.ParseDateTime(text.data(), last_date), text);
  if (!is_whole || !instant.has_seconds || instant.finer_than_nanos) {
    return kString | kNotTimestamp;
  }
  Traits traits = kString | (instant.has_zone ? kWithZone : kWithoutZone);
  if (instant.nanos % 1000 != 0) traits |= kNeedsNanos;
  if (instant.TotalNanos() != static_cast<int64_t>(instant.TotalNanos())) traits |= kOutsideNanos;
  return traits;
}

}  // namespace broadhead::json
