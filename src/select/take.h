// Selecting by indices that are known to be in bounds.

#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "select/selection.h"
#include "simd/indices.h"

namespace broadhead::select {

class IndexSelection : public Selection {
 public:
  /// Borrows the indices. Each is in bounds, or 0 where `validity` is clear.
  IndexSelection(int64_t source_length, simd::Indices indices,
                 std::shared_ptr<arrow::Buffer> validity = {})
      : Selection(source_length, indices.count, std::move(validity)), indices_(indices) {}

  void CopyValues(const uint8_t* values, int width, uint8_t* out) const override {
    simd::Gather(values, width, indices_, out);
  }

  void CopyBits(const simd::Bitmap& bits, uint64_t* out) const override {
    simd::GatherBits(bits, indices_, out);
  }

 protected:
  const simd::Indices& indices() const { return indices_; }

 private:
  simd::Indices indices_;
};

/// Take without its check, for integer indices that the library has computed itself.
arrow::Result<std::shared_ptr<arrow::Array>> TakeUnchecked(const arrow::Array& values,
                                                           const arrow::Array& indices,
                                                           arrow::MemoryPool* pool);

}  // namespace broadhead::select
