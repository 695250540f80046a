// Seeded random arguments for list functions.

#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <arrow/array/array_primitive.h>
#include <arrow/type.h>

#include "list/agreement.h"
#include "support/buffers.h"
#include "support/random_arrays.h"

namespace broadhead::test {

inline TypePtr IntLists() { return arrow::list(arrow::int32()); }

/// Each has the same number of rows, which is past a word of a bitmap. Values often repeat.
class Inputs {
 public:
  static constexpr int64_t kRows = 67;

  ArrayPtr Of(const TypePtr& type, int max_list_length = 2) {
    return random_.Make(type, kRows, {.palette = 4, .max_list_length = max_list_length});
  }

  ArrayPtr ListsOf(const TypePtr& element, int max_length = 5) {
    return Of(arrow::list(element), max_length);
  }

  /// int64, drawn from `choices`, and now and then null.
  ArrayPtr Integers(const std::vector<int64_t>& choices) {
    std::vector<int64_t> values(kRows);
    std::vector<bool> valid(kRows);
    for (int64_t row = 0; row < kRows; ++row) {
      values[row] = choices[random_.Below(std::ssize(choices))];
      valid[row] = !random_.Chance(0.1);
    }
    return std::make_shared<arrow::Int64Array>(kRows, arrow::Buffer::FromVector(values),
                                               BitmapOf(valid));
  }

  /// Within short lists and outside them, from either end.
  ArrayPtr Positions() { return Integers({INT64_MIN, -6, -3, -2, -1, 0, 1, 2, 3, 6, INT64_MAX}); }

 private:
  RandomArrays random_{1};
};

inline bool AnyNull(const Values& values) { return std::ranges::any_of(values, &Value::is_null); }
inline bool AllNull(const Values& values) { return std::ranges::all_of(values, &Value::is_null); }

}  // namespace broadhead::test
