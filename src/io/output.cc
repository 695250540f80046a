#include "io/output.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <string_view>
#include <tuple>
#include <utility>

#include <arrow/record_batch.h>
#include <arrow/util/string.h>

#include "broadhead/error.h"
#include "broadhead/text.h"
#include "io/output_file.h"
#include "io/sinks/sink.h"

namespace broadhead::io {
namespace {

struct Extension {
  std::string_view text;
  OutputFormat format;
};

constexpr std::array<Extension, 9> kExtensions = {{{".parquet", OutputFormat::kParquet},
                                                   {".pq", OutputFormat::kParquet},
                                                   {".arrow", OutputFormat::kArrowFile},
                                                   {".feather", OutputFormat::kArrowFile},
                                                   {".ipc", OutputFormat::kArrowFile},
                                                   {".arrows", OutputFormat::kArrowStream},
                                                   {".jsonl", OutputFormat::kJsonLines},
                                                   {".ndjson", OutputFormat::kJsonLines},
                                                   {".json", OutputFormat::kJsonArray}}};

/// Nothing if neither the options nor the path say.
arrow::Result<std::optional<OutputFormat>> NamedFormat(const OutputOptions& options) {
  const std::string extension =
      arrow::internal::AsciiToLower(std::filesystem::path(options.path).extension().string());
  if (options.format || extension.empty()) return options.format;
  const auto* known = std::ranges::find(kExtensions, extension, &Extension::text);
  if (known != kExtensions.end()) return known->format;
  return AsUsageError(arrow::Status::Invalid(
      "cannot tell what format to write from the name ", Printable(options.path),
      ". End it in .parquet, .arrow, .jsonl or .json, or give --format"));
}

bool IsBinary(OutputFormat format) {
  return format == OutputFormat::kParquet || format == OutputFormat::kArrowFile ||
         format == OutputFormat::kArrowStream;
}

SinkResult MakeSink(OutputFormat format, const SinkSetup& setup, const OutputFile& file) {
  switch (format) {
    case OutputFormat::kParquet:
      return MakeParquetSink(setup);
    case OutputFormat::kArrowFile:
      return MakeArrowFileSink(setup);
    case OutputFormat::kArrowStream:
      return MakeArrowStreamSink(setup);
    case OutputFormat::kJsonLines:
      return MakeJsonSink(setup, json::Layout::kLines);
    case OutputFormat::kJsonArray:
      return MakeJsonSink(setup, json::Layout::kArray);
    case OutputFormat::kTable:
      return MakeTableSink(setup, file.terminal_width());
  }
  return arrow::Status::Invalid("unknown output format");
}

arrow::Result<int64_t> Drain(arrow::RecordBatchReader& rows, Sink& sink) {
  int64_t count = 0;
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const auto batch, rows.Next());
    if (batch == nullptr) break;
    ARROW_RETURN_NOT_OK(sink.Write(*batch));
    count += batch->num_rows();
  }
  ARROW_RETURN_NOT_OK(sink.Finish());
  return count;
}

}  // namespace

arrow::Result<Output> Output::Open(OutputOptions options, std::span<const Input> inputs,
                                   const arrow::StopToken& stop_token) {
  ARROW_ASSIGN_OR_RAISE(const auto named, NamedFormat(options));
  ARROW_ASSIGN_OR_RAISE(auto file, OutputFile::Open(options.path, inputs, stop_token));
  const bool terminal = file->terminal_width().has_value();
  const OutputFormat format =
      named.value_or(terminal ? OutputFormat::kTable : OutputFormat::kJsonLines);
  if (terminal && IsBinary(format)) {
    return AsUsageError(arrow::Status::Invalid(
        "Parquet and Arrow are not for a terminal. Name a file with -o, or redirect the output"));
  }
  return Output(std::move(options), format, std::move(file));
}

Output::Output(OutputOptions options, OutputFormat format, std::shared_ptr<OutputFile> file)
    : options_(std::move(options)), format_(format), file_(std::move(file)) {}

arrow::Result<int64_t> Output::Write(arrow::RecordBatchReader& rows, const NoticeHandler& on_notice,
                                     arrow::MemoryPool* pool) && {
  const std::shared_ptr<OutputFile> file = std::move(file_);
  const SinkSetup setup = {file, rows.schema(), options_, on_notice, pool};
  ARROW_ASSIGN_OR_RAISE(const auto sink, MakeSink(format_, setup, *file));
  arrow::Result<int64_t> count = Drain(rows, *sink);
  if (count.ok()) {
    ARROW_RETURN_NOT_OK(file->Commit());
  } else {
    // Before the sink goes: Parquet's writer would add a footer, and pass the part off as whole.
    std::ignore = file->Abort();
  }
  return count;
}

}  // namespace broadhead::io
