// Comparisons that treat NULL as a value.

#pragma once

#include <arrow/datum.h>
#include <arrow/result.h>

namespace broadhead {

/// SQL's IS NOT DISTINCT FROM, row by row: a boolean that is never null.
///
/// Two nulls are equal, all NaNs are equal, and 0.0 equals -0.0. Lists and structs compare by
/// their contents. Numbers of different types, and times of different units, compare exactly; other
/// types that differ are a TypeError. Each side is an array or a scalar; two scalars give a scalar.
arrow::Result<arrow::Datum> NotDistinct(const arrow::Datum& left, const arrow::Datum& right,
                                        arrow::MemoryPool* pool = arrow::default_memory_pool());

}  // namespace broadhead
