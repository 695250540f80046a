// Comparing values whose types may differ, without rounding either side.

#pragma once

#include <arrow/datum.h>

#include <arrow/result.h>
#include <array>
#include <cstdint>

#include "expr/eval/datums.h"
#include "expr/operators/equality/value_reader.h"
#include "expr/parse/syntax.h"

namespace broadhead::expr {

/// Arrow's functions, in the order of Comparison. It has none for kNotDistinct.
constexpr std::array kArrowComparisons = {"equal",      "not_equal", "less",
                                          "less_equal", "greater",   "greater_equal"};

/// Whether any of `strings`, which are not encoded, spells a date, with or without a time.
bool HoldsInstant(const arrow::Datum& strings);

inline bool IsOrdering(Comparison comparison) {
  return comparison >= Comparison::kLess && comparison <= Comparison::kGreaterOrEqual;
}

/// The sides must be Comparable. Each is an array or a scalar; two scalars give a scalar.
/// `passed_over` gains the rows that are not TRUE because their sides are of different kinds.
arrow::Result<arrow::Datum> Compare(Comparison comparison, arrow::Datum left, arrow::Datum right,
                                    arrow::MemoryPool* pool, TextAs text_as = TextAs::kBytes,
                                    int64_t* passed_over = nullptr);

}  // namespace broadhead::expr
