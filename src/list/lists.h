// The list argument of a list function, as ranges of one flat array of elements.

#pragma once

#include <cstdint>

#include <arrow/result.h>

#include "array_view.h"
#include "compare/arguments.h"
#include "simd/equal.h"

namespace broadhead::list {

/// The ranges of some consecutive rows. Functions work a block at a time, on the stack, and so
/// need no code for each kind of offset.
struct Block {
  /// A multiple of 64, so that each block starts a word of a bitmap over the rows.
  static constexpr int64_t kMaxRows = 256;

  simd::Ranges ranges() const { return {begins, ends, count}; }

  int64_t first_row;
  int64_t count;
  int64_t begins[kMaxRows];
  int64_t ends[kMaxRows];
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

  /// Fills `block` with as many rows from `first_row` on as it holds.
  void Load(int64_t first_row, Block& block) const;

 private:
  Lists(int64_t length, simd::Bitmap validity, ArrayView elements, simd::Offsets offsets,
        compare::Rows rows)
      : length_(length), validity_(validity), elements_(elements), offsets_(offsets), rows_(rows) {}

  int64_t length_;
  simd::Bitmap validity_;
  ArrayView elements_;
  simd::Offsets offsets_;
  compare::Rows rows_;
};

}  // namespace broadhead::list
