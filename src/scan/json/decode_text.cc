#include "scan/json/decode_text.h"

#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include <arrow/record_batch.h>

#include "scan/json/inference.h"
#include "scan/json/text_format.h"

namespace broadhead::scan {
namespace {

// Roughly what a reject holds beside its text.
constexpr int64_t kRejectBytes = 512;

/// Keeps decoders between parts. A used one knows the order of the keys and the size of a batch.
class DecoderPool {
 public:
  std::unique_ptr<json::Decoder> Take() {
    const std::scoped_lock lock(mutex_);
    if (decoders_.empty()) return nullptr;
    std::unique_ptr<json::Decoder> decoder = std::move(decoders_.back());
    decoders_.pop_back();
    return decoder;
  }

  void Put(std::unique_ptr<json::Decoder> decoder) {
    const std::scoped_lock lock(mutex_);
    decoders_.push_back(std::move(decoder));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<json::Decoder>> decoders_;
};

/// Its json::Decoder may serve several places in turn, so it is here that errors get theirs.
class RowDecoder final : public TextDecoder<json::Decoder> {
 public:
  /// On retiring, the decoder goes back to `home`.
  RowDecoder(std::unique_ptr<json::Decoder> decoder, DecoderStart from, DecoderPool& home)
      : TextDecoder(std::move(decoder), std::move(from)), home_(home), flushed_(statistics()) {}

  ScanBatch Retire() override {
    parser().Reset();
    // A mismatch would pass for one of the next input.
    if (!parser().schema_match().mismatch) home_.Put(ReplaceParser(nullptr));
    return {};
  }

  ScanBatch Abandon() override {
    const std::optional<DataError> held = stream().Abandon();
    if (!held.has_value()) return {};
    ScanBatch batch = Flush();
    batch.status = Placed(*held).ToStatus();
    return batch;
  }

 private:
  arrow::Result<int64_t> Feed(std::string_view bytes) override {
    const arrow::Result<int64_t> used = parser().Feed(bytes);
    return used.ok() ? used : Placed(used.status());
  }

  arrow::Status Finish() override {
    ARROW_RETURN_NOT_OK(Placed(parser().Finish()));
    if (auto notice = OneRowNotice(stream(), start().source))
      notices_.push_back(std::move(*notice));
    if (start().guesses_framing) NoteFraming();
    return arrow::Status::OK();
  }

  void NoteFraming() {
    const json::Framing framing = parser().framing();
    if (framing != json::Framing::kKeyed && framing != json::Framing::kRecords) return;
    std::string& first = framing == json::Framing::kKeyed ? framings_.keyed : framings_.records;
    if (first.empty()) first = start().source;
  }

  bool full() const override { return parser().full(); }

  arrow::Status StartNextFile() override {
    parser().Reset();
    return arrow::Status::OK();
  }

  bool MustFlushFile() const override {
    const json::Statistics& now = parser().statistics();
    return now.rejected_rows > flushed_.rejected_rows ||
           now.nulled_values > flushed_.nulled_values ||
           (parser().schema_match().mismatch && !flushed_mismatch_);
  }

  ScanBatch Flush() override {
    ScanBatch batch;
    json::Batch flushed;
    batch.status = parser().Flush().Value(&flushed);
    if (!batch.status.ok()) return batch;
    if (flushed.rows->num_rows() > 0) batch.rows = std::move(flushed.rows);
    batch.statistics = statistics();
    batch.statistics -= std::exchange(flushed_, statistics());
    batch.notices = std::exchange(notices_, {});
    batch.framings = std::exchange(framings_, {});
    batch.schema_match = parser().schema_match();
    if (auto& mismatch = batch.schema_match.mismatch) mismatch = Placed(std::move(*mismatch));
    flushed_mismatch_ = batch.schema_match.mismatch.has_value();
    batch.rejects = std::move(flushed.rejects);
    for (json::Reject& reject : batch.rejects) {
      reject.error = Placed(std::move(reject.error));
      batch.bytes_held += kRejectBytes + std::ssize(reject.bytes);
    }
    return batch;
  }

  // AssumeRecords reads on the stream itself, so the decoder's count of NUL bytes may lag.
  json::Statistics statistics() const {
    json::Statistics counts = parser().statistics();
    counts.nul_bytes = stream().nul_bytes();
    return counts;
  }

  DataError Placed(DataError error) const {
    error.place.source = start().source;
    error.place.offset += start().offset;
    return error;
  }

  arrow::Status Placed(const arrow::Status& status) const override {
    const DataError* error = FindDataError(status);
    return error != nullptr ? Placed(*error).ToStatus() : status;
  }

  DecoderPool& home_;
  json::Statistics flushed_;
  bool flushed_mismatch_ = false;
  std::vector<std::string> notices_;
  GuessedFramings framings_;
};

class RowFormat final : public TextFormat {
 public:
  RowFormat(DecoderFactory make_decoder, json::Options decoding, const ReadOptions& options,
            arrow::MemoryPool* pool)
      : TextFormat(std::move(decoding), options, pool), make_decoder_(std::move(make_decoder)) {}

  arrow::Result<std::unique_ptr<PartDecoder>> MakeDecoder(const fs::Input& input,
                                                          const Part& first) override {
    DecoderStart start = StartOf(input, first);
    DecoderPool& home = first.offset > 0 ? for_later_parts_ : for_first_parts_;
    std::unique_ptr<json::Decoder> decoder = home.Take();
    if (decoder == nullptr) {
      ARROW_ASSIGN_OR_RAISE(decoder, make_decoder_(OptionsFor(start)));
    }
    return std::make_unique<RowDecoder>(std::move(decoder), std::move(start), home);
  }

 private:
  DecoderFactory make_decoder_;
  DecoderPool for_first_parts_;
  DecoderPool for_later_parts_;
};

}  // namespace

arrow::Result<std::unique_ptr<PartFormat>> DecodeText(std::shared_ptr<arrow::Schema> schema,
                                                      json::Options decoding,
                                                      json::DecoderMode mode,
                                                      const ReadOptions& options,
                                                      arrow::MemoryPool* pool) {
  const auto make_decoder = [pool, given = std::move(schema),
                             how = std::move(mode)](const json::Options& for_part) {
    return json::MakeDecoder(given, for_part, how, pool);
  };
  return DecodeText(make_decoder, std::move(decoding), options, pool);
}

arrow::Result<std::unique_ptr<PartFormat>> DecodeText(DecoderFactory make_decoder,
                                                      json::Options decoding,
                                                      const ReadOptions& options,
                                                      arrow::MemoryPool* pool) {
  ARROW_RETURN_NOT_OK(make_decoder(decoding));
  return std::make_unique<RowFormat>(std::move(make_decoder), std::move(decoding), options, pool);
}

}  // namespace broadhead::scan
