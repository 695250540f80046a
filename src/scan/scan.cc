#include "scan/scan.h"

#include <algorithm>
#include <utility>

#include "base/exceptions.h"
#include "base/options.h"
#include "scan/columns/input_columns.h"
#include "scan/columns/projection.h"
#include "scan/json/inference.h"
#include "scan/json/row_shape.h"

namespace broadhead::scan {
namespace {

// A sample takes one thread. Past this many rows, all threads had better take in the whole.
constexpr int64_t kMostSampleRows = 1'000'000;

// Up to this limit, a filter's result may wait in memory until its schema has stood.
constexpr int64_t kMostRowsHeld = 10'000;

// A guess is tried again, this often, if it fails within the first such share of the input.
constexpr int64_t kEarlyShare = 8;
constexpr int kMostEarlyRestarts = 3;

// Whether the failure might not have come under another schema.
bool MayDependOnSchema(const arrow::Status& status) {
  if (const DataError* error = FindDataError(status)) return error->is_misfit;
  return !(status.IsIOError() || status.IsCancelled() || status.IsOutOfMemory());
}

}  // namespace

arrow::Result<std::unique_ptr<Scan>> Scan::Open(fs::Dataset dataset, ReadOptions options,
                                                Consumer consumer, arrow::MemoryPool* pool) {
  if (dataset.is_endless() && consumer.restart == Consumer::Restart::kAnyTime) {
    return EndlessInputError("a table", "Read the rows a batch at a time");
  }
  if (dataset.inputs.empty()) {
    // A result without rows still has columns. One input gives them, and its bad rows do no harm.
    dataset.skipped_in_schema = 1;
    options.json.on_bad_row = json::OnBadRow::kSkip;
  }
  std::unique_ptr<Scan> scan(
      new Scan(std::move(dataset), std::move(options), std::move(consumer), pool));
  ARROW_RETURN_NOT_OK(scan->Start());
  ARROW_RETURN_NOT_OK(scan->Bind());
  return scan;
}

arrow::Result<std::shared_ptr<arrow::Schema>> Scan::FindSchema(const fs::Dataset& dataset,
                                                               const ReadOptions& options,
                                                               bool reads_only_json,
                                                               arrow::MemoryPool* pool) {
  if (dataset.is_endless()) return EndlessInputError("a schema", "Drop it");
  ARROW_ASSIGN_OR_RAISE(const auto source, MakeSource(dataset, options, reads_only_json, pool));
  const Sampling sampling = {
      options.infer_rows ? Sampling::Kind::kFirstRows : Sampling::Kind::kAllRowsOnce,
      options.infer_rows.value_or(0)};
  ARROW_ASSIGN_OR_RAISE(const SourceSchema found, source->FindSchema(dataset, sampling));
  if (options.on_notice) {
    for (const auto& warning : found.warnings) options.on_notice(warning.message);
  }
  return found.schema;
}

Scan::Scan(fs::Dataset dataset, ReadOptions options, Consumer consumer, arrow::MemoryPool* pool)
    : dataset_(std::move(dataset)),
      options_(std::move(options)),
      consumer_(std::move(consumer)),
      pool_(pool) {}

Sampling Scan::FirstSampling() const {
  const bool is_live = dataset_.is_endless() || (consumer_.is_live && dataset_.has_pipe());
  const bool is_inferred = options_.schema == nullptr || options_.schema_is_partial;
  if (options_.infer_rows && is_inferred) return {Sampling::Kind::kFirstRows, *options_.infer_rows};
  // A split must not look ahead either, since it reads only its own bytes.
  if (is_live || consumer_.range) return {Sampling::Kind::kLive};

  // A filter may read past any sample, and so needs a way to take its rows back.
  const bool can_restart = consumer_.restart == Consumer::Restart::kAnyTime;
  const int64_t limit = consumer_.limit;
  if (limit <= kMostSampleRows && (!consumer_.drops_rows || can_restart || HoldsRowsOfGuess())) {
    return {Sampling::Kind::kGuessFromFirstRows, std::max(limit, kSampleRows),
            std::max<int64_t>(limit, 1)};
  }
  return {can_restart ? Sampling::Kind::kGuessFromFirstBlock : Sampling::Kind::kAllRows};
}

// The rejects would have to wait too, and no limit bounds those.
bool Scan::HoldsRowsOfGuess() const {
  return consumer_.restart == Consumer::Restart::kUntilFirstRows && consumer_.drops_rows &&
         consumer_.limit <= kMostRowsHeld && !options_.on_reject;
}

bool Scan::CanRestart() const {
  return is_guess() && (consumer_.restart == Consumer::Restart::kAnyTime ||
                        (consumer_.restart == Consumer::Restart::kUntilFirstRows && !gave_rows_));
}

arrow::Status Scan::Start() {
  ARROW_ASSIGN_OR_RAISE(source_,
                        consumer_.make_source
                            ? consumer_.make_source(options_)
                            : MakeSource(dataset_, options_, consumer_.reads_only_json, pool_));
  sampling_ = FirstSampling();
  return source_->FindSchema(dataset_, sampling_).Value(&schema_);
}

// Widens the schema until the stages bind to it, or it can grow no more.
arrow::Status Scan::Bind() {
  for (bool may_invent_columns = false;;) {
    ARROW_ASSIGN_OR_RAISE(const auto all_fields,
                          WithFilenameColumn(schema_.schema, options_.filename_column));
    arrow::Status bound = consumer_.bind(all_fields, may_invent_columns).Value(&stages_);
    if (bound.ok()) return StartDecoding();
    if (may_invent_columns || !MayDependOnSchema(bound)) return bound;
    if (is_guess()) {
      ARROW_RETURN_NOT_OK(WidenGuess());
      continue;
    }
    ARROW_ASSIGN_OR_RAISE(const bool widened, WidenBySkippedInputs());
    if (!widened && !schema_.found_no_record) return bound;
    may_invent_columns = !widened;
  }
}

// A consumer that hopes to stop early first gets a guess from many more rows.
arrow::Status Scan::WidenGuess() {
  const int64_t rows = sampling_.rows;
  const bool samples_again = sampling_.kind == Sampling::Kind::kGuessFromFirstRows &&
                             rows * kSampleGrowth <= kMostSampleRows;
  // Decoding may have come to no bad text so far, and need not, so the old rows are enough.
  sampling_ = samples_again ? Sampling{sampling_.kind, rows * kSampleGrowth, rows} : Sampling();
  return source_->FindSchema(dataset_, sampling_).Value(&schema_);
}

// A column that the query names may be only in the inputs that its condition rules out.
arrow::Result<bool> Scan::WidenBySkippedInputs() {
  if (dataset_.skipped_in_schema == dataset_.skipped.size()) return false;
  dataset_.skipped_in_schema = dataset_.skipped.size();
  arrow::Result<SourceSchema> wider = source_->FindSchema(dataset_, sampling_);
  // Bad data in a skipped input must not hide what is wrong with the query.
  if (wider.status().IsInvalid()) return false;
  ARROW_ASSIGN_OR_RAISE(schema_, std::move(wider));
  return true;
}

arrow::Result<Decoding::Steps> Scan::MakeSteps() {
  const std::vector<std::string> keys = dataset_.partition_keys();
  auto columns =
      std::make_shared<InputColumns>(stages_.decoded, keys, options_.filename_column, pool_);
  ARROW_ASSIGN_OR_RAISE(auto format,
                        source_->Open(schema_, columns->ColumnsToRead(*schema_.stored)));
  held_warnings_ = DescribeLeftOut(keys, *schema_.schema);
  for (const auto& warning : schema_.warnings) {
    if (warning.field.empty() || Holds(*stages_.decoded, warning.field))
      held_warnings_.push_back(warning.message);
  }
  held_warnings_.insert(held_warnings_.end(), stages_.warnings.begin(), stages_.warnings.end());
  if (!is_guess()) Tell(std::exchange(held_warnings_, {}));
  return Decoding::Steps{std::move(format), std::move(columns), stages_};
}

arrow::Status Scan::StartDecoding() {
  ARROW_ASSIGN_OR_RAISE(Decoding::Steps steps, MakeSteps());
  if (consumer_.begin) {
    ARROW_ASSIGN_OR_RAISE(steps.stages.encode, consumer_.begin(stages_.schema));
    stages_.encode = steps.stages.encode;
  }
  const bool reads_runs =
      source_->reads_runs() && !consumer_.keeps_inputs_apart && options_.filename_column.empty();
  std::vector<PassInput> inputs = WholeInputs(
      dataset_.inputs, is_guess() ? fs::Input::Pass::kMoreFollow : fs::Input::Pass::kLast,
      reads_runs ? options_.split_bytes : 0);
  if (consumer_.range) inputs[0].range = consumer_.range;

  // Only a pass over all records can tell that none matches. The columns of folders ask for no key.
  const std::vector<std::string> keys = dataset_.partition_keys();
  const bool must_match =
      !consumer_.range && dataset_.skipped.empty() &&
      (keys.empty() || WithoutPartitionKeys(*schema_.schema, keys)->num_fields() > 0);
  // A guess that took in skipped inputs has not seen the rows in the order of this pass.
  const bool may_resume = schema_.can_grow && dataset_.skipped_in_schema == 0;
  decoding_ = std::make_unique<Decoding>(
      Decoding::Setup{std::move(inputs), may_resume, consumer_.limit, must_match,
                      schema_.misfit_advice,
                      [this](const json::Reject& reject) { return ReportReject(reject); }},
      std::move(steps), options_, pool_);
  return arrow::Status::OK();
}

// After a failure under a guess.
arrow::Result<SchemaChange> Scan::ChangeSchema() {
  const ReadProgress progress = decoding_->progress();
  std::optional<SourceSchema> grown;
  const MisfitPart* const misfit = decoding_->misfit_part();
  const bool tried_to_grow = misfit != nullptr;
  if (tried_to_grow) {
    ARROW_ASSIGN_OR_RAISE(grown, source_->Grow(dataset_, *misfit, progress.json_bytes));
  }
  if (grown) {
    schema_ = std::move(*grown);
    ARROW_ASSIGN_OR_RAISE(const bool resumed, ResumeUnderGrownSchema());
    if (resumed) return SchemaChange{.keeps_rows = true};
  }

  decoding_ = nullptr;
  held_rejects_.clear();
  held_rows_.clear();
  // Near the start, another guess wastes less than a pass that only infers.
  const bool is_early =
      progress.stored_bytes * kEarlyShare < progress.total_stored_bytes.value_or(0);
  if (tried_to_grow && !grown) {
    sampling_ = {Sampling::Kind::kAllRowsWithoutGuess};
    ARROW_RETURN_NOT_OK(source_->FindSchema(dataset_, sampling_).Value(&schema_));
  } else if (!grown || !is_early || ++early_restarts_ > kMostEarlyRestarts) {
    ARROW_RETURN_NOT_OK(WidenGuess());
  }
  ARROW_RETURN_NOT_OK(Bind());
  return SchemaChange{.keeps_rows = false};
}

// False if the rows so far would have come out otherwise, or the consumer cannot add to them.
arrow::Result<bool> Scan::ResumeUnderGrownSchema() {
  ARROW_ASSIGN_OR_RAISE(const auto all_fields,
                        WithFilenameColumn(schema_.schema, options_.filename_column));
  arrow::Result<Stages> wider = consumer_.bind(all_fields, /*may_invent_columns=*/false);
  if (wider.status().IsOutOfMemory()) return wider.status();
  if (!wider.ok() || !wider->operands->Equals(*stages_.operands)) return false;
  if (wider->schema->Equals(*stages_.schema)) {
    wider->encode = stages_.encode;
  } else if (consumer_.begin) {
    ARROW_ASSIGN_OR_RAISE(wider->encode, consumer_.extend(wider->schema));
    if (!wider->encode) return false;
  }
  stages_ = std::move(*wider);
  ARROW_ASSIGN_OR_RAISE(Decoding::Steps steps, MakeSteps());
  decoding_->Resume(std::move(steps));
  return true;
}

arrow::Result<Step> Scan::Next() try {
  ARROW_RETURN_NOT_OK(failure_);
  arrow::Result<Step> step = Advance();
  if (step.ok()) return step;
  if (decoding_ == nullptr || !CanRestart() || !MayDependOnSchema(step.status())) {
    if (decoding_ != nullptr) decoding_->Stop();
    return failure_ = step.status();
  }
  const arrow::Result<SchemaChange> change = ChangeSchema();
  if (change.ok()) return *change;
  decoding_ = nullptr;
  return failure_ = change.status();
} catch (const std::exception& error) {
  if (decoding_ != nullptr) decoding_->Stop();
  return failure_ = StatusOf(error);
}

arrow::Result<Step> Scan::Advance() {
  const bool holds_rows = is_guess() && HoldsRowsOfGuess();
  while (decoding_ != nullptr && (holds_rows || held_rows_.empty())) {
    ARROW_ASSIGN_OR_RAISE(std::optional<EncodedBatch> encoded, decoding_->Next());
    if (encoded) {
      held_rows_.push_back({decoding_->input(), std::move(*encoded)});
    } else {
      ARROW_RETURN_NOT_OK(Close());
    }
  }
  if (held_rows_.empty()) return EndOfScan();
  gave_rows_ = true;
  if (!CanRestart()) ARROW_RETURN_NOT_OK(ReleaseRejects());
  Rows rows = std::move(held_rows_.front());
  held_rows_.pop_front();
  return rows;
}

arrow::Status Scan::Close() try {
  if (decoding_ == nullptr) return arrow::Status::OK();
  const std::unique_ptr<Decoding> ended = std::move(decoding_);
  arrow::Status matched = failure_.ok() ? ended->CheckMatch() : arrow::Status::OK();
  ended->Stop();
  // After a failure, what a guess gave may not be what the true schema would have.
  if (!failure_.ok() && is_guess()) return matched;
  ARROW_RETURN_NOT_OK(ReleaseRejects());
  Tell(std::exchange(held_warnings_, {}));
  Tell(ended->Notices());
  return matched;
} catch (const std::exception& error) {
  return StatusOf(error);
}

arrow::Status Scan::ReportReject(const json::Reject& reject) {
  if (consumer_.keep_reject) ARROW_RETURN_NOT_OK(consumer_.keep_reject(reject));
  if (!options_.on_reject) return arrow::Status::OK();
  if (!CanRestart()) return options_.on_reject(reject);
  held_rejects_.push_back(reject);
  return arrow::Status::OK();
}

arrow::Status Scan::ReleaseRejects() {
  for (const json::Reject& reject : std::exchange(held_rejects_, {}))
    ARROW_RETURN_NOT_OK(options_.on_reject(reject));
  return arrow::Status::OK();
}

void Scan::Tell(const std::vector<std::string>& notices) const {
  if (options_.on_notice) std::ranges::for_each(notices, options_.on_notice);
}

arrow::Status EndlessInputError(std::string_view result, std::string_view way_out) {
  return AsUsageError(
      arrow::Status::Invalid(result, " comes at the end of the input, which has none under ",
                             Mention(Option::kFollow), ". ", way_out));
}

}  // namespace broadhead::scan
