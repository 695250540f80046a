#include "select/selection.h"

#include <cstring>
#include <utility>

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "kernel.h"
#include "simd/runs.h"

namespace broadhead::select {
namespace {

using BufferResult = arrow::Result<std::shared_ptr<arrow::Buffer>>;

// The bytes of the selected strings, or the elements of the selected lists.
class RunSelection final : public Selection {
 public:
  RunSelection(int64_t source_length, simd::Runs runs)
      : Selection(source_length, runs.offsets[runs.count]), runs_(runs) {}

  void CopyValues(const uint8_t* values, int width, uint8_t* out) const override {
    simd::CopyRuns(values, source_length(), width, runs_, out);
  }

  void CopyBits(const simd::Bitmap& bits, uint64_t* out) const override {
    simd::CopyBitRuns(bits, runs_, out);
  }

 private:
  simd::Runs runs_;
};

// Rows selected from an empty source can only be nulls, and get zeros.
void CopyOrZero(const uint8_t* values, int width, const Selection& selection, uint8_t* out) {
  if (selection.source_length() == 0) {
    std::memset(out, 0, selection.length() * width);
  } else {
    selection.CopyValues(values, width, out);
  }
}

BufferResult SelectValues(const uint8_t* values, int width, const Selection& selection,
                          arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(auto out, AllocateValues(selection.length(), width, pool));
  CopyOrZero(values, width, selection, out->mutable_data());
  return out;
}

BufferResult SelectBits(const simd::Bitmap& bits, const Selection& selection,
                        arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(auto out, AllocateBits(selection.length(), pool));
  if (selection.source_length() == 0) {
    std::memset(out->mutable_data(), 0, out->size());
  } else {
    selection.CopyBits(bits, out->mutable_data_as<uint64_t>());
  }
  return out;
}

BufferResult SelectValidity(const ArrayView& source, const Selection& selection,
                            arrow::MemoryPool* pool) {
  const simd::Bitmap validity = source.validity();
  if (validity.is_filled_with_ones()) return selection.validity();
  ARROW_ASSIGN_OR_RAISE(auto out, SelectBits(validity, selection, pool));
  if (selection.validity() != nullptr) {
    simd::AndBits({selection.validity()->data(), 0, selection.length()}, selection.length(),
                  out->mutable_data_as<uint64_t>());
  }
  return out;
}

// Strings and lists. Selecting from the offsets, and again from the offsets one place on, tells
// where each chosen row starts and ends. Those runs are then a selection of what the rows hold.
arrow::Status SelectRuns(const ArrayView& source, const Selection& selection,
                         arrow::MemoryPool* pool, arrow::ArrayData& out) {
  const bool is_list = source.layout() == Layout::kList;
  const simd::Offsets bounds = source.offsets();
  const int width = bounds.width;
  ARROW_ASSIGN_OR_RAISE(const auto starts, SelectValues(bounds.data, width, selection, pool));
  ARROW_ASSIGN_OR_RAISE(out.buffers[1], AllocateValues(out.length + 1, width, pool));
  uint8_t* offsets = out.buffers[1]->mutable_data();
  CopyOrZero(bounds.From(1).data, width, selection, offsets + width);

  const simd::Runs runs{{starts->data(), width}, {offsets, width}, out.length};
  const simd::Bitmap valid = out.buffers[0] != nullptr
                                 ? simd::Bitmap(out.buffers[0]->data(), 0, out.length)
                                 : simd::Bitmap::Filled(true);
  if (!simd::LayOutRuns(runs.starts, valid, runs.count, offsets)) {
    return arrow::Status::CapacityError("the result has more ", is_list ? "elements" : "bytes",
                                        " than the ", 8 * width, "-bit offsets of ",
                                        NameOf(*source.type()), " can count");
  }

  if (is_list) {
    const ArrayView elements = source.elements();
    return Select(elements, RunSelection(elements.length(), runs), pool)
        .Value(&out.child_data.emplace_back());
  }
  return SelectValues(source.bytes(), 1, RunSelection(bounds[source.length()], runs), pool)
      .Value(&out.buffers[2]);
}

arrow::Status SelectFields(const ArrayView& source, const Selection& selection,
                           arrow::MemoryPool* pool, arrow::ArrayData& out) {
  const arrow::DataType& type = source.storage_type();
  for (int i = 0; i < type.num_fields(); ++i) {
    const ArrayView field = source.field(i);
    ARROW_ASSIGN_OR_RAISE(auto child, Select(field, selection, pool));
    // A null index makes the struct null. A field that is "not null" must stay so even there, or
    // Parquet refuses it.
    if (!type.field(i)->nullable() && field.validity().is_filled_with_ones()) {
      child->buffers[0] = nullptr;
      child->null_count = 0;
    }
    out.child_data.push_back(std::move(child));
  }
  return arrow::Status::OK();
}

arrow::Status SelectContents(const ArrayView& source, const Selection& selection,
                             arrow::MemoryPool* pool, arrow::ArrayData& out) {
  switch (source.layout()) {
    case Layout::kNull:
      break;
    case Layout::kBits:
      return SelectBits(source.bits(), selection, pool).Value(&out.buffers[1]);
    case Layout::kFixed:
      return SelectValues(source.values(), source.width(), selection, pool).Value(&out.buffers[1]);
    case Layout::kBytes:
    case Layout::kList:
      return SelectRuns(source, selection, pool, out);
    case Layout::kStruct:
      return SelectFields(source, selection, pool, out);
  }
  return arrow::Status::OK();
}

constexpr int BufferCount(Layout layout) {
  if (layout == Layout::kNull || layout == Layout::kStruct) return 1;
  return layout == Layout::kBytes ? 3 : 2;
}

}  // namespace

arrow::Result<std::shared_ptr<arrow::ArrayData>> Select(const ArrayView& source,
                                                        const Selection& selection,
                                                        arrow::MemoryPool* pool) {
  auto out = std::make_shared<arrow::ArrayData>(source.type(), selection.length());
  out->buffers.resize(BufferCount(source.layout()));
  if (source.layout() == Layout::kNull) {
    out->null_count = out->length;
  } else {
    ARROW_ASSIGN_OR_RAISE(out->buffers[0], SelectValidity(source, selection, pool));
    if (out->buffers[0] == nullptr) out->null_count.store(0, std::memory_order_relaxed);
  }
  ARROW_RETURN_NOT_OK(SelectContents(source, selection, pool, *out));
  return out;
}

arrow::Result<std::shared_ptr<arrow::Array>> Select(const arrow::Array& source,
                                                    const Selection& selection,
                                                    arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const ArrayView view, ArrayView::Of(*source.data()));
  ARROW_ASSIGN_OR_RAISE(const auto out, Select(view, selection, pool));
  return arrow::MakeArray(out);
}

arrow::Result<std::shared_ptr<arrow::RecordBatch>> Select(const arrow::RecordBatch& source,
                                                          const Selection& selection,
                                                          arrow::MemoryPool* pool) {
  arrow::ArrayDataVector columns;
  columns.reserve(source.num_columns());
  for (const auto& column : source.column_data()) {
    ARROW_ASSIGN_OR_RAISE(const ArrayView view, ArrayView::Of(*column));
    ARROW_ASSIGN_OR_RAISE(columns.emplace_back(), Select(view, selection, pool));
  }
  return arrow::RecordBatch::Make(source.schema(), selection.length(), std::move(columns));
}

}  // namespace broadhead::select
