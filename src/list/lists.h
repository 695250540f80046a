// The list argument of a list function, as ranges of one flat array of elements.

#pragma once

#include <cstdint>

#include <arrow/result.h>

#include "array_view.h"
#include "compare/arguments.h"
#include "simd/ranges.h"

namespace broadhead::list {

/// Functions work on this many rows at a time, whose ranges they get as int64 on the stack, and so
/// need no code for each kind of offset. Each block starts a word of a bitmap over the rows.
constexpr int64_t kBlockRows = 512;
static_assert(kBlockRows % 64 == 0);

struct Block {
  int64_t first_row;
  simd::Ranges ranges;
};

/// Rows are those of the call: a scalar list is the same range in each. A null row has a range like
/// any other, which need not be empty and must not affect a result.
class Lists {
 public:
  /// Borrows the argument. A TypeError unless it holds lists, or has the null type.
  static arrow::Result<Lists> Of(const compare::Argument& argument, int64_t length);

  int64_t length() const { return length_; }
  const simd::Bitmap& validity() const { return validity_; }
  const ArrayView& elements() const { return elements_; }

  /// Whether each row begins where the one before it ends.
  bool is_contiguous() const { return !rows_.repeats(); }

  int64_t begin(int64_t row) const { return offsets_[rows_[row]]; }
  int64_t end(int64_t row) const { return offsets_[rows_[row] + 1]; }

  /// Calls `visit(Block)` for each block in order, until it fails.
  template <typename Visitor>
  arrow::Status ForEachBlock(Visitor visit) const {
    int64_t storage[2 * kBlockRows];
    for (int64_t row = 0; row < length_; row += kBlockRows) {
      ARROW_RETURN_NOT_OK(visit(Block{row, LoadRanges(row, storage)}));
    }
    return arrow::Status::OK();
  }

 private:
  Lists(int64_t length, simd::Bitmap validity, ArrayView elements, simd::Offsets offsets,
        compare::Rows rows)
      : length_(length), validity_(validity), elements_(elements), offsets_(offsets), rows_(rows) {}

  simd::Ranges LoadRanges(int64_t first_row, int64_t* storage) const;

  int64_t length_;
  simd::Bitmap validity_;
  ArrayView elements_;
  simd::Offsets offsets_;
  compare::Rows rows_;
};

}  // namespace broadhead::list
