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
#include "simd/indices.h"

namespace broadhead {
namespace {

simd::Indices RawIndices(const arrow::ArrayData& indices) {
  const int width = arrow::bit_width(indices.type->id()) / 8;
  return {indices.GetValues<uint8_t>(1, indices.offset * width), width, indices.length};
}

// The slow search, for when the fast check has not ruled a bad index out.
template <typename Index>
[[gnu::cold]] arrow::Status ReportBadIndex(const arrow::ArrayData& indices, int64_t length) {
  const uint8_t* data = RawIndices(indices).data;
  const simd::Bitmap valid = ValidityOf(indices);
  for (int64_t i = 0; i < indices.length; ++i) {
    const auto index = +simd::LoadWord<Index>(data, i);
    if (valid[i] && (std::cmp_less(index, 0) || std::cmp_greater_equal(index, length))) {
      return arrow::Status::IndexError("index ", index, " at position ", i,
                                       " is out of bounds for length ", length);
    }
  }
  return arrow::Status::OK();
}

// The largest index that is in bounds. Read as unsigned, a negative index exceeds its type's
// maximum, so one comparison with this guards both ends.
uint64_t LastIndex(const arrow::DataType& type, int64_t length) {
  const int value_bits = arrow::bit_width(type.id()) - int{arrow::is_signed_integer(type.id())};
  return std::min<uint64_t>(length - 1, simd::FirstBits(value_bits));
}

// Any number may lie under a null index. With those zeroed, no gather has to know of nulls.
struct CleanIndices {
  static arrow::Result<CleanIndices> Of(const arrow::Array& indices, arrow::MemoryPool* pool) {
    CleanIndices clean{RawIndices(*indices.data()), nullptr, nullptr};
    const simd::Bitmap valid = ValidityOf(*indices.data());
    if (valid.is_filled_with_ones()) return clean;
    ARROW_ASSIGN_OR_RAISE(clean.zeroed, AllocateValues(clean.raw.count, clean.raw.width, pool));
    simd::ZeroInvalid(clean.raw, valid, clean.zeroed->mutable_data());
    clean.raw.data = clean.zeroed->data();
    ARROW_ASSIGN_OR_RAISE(clean.validity, AllocateBits(clean.raw.count, pool));
    simd::CopyBits(valid, clean.raw.count, clean.validity->mutable_data_as<uint64_t>());
    return clean;
  }

  simd::Indices raw;
  std::shared_ptr<arrow::Buffer> validity;
  std::shared_ptr<arrow::Buffer> zeroed;
};

// Checks the indices as it follows them, which spares a pass. Only for a source that is copied by a
// single call of CopyValues.
class CheckingSelection final : public select::IndexSelection {
 public:
  static bool Suits(const arrow::Array& values) {
    return values.length() > 0 && arrow::is_primitive(values.type_id()) &&
           simd::IsLaneWidth(arrow::bit_width(values.type_id()) / 8) && values.null_count() == 0;
  }

  CheckingSelection(int64_t source_length, const CleanIndices& clean, uint64_t last)
      : IndexSelection(source_length, clean.raw, clean.validity), last_(last) {}

  void CopyValues(const uint8_t* values, int width, uint8_t* out) const override {
    in_bounds_ = simd::GatherIfAtMost(values, width, indices(), last_, out);
  }

  bool was_in_bounds() const { return in_bounds_; }

 private:
  uint64_t last_;
  mutable bool in_bounds_ = false;
};

template <typename Source>
arrow::Result<std::shared_ptr<Source>> TakeInBounds(const Source& source, int64_t source_length,
                                                    const arrow::Array& indices,
                                                    arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const CleanIndices clean, CleanIndices::Of(indices, pool));
  return Select(source, select::IndexSelection(source_length, clean.raw, clean.validity), pool);
}

arrow::Result<std::shared_ptr<arrow::Array>> TakeValues(const arrow::Array& values,
                                                        const arrow::Array& indices,
                                                        arrow::MemoryPool* pool) {
  if (arrow::is_integer(indices.type_id()) && CheckingSelection::Suits(values)) {
    ARROW_ASSIGN_OR_RAISE(const CleanIndices clean, CleanIndices::Of(indices, pool));
    const CheckingSelection selection(values.length(), clean,
                                      LastIndex(*indices.type(), values.length()));
    auto taken = Select(values, selection, pool);
    if (!taken.ok() || selection.was_in_bounds()) return taken;
  }
  ARROW_RETURN_NOT_OK(CheckBounds(indices, values.length()));
  return TakeInBounds(values, values.length(), indices, pool);
}

}  // namespace

arrow::Status CheckBounds(const arrow::Array& indices, int64_t length) {
  const arrow::ArrayData& data = *indices.data();
  if (!arrow::is_integer(data.type->id())) {
    return AsUsageError(
        arrow::Status::TypeError("expected integer indices, found ", NameOf(*data.type)));
  }
  const simd::Indices raw = RawIndices(data);
  if (length > 0 && simd::AllAtMost(raw, ValidityOf(data), LastIndex(*data.type, length))) {
    return arrow::Status::OK();
  }
  return simd::VisitUnsigned(raw.width, [&]<typename Index>(Index) {
    return arrow::is_signed_integer(data.type->id())
               ? ReportBadIndex<std::make_signed_t<Index>>(data, length)
               : ReportBadIndex<Index>(data, length);
  });
}

arrow::Result<std::shared_ptr<arrow::Array>> Take(const arrow::Array& values,
                                                  const arrow::Array& indices,
                                                  arrow::MemoryPool* pool) {
  return InFunction("take", TakeValues(values, indices, pool));
}

arrow::Result<std::shared_ptr<arrow::RecordBatch>> Take(const arrow::RecordBatch& batch,
                                                        const arrow::Array& indices,
                                                        arrow::MemoryPool* pool) {
  ARROW_RETURN_NOT_OK(InFunction("take", CheckBounds(indices, batch.num_rows())));
  return InFunction("take", TakeInBounds(batch, batch.num_rows(), indices, pool));
}

arrow::Result<std::shared_ptr<arrow::Array>> select::TakeUnchecked(const arrow::Array& values,
                                                                   const arrow::Array& indices,
                                                                   arrow::MemoryPool* pool) {
  return TakeInBounds(values, values.length(), indices, pool);
}

}  // namespace broadhead
