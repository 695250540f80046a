// What the two ways to read JSON text share: decode_text.h gives rows, and summarize_text.h a
// summary for inference.

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "broadhead/reader.h"
#include "json/internal.h"
#include "json/stream/record_stream.h"
#include "scan/json/cutting/text_cutter.h"
#include "scan/pipeline/part.h"

namespace broadhead::scan {

/// Where a decoder starts, and what it must take for granted there.
struct DecoderStart {
  std::string source;
  int64_t offset;
  Cut cut;
  /// The framing that a decoder takes for granted at a cut before a record.
  json::Framing framing_at_cuts;
  bool guesses_framing;
  /// Whether to say how to get more rows, if the input gives only one.
  bool warns_of_one_row;
  /// Followed files must have each record on one line.
  bool expects_lines;
  arrow::MemoryPool* pool;
};

/// Feeds the text of parts to a json::Decoder or a json::Summary.
template <typename Parser>
class TextDecoder : public PartDecoder {
 public:
  TextDecoder(std::unique_ptr<Parser> parser, DecoderStart start)
      : parser_(std::move(parser)), start_(std::move(start)) {
    if (start_.cut == Cut::kBeforeItem) stream().StartAtItem(start_.guesses_framing);
    if (start_.warns_of_one_row) stream().WatchFirstRecord();
    if (start_.expects_lines) stream().ExpectLines();
  }

  // The end of a part ends a batch, so that batches end at the same places whoever decodes it.
  ScanBatch Next(const Part& part) final {
    const int64_t fed_before = fed_;
    const arrow::Result<bool> ends_part = part.files.empty() ? FeedText(part) : FeedFiles(part);
    ScanBatch batch = Flush();
    if (!ends_part.ok()) batch.status = ends_part.status();
    batch.json_bytes = fed_ - fed_before;
    batch.ends_part = ends_part.ok() && *ends_part;
    if (batch.ends_part) {
      fed_ = 0;
      scratch_ = nullptr;
    }
    return batch;
  }

  Cut cut() const final {
    if (!stream().can_hand_over()) return Cut::kNone;
    if (stream().at_item()) return Cut::kBeforeItem;
    return parser_->between_records() && parser_->framing() == start_.framing_at_cuts
               ? Cut::kBeforeRecord
               : Cut::kNone;
  }

  Position position() const final {
    const Place place = parser_->place();
    return {place.line - 1, place.column - 1, stream().watches_lines()};
  }

  bool AgreesWith(const PartDecoder& earlier) const final {
    const auto& other = static_cast<const TextDecoder&>(earlier);
    return parser_->row_shape() == other.parser_->row_shape() &&
           stream().AgreesWith(other.stream());
  }

  void StartedAt(const Position& position) final {
    if (!position.watches_lines) stream().StopWatchingLines();
  }

 protected:
  /// As in json::Decoder.
  virtual arrow::Result<int64_t> Feed(std::string_view bytes) = 0;
  virtual arrow::Status Finish() { return parser_->Finish(); }
  virtual arrow::Status Placed(const arrow::Status& status) const { return status; }
  virtual bool full() const { return false; }
  virtual ScanBatch Flush() = 0;

  /// Goes from a file of a run, which is finished, to the start of the one that is now `source`.
  virtual arrow::Status StartNextFile() = 0;
  /// Whether the batch holds something that names the file at hand.
  virtual bool MustFlushFile() const { return false; }

  Parser& parser() const { return *parser_; }
  std::unique_ptr<Parser> ReplaceParser(std::unique_ptr<Parser> other) {
    return std::exchange(parser_, std::move(other));
  }
  json::RecordStream& stream() const { return json::StreamOf(*parser_); }
  const DecoderStart& start() const { return start_; }

 private:
  // Both feed until the batch is full, and return whether they have come to the end of the part.

  arrow::Result<bool> FeedText(const Part& part) {
    while (fed_ < part.size && !full()) {
      if (piece_.empty()) {
        ARROW_ASSIGN_OR_RAISE(piece_, ReadPiece(part, fed_, scratch_, start_.pool));
      }
      ARROW_RETURN_NOT_OK(FeedPiece());
    }
    // The end of the input may complete a record, which needs room.
    if (full()) return false;
    if (part.ending == Part::Ending::kEndOfInput) ARROW_RETURN_NOT_OK(Finish());
    if (part.ending != Part::Ending::kEndOfSplit) return true;
    // Only records are split, but a first split of empty arrays does not show it.
    if (start_.guesses_framing && !parser_->between_records()) {
      ARROW_RETURN_NOT_OK(Placed(stream().AssumeRecords()));
      if (full()) return false;
    }
    if (parser_->between_records()) return true;
    return WrongSplit(start_.source, part.offset + part.size, "end");
  }

  arrow::Result<bool> FeedFiles(const Part& part) {
    if (pieces_ == nullptr) {
      ARROW_ASSIGN_OR_RAISE(fs::PieceReader reader, fs::PieceReader::Make(start_.pool));
      pieces_ = std::make_unique<fs::PieceReader>(std::move(reader));
    }
    while (!full()) {
      if (file_ == nullptr) ARROW_RETURN_NOT_OK(OpenNextFile(part));
      if (piece_.empty()) {
        ARROW_ASSIGN_OR_RAISE(piece_, pieces_->Next(*file_));
      }
      if (!piece_.empty()) {
        ARROW_RETURN_NOT_OK(FeedPiece());
        continue;
      }
      file_ = nullptr;
      ARROW_RETURN_NOT_OK(Finish());
      if (files_opened_ == part.files.size()) return true;
      if (MustFlushFile()) break;
    }
    return false;
  }

  arrow::Status OpenNextFile(const Part& part) {
    fs::Input file = part.files[files_opened_];
    start_.source = file.name();
    if (files_opened_++ > 0) ARROW_RETURN_NOT_OK(StartNextFile());
    return file.Open(fs::Input::Pass::kLast).Value(&file_);
  }

  arrow::Status FeedPiece() {
    ARROW_ASSIGN_OR_RAISE(const int64_t used, Feed(piece_));
    piece_.remove_prefix(used);
    fed_ += used;
    return arrow::Status::OK();
  }

  std::unique_ptr<Parser> parser_;
  DecoderStart start_;

  /// How many bytes of the part at hand are fed, and the next of them.
  int64_t fed_ = 0;
  std::string_view piece_;
  std::unique_ptr<arrow::Buffer> scratch_;

  // For a run of files.
  size_t files_opened_ = 0;
  std::shared_ptr<fs::Input::Stream> file_;
  std::unique_ptr<fs::PieceReader> pieces_;
};

class TextFormat : public PartFormat {
 public:
  TextFormat(json::Options decoding, const ReadOptions& options, arrow::MemoryPool* pool)
      : decoding_(std::move(decoding)), options_(options), pool_(pool) {}

  std::unique_ptr<Cutter> MakeCutter(size_t index, const PassInput& input) final {
    if (index == 0 && !input.range.has_value()) first_input_ = input.input.name();
    return std::make_unique<TextCutter>(input, has_envelope(), options_, pool_);
  }

 protected:
  DecoderStart StartOf(const fs::Input& input, const Part& first) const {
    const bool are_items = has_envelope() || decoding_.framing == json::Framing::kArray;
    return {.source = input.name(),
            .offset = first.offset,
            .cut = first.cut,
            .framing_at_cuts = are_items ? json::Framing::kArray : json::Framing::kRecords,
            .guesses_framing = json::GuessesFraming(decoding_),
            .warns_of_one_row = first.offset == 0 && decoding_.framing == json::Framing::kAuto &&
                                input.name() == first_input_,
            .expects_lines = input.follower() != nullptr,
            .pool = pool_};
  }

  /// A decoder that starts past offset 0 cannot see how the input opens.
  json::Options OptionsFor(const DecoderStart& start) const {
    json::Options options = decoding_;
    options.start_offset = 0;
    if (start.offset > 0) options.framing = start.framing_at_cuts;
    return options;
  }

 private:
  bool has_envelope() const { return !decoding_.records_path.empty(); }

  json::Options decoding_;
  /// Only the first input gets the notice of a single row. Set before any decoder is made.
  std::optional<std::string> first_input_;
  const ReadOptions& options_;
  arrow::MemoryPool* pool_;
};

}  // namespace broadhead::scan
