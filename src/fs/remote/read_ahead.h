// Reads a range in order from a place where each read is a request with a long latency.

#pragma once

#include <cstdint>
#include <memory>

#include <arrow/type_fwd.h>
#include <arrow/util/cancel.h>

#include "fs/byte_stream.h"
#include "fs/file_range.h"

namespace broadhead::fs {

enum class ReadExtent {
  /// The reader may want only the first few bytes, so requests start small and grow.
  kUnknown,
  kAll,
};

/// The bytes from `begin` to `end`. The further the reader has come, the more requests run ahead of
/// it, each on a thread of its own. Destroying the stream waits for them.
std::unique_ptr<ByteStream> ReadAhead(FillAt fill, int64_t begin, int64_t end, ReadExtent extent,
                                      arrow::StopToken stop_token, arrow::MemoryPool* pool);

}  // namespace broadhead::fs
