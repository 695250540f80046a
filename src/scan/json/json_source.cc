// The schema of JSON inputs, given or inferred, and the decoders that go with it.

#include <algorithm>
#include <utility>

#include <arrow/extension/json.h>
#include <arrow/type.h>

#include "base/options.h"
#include "broadhead/text.h"
#include "scan/columns/input_columns.h"
#include "scan/json/decode_text.h"
#include "scan/json/growing_guess.h"
#include "scan/json/inference.h"
#include "scan/json/partial_schema.h"
#include "scan/json/row_shape.h"
#include "scan/json/summarize_text.h"
#include "scan/json/validation_cache.h"
#include "scan/pipeline/pipeline.h"
#include "scan/source.h"

namespace broadhead::scan {
namespace {

using State = SourceSchema::State;
using SummaryResult = arrow::Result<std::unique_ptr<json::Summary>>;

/// A key that a folder also has is kept as JSON text, so that it may be missing, and any spelling
/// of it can be compared with the folder's value.
std::shared_ptr<arrow::Schema> SchemaOfRecords(std::shared_ptr<arrow::Schema> schema,
                                               json::RowShape row_shape,
                                               const std::vector<std::string>& partition_keys) {
  if (partition_keys.empty()) return schema;
  if (row_shape == json::RowShape::kValue) schema = WithoutPartitionKeys(*schema, partition_keys);
  arrow::FieldVector fields = schema->fields();
  for (auto& field : fields) {
    if (std::ranges::count(partition_keys, field->name()) == 0) continue;
    field = arrow::field(field->name(), arrow::extension::json());
  }
  return arrow::schema(std::move(fields), schema->metadata());
}

SourceSchema SchemaOf(json::Inference inference, State state) {
  SourceSchema found;
  found.state = state;
  found.schema = std::move(inference.schema);
  found.row_shape = inference.row_shape;
  found.warnings = std::move(inference.warnings);
  return found;
}

class JsonSource final : public Source {
 public:
  JsonSource(const ReadOptions& options, arrow::MemoryPool* pool)
      : options_(options),
        partial_(options.schema_is_partial ? options.schema : nullptr),
        pool_(pool) {}

  arrow::Result<SourceSchema> FindSchema(const fs::Dataset& dataset,
                                         const Sampling& sampling) override {
    SourceSchema found;
    is_validated_ = false;
    stamps_.reset();
    const bool is_given = options_.schema != nullptr && partial_ == nullptr;
    if (is_given) {
      found.schema = options_.schema;
      const bool may_look_ahead = sampling.kind != Sampling::Kind::kLive;
      ARROW_ASSIGN_OR_RAISE(found.row_shape,
                            FindRowShape(dataset, options_, may_look_ahead, pool_));
    } else {
      ARROW_ASSIGN_OR_RAISE(found, Infer(dataset.WithSkipped(dataset.skipped_in_schema), sampling));
    }
    found = WithFolders(std::move(found), dataset);
    if (ValidationCache* const cache = options_.validation_cache.get()) {
      const ValidationCache::Rules rules = {found.stored, options_.json};
      if (is_validated_ && stamps_) cache->Add(*stamps_, rules);
      if (is_given) is_validated_ = cache->HasAll(dataset.inputs, rules, ThreadsOf(options_));
    }
    return found;
  }

  arrow::Result<std::optional<SourceSchema>> Grow(const fs::Dataset& dataset,
                                                  const MisfitPart& misfit,
                                                  int64_t bytes_before) override {
    ARROW_ASSIGN_OR_RAISE(const bool grew, guess_->Grow(misfit, bytes_before));
    if (!grew) return std::nullopt;
    return WithFolders(SchemaOfGuess(State::kGuessed), dataset);
  }

  bool reads_runs() const override { return true; }

  arrow::Result<std::unique_ptr<PartFormat>> Open(
      const SourceSchema& schema, const std::shared_ptr<arrow::Schema>& wanted) override {
    json::Options decoding = options_.json;
    decoding.projection = wanted;
    decoding.row_shape = schema.row_shape;
    if (schema.state != State::kGiven) {
      decoding.unknown_keys = json::UnknownKeys::kError;
      decoding.conversions = decoding.conversions && partial_ != nullptr;
    }
    // Skimming would not count the keys that are ignored.
    const bool skims = is_validated_ && decoding.unknown_keys == json::UnknownKeys::kError;
    json::DecoderMode mode = {.effort = skims ? json::Effort::kSkim : json::Effort::kDecode,
                              .partial_schema = partial_};
    if (schema.state == State::kGuessed)
      return DecodeUnderGuess(schema.stored, std::move(decoding), std::move(mode), options_, pool_);
    return DecodeText(schema.stored, std::move(decoding), std::move(mode), options_, pool_);
  }

 private:
  SourceSchema WithFolders(SourceSchema found, const fs::Dataset& dataset) const {
    if (found.state != State::kGiven)
      found.schema = WithPartitionColumns(*found.schema, dataset.partition_fields, partial_.get());
    found.stored = SchemaOfRecords(found.schema, found.row_shape, dataset.partition_keys());
    return found;
  }

  arrow::Result<SourceSchema> Infer(const std::vector<fs::Input>& inputs,
                                    const Sampling& sampling) {
    switch (sampling.kind) {
      case Sampling::Kind::kAllRowsOnce:
        return InferAlone(inputs);
      case Sampling::Kind::kAllRows:
      case Sampling::Kind::kGuessFromFirstBlock: {
        const bool may_stay_guess = sampling.kind == Sampling::Kind::kGuessFromFirstBlock;
        ARROW_ASSIGN_OR_RAISE(const bool has_guess, Guess(inputs, /*fit_all=*/!may_stay_guess));
        if (has_guess) return SchemaOfGuess(may_stay_guess ? State::kGuessed : State::kFinal);
        [[fallthrough]];
      }
      case Sampling::Kind::kAllRowsWithoutGuess:
        return Choose(SummarizeAll(inputs, fs::Input::Pass::kMoreFollow), State::kFinal);
      case Sampling::Kind::kGuessFromFirstRows:
        return Choose(Sample(inputs, {.rows = sampling.rows, .enough_rows = sampling.enough_rows},
                             options_, pool_),
                      State::kGuessed);
      case Sampling::Kind::kFirstRows:
        return Choose(Sample(inputs, {.rows = sampling.rows}, options_, pool_), State::kFinal,
                      "raise or drop " + Mention(Option::kInferRows) + ", or give " +
                          Mention(Option::kSchema));
      case Sampling::Kind::kLive:
        break;
    }
    return Choose(SummarizeLive(inputs), State::kFinal,
                  "give " + Mention(Option::kSchema) + ", or a larger " +
                      Mention(Option::kInferRows) + ", or write to a file with " +
                      Mention(Option::kOutput));
  }

  /// No decoding follows, which would tell of a lone row.
  arrow::Result<SourceSchema> InferAlone(const std::vector<fs::Input>& inputs) {
    const auto with_notice = [&](SourceSchema found, json::Summary& summary) {
      if (auto notice = OneRowNotice(summary, inputs))
        found.warnings.emplace_back().message = std::move(*notice);
      return found;
    };
    // A guess may fail, and a second pass would need the pipe kept.
    const bool has_pipe = std::ranges::any_of(inputs, &fs::Input::is_pipe);
    if (!has_pipe) {
      ARROW_ASSIGN_OR_RAISE(const bool has_guess, Guess(inputs, /*fit_all=*/true));
      if (has_guess) return with_notice(SchemaOfGuess(State::kFinal), guess_->summary());
    }
    const SummaryResult all =
        SummarizeAll(inputs, has_pipe ? fs::Input::Pass::kLast : fs::Input::Pass::kMoreFollow);
    ARROW_ASSIGN_OR_RAISE(SourceSchema found, Choose(all, State::kFinal));
    return with_notice(std::move(found), **all);
  }

  SummaryResult SummarizeAll(std::span<const fs::Input> inputs, fs::Input::Pass pass) const {
    return Summarize(WholeInputs(inputs, pass, options_.split_bytes), options_, pool_);
  }

  SummaryResult SummarizeLive(std::span<const fs::Input> inputs) const {
    SampleSize size = {.rows = kSampleRows, .enough_rows = 1};
    std::unique_ptr<json::Summary> whole;
    for (const fs::Input& input : inputs) {
      const std::span one(&input, 1);
      ARROW_ASSIGN_OR_RAISE(auto summary, input.is_pipe()
                                              ? Sample(one, size, options_, pool_)
                                              : SummarizeAll(one, fs::Input::Pass::kMoreFollow));
      ARROW_RETURN_NOT_OK(Append(std::move(summary), whole));
      if (input.may_have_writer()) size.enough_rows = 0;
    }
    return whole;
  }

  /// Whether there is a guess now. With `fit_all`, it is the inference of all rows.
  arrow::Result<bool> Guess(const std::vector<fs::Input>& inputs, bool fit_all) {
    // A partial schema converts, so a late value of another kind would not prove a guess wrong.
    if (partial_ != nullptr) return false;
    ARROW_ASSIGN_OR_RAISE(guess_, GrowingGuess::FromFirstBlock(inputs, options_, pool_));
    return guess_ != nullptr && fit_all ? FitGuess(inputs) : guess_ != nullptr;
  }

  arrow::Result<bool> FitGuess(const std::vector<fs::Input>& inputs) {
    if (options_.validation_cache != nullptr)
      stamps_ = ValidationCache::StampsOf(inputs, ThreadsOf(options_));
    ARROW_ASSIGN_OR_RAISE(const bool fits, guess_->GrowToFit(inputs));
    is_validated_ = fits && guess_->found_only_valid_text();
    return fits;
  }

  SourceSchema SchemaOfGuess(State state) const {
    SourceSchema guessed = SchemaOf(guess_->inference(), state);
    guessed.can_grow = state == State::kGuessed;
    return guessed;
  }

  /// `ways_out` are for a misfit under a schema that came from a sample.
  arrow::Result<SourceSchema> Choose(const SummaryResult& summarized, State state,
                                     std::string_view ways_out = "") const {
    ARROW_RETURN_NOT_OK(summarized);
    const json::Summary& summary = **summarized;
    ARROW_ASSIGN_OR_RAISE(json::Inference inference,
                          partial_ != nullptr ? Complete(*partial_, summary) : summary.Infer());
    SourceSchema chosen = SchemaOf(std::move(inference), state);
    chosen.found_no_record = chosen.schema->num_fields() == 0 || summary.rows() == 0;
    if (!ways_out.empty()) {
      chosen.misfit_advice = "; the schema came from a sample of " +
                             internal::Counted(summary.rows(), "row") + ", so " +
                             std::string(ways_out);
    }
    return chosen;
  }

  const ReadOptions& options_;
  /// Null unless the options' schema is partial.
  const std::shared_ptr<arrow::Schema> partial_;
  arrow::MemoryPool* const pool_;
  std::unique_ptr<GrowingGuess> guess_;
  /// Whether all the text is known to be valid, and to have no key twice.
  bool is_validated_ = false;
  /// Of the inputs, from before the pass that validated them.
  std::optional<ValidationCache::Stamps> stamps_;
};

}  // namespace

std::unique_ptr<Source> MakeJsonSource(const ReadOptions& options, arrow::MemoryPool* pool) {
  return std::make_unique<JsonSource>(options, pool);
}

}  // namespace broadhead::scan
