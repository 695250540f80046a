#include "io/json_reader.h"

#include <utility>

#include <arrow/record_batch.h>

#include "core/exceptions.h"
#include "io/filename_column.h"
#include "io/pipeline/pipeline.h"
#include "io/progress.h"
#include "io/projection.h"

namespace broadhead::io {
namespace {

class WrongGuessDetail final : public arrow::StatusDetail {
 public:
  const char* type_id() const override { return "broadhead::WrongGuess"; }
  std::string ToString() const override { return "the schema was guessed wrongly"; }
};

class JsonReader final : public arrow::RecordBatchReader {
 public:
  JsonReader(Reading reading, std::shared_ptr<arrow::Schema> schema,
             std::unique_ptr<ParserFactory> decoders, arrow::MemoryPool* pool)
      : reading_(std::move(reading)),
        schema_(std::move(schema)),
        pipeline_(std::move(reading_.stretches), std::move(decoders), reading_.options, pool),
        filenames_(pool) {}

  std::shared_ptr<arrow::Schema> schema() const override { return schema_; }

  arrow::Status ReadNext(std::shared_ptr<arrow::RecordBatch>* batch) override try {
    *batch = nullptr;
    while (failure_.ok() && !ended_) {
      std::optional<Yield> yield = pipeline_.Next();
      if (!yield.has_value()) {
        End(/*tell=*/reading_.is_last);
        break;
      }
      // The rows before a bad one go out first; the next call reports it.
      failure_ = Take(*yield, batch);
      if (!failure_.ok()) pipeline_.Close();
      if (*batch != nullptr) return arrow::Status::OK();
    }
    return failure_;
  } catch (const std::exception& error) {
    pipeline_.Close();
    return failure_ = StatusOf(error);
  }

  arrow::Status Close() override try {
    if (!ended_) End(/*tell=*/failure_.ok() || !reading_.is_guess);
    return arrow::Status::OK();
  } catch (const std::exception& error) {
    return StatusOf(error);
  }

 private:
  arrow::Status Take(Yield& yield, std::shared_ptr<arrow::RecordBatch>* batch) {
    const ReadOptions& options = reading_.options;
    Tally& tally = *reading_.tally;
    tally.losses.Add(yield.statistics);
    for (json::Reject& reject : yield.rejects) {
      if (reject.error.is_misfit) reject.error.reason += reading_.misfit_advice;
      tally.losses.Add(reject);
      if (options.on_reject) ARROW_RETURN_NOT_OK(options.on_reject(reject));
    }
    Advance(tally.progress, yield, options);
    if (yield.rows != nullptr) {
      arrow::ArrayDataVector columns = yield.rows->column_data();
      const int64_t rows = yield.rows->num_rows();
      if (schema_->num_fields() > yield.rows->num_columns()) {
        ARROW_ASSIGN_OR_RAISE(const auto names, filenames_.Make(*yield.source, rows));
        columns.push_back(names->data());
      }
      *batch = arrow::RecordBatch::Make(schema_, rows, std::move(columns));
    }
    return Explained(yield.status);
  }

  arrow::Status Explained(const arrow::Status& status) const {
    const DataError* found = FindDataError(status);
    if (found == nullptr || !found->is_misfit) return status;
    if (reading_.is_guess) return status.WithDetail(std::make_shared<WrongGuessDetail>());
    DataError error = *found;
    error.reason += reading_.misfit_advice;
    return error.ToStatus();
  }

  void End(bool tell) {
    ended_ = true;
    pipeline_.Close();
    const NoticeHandler& on_notice = reading_.options.on_notice;
    if (!tell || !on_notice) return;
    Tally& tally = *reading_.tally;
    for (const std::string& warning : std::exchange(tally.warnings, {})) on_notice(warning);
    for (const std::string& loss : std::exchange(tally.losses, {}).Describe()) on_notice(loss);
  }

  Reading reading_;
  const std::shared_ptr<arrow::Schema> schema_;
  Pipeline pipeline_;
  FilenameColumn filenames_;
  arrow::Status failure_;
  bool ended_ = false;
};

}  // namespace

bool IsWrongGuess(const arrow::Status& status) {
  return dynamic_cast<const WrongGuessDetail*>(status.detail().get()) != nullptr;
}

arrow::Result<std::shared_ptr<arrow::RecordBatchReader>> OpenJsonReader(Reading reading,
                                                                        arrow::MemoryPool* pool) {
  const ReadOptions& options = reading.options;
  ARROW_ASSIGN_OR_RAISE(auto schema, WithFilenameColumn(options.schema, options.filename_column));
  ARROW_ASSIGN_OR_RAISE(schema, Prune(*schema, options.fields));

  json::Options decoding = options.json;
  decoding.projection = schema;
  if (!options.filename_column.empty() && schema->GetFieldByName(options.filename_column)) {
    ARROW_ASSIGN_OR_RAISE(decoding.projection, schema->RemoveField(schema->num_fields() - 1));
  }
  // The two differ only in what they do with a misfit, which ends a guess.
  if (reading.is_guess && decoding.on_bad_row == json::OnBadRow::kNull) {
    decoding.on_bad_row = json::OnBadRow::kSkip;
  }
  const json::DecoderMode mode{.misfit_is_fatal = reading.is_guess};
  ARROW_ASSIGN_OR_RAISE(auto decoders, Decoders(options.schema, std::move(decoding), mode, pool));
  return std::make_shared<JsonReader>(std::move(reading), std::move(schema), std::move(decoders),
                                      pool);
}

}  // namespace broadhead::io
