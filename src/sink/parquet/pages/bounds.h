// The least and the greatest value of a page or a column chunk, by which readers skip it.

#pragma once

#include <string>
#include <string_view>

#include <parquet/statistics.h>

#include "sink/parquet/layout.h"
#include "sink/parquet/pages/values.h"

namespace broadhead::sink {

class ValueBounds {
 public:
  explicit ValueBounds(ValueOrder order) : order_(order) {}

  void Add(std::string_view value);
  void Add(const ValueSpan& values);
  void Add(const ValueBounds& other);

  /// Of a column of int64 that has values: the greatest less the least.
  uint64_t Range() const;

  /// For the footer. The bounds are exact, and one that is too long is left out.
  parquet::EncodedStatistics ForChunk(int64_t null_count) const;

  /// For the column index. Long strings are cut short, to bounds that still hold.
  parquet::EncodedStatistics ForPage(int64_t null_count, bool has_strings) const;

 private:
  template <typename T>
  void AddNumbers(const ValueSpan& values);
  void AddStrings(const ValueSpan& values);
  bool Less(std::string_view a, std::string_view b) const;
  parquet::EncodedStatistics WithFullBounds(int64_t null_count) const;

  ValueOrder order_;
  bool has_values_ = false;
  /// Engines disagree on where NaN sorts, and would skip rows that match. So it voids the bounds.
  bool has_nan_ = false;
  std::string least_;
  std::string greatest_;
};

}  // namespace broadhead::sink
