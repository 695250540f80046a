// Which rows to copy, and in what order.
//
// Take, Filter and the elements of lists each name their rows in another way. A Selection hides
// which: it can copy fixed-width values and bits, and Select builds every layout from those two.

#pragma once

#include <cstdint>
#include <memory>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "array_view.h"
#include "simd/bitmap.h"

namespace broadhead::select {

class Selection {
 public:
  /// How many rows there are to choose from.
  int64_t source_length() const { return source_length_; }

  /// How many rows the result has.
  int64_t length() const { return length_; }

  /// A bitmap that is clear where the result is null whatever the source holds, or null.
  const std::shared_ptr<arrow::Buffer>& validity() const { return validity_; }

  /// Both need a source that is not empty, and an output from AllocateValues or AllocateBits.
  virtual void CopyValues(const uint8_t* values, int width, uint8_t* out) const = 0;
  virtual void CopyBits(const simd::Bitmap& bits, uint64_t* out) const = 0;

 protected:
  Selection(int64_t source_length, int64_t length, std::shared_ptr<arrow::Buffer> validity = {})
      : source_length_(source_length), length_(length), validity_(std::move(validity)) {}
  ~Selection() = default;

 private:
  int64_t source_length_;
  int64_t length_;
  std::shared_ptr<arrow::Buffer> validity_;
};

arrow::Result<std::shared_ptr<arrow::ArrayData>> Select(const ArrayView& source,
                                                        const Selection& selection,
                                                        arrow::MemoryPool* pool);

arrow::Result<std::shared_ptr<arrow::Array>> Select(const arrow::Array& source,
                                                    const Selection& selection,
                                                    arrow::MemoryPool* pool);

arrow::Result<std::shared_ptr<arrow::RecordBatch>> Select(const arrow::RecordBatch& source,
                                                          const Selection& selection,
                                                          arrow::MemoryPool* pool);

}  // namespace broadhead::select
