// Decodes inputs one after another, on the caller's thread.

#pragma once

#include <memory>
#include <vector>

#include "broadhead/reader.h"
#include "io/input.h"

namespace broadhead::io {

/// The options must have both a schema and a projection.
arrow::Result<std::shared_ptr<arrow::RecordBatchReader>> OpenSerialReader(std::vector<Input> inputs,
                                                                          ReadOptions options,
                                                                          arrow::MemoryPool* pool);

}  // namespace broadhead::io
