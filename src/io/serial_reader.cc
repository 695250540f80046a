#include "io/serial_reader.h"

#include <utility>

#include <arrow/io/interfaces.h>
#include <arrow/record_batch.h>

#include "broadhead/json/decoder.h"
#include "io/notices.h"

namespace broadhead::io {
namespace {

class SerialReader final : public arrow::RecordBatchReader {
 public:
  SerialReader(std::vector<Input> inputs, ReadOptions options, PieceReader pieces,
               arrow::MemoryPool* pool)
      : inputs_(std::move(inputs)),
        options_(std::move(options)),
        pieces_(std::move(pieces)),
        pool_(pool) {}

  std::shared_ptr<arrow::Schema> schema() const override { return options_.json.projection; }

  arrow::Status ReadNext(std::shared_ptr<arrow::RecordBatch>* batch) override {
    *batch = nullptr;
    while (failure_.ok() && decoder_ != nullptr) {
      failure_ = Fill();
      // The rows before a bad one go out first; the next call reports it.
      const arrow::Status flushed = Flush(batch);
      if (failure_.ok()) failure_ = flushed;
      if (failure_.ok() && input_ended_) failure_ = NextInput();
      if (*batch != nullptr) return arrow::Status::OK();
    }
    return failure_.ok() ? Close() : failure_;
  }

  arrow::Status Close() override {
    EndInput();
    if (options_.on_notice) {
      for (const std::string& loss : std::exchange(losses_, {}).Describe()) {
        options_.on_notice(loss);
      }
    }
    return arrow::Status::OK();
  }

  /// Leaves no decoder if there is no further input.
  arrow::Status NextInput() {
    EndInput();
    if (next_input_ == inputs_.size()) return arrow::Status::OK();
    options_.json.source = inputs_[next_input_++].name();
    ARROW_ASSIGN_OR_RAISE(decoder_, json::Decoder::Make(options_.schema, options_.json, pool_));
    return arrow::Status::OK();
  }

 private:
  /// Decodes until the batch is full or the input ends.
  arrow::Status Fill() {
    if (stream_ == nullptr) {
      ARROW_ASSIGN_OR_RAISE(stream_, inputs_[next_input_ - 1].Open(Input::Pass::kLast));
    }
    while (!decoder_->full()) {
      if (unread_.empty()) {
        ARROW_ASSIGN_OR_RAISE(unread_, pieces_.Next(*stream_));
        input_ended_ = unread_.empty();
        if (input_ended_) return decoder_->Finish();
      }
      ARROW_ASSIGN_OR_RAISE(const int64_t used, decoder_->Feed(unread_));
      unread_.remove_prefix(used);
    }
    return arrow::Status::OK();
  }

  arrow::Status Flush(std::shared_ptr<arrow::RecordBatch>* batch) {
    ARROW_ASSIGN_OR_RAISE(json::Batch flushed, decoder_->Flush());
    for (const json::Reject& reject : flushed.rejects) losses_.Add(reject);
    if (flushed.rows->num_rows() > 0) *batch = std::move(flushed.rows);
    return arrow::Status::OK();
  }

  void EndInput() {
    if (decoder_ != nullptr) losses_.Add(decoder_->statistics());
    decoder_ = nullptr;
    stream_ = nullptr;
    input_ended_ = false;
  }

  std::vector<Input> inputs_;
  ReadOptions options_;
  PieceReader pieces_;
  arrow::MemoryPool* pool_;

  size_t next_input_ = 0;
  std::unique_ptr<json::Decoder> decoder_;
  std::shared_ptr<arrow::io::InputStream> stream_;
  /// What the decoder has yet to take of the last piece.
  std::string_view unread_;
  bool input_ended_ = false;

  arrow::Status failure_;
  Losses losses_;
};

}  // namespace

arrow::Result<std::shared_ptr<arrow::RecordBatchReader>> OpenSerialReader(std::vector<Input> inputs,
                                                                          ReadOptions options,
                                                                          arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(PieceReader pieces, PieceReader::Make(pool));
  auto reader = std::make_shared<SerialReader>(std::move(inputs), std::move(options),
                                               std::move(pieces), pool);
  // Making the first decoder refuses a bad schema or option now, rather than at the first batch.
  ARROW_RETURN_NOT_OK(reader->NextInput());
  return reader;
}

}  // namespace broadhead::io
