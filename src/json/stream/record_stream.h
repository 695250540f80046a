// Cuts a stream of bytes into records. Decoding, inference and the public tape all sit on it.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <arrow/result.h>

#include "broadhead/error.h"
#include "broadhead/json/options.h"
#include "json/scan/padded_text.h"
#include "json/stream/broken_record.h"
#include "json/stream/cursor.h"
#include "json/stream/framing/array_lines.h"
#include "json/stream/framing/events.h"
#include "json/stream/framing/framer.h"
#include "json/stream/framing/made_row.h"
#include "json/stream/framing/null_rows.h"
#include "json/stream/framing/object_probe.h"
#include "json/stream/record_sink.h"
#include "json/tape/record.h"
#include "json/tape/tokenizer.h"

namespace broadhead::json {

/// Fails with a usage error if an option is out of range.
arrow::Status ValidateOptions(const Options& options);

/// Scanners need padded text, which callers do not give. So the middle of each piece is read where
/// it lies, padded by its own edges, and the edges are read from a padded copy: the carry. A record
/// that a piece cuts off waits there for its rest.
///
/// record_stream.cc moves the bytes, and record_steps.cc reads them a step at a time.
class RecordStream {
 public:
  /// The options and the sink must outlive the stream.
  RecordStream(const Options& options, RecordSink& sink, arrow::MemoryPool* pool);

  /// As in Decoder.
  arrow::Result<int64_t> Feed(std::string_view bytes);
  arrow::Status Finish();
  void Reset();

  /// In place of Finish, for an input that is stopped. If whole lines wait for more text to show
  /// where their record ends, says so. Where bad rows are skipped they are also a reject.
  std::optional<DataError> Abandon();

  /// Reads a message, which is JSON and nothing else. After a syntax error, all the rest of it is
  /// one bad record.
  arrow::Status FeedWhole(std::string_view bytes);

  /// Takes only JSON, and gives the sink only records that stand in the text as they are.
  void ReadVerbatim();
  /// For an input that promises a line for each record, so that a broken one holds back few others.
  void ExpectLines() { expects_lines_ = true; }

  /// For a part of an input: begins just after a comma of the array of records. `watches_lines`
  /// says whether that may be the first of the arrays that ArrayLines looks for.
  void StartAtItem(bool watches_lines);
  /// Whether another stream can begin here in that way.
  bool at_item() const {
    return carry_.empty() && framer_.at_item() && !array_lines_.is_past_first_array();
  }
  /// Whether it has learned nothing that a stream which begins here would lack.
  bool can_hand_over() const { return !events_ && framer_.object_use() == ObjectUse::kUndecided; }
  /// Whether it has read as `earlier` would have, had that read on.
  bool AgreesWith(const RecordStream& earlier) const {
    return null_rows_.AgreesWith(earlier.null_rows_);
  }
  bool watches_lines() const { return array_lines_.is_in_first_line(place().line); }
  void StopWatchingLines() { array_lines_ = ArrayLines(false); }
  /// For a part that is known to hold records: ends any look ahead for the framing.
  arrow::Status AssumeRecords();

  /// Has the next record looked at for rows_suggestion.
  void WatchFirstRecord() { watches_first_record_ = true; }
  /// As SuggestRows gave it for that record. Empty once another has come.
  std::string_view rows_suggestion() const {
    return end_offset_ == first_record_end_ ? rows_suggestion_ : std::string_view();
  }

  int64_t end_offset() const { return end_offset_; }
  Place place() const { return cursor_.ClosedAt(options_.source); }
  Framing framing() const;
  bool between_records() const {
    return carry_.empty() && framer_.at_top() && !(events_ && events_->holds_text());
  }
  /// How many were passed over between records. Reset keeps the count.
  int64_t nul_bytes() const { return nul_bytes_; }

 private:
  arrow::Result<int64_t> FeedPieces(std::string_view bytes);
  arrow::Result<int64_t> FeedEvents(EventFilter& events, std::string_view bytes);
  arrow::Status StartEvents();
  arrow::Status ConsumeCarry(bool is_last);
  arrow::Status ConsumeRest();
  arrow::Result<int64_t> Consume(std::string_view window, bool is_last);
  arrow::Status EndInsideContainer();

  // Each of these returns false if it needs more text.
  arrow::Result<bool> Step(std::string_view text, bool is_last);
  bool LookForEvents(std::string_view text, bool is_last);
  arrow::Result<bool> TakeStep(Framer::Step step, bool was_at_top, std::string_view text,
                               bool is_last);
  arrow::Result<bool> JudgeObject(std::string_view text, bool is_last);
  arrow::Result<bool> TakeRecords(std::string_view text, bool is_last);
  arrow::Result<bool> TakeTokens(Framer::Step step, std::string_view text, bool is_last);
  arrow::Result<bool> TakeRecord(const Record& record, bool is_last);
  arrow::Result<bool> TakeBrokenRecord(BrokenRecord& broken, std::string_view text, bool is_last);

  bool PassMark(std::string_view text);
  arrow::Status TakeMadeRow(int64_t length);
  arrow::Status WatchArrayLines(bool was_at_top);
  arrow::Status RequireClearFraming() const;
  void NoteError(const SyntaxError& error);
  void EndRecord(int64_t length);
  void StartAnew();
  arrow::Status FailHere(std::string reason);
  arrow::Status FailTooLong();

  bool takes_only_json() const { return is_whole_ || is_verbatim_; }
  bool skips_text() const { return options_.on_bad_row != OnBadRow::kFail && !is_whole_; }

  const Options& options_;
  RecordSink& sink_;
  Cursor cursor_;
  Tokenizer tokenizer_;
  StringReader strings_;
  PaddedText carry_;

  Framer framer_;
  ArrayLines array_lines_;
  NullRows null_rows_;
  ObjectProbe object_probe_;
  MadeRow made_row_;
  Tokenizer made_row_tokenizer_;
  /// Set until the text has shown whether it is events.
  std::optional<EventDetector> event_detector_;
  /// They have just been found, and the text at hand is not filtered yet.
  bool found_events_ = false;
  std::optional<EventFilter> events_;

  std::optional<BrokenRecord> broken_;
  /// The direct path has had its turn at the next record.
  bool needs_tape_ = false;
  /// The record at hand came in pieces, or was kept from the direct path, and so is no handover.
  bool was_cut_ = false;
  /// The text is a message, from FeedWhole.
  bool is_whole_ = false;
  bool is_verbatim_ = false;
  bool expects_lines_ = false;
  /// The input ends inside an array or an envelope, and a reject has said so.
  bool told_of_cut_ = false;
  int64_t end_offset_ = 0;
  int64_t separator_end_ = -1;
  int64_t nul_bytes_ = 0;

  bool watches_first_record_ = false;
  std::string rows_suggestion_;
  int64_t first_record_end_ = -1;
  arrow::Status failure_;
};

}  // namespace broadhead::json
