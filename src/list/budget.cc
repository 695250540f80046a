#include "list/budget.h"

#include <arrow/type.h>

namespace broadhead::list {
namespace {

// About how many bytes a copy of some rows takes. What a copy shares with its source is free.
int64_t Weigh(const RawView& view, ElementRange rows) {
  if (rows.size() == 0) return 0;
  const int64_t own = rows.size() * view.width();
  int64_t children = 0;
  switch (view.layout()) {
    case Layout::kBits:
      return rows.size() / 8;
    case Layout::kBytes:
      return own + view.offsets()[rows.end] - view.offsets()[rows.begin];
    case Layout::kList:
      return own + Weigh(view.elements(), {view.offsets()[rows.begin], view.offsets()[rows.end]});
    case Layout::kFixedList:
      return Weigh(view.elements(), {rows.begin * view.list_size(), rows.end * view.list_size()});
    case Layout::kStruct:
    case Layout::kSparseUnion:
      for (int i = 0; i < view.storage_type().num_fields(); ++i) {
        children += Weigh(view.field(i), rows);
      }
      return own + children;
    case Layout::kDenseUnion:
      for (int64_t row = rows.begin; row < rows.end; ++row) {
        const int64_t at = view.row_in_field(row);
        children += sizeof(int32_t) + Weigh(view.field(view.field_of(row)), {at, at + 1});
      }
      return own + children;
    case Layout::kRunEnds:
      return Weigh(view.entries(), {view.entry_of(rows.begin), view.entry_of(rows.end - 1) + 1});
    default:
      return own;
  }
}

}  // namespace

arrow::Status Budget::Spend(int64_t row, int64_t count, int64_t bytes) {
  int64_t cost = 0;
  if (__builtin_mul_overflow(count, bytes, &cost) || cost > left_) {
    return arrow::Status::CapacityError("the result would pass the limit of ", kGibibytes, " GiB",
                                        batch_.InRow(row));
  }
  left_ -= cost;
  return arrow::Status::OK();
}

arrow::Status Budget::SpendOnCopies(int64_t row, int64_t count, const compare::Argument& values) {
  if (count <= 0) return arrow::Status::OK();
  const int64_t at = values.rows[row];
  const bool has_offsets =
      values.view.layout() == Layout::kBytes || values.view.layout() == Layout::kList;
  // What a null string or list covers is not copied.
  const bool is_hollow = has_offsets && !values.view.validity()[at];
  const int64_t bytes = is_hollow ? values.view.width() : Weigh(values.view, {at, at + 1});
  // Each copy is made by way of an index.
  return Spend(row, count, bytes + sizeof(int64_t));
}

}  // namespace broadhead::list
