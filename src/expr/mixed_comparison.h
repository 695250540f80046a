// The comparisons for which no common type holds both sides: int64 against double, decimals of any
// scale, times in different units, and JSON text.

#pragma once

#include <arrow/datum.h>
#include <arrow/result.h>

#include "expr/syntax.h"

namespace broadhead::expr {

/// JSON values of different kinds are unequal, and their order is null. So is the order of arrays
/// and objects, which are equal if their text is.
arrow::Result<arrow::Datum> CompareMixed(Comparison comparison, const arrow::Datum& left,
                                         const arrow::Datum& right, arrow::MemoryPool* pool);

}  // namespace broadhead::expr
