// Reading takes two steps: settle the schema, and then decode the fields that are wanted. Between
// them a query binds its expressions, with every name in view.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "broadhead/json/infer.h"
#include "broadhead/reader.h"
#include "io/input.h"

namespace broadhead::io {

/// Summarises every row of `inputs`, and passes the warnings on as notices.
arrow::Result<json::Inference> Infer(std::vector<Input>& inputs, Input::Pass pass,
                                     const ReadOptions& options, arrow::MemoryPool* pool);

/// What the taker of the rows allows, and so how much must be read before the first of them.
struct Consumer {
  /// It can throw its output away and start again, as a table or a file can.
  bool can_restart = false;
  /// Someone waits for each row, at a pipe or a terminal. An input that is a pipe is then inferred
  /// from its first 1,000 rows, or those of its first second.
  bool live = false;
  /// It hopes to stop after this many rows. The schema is then a guess that fits at least those,
  /// whatever `can_restart` says. So one that may read further, as a filter does, must be able to
  /// take its output back.
  std::optional<int64_t> rows_wanted;
};

/// Whether a read failed only because a row did not fit a guessed schema.
bool IsWrongGuess(const arrow::Status& status);

class JsonSource {
 public:
  /// Infers or guesses the schema, unless the options have one.
  static arrow::Result<JsonSource> Make(std::vector<Input> inputs, ReadOptions options,
                                        const Consumer& consumer, arrow::MemoryPool* pool);

  /// With all fields, and the filename column.
  const std::shared_ptr<arrow::Schema>& schema() const { return options_.schema; }

  /// Whether the schema comes from the first rows, and later ones may prove it wrong. If a read
  /// fails as a wrong guess, or anything else that depends on the schema fails, drop the reader
  /// without closing it, drop its rows and rejects, call Settle and start again. Notices are held
  /// back until a guess has stood.
  bool is_guess() const { return false; }

  /// Replaces a guess by the schema of every row. Under `rows_wanted` it may first make a guess
  /// from many more rows, so ask is_guess again.
  arrow::Status Settle() { return arrow::Status::OK(); }

  /// `fields` is as in ReadOptions. With `only_input`, reads that one alone; take them in order,
  /// since the notices of all come with the last. One reader may be open at a time, and it may
  /// outlive the source.
  arrow::Result<std::shared_ptr<arrow::RecordBatchReader>> Open(
      const std::vector<FieldPath>& fields, std::optional<size_t> only_input = std::nullopt);

 private:
  JsonSource(std::vector<Input> inputs, ReadOptions options, arrow::MemoryPool* pool);

  std::vector<Input> inputs_;
  ReadOptions options_;
  arrow::MemoryPool* pool_;
};

}  // namespace broadhead::io
