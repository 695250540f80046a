// The format of a pass that reads JSON text into summaries, for inference.

#pragma once

#include <memory>

#include "broadhead/json/infer.h"
#include "broadhead/reader.h"
#include "scan/pipeline/part.h"

namespace broadhead::scan {

/// The options must outlive it.
std::unique_ptr<PartFormat> SummarizeText(const ReadOptions& options, arrow::MemoryPool* pool);

/// Adds `later` to `whole`, which is null before the first.
arrow::Status Append(std::unique_ptr<json::Summary> later, std::unique_ptr<json::Summary>& whole);

}  // namespace broadhead::scan
