// The one way from inputs to rows, for JSON, Parquet and Arrow under every front end.
//
// Workers decode, filter, select and encode. The caller's thread does the ordered step: it applies
// the limit, reports rejects and hands the rows on. The scan alone owns the schema's life:
//
//     given ---------------------------------> final
//     guessed -> widened -> ... -> inferred -> final
//
// A guess spares a pass over the input. If a row or the query proves it wrong, the scan widens it,
// binds its stages again, and says so in the next step. Where a late key only adds a field, the
// rows so far can stay, and the pass goes on.

#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "broadhead/reader.h"
#include "fs/input/dataset.h"
#include "scan/decoding.h"
#include "scan/pipeline/stages.h"
#include "scan/source.h"

namespace broadhead::scan {

/// What the taker of the rows wants and allows, and so how much must be read before the first.
struct Consumer {
  /// Until when it can take another schema.
  enum class Restart {
    /// It shows its schema at once, as a reader does.
    kNever,
    /// What it has taken cannot be taken back, as at a pipe.
    kUntilFirstRows,
    /// It can throw its rows away, as a table or a file can.
    kAnyTime,
  };

  /// Binds the stages to a schema with all fields. With `may_invent_columns`, no record was found,
  /// and so no name can be wrong.
  std::function<arrow::Result<Stages>(const std::shared_ptr<arrow::Schema>& schema,
                                      bool may_invent_columns)>
      bind;
  /// For a source of its own. The options outlive it. Null for the one that suits the inputs.
  std::function<std::unique_ptr<Source>(const ReadOptions&)> make_source = nullptr;
  using Prepare =
      std::function<arrow::Result<Stages::Encode>(const std::shared_ptr<arrow::Schema>&)>;
  /// Drops any rows so far, and gives the encoder for rows of a schema. Null to take them
  /// unencoded.
  Prepare begin = nullptr;
  /// The same for a schema with more fields, keeping the rows so far. It gives null if it cannot.
  Prepare extend = nullptr;
  /// Whether each batch must come from one input.
  bool keeps_inputs_apart = false;
  Restart restart = Restart::kNever;
  int64_t limit = kNoLimit;
  /// Whether a row may give no row, so that the limit does not tell how many must be read.
  bool drops_rows = false;
  /// Someone waits for each row, at a pipe or a terminal. An input that is a pipe is then inferred
  /// from its first 1,000 rows, or those of its first second.
  bool is_live = false;
  bool reads_only_json = false;
  /// For a split: the bytes to read of the one input.
  std::optional<ByteRange> range = std::nullopt;
  /// Takes each reject at once, and drops them all with the rows. The options' `on_reject`
  /// cannot, and so hears of none until the schema has stood.
  std::function<arrow::Status(const json::Reject&)> keep_reject = nullptr;
};

struct Rows {
  /// The index of their input. It never falls, but for a SchemaChange.
  size_t input;
  EncodedBatch encoded;
};

struct SchemaChange {
  /// If so, the new fields are null in the rows so far. If not, those and their rejects are void,
  /// and all come again.
  bool keeps_rows;
};

struct EndOfScan {};

using Step = std::variant<Rows, SchemaChange, EndOfScan>;

class Scan {
 public:
  /// Finds a schema that the consumer's stages bind to. A bad schema, field or option fails here.
  static arrow::Result<std::unique_ptr<Scan>> Open(fs::Dataset dataset, ReadOptions options,
                                                   Consumer consumer, arrow::MemoryPool* pool);

  /// The schema that fits every row, without the filename column. A pipe is not kept for a scan.
  static arrow::Result<std::shared_ptr<arrow::Schema>> FindSchema(const fs::Dataset& dataset,
                                                                  const ReadOptions& options,
                                                                  bool reads_only_json,
                                                                  arrow::MemoryPool* pool);

  /// Of the rows, until the next SchemaChange.
  const std::shared_ptr<arrow::Schema>& schema() const { return stages_.schema; }

  /// The rows before a bad one come before its error, which all later calls repeat.
  arrow::Result<Step> Next();

  /// Ends the scan early, and gives the notices of what has been read.
  arrow::Status Close();

 private:
  Scan(fs::Dataset dataset, ReadOptions options, Consumer consumer, arrow::MemoryPool* pool);

  Sampling FirstSampling() const;
  bool is_guess() const { return schema_.state == SourceSchema::State::kGuessed; }
  bool HoldsRowsOfGuess() const;
  bool CanRestart() const;

  arrow::Status Start();
  arrow::Status Bind();
  arrow::Status WidenGuess();
  arrow::Result<bool> WidenBySkippedInputs();
  arrow::Result<SchemaChange> ChangeSchema();
  arrow::Result<bool> ResumeUnderGrownSchema();
  arrow::Result<Decoding::Steps> MakeSteps();
  arrow::Status StartDecoding();
  arrow::Result<Step> Advance();
  arrow::Status ReportReject(const json::Reject& reject);
  arrow::Status ReleaseRejects();
  void Tell(const std::vector<std::string>& notices) const;

  fs::Dataset dataset_;
  ReadOptions options_;
  const Consumer consumer_;
  arrow::MemoryPool* const pool_;

  std::unique_ptr<Source> source_;
  Sampling sampling_;
  SourceSchema schema_;
  Stages stages_;
  /// Null once the scan has ended.
  std::unique_ptr<Decoding> decoding_;

  // What waits for a guess to stand, since a wider schema may change it.
  std::vector<std::string> held_warnings_;
  std::vector<json::Reject> held_rejects_;
  std::deque<Rows> held_rows_;

  int early_restarts_ = 0;
  bool gave_rows_ = false;
  arrow::Status failure_;
};

/// The refusal of a `result` that followed files would never give.
arrow::Status EndlessInputError(std::string_view result, std::string_view way_out);

}  // namespace broadhead::scan
