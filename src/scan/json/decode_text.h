// The format of a pass that reads JSON text into rows. The options must outlive it.

#pragma once

#include <functional>
#include <memory>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "broadhead/reader.h"
#include "json/internal.h"
#include "scan/pipeline/part.h"

namespace broadhead::scan {

/// Decodes by `decoding` in place of the options' `json`. Fails if it or the schema is bad.
arrow::Result<std::unique_ptr<PartFormat>> DecodeText(std::shared_ptr<arrow::Schema> schema,
                                                      json::Options decoding,
                                                      json::DecoderMode mode,
                                                      const ReadOptions& options,
                                                      arrow::MemoryPool* pool);

using DecoderFactory =
    std::function<arrow::Result<std::unique_ptr<json::Decoder>>(const json::Options&)>;

/// The same with any kind of decoder.
arrow::Result<std::unique_ptr<PartFormat>> DecodeText(DecoderFactory make_decoder,
                                                      json::Options decoding,
                                                      const ReadOptions& options,
                                                      arrow::MemoryPool* pool);

}  // namespace broadhead::scan
