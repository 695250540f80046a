#include "query/partial_source.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include <arrow/type.h>

#include "io/inference.h"
#include "io/partial_schema.h"

namespace broadhead::query {
namespace {

constexpr int64_t kSampleRows = 1000;

class PartialSource final : public Source {
 public:
  PartialSource(std::vector<io::Input> inputs, ReadOptions options, arrow::MemoryPool* pool)
      : inputs_(std::move(inputs)), options_(std::move(options)), pool_(pool) {}

  arrow::Status Start(const io::Consumer& consumer) {
    if (options_.infer_rows) return Settle();
    const bool has_pipe = std::ranges::any_of(inputs_, &io::Input::is_pipe);
    if (has_pipe && consumer.live) return InferFromSample({.rows = kSampleRows, .enough_rows = 1});
    // A wrong guess must show as a failure, and the inputs must be there for a second try.
    is_guess_ =
        consumer.rows_wanted && !has_pipe && options_.json.on_bad_row == json::OnBadRow::kFail;
    if (!is_guess_) return Settle();
    const int64_t rows = std::max<int64_t>(consumer.rows_wanted.value_or(0), 1);
    return InferFromSample({.rows = std::max(rows, kSampleRows), .enough_rows = rows});
  }

  const std::shared_ptr<arrow::Schema>& schema() const override { return source_->schema(); }
  bool is_guess() const override { return is_guess_; }

  bool found_no_record() const override { return found_no_record_; }

  arrow::Status Settle() override {
    is_guess_ = false;
    ReadOptions silent = options_;
    silent.on_notice = nullptr;
    ARROW_ASSIGN_OR_RAISE(const json::Inference inference,
                          io::Infer(inputs_, io::Input::Pass::kMoreFollow, silent, pool_));
    return Adopt(inference);
  }

  arrow::Result<std::shared_ptr<arrow::RecordBatchReader>> Open(
      const std::vector<FieldPath>& fields, std::optional<size_t> only_input) override {
    return source_->Open(fields, only_input);
  }

 private:
  arrow::Status InferFromSample(io::SampleSize size) {
    ARROW_ASSIGN_OR_RAISE(const auto summary, io::Sample(inputs_, size, options_, pool_));
    ARROW_ASSIGN_OR_RAISE(const json::Inference inference, summary->Infer());
    return Adopt(inference);
  }

  arrow::Status Adopt(const json::Inference& inference) {
    const json::Inference completed = io::Complete(*options_.schema, inference);
    for (const std::string& warning : completed.warnings) {
      if (options_.on_notice && warned_.insert(warning).second) options_.on_notice(warning);
    }
    found_no_record_ = inference.schema->num_fields() == 0;
    ReadOptions whole = options_;
    whole.schema = completed.schema;
    whole.json.row_shape = completed.row_shape;
    whole.json.unknown_keys = json::UnknownKeys::kError;
    ARROW_ASSIGN_OR_RAISE(auto source, io::JsonSource::Make(inputs_, std::move(whole), {}, pool_));
    source_ = std::make_unique<io::JsonSource>(std::move(source));
    return arrow::Status::OK();
  }

  std::vector<io::Input> inputs_;
  ReadOptions options_;
  arrow::MemoryPool* pool_;
  std::unique_ptr<io::JsonSource> source_;
  bool is_guess_ = false;
  bool found_no_record_ = false;
  std::set<std::string> warned_;
};

}  // namespace

arrow::Result<std::unique_ptr<Source>> MakePartialSource(std::vector<io::Input> inputs,
                                                         ReadOptions options,
                                                         const io::Consumer& consumer,
                                                         arrow::MemoryPool* pool) {
  auto source = std::make_unique<PartialSource>(std::move(inputs), std::move(options), pool);
  ARROW_RETURN_NOT_OK(source->Start(consumer));
  return source;
}

}  // namespace broadhead::query
