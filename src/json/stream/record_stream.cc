#include "json/stream/record_stream.h"

#include <algorithm>
#include <string>

#include "base/options.h"
#include "broadhead/text.h"
#include "json/scan/delimiters.h"
#include "simd/text/lines.h"
#include "simd/text/padding.h"

namespace broadhead::json {
namespace {

// Enough that a usual record is whole in the first piece copied, and little beside a usual buffer.
constexpr int64_t kEdgeBytes = 8 << 10;

arrow::Status RequireRange(std::string_view name, int64_t value, int64_t most) {
  if (value >= 1 && value <= most) return arrow::Status::OK();
  return AsUsageError(arrow::Status::Invalid(name, " must be from 1 to ", most, ", not ", value));
}

// find_first_not_of would call memchr for each byte.
int64_t LeadingWhitespace(std::string_view text) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t' || IsLineEnd(c); };
  return std::ranges::find_if_not(text, is_space) - text.begin();
}

}  // namespace

arrow::Status ValidateOptions(const Options& options) {
  if (options.start_offset < 0) {
    return AsUsageError(arrow::Status::Invalid("start_offset must not be negative"));
  }
  ARROW_RETURN_NOT_OK(RequireRange("max_depth", options.max_depth, INT32_MAX - 1));
  ARROW_RETURN_NOT_OK(RequireRange("max_columns", options.max_columns, INT32_MAX));
  ARROW_RETURN_NOT_OK(RequireRange("batch_rows", options.batch_rows, INT64_MAX));
  ARROW_RETURN_NOT_OK(RequireRange("batch_bytes", options.batch_bytes, int64_t{1} << 29));
  // A batch that is all but full takes one more record, and its offsets have 32 bits.
  return RequireRange("max_record_bytes", options.max_record_bytes,
                      INT32_MAX - options.batch_bytes);
}

RecordStream::RecordStream(const Options& options, RecordSink& sink, arrow::MemoryPool* pool)
    : options_(options),
      sink_(sink),
      cursor_(options.start_offset),
      tokenizer_(options, pool),
      strings_(pool),
      carry_(pool),
      framer_(options),
      array_lines_(false),
      null_rows_(options.row_shape),
      made_row_(pool),
      made_row_tokenizer_(options, pool) {
  Reset();
}

void RecordStream::Reset() {
  cursor_ = Cursor(options_.start_offset);
  carry_.Clear();
  framer_ = Framer(options_);
  array_lines_ = ArrayLines(GuessesFraming(options_));
  null_rows_ = NullRows(options_.row_shape);
  event_detector_.reset();
  if (options_.framing == Framing::kAuto && !is_verbatim_) event_detector_.emplace();
  found_events_ = false;
  events_.reset();
  if (options_.framing == Framing::kEvents) events_.emplace();
  StartAnew();
  is_whole_ = told_of_cut_ = watches_first_record_ = false;
  end_offset_ = options_.start_offset;
  separator_end_ = first_record_end_ = -1;
  failure_ = arrow::Status::OK();
}

void RecordStream::ReadVerbatim() {
  is_verbatim_ = true;
  event_detector_.reset();
}

Framing RecordStream::framing() const {
  if (events_) return Framing::kEvents;
  return event_detector_ ? Framing::kAuto : framer_.framing();
}

arrow::Status RecordStream::AssumeRecords() {
  ARROW_RETURN_NOT_OK(failure_);
  event_detector_.reset();
  framer_.AssumeRecords();
  return failure_ = ConsumeCarry(/*is_last=*/false);
}

void RecordStream::StartAtItem(bool watches_lines) {
  framer_.StartAtItem();
  event_detector_.reset();
  array_lines_ = ArrayLines(watches_lines);
  array_lines_.Open(place());
  array_lines_.NoteRecord();
}

arrow::Result<int64_t> RecordStream::Feed(std::string_view bytes) {
  ARROW_RETURN_NOT_OK(failure_);
  arrow::Result<int64_t> used = events_ ? FeedEvents(*events_, bytes) : FeedPieces(bytes);
  failure_ = used.status();
  return used;
}

arrow::Status RecordStream::Finish() {
  if (failure_.ok()) failure_ = ConsumeRest();
  return failure_;
}

std::optional<DataError> RecordStream::Abandon() {
  std::string_view held = carry_.view();
  if (!failure_.ok() || FirstLine(held).size() == held.size()) return std::nullopt;
  held = held.substr(0, held.find_last_not_of(kWhitespace) + 1);
  const int64_t lines = simd::CountLineEnds(held, /*after_cr=*/false) + 1;
  DataError error{place(), "",
                  "the reading was stopped before it was clear where this record ends, so " +
                      broadhead::internal::Counted(lines, "line") + " from here gave no row",
                  Excerpt(held, 0)};
  if (skips_text()) sink_.RejectText(error, held);
  return error;
}

arrow::Status RecordStream::FeedWhole(std::string_view bytes) {
  Reset();
  is_whole_ = true;
  event_detector_.reset();
  ARROW_RETURN_NOT_OK(events_ ? events_->Append(bytes, carry_) : carry_.Append(bytes));
  arrow::Status status = ConsumeRest();
  if (const DataError* error = FindDataError(status);
      error && options_.on_bad_row != OnBadRow::kFail) {
    sink_.RejectText(*error, bytes.substr(cursor_.offset() - options_.start_offset));
    return arrow::Status::OK();
  }
  return status;
}

arrow::Result<int64_t> RecordStream::FeedPieces(std::string_view bytes) {
  const auto size = static_cast<int64_t>(bytes.size());
  const int64_t middle_end = size - simd::kPaddingAfter;
  int64_t used = 0;
  bool middle_done = false;
  while (used < size && !found_events_ && !sink_.IsFull(end_offset_)) {
    // Where the carry's bytes start in this piece; negative if some are from an earlier one.
    const int64_t resume = used - carry_.size();
    if (!middle_done && resume >= simd::kPaddingBefore && used < middle_end) {
      carry_.Clear();
      const std::string_view middle = bytes.substr(resume, middle_end - resume);
      ARROW_ASSIGN_OR_RAISE(const int64_t consumed, Consume(middle, /*is_last=*/false));
      used = resume + consumed;
      middle_done = true;
      continue;
    }
    const std::string_view edge =
        bytes.substr(used, middle_done ? size : std::max(kEdgeBytes, carry_.size()));
    ARROW_RETURN_NOT_OK(carry_.Append(edge));
    used += edge.size();
    ARROW_RETURN_NOT_OK(ConsumeCarry(/*is_last=*/false));
  }
  if (!found_events_ && !sink_.IsFull(end_offset_)) return used;
  // What a full batch left unread goes back to the caller, and what opens events to their filter.
  const int64_t unread = std::min(used, carry_.size());
  carry_.DropBack(unread);
  used -= unread;
  if (!found_events_) return used;
  ARROW_RETURN_NOT_OK(StartEvents());
  ARROW_ASSIGN_OR_RAISE(const int64_t filtered, Feed(bytes.substr(used)));
  return used + filtered;
}

// Filtered text cannot go back to the caller, so it is read a line at a time, and only once the
// records that a full batch left are taken.
arrow::Result<int64_t> RecordStream::FeedEvents(EventFilter& events, std::string_view bytes) {
  ARROW_RETURN_NOT_OK(ConsumeCarry(/*is_last=*/false));
  size_t used = 0;
  while (used < bytes.size() && !sink_.IsFull(end_offset_)) {
    // The last byte goes alone, so that the caller comes back for such records.
    const int64_t all_but_one = bytes.size() - used - 1;
    const std::string_view edge =
        bytes.substr(used, std::clamp<int64_t>(all_but_one, 1, kEdgeBytes));
    const std::string_view line = edge.substr(0, FirstLine(edge).size() + 1);
    ARROW_RETURN_NOT_OK(events.Append(line, carry_));
    used += line.size();
    ARROW_RETURN_NOT_OK(ConsumeCarry(/*is_last=*/false));
  }
  return used;
}

arrow::Status RecordStream::StartEvents() {
  found_events_ = false;
  framer_.AssumeRecords();
  const std::string opening(carry_.view());
  carry_.Clear();
  return events_.emplace().Append(opening, carry_);
}

arrow::Status RecordStream::ConsumeCarry(bool is_last) {
  ARROW_ASSIGN_OR_RAISE(const int64_t consumed, Consume(carry_.view(), is_last));
  carry_.DropFront(consumed);
  return arrow::Status::OK();
}

arrow::Status RecordStream::ConsumeRest() {
  if (events_) ARROW_RETURN_NOT_OK(events_->Finish(carry_));
  ARROW_RETURN_NOT_OK(ConsumeCarry(/*is_last=*/true));
  if (found_events_) {
    ARROW_RETURN_NOT_OK(StartEvents());
    return ConsumeRest();
  }
  return framer_.at_top() ? RequireClearFraming() : EndInsideContainer();
}

arrow::Result<int64_t> RecordStream::Consume(std::string_view window, bool is_last) {
  // Nothing looks further than this, so that a limit is met alike however the stream is cut.
  const size_t horizon = options_.max_record_bytes + kErrorLookahead;
  cursor_.Open(window);
  arrow::Result<bool> went_on = true;
  while (went_on.ok() && *went_on && (is_last || !sink_.IsFull(end_offset_))) {
    cursor_.Advance(LeadingWhitespace(cursor_.rest()));
    cursor_.CountLinesIfDue();
    const std::string_view rest = cursor_.rest();
    if (rest.empty()) break;
    went_on = Step(rest.substr(0, horizon), is_last && rest.size() <= horizon);
    if (went_on.ok() && !*went_on && !found_events_ && rest.size() > horizon)
      went_on = FailTooLong();
  }
  const int64_t consumed = window.size() - cursor_.rest().size();
  cursor_.Close();
  ARROW_RETURN_NOT_OK(went_on.status());
  return consumed;
}

arrow::Status RecordStream::EndInsideContainer() {
  if (told_of_cut_) return arrow::Status::OK();
  DataError error{cursor_.PlaceAt(0, options_.source), "",
                  "the input ends before the array or envelope that holds the records is closed",
                  ""};
  if (skips_text()) {
    sink_.RejectText(error, "");
    told_of_cut_ = true;
    return arrow::Status::OK();
  }
  if (!takes_only_json()) error.reason += AdviceOnCut();
  return error.ToStatus();
}

}  // namespace broadhead::json
