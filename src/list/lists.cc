#include "list/lists.h"

#include <algorithm>

#include <arrow/type.h>

#include "kernel.h"

namespace broadhead::list {

arrow::Result<Lists> Lists::Of(const compare::Argument& argument, int64_t length) {
  const ArrayView& view = argument.view;
  if (view.layout() == Layout::kNull) {
    static constexpr uint8_t kOneEmptyList[2 * sizeof(int32_t)] = {};
    return Lists(length, view.validity(), view, {kOneEmptyList, sizeof(int32_t)},
                 {.first = 0, .step = 0});
  }
  if (view.layout() != Layout::kList || view.storage_type().id() == arrow::Type::MAP) {
    return arrow::Status::TypeError("expected a list, found ", NameOf(*view.type()));
  }
  return Lists(length, argument.validity(), view.elements(), view.offsets(), argument.rows);
}

simd::Ranges Lists::LoadRanges(int64_t first_row, int64_t* storage) const {
  const int64_t count = std::min(kBlockRows, length_ - first_row);
  if (is_contiguous()) {
    simd::WidenOffsets(offsets_.From(rows_[first_row]), count + 1, storage);
    return {storage, storage + 1, count};
  }
  std::fill_n(storage, count, begin(0));
  std::fill_n(storage + count, count, end(0));
  return {storage, storage + count, count};
}

}  // namespace broadhead::list
