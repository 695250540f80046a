#include "json/number_text.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include <fast_float/fast_float.h>

#include "json/words.h"

namespace broadhead::json {
namespace {

// Further from zero than any count of digits, and far from overflow.
constexpr int64_t kLargestExponent = int64_t{1} << 40;

bool Take(std::string_view& text, char c) {
  if (!text.starts_with(c)) return false;
  text.remove_prefix(1);
  return true;
}

// True for a minus.
bool TakeSign(std::string_view& text) { return !Take(text, '+') && Take(text, '-'); }

std::string_view TakeDigits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, IsDigit));
  text.remove_prefix(digits.size());
  return digits;
}

void DropLeadingZeros(std::string_view& digits) {
  while (Take(digits, '0')) {
  }
}

int64_t DropTrailingZeros(std::string_view& digits) {
  const size_t zeros = digits.size() - (digits.find_last_not_of('0') + 1);
  digits.remove_suffix(zeros);
  return zeros;
}

}  // namespace

std::optional<NumberText> NumberText::Parse(std::string_view text) {
  NumberText number;
  number.negative = TakeSign(text);
  number.before_point = TakeDigits(text);
  if (Take(text, '.')) number.after_point = TakeDigits(text);
  if (number.digit_count() == 0) return std::nullopt;

  if (Take(text, 'e') || Take(text, 'E')) {
    const bool negative = TakeSign(text);
    const std::string_view digits = TakeDigits(text);
    if (digits.empty()) return std::nullopt;
    for (const char digit : digits) {
      number.exponent = std::min(number.exponent * 10 + (digit - '0'), kLargestExponent);
    }
    if (negative) number.exponent = -number.exponent;
  }
  if (!text.empty()) return std::nullopt;

  DropTrailingZeros(number.after_point);
  number.exponent -= number.after_point.size();
  if (number.after_point.empty()) number.exponent += DropTrailingZeros(number.before_point);
  DropLeadingZeros(number.before_point);
  if (number.before_point.empty()) DropLeadingZeros(number.after_point);
  if (number.digit_count() == 0) number.exponent = 0;
  return number;
}

template <typename Float>
std::optional<Float> NearestFloat(std::string_view text) {
  const bool negative = TakeSign(text);
  // fast_float would also take a second sign, and its own spellings of NaN and infinity.
  if (text.empty() || !(IsDigit(text[0]) || text[0] == '.')) return std::nullopt;
  Float value = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  // Its newer versions call zero and infinity out of range, and still give them.
  if (error == std::errc::invalid_argument || end != text.data() + text.size()) return std::nullopt;
  return negative ? -value : value;
}

template std::optional<float> NearestFloat(std::string_view text);
template std::optional<double> NearestFloat(std::string_view text);

bool IsExactInDouble(std::string_view text) {
  using Limits = std::numeric_limits<double>;
  if (text.size() <= Limits::digits10) return true;
  char exact[Limits::max_exponent10 + 2];
  const double nearest = NearestFloat<double>(text).value_or(0);
  const auto written = std::to_chars(exact, std::end(exact), nearest, std::chars_format::fixed, 0);
  return text == std::string_view(exact, written.ptr);
}

}  // namespace broadhead::json
