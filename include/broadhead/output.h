// Where rows are written, and in what format.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <arrow/io/type_fwd.h>

#include "broadhead/json/options.h"

namespace broadhead {

enum class OutputFormat {
  /// `.parquet`, `.pq`: with the Arrow schema stored.
  kParquet,
  /// `.arrow`, `.feather`, `.ipc`: Arrow's IPC file format.
  kArrowFile,
  /// `.arrows`: Arrow's IPC stream format.
  kArrowStream,
  /// `.jsonl`, `.ndjson`.
  kJsonLines,
  /// `.json`: one array of objects.
  kJsonArray,
  /// Aligned columns for people to read. What is too wide is wrapped or unfolded, and never cut.
  kTable,
  /// `.csv`: RFC 4180, with a header, and nested values as JSON.
  kCsv,
  /// `.tsv`: the same, parted by tabs.
  kTsv,
};

/// Parquet takes any of these, Arrow IPC zstd and lz4, and the text formats zstd and gzip.
enum class Compression { kNone, kZstd, kLz4, kSnappy, kGzip, kBrotli };

struct OutputOptions {
  /// A path, a URI that one of Arrow's file systems opens, or "-" for standard output.
  ///
  /// A file appears whole or not at all: until all is written, one that exists stays as it was. It
  /// is on the disk when the call returns. Missing folders are made, and a symbolic link is
  /// followed. A FIFO, a device or /dev/stdout is written to as rows come. Text is compressed if
  /// the name ends in .gz or .zst.
  ///
  /// A path that ends in "/" is a folder, which gets a file for each input, at the path that the
  /// input has below the folder or pattern that found it. The files share one schema, less the
  /// columns of the key=value folders that they lie in, and appear only once all are whole.
  /// docs/lakes.md has the rules of folders.
  std::string path = "-";

  /// For a folder: whether the files of an input or a partition replace those that it has there. If
  /// not, and neither `append` nor `skip_existing` is set, such files are a usage error.
  bool overwrite = false;

  /// For a folder: the columns whose values name key=value folders, and are left out of the files.
  std::vector<std::string> partition_by;
  /// For a folder: a file ends once it has about this many bytes, and another follows.
  std::optional<int64_t> max_file_bytes;
  /// For a folder: the files get names that no other run gives.
  bool append = false;
  /// For a folder: leaves out the inputs that an earlier run has written to it.
  bool skip_existing = false;

  /// If set, the bytes go here as rows come, and `path` only lends its name and its extension. The
  /// calling thread alone writes to it, and flushes it at the end. It is never closed.
  std::shared_ptr<arrow::io::OutputStream> stream;

  /// By default, the one that the path's extension names. With no extension, it is Parquet in a
  /// folder, a table on a terminal and JSON Lines elsewhere.
  std::optional<OutputFormat> format;

  /// For JSON, as in json::WriteOptions.
  bool omit_nulls = false;
  json::BinaryEncoding binary = json::BinaryEncoding::kBase64;

  /// For CSV and TSV: leaves text as it is, even if a spreadsheet would run it as a formula.
  bool raw_csv = false;

  /// By default zstd for Parquet, and none for the other formats.
  std::optional<Compression> compression;
  /// By default 1 for zstd, and the codec's own choice for the others.
  std::optional<int> compression_level;

  /// A Parquet row group holds about this many bytes of values at most, but at least one row.
  /// Nulls do not count.
  int64_t row_group_bytes = int64_t{32} << 20;
};

}  // namespace broadhead
