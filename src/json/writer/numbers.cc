#include "json/writer/numbers.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "json/writer/digits.h"
#include "json/writer/shortest.h"

namespace broadhead::json::writer {
namespace {

constexpr auto kPowersOfTen = [] {
  std::array<uint64_t, 18> powers = {1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

/// d.dddddddddddddddd × 10^exponent, as text that stays in registers.
struct Scientific {
  char first;
  __uint128_t rest;
  /// Without the zeros at the end.
  int length;
  int exponent;
};

Scientific ToScientific(DecimalFloat value) {
  constexpr uint64_t kGroup = 100'000'000;
  constexpr int kLog10Of2 = 1233;  // × 2^12
  const int at_least = static_cast<int>(std::bit_width(value.digits)) * kLog10Of2 >> 12;
  const int count = at_least + int{value.digits >= kPowersOfTen[at_least]};
  const uint64_t digits = value.digits * kPowersOfTen[17 - count];
  const auto first_nine = static_cast<uint32_t>(digits / kGroup);
  const uint64_t middle = EightDigits(first_nine % kGroup);
  const uint64_t last = EightDigits(digits % kGroup);
  const int zero_bits = std::countl_zero(last) + (last == 0 ? std::countl_zero(middle) : 0);
  return {.first = static_cast<char>('0' + first_nine / kGroup),
          .rest = __uint128_t{last | kEightZeros} << 64 | middle | kEightZeros,
          .length = 17 - zero_bits / 8,
          .exponent = value.exponent + count - 1};
}

/// Writes the digits with the point moved by `exponent`, from -4 to 15. Stores of a constant size
/// overwrite each other, so that nothing depends on a branch:
///
///                   exponent 2    exponent -2
///   zeros           00000000      00000000
///   all digits      12345         000125
///   the fraction    123445        000125
///   the point       123.45        0.0125
char* WritePlain(const Scientific& value, int exponent, char* out) {
  const int zeros = std::max(-exponent, 0);
  const int whole = std::max(exponent, 0) + 1;
  char* const first = out + zeros + int{zeros > 0};
  const __uint128_t fraction = value.rest >> 8 * (whole - 1);
  std::memcpy(out, &kEightZeros, sizeof kEightZeros);
  *first = value.first;
  std::memcpy(first + 1, &value.rest, sizeof value.rest);
  std::memcpy(out + zeros + whole + 1, &fraction, sizeof fraction);
  out[whole] = '.';
  return out + 1 + std::max(zeros + value.length, whole + 1);
}

/// Plain from 0.0001 up to 1e+16 and with an exponent elsewhere, as Python has it.
char* WriteDecimalFloat(DecimalFloat decimal, char* out) {
  const Scientific value = ToScientific(decimal);
  if (value.exponent >= -4 && value.exponent < 16) return WritePlain(value, value.exponent, out);
  out = WritePlain(value, 0, out) - (value.length == 1 ? 2 : 0);
  const int magnitude = std::abs(value.exponent);
  return WritePadded(magnitude, magnitude < 100 ? 2 : 3,
                     WriteText(value.exponent < 0 ? "e-" : "e+", out));
}

/// `bits` are those of an IEEE 754 float with fields of the given widths.
template <int kExponentBits, int kFractionBits>
char* WriteIeee(uint64_t bits, char* out) {
  constexpr uint64_t kLeadingOne = uint64_t{1} << kFractionBits;
  constexpr int kNotFinite = (1 << kExponentBits) - 1;
  constexpr int kBias = kNotFinite / 2 + kFractionBits;
  const bool negative = bits >> (kExponentBits + kFractionBits) != 0;
  const int biased = static_cast<int>(bits >> kFractionBits) & kNotFinite;
  const uint64_t fraction = bits % kLeadingOne;
  if (biased == kNotFinite) {
    return WriteText(fraction != 0 ? R"("NaN")"
                     : negative    ? R"("-Infinity")"
                                   : R"("Infinity")",
                     out);
  }

  *out = '-';
  out += int{negative};
  if (biased == 0 && fraction == 0) return WriteText("0.0", out);
  const BinaryFloat value = {.significand = biased == 0 ? fraction : kLeadingOne + fraction,
                             .exponent = std::max(biased, 1) - kBias,
                             .lower_is_closer = fraction == 0 && biased > 1};
  return WriteDecimalFloat(Shortest(value), out);
}

}  // namespace

char* WriteDouble(uint64_t bits, char* out) {
  // Prices and measurements have few digits. No two decimals of up to 15 digits round to the same
  // double, so one that reads back is the shortest, and no search is needed.
  constexpr int64_t kMillion = 1'000'000;
  const auto value = std::bit_cast<double>(bits);
  const double magnitude = std::abs(value);
  if (!(magnitude >= 1e-4 && magnitude < 1e9)) return WriteIeee<11, 52>(bits, out);
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): a wrong guess fails the check that follows.
  const auto millionths = static_cast<int64_t>(magnitude * kMillion + 0.5);
  if (static_cast<double>(millionths) / kMillion != magnitude) return WriteIeee<11, 52>(bits, out);

  *out = '-';
  out = WriteText(".", WriteUnsigned(millionths / kMillion, out + int{value < 0}));
  const uint64_t fraction = EightDigits(millionths % kMillion);
  const int trailing_zeros = std::min(std::countl_zero(fraction) / 8, 5);
  return WriteLastDigits(fraction, 6, out) - trailing_zeros;
}

char* WriteFloat(uint32_t bits, char* out) { return WriteIeee<8, 23>(bits, out); }
char* WriteHalfFloat(uint16_t bits, char* out) { return WriteIeee<5, 10>(bits, out); }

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
