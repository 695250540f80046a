// Copying rows that the library has chosen itself, out of one array or several, of any type.
//
// Nothing here checks bounds. A result that is too large for its offsets, its run ends or the
// indices of its dictionary is a CapacityError. Views of strings, and the elements of list views
// and the dictionary of a single source, are shared with the result rather than copied.

#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "array/array_view.h"
#include "array/kernel.h"
#include "simd/select/compress.h"
#include "simd/select/runs.h"
#include "types/traits.h"

namespace broadhead::select {

/// The rows at `indices`. Where the bitmap `validity` is clear the result is null, and the index
/// must be 0; it is not followed if the source is empty.
DataResult TakeRows(const RawView& source, std::span<const int64_t> indices,
                    std::shared_ptr<arrow::Buffer> validity, arrow::MemoryPool* pool);

/// The rows that `mask` keeps. It is as long as the source.
DataResult FilterRows(const RawView& source, simd::Mask mask, arrow::MemoryPool* pool);

/// Runs of rows, end to end. The first of `runs.offsets` is 0, so those can be the offsets of the
/// lists that the result is to fill. No run starts past the source's length, even if it is empty.
DataResult TakeRuns(const RawView& source, const simd::Runs& runs, arrow::MemoryPool* pool);

/// In place of a source: the result is null, and the row is ignored.
constexpr int32_t kNoSource = -1;

/// A row of one of several sources.
struct Pick {
  int32_t source;
  int64_t row;
};

/// `length` consecutive rows of one of several sources, or that many nulls.
struct Run {
  int32_t source;
  int64_t first;
  int64_t length;
};

/// A row for each pick. There is at least one source, and a TypeError unless all have one type.
/// Dictionaries that differ are merged.
DataResult Interleave(const std::vector<RawView>& sources, std::span<const Pick> picks,
                      arrow::MemoryPool* pool);

/// The same for runs, which are laid end to end. Quicker than picks from a few rows a run on.
DataResult InterleaveRuns(const std::vector<RawView>& sources, std::span<const Run> runs,
                          arrow::MemoryPool* pool);

/// All rows of one or more `pieces`. For values of any type, use this and not arrow::Concatenate,
/// which alters half floats when it merges their dictionaries.
DataResult Concatenate(const std::vector<RawView>& pieces, arrow::MemoryPool* pool);
arrow::Result<ArrayPtr> Concatenate(const arrow::ArrayVector& pieces, arrow::MemoryPool* pool);

}  // namespace broadhead::select
