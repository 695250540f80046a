#include "scan/json/growing_guess.h"

#include <utility>

#include <arrow/type.h>

#include "scan/columns/unify.h"
#include "scan/json/decode_text.h"
#include "scan/json/inference.h"
#include "scan/json/summarize_text.h"
#include "scan/pipeline/pipeline.h"
#include "scan/report.h"

namespace broadhead::scan {
namespace {

// Summarizing takes a few times as long as decoding, so this costs about as much as one part.
constexpr int64_t kFirstBlockBytes = 1 << 20;

// Each growth binds the stages anew, summarizes a part, and wastes the parts that were under way.
constexpr int64_t kCostOfBinding = 1 << 20;
constexpr int64_t kPartsWasted = 8;
constexpr int64_t kCostAlwaysAllowed = 64 << 20;

}  // namespace

arrow::Result<std::unique_ptr<GrowingGuess>> GrowingGuess::FromFirstBlock(
    std::span<const fs::Input> inputs, const ReadOptions& options, arrow::MemoryPool* pool) {
  std::unique_ptr<GrowingGuess> guess(new GrowingGuess(options, pool));
  ARROW_ASSIGN_OR_RAISE(guess->summary_,
                        Sample(inputs, {.bytes = kFirstBlockBytes}, options, pool));
  const arrow::Status inferred = guess->summary_->Infer().Value(&guess->inference_);
  if (inferred.IsOutOfMemory()) return inferred;
  // With more cells than bytes, a wrong guess costs far more time and memory than a right one
  // saves.
  const bool pays =
      inferred.ok() && guess->inference_.stable &&
      guess->summary_->rows() * guess->inference_.schema->num_fields() <= kFirstBlockBytes;
  return pays ? std::move(guess) : nullptr;
}

arrow::Result<bool> GrowingGuess::Grow(const MisfitPart& misfit, int64_t bytes_before) {
  cost_ += kCostOfBinding + kPartsWasted * misfit.part.size;
  if (cost_ > kCostAlwaysAllowed + bytes_before / 2) return false;
  json::Inference wider;
  arrow::Status status = Summarize(misfit);
  if (status.ok()) status = summary_->Infer().Value(&wider);
  // A summary of all rows finds what is wrong with the data again, and knows its place.
  if (FindDataError(status) != nullptr) return false;
  ARROW_RETURN_NOT_OK(status);
  if (!wider.stable || wider.schema->Equals(*inference_.schema) ||
      !Unify(inference_.schema, *wider.schema).ok()) {
    return false;
  }
  inference_ = std::move(wider);
  return true;
}

arrow::Status GrowingGuess::Summarize(const MisfitPart& misfit) {
  const std::unique_ptr<PartFormat> format = SummarizeText(options_, pool_);
  ARROW_ASSIGN_OR_RAISE(const auto summarizer, format->MakeDecoder(misfit.input, misfit.part));
  if (misfit.part.offset > 0) summarizer->StartedAt(misfit.position);
  ARROW_RETURN_NOT_OK(summarizer->Next(misfit.part).status);
  const ScanBatch last = summarizer->Retire();
  ARROW_RETURN_NOT_OK(last.status);
  return json::MergeAfterLines(*summary_, *last.summary, misfit.position.line_ends);
}

arrow::Result<bool> GrowingGuess::GrowToFit(std::span<const fs::Input> inputs) {
  std::vector<PassInput> whole =
      WholeInputs(inputs, fs::Input::Pass::kMoreFollow, options_.split_bytes);
  ProgressCounter counter(ReadProgress::Phase::kInferring, whole, options_);
  ARROW_ASSIGN_OR_RAISE(auto checkers, Checkers());
  Pipeline pipeline({std::move(whole), std::move(checkers), {}, /*may_resume=*/true}, options_);
  while (std::optional<ScanBatch> batch = pipeline.Next()) {
    if (batch->misfit_part != nullptr) {
      ARROW_ASSIGN_OR_RAISE(const bool grew,
                            Grow(*batch->misfit_part, counter.progress().json_bytes));
      if (!grew) return false;
      ARROW_ASSIGN_OR_RAISE(checkers, Checkers());
      pipeline.Rewind();
      pipeline.Resume(std::move(checkers));
      continue;
    }
    const DataError* const error = FindDataError(batch->status);
    if (error != nullptr && error->is_misfit) return false;
    ARROW_RETURN_NOT_OK(batch->status);
    const json::Statistics found = batch->statistics;
    flaws_ += found.rejected_rows + found.duplicate_keys + found.replaced_characters;
    // The pass that gives the rows counts their rejects.
    batch->statistics = {.rows = found.rows};
    counter.Add(*batch);
  }
  return true;
}

arrow::Result<std::unique_ptr<PartFormat>> GrowingGuess::Checkers() const {
  json::Options decoding = inference_.ForDecoding(options_.json);
  decoding.projection = nullptr;
  return DecodeUnderGuess(inference_.schema, std::move(decoding), {.effort = json::Effort::kCheck},
                          options_, pool_);
}

arrow::Result<std::unique_ptr<PartFormat>> DecodeUnderGuess(std::shared_ptr<arrow::Schema> schema,
                                                            json::Options decoding,
                                                            json::DecoderMode mode,
                                                            const ReadOptions& options,
                                                            arrow::MemoryPool* pool) {
  // The two differ only in what they do with a misfit.
  if (decoding.on_bad_row == json::OnBadRow::kNull) decoding.on_bad_row = json::OnBadRow::kSkip;
  mode.misfit_is_fatal = true;
  return DecodeText(std::move(schema), std::move(decoding), std::move(mode), options, pool);
}

}  // namespace broadhead::scan
