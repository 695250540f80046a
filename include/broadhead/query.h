// Read, filter, project and write, a batch at a time.

#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "broadhead/export.h"
#include "broadhead/output.h"
#include "broadhead/reader.h"
#include "broadhead/split.h"

namespace broadhead {

struct QueryOptions {
  /// Either all JSON, or all Parquet and Arrow IPC. The schemas of the latter may differ, and are
  /// widened where no value changes.
  std::vector<InputSource> inputs;

  /// Its `fields` play no part: a query reads those that its expressions use. Its notices,
  /// threads and stop token serve the output too.
  ReadOptions read;

  /// A select list, such as "id, user.name AS who". It is computed only for the rows that are kept.
  std::optional<std::string> select;
  /// A condition. A row is kept if it is true, and not if it is false or null. An input whose
  /// key=value folders rule that out is not read, and gets no file in an output folder.
  std::optional<std::string> where;
  /// Decoding stops once this many rows are kept.
  std::optional<int64_t> limit;

  /// Whether each struct column gives way to its fields, at any depth, named as in `a.b.c`. It
  /// follows the select list.
  bool flatten = false;

  OutputOptions output;
  /// From JSON to JSON or to a table for people, with no schema given, records and selected fields
  /// come out as they went in. This gives uniform rows instead, through the inferred schema.
  bool typed = false;

  /// A file for the bad rows that OnBadRow::kSkip or kNull lets pass, as JSON Lines. Like the
  /// output, it appears whole or not at all. docs/command-line.md lists its keys.
  std::optional<std::string> rejects;

  /// Called before each write to the output, such as to clear a progress bar out of its way.
  std::function<void()> before_write;
};

/// Runs a query, writes its rows to the output, and returns their number.
///
/// A malformed expression, a missing input, and an output that cannot be written or is also an
/// input all fail before any data is read.
BROADHEAD_EXPORT arrow::Result<int64_t> Query(
    const QueryOptions& options, arrow::MemoryPool* pool = arrow::default_memory_pool());

/// The number of rows that Query would write as JSON. The options' `output` plays no part.
BROADHEAD_EXPORT arrow::Result<int64_t> CountQuery(
    const QueryOptions& options, arrow::MemoryPool* pool = arrow::default_memory_pool());

/// The query's rows, for the caller to read. The options' `output` plays no part, and it
/// writes no `rejects`.
BROADHEAD_EXPORT arrow::Result<std::shared_ptr<arrow::RecordBatchReader>> OpenQuery(
    const QueryOptions& options, arrow::MemoryPool* pool = arrow::default_memory_pool());

/// All of the query's rows at once, with the options as in OpenQuery. Like ReadJson, it usually
/// needs only one pass even without a schema.
BROADHEAD_EXPORT arrow::Result<std::shared_ptr<arrow::Table>> ReadQuery(
    const QueryOptions& options, arrow::MemoryPool* pool = arrow::default_memory_pool());

/// The schema that a query would read `inputs` with: the one that they store, or for JSON the one
/// that fits every row. It has the columns of key=value folders, but no filename column.
BROADHEAD_EXPORT arrow::Result<std::shared_ptr<arrow::Schema>> InputSchema(
    const std::vector<InputSource>& inputs, const ReadOptions& options = {},
    arrow::MemoryPool* pool = arrow::default_memory_pool());

/// `splits` less those whose key=value folders show that the condition `where` keeps none of their
/// rows. `schema` gives the types of the folders' columns, and `now` is what `now()` gives.
BROADHEAD_EXPORT arrow::Result<std::vector<Split>> PruneSplits(
    const std::vector<Split>& splits, const std::string& where, const arrow::Schema& schema,
    arrow::MemoryPool* pool = arrow::default_memory_pool(),
    std::chrono::system_clock::time_point now = std::chrono::system_clock::now());

}  // namespace broadhead
