// The arguments of a function that takes arrays and scalars alike.

#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <vector>

#include <arrow/datum.h>
#include <arrow/result.h>

#include "array_view.h"

namespace broadhead::compare {

/// Rows of an array, counted off from `first`: consecutive ones, or the same one again and again.
struct Rows {
  int64_t first;
  /// 1 or 0.
  int step;

  bool repeats() const { return step == 0; }
  int64_t operator[](int64_t i) const { return first + i * step; }
  Rows From(int64_t i) const { return {(*this)[i], step}; }

  /// The bits of these rows.
  simd::Bitmap Select(const simd::Bitmap& bits) const {
    return repeats() ? simd::Bitmap::Filled(bits[first]) : bits.From(first);
  }
};

/// A scalar is held as an array of one value, whose rows repeat.
struct Argument {
  ArrayView view;
  Rows rows;
  std::shared_ptr<arrow::ArrayData> data;

  /// A bit for each row of the call.
  simd::Bitmap validity() const { return rows.Select(view.validity()); }
};

class Arguments {
 public:
  /// Fails unless each is a scalar or an array, of a supported type, and all arrays are as long.
  static arrow::Result<Arguments> Of(std::initializer_list<const arrow::Datum*> datums,
                                     arrow::MemoryPool* pool);

  const Argument& operator[](int i) const { return arguments_[i]; }

  /// The number of rows in the call: 1 if all arguments are scalars.
  int64_t length() const { return length_; }

  /// The call's result, made a scalar if all arguments are.
  arrow::Result<arrow::Datum> Finish(std::shared_ptr<arrow::ArrayData> result) const;

 private:
  std::vector<Argument> arguments_;
  int64_t length_ = 1;
  bool all_scalars_ = true;
};

}  // namespace broadhead::compare
