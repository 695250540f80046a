// Functions on lists, under DataFusion's names.
//
// Each argument is an array, with a value a row, or a scalar, which serves every row. The result is
// a scalar if all arguments are. Positions count from 1, and a null list gives null. Elements match
// as NotDistinct has it; a needle that the element type cannot hold matches nothing.

#pragma once

#include <arrow/datum.h>
#include <arrow/result.h>

namespace broadhead {

/// The position of the first element that matches `needle`, as uint64, or null if none does.
///
/// The search begins at `start`, which must lie between 1 and the list's length plus 1, and must
/// not be null. A null needle matches null elements.
arrow::Result<arrow::Datum> ArrayPosition(const arrow::Datum& lists, const arrow::Datum& needle,
                                          const arrow::Datum& start = arrow::Datum(int64_t{1}),
                                          arrow::MemoryPool* pool = arrow::default_memory_pool());

/// The positions of all elements that match `needle`, as list<uint64>.
arrow::Result<arrow::Datum> ArrayPositions(const arrow::Datum& lists, const arrow::Datum& needle,
                                           arrow::MemoryPool* pool = arrow::default_memory_pool());

/// Whether any element matches `needle`. A null needle gives null.
arrow::Result<arrow::Datum> ArrayHas(const arrow::Datum& lists, const arrow::Datum& needle,
                                     arrow::MemoryPool* pool = arrow::default_memory_pool());

}  // namespace broadhead
