#include "json/columns/fixed_width.h"

#include <arrow/array/data.h>
#include <arrow/type.h>

namespace broadhead::json {

FixedWidthColumn::FixedWidthColumn(Kind kind, const ColumnSpec& spec)
    : Column(kind, spec), width_((spec.type->bit_width() + 7) / 8), values_(spec.pool) {}

arrow::Status FixedWidthColumn::FinishValues(const Holes& holes, arrow::ArrayData& data) {
  holes.ForEachRun(
      [&](int64_t begin, int64_t end) { std::memset(At(begin), 0, (end - begin) * width_); });
  return values_.Release(data.length * width_).Value(&data.buffers.emplace_back());
}

arrow::Result<Fit> BoolColumn::Set(int64_t slot, const Value& value) {
  if (value.kind == TokenKind::kString && !conversions()) return Fit::kWrongKind;
  if (value.text != "true" && value.text != "false") return Fit::kWrongKind;
  Put(slot, value.text == "true");
  return Fit::kFits;
}

arrow::Status BoolColumn::FinishValues(const Holes& holes, arrow::ArrayData& data) {
  ARROW_RETURN_NOT_OK(FixedWidthColumn::FinishValues(holes, data));
  return PackLowBits(data.buffers[1]->data(), data.length).Value(&data.buffers[1]);
}

arrow::Status NullColumn::FinishValues(const Holes& /*holes*/, arrow::ArrayData& data) {
  data.buffers = {nullptr};
  data.null_count = data.length;
  return arrow::Status::OK();
}

}  // namespace broadhead::json
