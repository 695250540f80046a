// Reads JSON from files, object stores, buffers and streams into Arrow.
//
// The inputs share one schema, and their rows come in the order given. Memory does not grow with
// their size. Folders named key=value, below an input folder or matched by a wildcard, are columns.

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <arrow/result.h>
#include <arrow/type_fwd.h>
#include <arrow/util/cancel.h>

#include "broadhead/export.h"
#include "broadhead/field_path.h"
#include "broadhead/input_source.h"
#include "broadhead/json/decoder.h"
#include "broadhead/json/options.h"

namespace broadhead {

/// Takes a sentence, safe to print, about something that the user should know and is no error.
using NoticeHandler = std::function<void(const std::string&)>;

/// How far a pass over the inputs has come. Each pass counts from 0.
struct ReadProgress {
  enum class Phase { kInferring, kDecoding };

  Phase phase = Phase::kDecoding;
  /// Bytes as they are stored, compressed or not. A pipe has no total.
  int64_t stored_bytes = 0;
  std::optional<int64_t> total_stored_bytes;
  int64_t json_bytes = 0;
  int64_t rows = 0;
  int64_t rejected_rows = 0;
  /// Keys that a given schema does not have.
  int64_t ignored_keys = 0;
};

/// Remembers the files in which inference from every row has found only valid JSON, with no key
/// twice. While they are unchanged, a later read passes over the fields that it does not decode
/// without validating them again. Any number of threads may share one.
class ValidationCache;
BROADHEAD_EXPORT std::shared_ptr<ValidationCache> MakeValidationCache();

/// All callbacks are called on the thread that opens the reader or asks it for a batch.
struct ReadOptions {
  /// If null, the schema is inferred from every row. An input that cannot be read twice, such as a
  /// pipe, is then copied to a temporary file. A given one also lists the wanted columns of
  /// key=value folders.
  std::shared_ptr<arrow::Schema> schema;

  /// Whether the fields that `schema` lacks are inferred, nested ones included.
  bool schema_is_partial = false;

  /// Infers from only this many rows. A later key or type then makes a bad row.
  std::optional<int64_t> infer_rows;

  /// If not empty, the name of a last column that holds the path of each row's input.
  std::string filename_column;

  /// Waits at the end of the inputs, which are local files and folders, and reads what is added
  /// until the stop token is triggered.
  bool follow = false;

  /// How many threads may work at once: the caller's, and the rest from Arrow's CPU pool. 0 stands
  /// for the pool's capacity.
  int threads = 0;

  /// About how much text a thread takes at a time. No batch holds rows of two such splits.
  int64_t split_bytes = int64_t{2} << 20;

  /// The fields to decode; an empty path stands for all. They keep their order and nesting in the
  /// schema. The others must still be valid JSON, but need not fit their types.
  std::vector<FieldPath> fields = {FieldPath()};

  /// Speeds up later reads of the same files under the inferred schema and the same `json` options.
  std::shared_ptr<ValidationCache> validation_cache;

  /// The reader sets its `source` and its `projection`.
  json::Options json;

  /// Hears of fields that inference left as text and, when reading ends, of the counts of rows and
  /// values that were skipped or changed.
  NoticeHandler on_notice;

  /// Hears of each bad row that was let pass, in input order. A failure ends the reading.
  std::function<arrow::Status(const json::Reject&)> on_reject;

  /// Called about once a batch.
  std::function<void(const ReadProgress&)> on_progress;

  /// Asked between pieces of input, and while waiting for one.
  arrow::StopToken stop_token;
};

/// The rows, a batch at a time. No batch is empty. Rows before a bad one come before its error.
BROADHEAD_EXPORT arrow::Result<std::shared_ptr<arrow::RecordBatchReader>> OpenJson(
    const std::vector<InputSource>& inputs, const ReadOptions& options = {},
    arrow::MemoryPool* pool = arrow::default_memory_pool());

/// All rows at once.
BROADHEAD_EXPORT arrow::Result<std::shared_ptr<arrow::Table>> ReadJson(
    const std::vector<InputSource>& inputs, const ReadOptions& options = {},
    arrow::MemoryPool* pool = arrow::default_memory_pool());

/// The schema that fits every row. The options' `fields` play no part, nor does their `schema`
/// unless it is partial.
BROADHEAD_EXPORT arrow::Result<std::shared_ptr<arrow::Schema>> InferJsonSchema(
    const std::vector<InputSource>& inputs, const ReadOptions& options = {},
    arrow::MemoryPool* pool = arrow::default_memory_pool());

}  // namespace broadhead
