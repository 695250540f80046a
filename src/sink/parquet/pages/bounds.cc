#include "sink/parquet/pages/bounds.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <type_traits>
#include <utility>

#include <parquet/properties.h>

#include "base/utf8.h"

namespace broadhead::sink {
namespace {

constexpr size_t kMostBoundBytes = parquet::DEFAULT_MAX_STATISTICS_SIZE;

/// As in parquet-java and arrow-rs.
constexpr size_t kMostIndexedBytes = 64;

template <typename T>
std::string_view TextOf(const T& number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

/// Calls `visit` with a zero of the type that `order` compares, which is one of numbers.
template <typename Visitor>
auto VisitNumberType(ValueOrder order, Visitor visit) {
  if (order == ValueOrder::kInt32) return visit(int32_t{});
  if (order == ValueOrder::kUInt32) return visit(uint32_t{});
  if (order == ValueOrder::kInt64) return visit(int64_t{});
  if (order == ValueOrder::kUInt64) return visit(uint64_t{});
  if (order == ValueOrder::kFloat) return visit(float{});
  return visit(double{});
}

/// The two zeros are equal, so the format wants a bound of zero to take in both.
template <typename T>
void WidenZeros(std::string& least, std::string& greatest) {
  if (simd::LoadWord<T>(least.data()) == 0) least = TextOf(-T{});
  if (simd::LoadWord<T>(greatest.data()) == 0) greatest = TextOf(T{});
}

/// The shortened bounds of UTF-8 are UTF-8 too.
std::string ShortLowerBound(const std::string& text) {
  if (text.size() <= kMostIndexedBytes) return text;
  size_t size = kMostIndexedBytes;
  while (size > 0 && IsContinuationByte(text[size])) --size;
  return text.substr(0, size);
}

std::string ShortUpperBound(const std::string& text) {
  if (text.size() <= kMostIndexedBytes) return text;
  for (size_t size = kMostIndexedBytes; size > 0; --size) {
    const auto last = static_cast<uint8_t>(text[size - 1]);
    if (IsContinuationByte(text[size]) || last == 0x7F || last >= 0xBF) continue;
    return text.substr(0, size - 1) + static_cast<char>(last + 1);
  }
  return text;
}

}  // namespace

bool ValueBounds::Less(std::string_view a, std::string_view b) const {
  if (order_ == ValueOrder::kBytes) return a < b;
  if (order_ == ValueOrder::kDecimal) {
    return a[0] == b[0] ? a < b : static_cast<int8_t>(a[0]) < static_cast<int8_t>(b[0]);
  }
  return VisitNumberType(order_, [&]<typename T>(T) {
    return simd::LoadWord<T>(a.data()) < simd::LoadWord<T>(b.data());
  });
}

void ValueBounds::Add(std::string_view value) {
  if (order_ == ValueOrder::kFloat) has_nan_ |= std::isnan(simd::LoadWord<float>(value.data()));
  if (order_ == ValueOrder::kDouble) has_nan_ |= std::isnan(simd::LoadWord<double>(value.data()));
  // One byte past the limit is enough to tell that a bound is too long.
  value = value.substr(0, kMostBoundBytes + 1);
  if (!has_values_ || Less(value, least_)) least_ = value;
  if (!has_values_ || Less(greatest_, value)) greatest_ = value;
  has_values_ = true;
}

void ValueBounds::Add(const ValueSpan& values) {
  if (values.count == 0) return;
  if (order_ == ValueOrder::kBytes) return AddStrings(values);
  if (order_ == ValueOrder::kDecimal) {
    return values.ForEach([this](std::string_view value) { Add(value); });
  }
  VisitNumberType(order_, [&]<typename T>(T) { AddNumbers<T>(values); });
}

void ValueBounds::Add(const ValueBounds& other) {
  if (!other.has_values_) return;
  has_nan_ |= other.has_nan_;
  Add(other.least_);
  Add(other.greatest_);
}

template <typename T>
void ValueBounds::AddNumbers(const ValueSpan& values) {
  // Several lanes, so that no comparison waits for the one before.
  constexpr int64_t kLanes = 4;
  const uint8_t* const bytes = values.bytes.data();
  std::array<T, kLanes> least;
  least.fill(simd::LoadWord<T>(bytes));
  std::array<T, kLanes> greatest = least;
  bool has_nan = false;
  const auto add = [&](int64_t lane, int64_t i) {
    const T value = simd::LoadWord<T>(bytes, i);
    least[lane] = std::min(least[lane], value);
    greatest[lane] = std::max(greatest[lane], value);
    if constexpr (std::is_floating_point_v<T>) has_nan |= std::isnan(value);
  };
  int64_t i = 0;
  for (; i + kLanes <= values.count; i += kLanes) {
    for (int64_t lane = 0; lane < kLanes; ++lane) add(lane, i + lane);
  }
  for (; i < values.count; ++i) add(0, i);
  has_nan_ |= has_nan;
  Add(TextOf(std::ranges::min(least)));
  Add(TextOf(std::ranges::max(greatest)));
}

void ValueBounds::AddStrings(const ValueSpan& values) {
  // The first byte settles most comparisons, without a call.
  const auto less = [](std::string_view a, std::string_view b) {
    if (a.empty() || b.empty() || a[0] == b[0]) return a < b;
    return static_cast<uint8_t>(a[0]) < static_cast<uint8_t>(b[0]);
  };
  std::string_view least;
  std::string_view greatest;
  bool is_first = true;
  values.ForEach([&](std::string_view value) {
    if (std::exchange(is_first, false) || less(value, least)) least = value;
    if (less(greatest, value)) greatest = value;
  });
  Add(least);
  Add(greatest);
}

uint64_t ValueBounds::Range() const {
  return simd::LoadWord(greatest_.data()) - simd::LoadWord(least_.data());
}

parquet::EncodedStatistics ValueBounds::WithFullBounds(int64_t null_count) const {
  parquet::EncodedStatistics statistics;
  statistics.set_null_count(null_count);
  statistics.all_null_value = !has_values_;
  if (!has_values_ || has_nan_) return statistics;
  std::string least = least_;
  std::string greatest = greatest_;
  if (order_ == ValueOrder::kFloat) WidenZeros<float>(least, greatest);
  if (order_ == ValueOrder::kDouble) WidenZeros<double>(least, greatest);
  statistics.set_min(std::move(least)).set_max(std::move(greatest));
  return statistics;
}

parquet::EncodedStatistics ValueBounds::ForChunk(int64_t null_count) const {
  parquet::EncodedStatistics statistics = WithFullBounds(null_count);
  if (statistics.has_min) statistics.is_min_value_exact = statistics.is_max_value_exact = true;
  statistics.ApplyStatSizeLimits(kMostBoundBytes);
  return statistics;
}

parquet::EncodedStatistics ValueBounds::ForPage(int64_t null_count, bool has_strings) const {
  parquet::EncodedStatistics statistics = WithFullBounds(null_count);
  if (has_strings && statistics.has_min) {
    statistics.set_min(ShortLowerBound(least_)).set_max(ShortUpperBound(greatest_));
  }
  statistics.ApplyStatSizeLimits(kMostBoundBytes);
  return statistics;
}

}  // namespace broadhead::sink
