#include "kernel.h"

#include <arrow/buffer.h>
#include <arrow/type.h>

#include "broadhead/error.h"
#include "broadhead/text.h"
#include "simd/bitmap.h"

namespace broadhead {

arrow::Result<std::shared_ptr<arrow::Buffer>> AllocateValues(int64_t count, int width,
                                                             arrow::MemoryPool* pool) {
  constexpr int64_t kSpare = 64;
  int64_t size = 0;
  if (__builtin_mul_overflow(count, width, &size) || size > INT64_MAX - kSpare) {
    return arrow::Status::CapacityError("the result is too large for any memory");
  }
  ARROW_ASSIGN_OR_RAISE(auto buffer, arrow::AllocateResizableBuffer(size + kSpare, pool));
  ARROW_RETURN_NOT_OK(buffer->Resize(size, /*shrink_to_fit=*/false));
  return std::shared_ptr<arrow::Buffer>(std::move(buffer));
}

arrow::Result<std::shared_ptr<arrow::Buffer>> AllocateBits(int64_t count, arrow::MemoryPool* pool) {
  return AllocateValues(simd::WordsFor(count), sizeof(uint64_t), pool);
}

std::string NameOf(const arrow::DataType& type) { return Printable(type.ToString()); }

arrow::Status InFunction(std::string_view name, const arrow::Status& status) {
  if (status.ok()) return status;
  const arrow::Status named = status.WithMessage(name, ": ", status.message());
  return named.IsTypeError() ? AsUsageError(named) : named;
}

}  // namespace broadhead
