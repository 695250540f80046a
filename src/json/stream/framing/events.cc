#include "json/stream/framing/events.h"

#include <algorithm>
#include <array>

#include <arrow/result.h>

#include "json/scan/delimiters.h"
#include "json/stream/marks.h"

namespace broadhead::json {
namespace {

constexpr std::string_view kDataField = "data:";
// The last is a comment.
constexpr std::array<std::string_view, 4> kOtherFields = {"event:", "id:", "retry:", ":"};
constexpr std::string_view kEndOfEvents = "[DONE]";

// Holds a byte order mark, a few spaces and "data: [DONE]".
constexpr size_t kHeadBytes = 32;

bool IsOtherField(std::string_view line) {
  return std::ranges::any_of(kOtherFields, [&](auto field) { return line.starts_with(field); });
}

bool MayBecomeField(std::string_view start) {
  return kDataField.starts_with(start) ||
         std::ranges::any_of(kOtherFields, [&](auto field) { return field.starts_with(start); });
}

std::string_view WithoutIndentation(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t"), text.size()));
}

}  // namespace

EventDetector::Verdict EventDetector::Look(std::string_view text, bool is_last) {
  const Verdict at_end = is_last ? Verdict::kOtherText : Verdict::kNeedsMore;
  for (;; in_field_ = true) {
    if (in_field_) looked_to_ += FirstLine(text.substr(looked_to_)).size();
    if (looked_to_ == text.size()) return at_end;
    in_field_ = false;
    looked_to_ = std::min(text.find_first_not_of(kWhitespace, looked_to_), text.size());
    const std::string_view line = text.substr(looked_to_);
    if (line.starts_with(kDataField)) return Verdict::kEvents;
    if (!IsOtherField(line)) return MayBecomeField(line) ? at_end : Verdict::kOtherText;
  }
}

arrow::Status EventFilter::Append(std::string_view text, PaddedText& out) {
  while (!text.empty()) {
    std::string_view line = FirstLine(text);
    text.remove_prefix(line.size());
    if (state_ == State::kInHead) {
      const std::string_view more = line.substr(0, kHeadBytes - head_.size());
      head_ += more;
      line.remove_prefix(more.size());
      if (head_.size() < kHeadBytes && text.empty()) break;
      ARROW_RETURN_NOT_OK(PassHead(out));
    }
    ARROW_ASSIGN_OR_RAISE(char* end, out.Extend(std::ssize(line) + 1));
    end = state_ == State::kKeeping ? std::ranges::copy(line, end).out
                                    : std::fill_n(end, line.size(), ' ');
    if (!text.empty()) {
      *end++ = text[0];
      text.remove_prefix(1);
      state_ = State::kInHead;
    }
    out.Commit(end);
  }
  return arrow::Status::OK();
}

// A line of no known field is kept, to be read as JSON or refused as none.
arrow::Status EventFilter::PassHead(PaddedText& out) {
  std::string_view line = head_;
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  line = WithoutIndentation(line);
  const bool is_data = line.starts_with(kDataField);
  const bool is_blank =
      is_data ? WithoutIndentation(line.substr(kDataField.size())).starts_with(kEndOfEvents)
              : IsOtherField(line);
  const size_t blanks = is_blank ? line.size() : is_data ? kDataField.size() : 0;
  head_.replace(head_.size() - line.size(), blanks, blanks, ' ');
  state_ = is_blank ? State::kBlanking : State::kKeeping;
  ARROW_RETURN_NOT_OK(out.Append(head_));
  head_.clear();
  return arrow::Status::OK();
}

}  // namespace broadhead::json
