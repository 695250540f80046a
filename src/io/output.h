// Writes batches to a place, in a format.

#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "broadhead/output.h"
#include "broadhead/reader.h"
#include "io/input.h"

namespace broadhead::io {

class OutputFile;

/// It is opened before the schema is known, so that a bad path fails ahead of a long inference.
class Output {
 public:
  /// Refuses to write over any of `inputs`.
  static arrow::Result<Output> Open(OutputOptions options, std::span<const Input> inputs,
                                    const arrow::StopToken& stop_token);

  /// Writes all of `rows`, puts the file in its place, and returns the number of rows. After a
  /// failure there is no file; what went down a pipe lacks its format's ending.
  arrow::Result<int64_t> Write(arrow::RecordBatchReader& rows, const NoticeHandler& on_notice,
                               arrow::MemoryPool* pool) &&;

 private:
  Output(OutputOptions options, OutputFormat format, std::shared_ptr<OutputFile> file);

  OutputOptions options_;
  OutputFormat format_;
  std::shared_ptr<OutputFile> file_;
};

}  // namespace broadhead::io
