// One step of a RecordStream: a mark, a piece of the framing, a run of records or a broken one.

#include <algorithm>
#include <string>
#include <utility>

#include <arrow/util/string.h>

#include "base/options.h"
#include "broadhead/text.h"
#include "json/stream/framing/lone_record.h"
#include "json/stream/marks.h"
#include "json/stream/record_stream.h"

namespace broadhead::json {

arrow::Result<bool> RecordStream::Step(std::string_view text, bool is_last) {
  if (broken_.has_value()) return TakeBrokenRecord(*broken_, text, is_last);
  const bool was_at_top = framer_.at_top();
  if (text[0] != '{') {
    if (PassMark(text)) return true;
    if (was_at_top && !is_last && kByteOrderMark.starts_with(text)) return false;
    if (!LookForEvents(text, is_last)) return false;
  }
  return TakeStep(framer_.Look(text, is_last), was_at_top, text, is_last);
}

// Whether `text` starts with bytes that hold nothing, which are then passed.
bool RecordStream::PassMark(std::string_view text) {
  int64_t length = 0;
  if (text[0] == '\0' && !takes_only_json()) {
    length = std::ranges::find_if(text, [](char c) { return c != '\0'; }) - text.begin();
    nul_bytes_ += length;
  } else if (text[0] == kRecordSeparator && framer_.at_top() && !takes_only_json()) {
    length = 1;
    separator_end_ = cursor_.offset() + 1;
    framer_.AssumeRecords();
    event_detector_.reset();
  } else if (framer_.at_top() && text.starts_with(kByteOrderMark)) {
    // Joining files leaves the marks of the later ones between records.
    length = kByteOrderMark.size();
  }
  if (length > 0) cursor_.AdvanceUnseen(length);
  return length > 0;
}

// Also returns false if it finds them, since the text must then be filtered.
bool RecordStream::LookForEvents(std::string_view text, bool is_last) {
  if (!event_detector_.has_value()) return true;
  const EventDetector::Verdict verdict = event_detector_->Look(text, is_last);
  if (verdict == EventDetector::Verdict::kNeedsMore) return false;
  found_events_ = verdict == EventDetector::Verdict::kEvents;
  // Events may yet follow other text that is skipped, such as the headers of a response.
  if (found_events_ || event_detector_->passed_fields()) event_detector_.reset();
  return !found_events_;
}

arrow::Result<bool> RecordStream::TakeStep(Framer::Step step, bool was_at_top,
                                           std::string_view text, bool is_last) {
  switch (step) {
    case Framer::Step::kRecord:
      return TakeRecords(text, is_last);
    case Framer::Step::kPunctuation:
      event_detector_.reset();
      if (array_lines_.is_watching()) ARROW_RETURN_NOT_OK(WatchArrayLines(was_at_top));
      cursor_.Advance(1);
      return true;
    case Framer::Step::kLoneRecord:
      // The direct path would read on as in an array.
      was_cut_ = true;
      [[fallthrough]];
    case Framer::Step::kMember:
    case Framer::Step::kKey:
    case Framer::Step::kValue:
      return TakeTokens(step, text, is_last);
    case Framer::Step::kObject:
      return JudgeObject(text, is_last);
    case Framer::Step::kUnexpected:
      NoteError({.expected = framer_.expected()});
      return true;
    case Framer::Step::kNoRecords:
      return FailHere(std::string("the ") + (text[0] == '}' ? "object" : "array") +
                      " that ends here has no '" +
                      Printable(arrow::internal::JoinStrings(options_.records_path, ".")) +
                      "' to take the records from (see " + Mention(Option::kRecords) + ")");
    case Framer::Step::kNeedsMore:
      break;
  }
  return false;
}

arrow::Result<bool> RecordStream::JudgeObject(std::string_view text, bool is_last) {
  const ObjectPlace place = framer_.object_place();
  const bool is_record = is_verbatim_ || (is_whole_ && place == ObjectPlace::kOpening);
  std::optional<ObjectUse> use = ObjectUse::kRecord;
  if (!is_record) {
    ARROW_ASSIGN_OR_RAISE(use,
                          object_probe_.Judge(text, is_last, place, tokenizer_, options_, sink_));
  }
  if (!use.has_value()) return false;
  const Framer::Step step = framer_.UseObject(*use);
  if (step == Framer::Step::kPunctuation) {
    StopWatchingLines();
    StartAnew();
  }
  return TakeStep(step, /*was_at_top=*/false, text, is_last);
}

arrow::Result<bool> RecordStream::TakeRecords(std::string_view text, bool is_last) {
  const bool in_array = !framer_.at_top();
  if (in_array && !is_verbatim_) {
    const std::optional<bool> is_null_row = null_rows_.IsNullRow(text, cursor_.offset(), is_last);
    if (!is_null_row.has_value()) return false;
    if (*is_null_row) return TakeTokens(Framer::Step::kMember, text, is_last);
  }
  was_cut_ = was_cut_ || watches_first_record_;
  if (needs_tape_ || watches_first_record_) return TakeTokens(Framer::Step::kRecord, text, is_last);
  ARROW_ASSIGN_OR_RAISE(const DirectRun run, sink_.TakeDirectly(cursor_, in_array));
  if (run.line_ends != DirectRun::kUncounted) cursor_.SetKnownLineEnds(run.bytes, run.line_ends);
  if (run.bytes > 0) EndRecord(run.bytes);
  needs_tape_ = run.stuck;
  return run.bytes > 0 ? true : TakeTokens(Framer::Step::kRecord, text, is_last);
}

arrow::Result<bool> RecordStream::TakeTokens(Framer::Step step, std::string_view text,
                                             bool is_last) {
  ARROW_ASSIGN_OR_RAISE(const Progress progress, tokenizer_.Continue(text, is_last));
  if (progress == Progress::kNeedsMore) {
    was_cut_ = true;
    return false;
  }
  if (progress == Progress::kFailed) {
    SyntaxError error = tokenizer_.error();
    if (error.offset == 0 && framer_.at_top()) error.expected = Expect::kRecord;
    NoteError(error);
    return true;
  }

  const Record record = tokenizer_.record(text);
  const Token& root = record.root();
  if (root.length > options_.max_record_bytes) return FailTooLong();
  const bool is_number = root.kind == TokenKind::kInteger || root.kind == TokenKind::kFraction;
  if (is_number && root.length == text.size() && !framer_.at_top()) {
    // The input ends here, perhaps before the number's last digits.
    NoteError({.kind = SyntaxError::Kind::kCutOff});
    return true;
  }
  if (step == Framer::Step::kRecord || step == Framer::Step::kLoneRecord)
    return TakeRecord(record, is_last);
  if (step == Framer::Step::kMember) {
    ARROW_RETURN_NOT_OK(framer_.in_keyed_object()
                            ? made_row_.MakeOfMember(record, framer_.object_use())
                            : made_row_.MakeEmpty());
    ARROW_RETURN_NOT_OK(TakeMadeRow(root.length));
    return true;
  }
  if (step == Framer::Step::kKey) {
    std::string_view key;
    ARROW_RETURN_NOT_OK(strings_.Read(record, root, &key));
    framer_.PassKey(key);
    if (framer_.in_keyed_object()) made_row_.SetKey(record.Source(root));
  } else {
    framer_.PassValue();
  }
  cursor_.Advance(root.length);
  StartAnew();
  return true;
}

arrow::Result<bool> RecordStream::TakeRecord(const Record& record, bool is_last) {
  const int64_t length = record.root().length;
  // When junk is skipped, a part of it must not pass for a row.
  if (options_.on_bad_row != OnBadRow::kFail && framer_.at_top() &&
      record.root().kind != TokenKind::kObject) {
    const std::string_view after = record.text.substr(length);
    if (!is_last && !HasLookahead(after)) return false;
    if (const size_t junk = FindJunkAfterValue(after); junk != std::string_view::npos) {
      NoteError({.offset = length + static_cast<int64_t>(junk)});
      return true;
    }
  }
  if (watches_first_record_) {
    rows_suggestion_ = SuggestRows(record, !framer_.at_top(), options_);
    first_record_end_ = cursor_.offset() + length;
  }
  ARROW_RETURN_NOT_OK(sink_.Take(record, cursor_, was_cut_));
  EndRecord(length);
  return true;
}

// The row stands for the `length` bytes at the cursor.
arrow::Status RecordStream::TakeMadeRow(int64_t length) {
  const std::string_view text = made_row_.text();
  Cursor made = cursor_.Over(text, made_row_.lead());
  ARROW_ASSIGN_OR_RAISE(const DirectRun run, sink_.TakeDirectly(made, /*in_array=*/false));
  if (run.bytes == 0) {
    made_row_tokenizer_.Reset();
    ARROW_ASSIGN_OR_RAISE(const Progress progress,
                          made_row_tokenizer_.Continue(text, /*is_last=*/true));
    if (progress != Progress::kComplete) {
      // Under "value", the member is a level deeper.
      NoteError({.kind = SyntaxError::Kind::kTooDeep});
      return arrow::Status::OK();
    }
    ARROW_RETURN_NOT_OK(sink_.Take(made_row_tokenizer_.record(text), made, /*was_cut=*/false));
  }
  EndRecord(length);
  return arrow::Status::OK();
}

arrow::Result<bool> RecordStream::TakeBrokenRecord(BrokenRecord& broken, std::string_view text,
                                                   bool is_last) {
  const bool at_top = framer_.at_top();
  std::optional<int64_t> length = Resync::kUnknownLength;
  if (!at_top && !takes_only_json()) {
    length = broken.LengthIfCutOff(text, is_last);
  } else if (at_top && skips_text() && (framer_.framing() == Framing::kRecords || text[0] != '{')) {
    // An object where an array should be is no junk, but a sign of the wrong framing.
    length = broken.Length(text, is_last);
  }
  if (!length.has_value()) return false;
  const std::optional<std::string> advice =
      at_top && !takes_only_json() ? broken.Advice(text, is_last, options_) : "";
  if (!advice.has_value()) return false;
  std::optional<DataError> error = broken.Report(text, is_last, cursor_, options_);
  if (!error.has_value()) return false;
  error->reason += *advice;

  const bool has_end = *length != Resync::kUnknownLength;
  if (!has_end || !skips_text()) {
    if (has_end) error->reason += AdviceOnCut();
    if (skips_text()) {
      error->reason +=
          "; it cannot be skipped, since the text does not show where the next record begins";
    }
    return error->ToStatus();
  }
  sink_.RejectText(*error, text.substr(0, *length));
  cursor_.Advance(*length);
  end_offset_ = cursor_.offset();
  told_of_cut_ = !at_top;
  framer_.PassJunk();
  StartAnew();
  return true;
}

// The cursor is at a bracket or a comma of a top-level array.
arrow::Status RecordStream::WatchArrayLines(bool was_at_top) {
  if (was_at_top) {
    array_lines_.Open(cursor_.PlaceAt(0, options_.source));
    return RequireClearFraming();
  }
  if (framer_.at_top()) array_lines_.Close(cursor_.PlaceAt(0, "").line);
  return arrow::Status::OK();
}

arrow::Status RecordStream::RequireClearFraming() const {
  if (!array_lines_.is_ambiguous()) return arrow::Status::OK();
  return DataError{array_lines_.second(), "",
                   "each line holds an array of objects, which can be read in two ways. Give " +
                       Mention(Option::kFraming, "records") + " for a row for each line, or " +
                       Mention(Option::kFraming, "array") + " for a row for each object",
                   ""}
      .ToStatus();
}

void RecordStream::NoteError(const SyntaxError& error) {
  Resync::Start start{.indentation = cursor_.PlaceAt(0, "").column - 1,
                      .has_separator = separator_end_ == cursor_.offset(),
                      .expects_lines = expects_lines_};
  // A part that starts within an array does not know the columns of its first line.
  if (framer_.at_top() && framer_.framing() != Framing::kRecords) start.indentation = 0;
  if (events_) start.indentation = std::max(start.indentation, kEventIndentation);
  broken_.emplace(error, start, options_.max_record_bytes);
}

void RecordStream::EndRecord(int64_t length) {
  cursor_.Advance(length);
  end_offset_ = cursor_.offset();
  framer_.PassRecord();
  array_lines_.NoteRecord();
  event_detector_.reset();
  watches_first_record_ = false;
  StartAnew();
}

void RecordStream::StartAnew() {
  tokenizer_.Reset();
  object_probe_ = {};
  broken_.reset();
  needs_tape_ = false;
  was_cut_ = false;
}

arrow::Status RecordStream::FailHere(std::string reason) {
  return DataError{cursor_.PlaceAt(0, options_.source), "", std::move(reason), ""}.ToStatus();
}

arrow::Status RecordStream::FailTooLong() {
  return FailHere("the record that starts here is longer than the limit of " +
                  std::to_string(options_.max_record_bytes) + " bytes (" +
                  Mention(Option::kMaxRecordBytes) + ")");
}

}  // namespace broadhead::json
