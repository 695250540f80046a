#include "json/writer/numbers.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include <arrow/util/float16.h>
#include <fast_float/fast_float.h>

#include "json/writer/digits.h"

namespace broadhead::json::writer {
namespace {

/// Smaller values get an exponent, as in Python.
constexpr double kLeastPlain = 1e-4;

template <typename Float>
char* WriteShortest(Float value, char* out) {
  if (std::isnan(value)) return WriteText(R"("NaN")", out);
  if (std::isinf(value)) return WriteText(value < 0 ? R"("-Infinity")" : R"("Infinity")", out);

  // Past this, neighbours are over 1 apart, and plain notation would show digits that say nothing.
  constexpr auto kPlainLimit = Float{uint64_t{1} << std::numeric_limits<Float>::digits};
  const Float magnitude = std::abs(value);
  if (magnitude > kPlainLimit || (magnitude < static_cast<Float>(kLeastPlain) && magnitude != 0)) {
    return std::to_chars(out, out + kMaxFloatBytes, value, std::chars_format::scientific).ptr;
  }
  if (const auto whole = static_cast<int64_t>(magnitude); static_cast<Float>(whole) == magnitude) {
    *out = '-';
    return WriteText(".0", WriteUnsigned(whole, out + int{std::signbit(value)}));
  }
  return std::to_chars(out, out + kMaxFloatBytes, value, std::chars_format::fixed).ptr;
}

}  // namespace

char* WriteDouble(double value, char* out) {
  // Prices and measurements have few digits. No two decimals of up to 15 digits round to the same
  // double, so one that reads back is the shortest, and no search is needed.
  constexpr int64_t kMillion = 1'000'000;
  const double magnitude = std::abs(value);
  if (!(magnitude >= kLeastPlain && magnitude < 1e9)) return WriteShortest(value, out);
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): a wrong guess fails the check that follows.
  const auto millionths = static_cast<int64_t>(magnitude * kMillion + 0.5);
  if (static_cast<double>(millionths) / kMillion != magnitude) return WriteShortest(value, out);

  *out = '-';
  out = WriteUnsigned(millionths / kMillion, out + int{value < 0});
  *out++ = '.';
  const uint64_t fraction = EightDigits(millionths % kMillion);
  const int trailing_zeros = std::min(std::countl_zero(fraction) / 8, 5);
  return WriteLastDigits(fraction, 6, out) - trailing_zeros;
}

char* WriteFloat(float value, char* out) { return WriteShortest(value, out); }

char* WriteHalfFloat(uint16_t bits, char* out) {
  using arrow::util::Float16;
  const double exact = Float16::FromBits(bits).ToDouble();
  constexpr int kDigitsThatAlwaysSuffice = 5;
  for (int digits = 1; digits <= kDigitsThatAlwaysSuffice && std::isfinite(exact); ++digits) {
    char text[kMaxFloatBytes];
    const char* end =
        std::to_chars(text, std::end(text), exact, std::chars_format::scientific, digits - 1).ptr;
    double rounded = 0;
    fast_float::from_chars(text, end, rounded);
    if (Float16::FromDouble(rounded).bits() == bits) return WriteDouble(rounded, out);
  }
  return WriteDouble(exact, out);
}

char* WriteDecimal(std::string_view unscaled, int32_t scale, char* out) {
  constexpr int32_t kMaxPrecision = 76;
  if (scale == 0) return WriteText(unscaled, out);
  if (scale < 0 || scale > kMaxPrecision) {
    return WriteSigned(-int64_t{scale}, WriteText("e", WriteText(unscaled, out)));
  }
  if (unscaled.starts_with('-')) {
    *out++ = '-';
    unscaled.remove_prefix(1);
  }
  const int64_t whole_digits = std::ssize(unscaled) - scale;
  if (whole_digits <= 0) {
    return WriteText(unscaled, std::fill_n(WriteText("0.", out), -whole_digits, '0'));
  }
  out = WriteText(unscaled.substr(0, whole_digits), out);
  *out++ = '.';
  return WriteText(unscaled.substr(whole_digits), out);
}

}  // namespace broadhead::json::writer
