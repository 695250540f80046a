#include "sink/sink.h"

#include <algorithm>

#include <arrow/buffer.h>
#include <arrow/util/byte_size.h>

namespace broadhead::sink {

int64_t Encoder::BytesOf(const EncodedBatch& batch) const {
  if (batch.buffers.empty() && batch.rows != nullptr) {
    return arrow::util::ReferencedBufferSize(*batch.rows).ValueOr(batch.size);
  }
  int64_t bytes = 0;
  for (const auto& buffer : batch.buffers) bytes += buffer != nullptr ? buffer->size() : 0;
  return bytes;
}

bool AddsNullableFields(const arrow::Schema& before, const arrow::Schema& after) {
  const auto [old_end, added] = std::ranges::mismatch(
      before.fields(), after.fields(), [](const auto& a, const auto& b) { return a->Equals(b); });
  return old_end == before.fields().end() &&
         std::all_of(added, after.fields().end(), [](const auto& it) { return it->nullable(); });
}

}  // namespace broadhead::sink
