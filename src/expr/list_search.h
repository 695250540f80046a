// Searching by the comparisons of expressions, where those know more than the kernels: JSON text
// counts by the value that it spells, and a date compares with a timestamp.

#pragma once

#include "expr/functions.h"

namespace broadhead::expr {

/// Runs a function of lists and needles whose result depends only on where they match.
arrow::Result<arrow::Datum> SearchByValue(const FunctionEntry& search, Values arguments,
                                          arrow::MemoryPool* pool);

arrow::Result<arrow::Datum> HasAnyByValue(const FunctionEntry& function, Values arguments,
                                          arrow::MemoryPool* pool);
arrow::Result<arrow::Datum> HasAllByValue(const FunctionEntry& function, Values arguments,
                                          arrow::MemoryPool* pool);

}  // namespace broadhead::expr
