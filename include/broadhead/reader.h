// Reads JSON files into Arrow.
//
// `inputs` are paths, or "-" for standard input. They share one schema, and their rows come in the
// order given. Memory does not grow with their size.

#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <arrow/result.h>
#include <arrow/type_fwd.h>
#include <arrow/util/cancel.h>

#include "broadhead/field_path.h"
#include "broadhead/json/options.h"

namespace broadhead {

/// Takes a sentence, safe to print, about something that the user should know and is no error.
using NoticeHandler = std::function<void(const std::string&)>;

struct ReadOptions {
  /// If null, the schema is inferred from every row, which takes a pass of its own. An input that
  /// cannot be read twice, such as a pipe, is then copied to a temporary file.
  std::shared_ptr<arrow::Schema> schema;

  /// The fields to decode; an empty path stands for all. They keep their order and nesting in the
  /// schema. The others must still be valid JSON, but need not fit their types.
  std::vector<FieldPath> fields = {FieldPath()};

  /// The reader sets its `source` and its `projection`.
  json::Options json;

  /// Hears of fields that inference left as text and, when reading ends, of the counts of rows and
  /// values that were skipped or changed.
  NoticeHandler on_notice;

  /// Asked between pieces of input, and while waiting for one.
  arrow::StopToken stop_token;
};

/// The rows, a batch at a time. No batch is empty. Rows before a bad one come before its error.
arrow::Result<std::shared_ptr<arrow::RecordBatchReader>> OpenJson(
    const std::vector<std::string>& inputs, const ReadOptions& options = {},
    arrow::MemoryPool* pool = arrow::default_memory_pool());

/// All rows at once.
arrow::Result<std::shared_ptr<arrow::Table>> ReadJson(
    const std::vector<std::string>& inputs, const ReadOptions& options = {},
    arrow::MemoryPool* pool = arrow::default_memory_pool());

/// The schema that fits every row. The options' `schema` and `fields` play no part.
arrow::Result<std::shared_ptr<arrow::Schema>> InferJsonSchema(
    const std::vector<std::string>& inputs, const ReadOptions& options = {},
    arrow::MemoryPool* pool = arrow::default_memory_pool());

}  // namespace broadhead
