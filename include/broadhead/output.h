// Where rows are written, and in what format.

#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "broadhead/json/options.h"

namespace broadhead {

enum class OutputFormat {
  /// `.parquet`, `.pq`: compressed with zstd at level 1, with the Arrow schema stored.
  kParquet,
  /// `.arrow`, `.feather`, `.ipc`: Arrow's IPC file format.
  kArrowFile,
  /// `.arrows`: Arrow's IPC stream format.
  kArrowStream,
  /// `.jsonl`, `.ndjson`.
  kJsonLines,
  /// `.json`: one array of objects.
  kJsonArray,
  /// Aligned columns for people to read. On a terminal, what does not fit is cut, and marked so.
  kTable,
};

struct OutputOptions {
  /// "-" is standard output.
  ///
  /// A file appears whole or not at all: until all is written, one that exists stays as it was. A
  /// symbolic link is followed. A FIFO, a device or /dev/stdout is written to as rows come.
  std::string path = "-";

  /// By default, the one that the path's extension names. With no extension, it is a table on a
  /// terminal and JSON Lines elsewhere.
  std::optional<OutputFormat> format;

  /// For JSON, as in json::WriteOptions.
  bool omit_nulls = false;
  json::BinaryEncoding binary = json::BinaryEncoding::kBase64;

  /// A Parquet row group ends with the batch that brings its Arrow data to this size.
  int64_t row_group_bytes = int64_t{128} << 20;
};

}  // namespace broadhead
