#include <arrow/array/array_base.h>
#include <arrow/buffer.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "array_view.h"
#include "broadhead/select.h"
#include "kernel.h"
#include "select/selection.h"
#include "select/take.h"
#include "simd/compress.h"

namespace broadhead {
namespace {

// A mask that keeps less than one row in this many is turned into indices. Below about that share,
// fetching the kept values costs less than passing over all of them.
constexpr int64_t kSparseOneIn = 32;

class MaskSelection final : public select::Selection {
 public:
  MaskSelection(simd::Mask mask, int64_t kept) : Selection(mask.length, kept), mask_(mask) {}

  void CopyValues(const uint8_t* values, int width, uint8_t* out) const override {
    simd::Compress(values, width, mask_, out);
  }

  void CopyBits(const simd::Bitmap& bits, uint64_t* out) const override {
    simd::CompressBits(bits, mask_, out);
  }

 private:
  simd::Mask mask_;
};

// The mask as whole words, in which null has become false.
arrow::Result<std::shared_ptr<arrow::Buffer>> WordsOf(const arrow::Array& mask, int64_t length,
                                                      arrow::MemoryPool* pool) {
  if (mask.type_id() != arrow::Type::BOOL) {
    return arrow::Status::TypeError("expected a boolean mask, found ", NameOf(*mask.type()));
  }
  if (mask.length() != length) {
    return arrow::Status::Invalid("the mask has length ", mask.length(),
                                  ", but the values have length ", length);
  }
  ARROW_ASSIGN_OR_RAISE(const ArrayView view, ArrayView::Of(*mask.data()));
  ARROW_ASSIGN_OR_RAISE(auto words, AllocateBits(length, pool));
  simd::CopyBits(view.bits(), length, words->mutable_data_as<uint64_t>());
  simd::AndBits(view.validity(), length, words->mutable_data_as<uint64_t>());
  return words;
}

// A type is refused whatever the mask holds, or the failure would wait for unlucky data.
arrow::Result<std::shared_ptr<arrow::Array>> KeepAll(const arrow::Array& values) {
  ARROW_RETURN_NOT_OK(ArrayView::Of(*values.data()));
  return values.Slice(0);
}

arrow::Result<std::shared_ptr<arrow::RecordBatch>> KeepAll(const arrow::RecordBatch& batch) {
  for (const auto& column : batch.column_data()) ARROW_RETURN_NOT_OK(ArrayView::Of(*column));
  return batch.Slice(0);
}

template <typename Source>
arrow::Result<std::shared_ptr<Source>> FilterRows(const Source& source, int64_t length,
                                                  const arrow::Array& booleans,
                                                  arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const auto words, WordsOf(booleans, length, pool));
  const simd::Mask mask{words->template data_as<uint64_t>(), length};
  const int64_t kept = simd::CountKept(mask);
  if (kept == length) return KeepAll(source);
  if (kept >= length / kSparseOneIn) return select::Select(source, MaskSelection(mask, kept), pool);

  ARROW_ASSIGN_OR_RAISE(const auto places, AllocateValues(kept, sizeof(uint64_t), pool));
  simd::ListKept(mask, places->template mutable_data_as<uint64_t>());
  const simd::Indices indices{places->data(), sizeof(uint64_t), kept};
  return select::Select(source, select::IndexSelection(length, indices), pool);
}

}  // namespace

arrow::Result<std::shared_ptr<arrow::Array>> Filter(const arrow::Array& values,
                                                    const arrow::Array& mask,
                                                    arrow::MemoryPool* pool) {
  return InFunction("filter", FilterRows(values, values.length(), mask, pool));
}

arrow::Result<std::shared_ptr<arrow::RecordBatch>> Filter(const arrow::RecordBatch& batch,
                                                          const arrow::Array& mask,
                                                          arrow::MemoryPool* pool) {
  return InFunction("filter", FilterRows(batch, batch.num_rows(), mask, pool));
}

}  // namespace broadhead
