#include "scan/json/summarize_text.h"

#include <utility>

#include "scan/json/text_format.h"

namespace broadhead::scan {
namespace {

// Roughly what a summary holds.
constexpr int64_t kSummaryBytes = 256 << 10;

class Summarizer final : public TextDecoder<json::Summary> {
 public:
  Summarizer(std::unique_ptr<json::Summary> summary, DecoderStart from, json::Options options)
      : TextDecoder(std::move(summary), std::move(from)), options_(std::move(options)) {}

  ScanBatch Retire() override {
    ScanBatch batch;
    batch.status = Append(ReplaceParser(nullptr), earlier_files_);
    batch.summary = std::move(earlier_files_);
    batch.bytes_held = kSummaryBytes;
    return batch;
  }

 private:
  arrow::Result<int64_t> Feed(std::string_view bytes) override {
    ARROW_RETURN_NOT_OK(parser().Feed(bytes));
    return std::ssize(bytes);
  }

  arrow::Status StartNextFile() override {
    options_.source = start().source;
    ARROW_ASSIGN_OR_RAISE(auto next, json::Summary::Make(options_, start().pool));
    return Append(ReplaceParser(std::move(next)), earlier_files_);
  }

  ScanBatch Flush() override {
    const int64_t rows = parser().rows() + (earlier_files_ ? earlier_files_->rows() : 0);
    ScanBatch batch;
    batch.statistics.rows = rows - std::exchange(flushed_rows_, rows);
    return batch;
  }

  json::Options options_;
  std::unique_ptr<json::Summary> earlier_files_;
  int64_t flushed_rows_ = 0;
};

class SummaryFormat final : public TextFormat {
 public:
  using TextFormat::TextFormat;

  arrow::Result<std::unique_ptr<PartDecoder>> MakeDecoder(const fs::Input& input,
                                                          const Part& first) override {
    DecoderStart start = StartOf(input, first);
    json::Options options = OptionsFor(start);
    options.source = input.name();
    options.start_offset = first.offset;
    ARROW_ASSIGN_OR_RAISE(auto summary, json::Summary::Make(options, start.pool));
    return std::make_unique<Summarizer>(std::move(summary), std::move(start), std::move(options));
  }
};

}  // namespace

std::unique_ptr<PartFormat> SummarizeText(const ReadOptions& options, arrow::MemoryPool* pool) {
  return std::make_unique<SummaryFormat>(options.json, options, pool);
}

arrow::Status Append(std::unique_ptr<json::Summary> later, std::unique_ptr<json::Summary>& whole) {
  if (whole != nullptr) return whole->Merge(*later);
  whole = std::move(later);
  return arrow::Status::OK();
}

}  // namespace broadhead::scan
