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

void Lists::Load(int64_t first_row, Block& block) const {
  const int64_t count = std::min(Block::kMaxRows, length_ - first_row);
  block.first_row = first_row;
  block.count = count;
  if (is_contiguous()) {
    const simd::Offsets offsets = offsets_.From(rows_[first_row]);
    for (int64_t i = 0; i < count; ++i) block.begins[i] = offsets[i];
    std::copy_n(block.begins + 1, count - 1, block.ends);
    block.ends[count - 1] = offsets[count];
  } else {
    std::fill_n(block.begins, count, begin(0));
    std::fill_n(block.ends, count, end(0));
  }
}

}  // namespace broadhead::list
