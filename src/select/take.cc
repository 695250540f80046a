#include "select/take.h"

#include <algorithm>
#include <type_traits>

#include <arrow/array/array_base.h>
#include <arrow/buffer.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "array_view.h"
#include "broadhead/error.h"
#include "broadhead/select.h"
#include "kernel.h"
#include "simd/bounds.h"

namespace broadhead {
namespace {

simd::Indices RawIndices(const arrow::ArrayData& indices) {
  const int width = arrow::bit_width(indices.type->id()) / 8;
  return {indices.GetValues<uint8_t>(1, indices.offset * width), width, indices.length};
}

// The slow search, for when the fast check has not ruled a bad index out.
template <typename Index>
arrow::Status ReportBadIndex(const arrow::ArrayData& indices, int64_t length) {
  const uint8_t* data = RawIndices(indices).data;
  const simd::Bitmap valid = ValidityOf(indices);
  for (int64_t i = 0; i < indices.length; ++i) {
    const auto index = +simd::ReadAt<Index>(data, i);
    if (valid[i] && (std::cmp_less(index, 0) || std::cmp_greater_equal(index, length))) {
      return arrow::Status::IndexError("index ", index, " at position ", i,
                                       " is out of bounds for length ", length);
    }
  }
  return arrow::Status::OK();
}

template <typename Source>
arrow::Result<std::shared_ptr<Source>> TakeInBounds(const Source& source, int64_t source_length,
                                                    const arrow::ArrayData& indices,
                                                    arrow::MemoryPool* pool) {
  simd::Indices raw = RawIndices(indices);
  const simd::Bitmap valid = ValidityOf(indices);
  if (valid.is_filled_with_ones()) {
    return select::Select(source, select::IndexSelection(source_length, raw), pool);
  }
  // Any number may lie under a null. With those zeroed, no gather has to know of nulls.
  ARROW_ASSIGN_OR_RAISE(const auto zeroed, AllocateValues(raw.count, raw.width, pool));
  simd::ZeroInvalid(raw, valid, zeroed->mutable_data());
  raw.data = zeroed->data();
  ARROW_ASSIGN_OR_RAISE(const auto validity, AllocateBits(raw.count, pool));
  simd::CopyBits(valid, raw.count, validity->template mutable_data_as<uint64_t>());
  return select::Select(source, select::IndexSelection(source_length, raw, validity), pool);
}

template <typename Source>
arrow::Result<std::shared_ptr<Source>> TakeChecked(const Source& source, int64_t source_length,
                                                   const arrow::Array& indices,
                                                   arrow::MemoryPool* pool) {
  ARROW_RETURN_NOT_OK(CheckBounds(indices, source_length));
  return TakeInBounds(source, source_length, *indices.data(), pool);
}

}  // namespace

arrow::Status CheckBounds(const arrow::Array& indices, int64_t length) {
  const arrow::ArrayData& data = *indices.data();
  if (!arrow::is_integer(data.type->id())) {
    return AsUsageError(
        arrow::Status::TypeError("expected integer indices, found ", NameOf(*data.type)));
  }
  const simd::Indices raw = RawIndices(data);
  const bool is_signed = arrow::is_signed_integer(data.type->id());
  // Read as unsigned, a negative index exceeds its type's maximum, so one test serves both ends.
  const uint64_t type_maximum = simd::LowBits(8 * raw.width - int{is_signed});
  if (length > 0 &&
      simd::AllAtMost(raw, ValidityOf(data), std::min<uint64_t>(length - 1, type_maximum))) {
    return arrow::Status::OK();
  }
  return simd::VisitUnsigned(raw.width, [&]<typename Index>(Index) {
    return is_signed ? ReportBadIndex<std::make_signed_t<Index>>(data, length)
                     : ReportBadIndex<Index>(data, length);
  });
}

arrow::Result<std::shared_ptr<arrow::Array>> Take(const arrow::Array& values,
                                                  const arrow::Array& indices,
                                                  arrow::MemoryPool* pool) {
  return InFunction("take", TakeChecked(values, values.length(), indices, pool));
}

arrow::Result<std::shared_ptr<arrow::RecordBatch>> Take(const arrow::RecordBatch& batch,
                                                        const arrow::Array& indices,
                                                        arrow::MemoryPool* pool) {
  return InFunction("take", TakeChecked(batch, batch.num_rows(), indices, pool));
}

arrow::Result<std::shared_ptr<arrow::Array>> select::TakeUnchecked(const arrow::Array& values,
                                                                   const arrow::Array& indices,
                                                                   arrow::MemoryPool* pool) {
  return TakeInBounds(values, values.length(), *indices.data(), pool);
}

}  // namespace broadhead
