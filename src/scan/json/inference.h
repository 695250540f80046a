// Summarizes inputs: all of them on several threads, or only their start.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "broadhead/json/infer.h"
#include "broadhead/reader.h"
#include "json/internal.h"
#include "scan/pipeline/part.h"

namespace broadhead::scan {

/// Takes in every row. There must be an input.
arrow::Result<std::unique_ptr<json::Summary>> Summarize(std::vector<PassInput> inputs,
                                                        const ReadOptions& options,
                                                        arrow::MemoryPool* pool);

constexpr int64_t kSampleRows = 1000;

/// How many times the rows a sample takes, if the one before it was too small.
constexpr int64_t kSampleGrowth = 32;

/// A sample ends at the first limit that it meets.
struct SampleSize {
  int64_t rows = INT64_MAX;
  int64_t bytes = INT64_MAX;
  /// With this many rows, it also ends at bad text, and when a pipe has run for a second. That
  /// second starts with the pipe's first byte, or at once if no row is needed of it.
  int64_t enough_rows = INT64_MAX;
};

/// Takes in the first rows, and leaves the inputs to be read again. There must be an input.
arrow::Result<std::unique_ptr<json::Summary>> Sample(std::span<const fs::Input> inputs,
                                                     SampleSize size, const ReadOptions& options,
                                                     arrow::MemoryPool* pool);

/// How to get more rows, if the stream was told to watch its first record, and had no other.
std::optional<std::string> OneRowNotice(const json::RecordStream& stream, const std::string& name);

/// How to get more rows, if each of `inputs` gave at most one to a summary of either kind.
std::optional<std::string> OneRowNotice(json::Summary& summary, std::span<const fs::Input> inputs);

}  // namespace broadhead::scan
