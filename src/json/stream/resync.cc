#include "json/stream/resync.h"

#include <algorithm>

#include "json/scan/delimiters.h"
#include "json/stream/marks.h"

namespace broadhead::json {
namespace {

// How far past the error a record's closing bracket is looked for.
constexpr int64_t kLookaheadBytes = 1 << 20;

bool IsOneOf(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

}  // namespace

Resync::Resync(const SyntaxError& error, Start start, int64_t max_record_bytes)
    : error_(error),
      start_(start),
      reach_(std::min(error.offset + kLookaheadBytes, max_record_bytes)) {}

std::optional<int64_t> Resync::Length(std::string_view text, bool is_last) {
  const auto is_separator = [this](char c) {
    return start_.has_separator && c == kRecordSeparator;
  };
  for (;;) {
    const bool is_first = passed_end_ == 0;
    next_start_ = std::min(text.find_first_not_of(kWhitespace, next_start_), text.size());
    if (!is_first && next_start_ >= reach_) return IsClosed() ? passed_end_ : LengthIfNeverClosed();
    if (next_start_ == text.size()) {
      if (!is_last) return std::nullopt;
      const bool is_cut_off = is_indented_ || error_.kind == SyntaxError::Kind::kCutOff;
      return IsClosed() || (spans_lines_ && is_cut_off) ? passed_end_ : LengthIfNeverClosed();
    }
    if (!is_first && is_separator(text[next_start_])) return passed_end_;
    if (!is_first && next_end_ <= next_start_) {
      if (const auto end = EndBefore(text, next_start_)) return end;
    }

    const auto from = text.begin() + std::max(next_start_, next_end_);
    const auto ends_line = [&](char c) { return IsLineEnd(c) || is_separator(c); };
    next_end_ = std::find_if(from, text.end(), ends_line) - text.begin();
    if (!is_first && next_end_ > reach_) return LengthIfNeverClosed();
    if (next_end_ == text.size() && !is_last) return std::nullopt;
    PassLine(text, next_start_, next_end_);
    next_start_ = next_end_;
    // Plain text is over at the end of its line, unless it opens or announces something.
    if (is_first && !IsOpeningBracket(text[0]) && open_.empty() && last_character_ != ':')
      return first_end_;
    // One whole value may be the record's last item, but two would have a comma between them.
    if (start_.expects_lines && !spans_lines_ && whole_lines_ == 2) return first_end_;
    if (lines_since_inside_ == kLookaheadLines) return LengthIfNeverClosed();
  }
}

// Whether the text fails on its first line, before any key or string.
bool Resync::OpensAsPlainText(std::string_view text) const {
  if (!IsOpeningBracket(text[0])) return true;
  return error_.kind == SyntaxError::Kind::kUnexpected &&
         text.substr(0, error_.offset).find_first_of("\"\r\n") == std::string_view::npos;
}

bool Resync::IsIndented(std::string_view text, size_t offset) const {
  const size_t before = text.find_last_not_of(" \t", offset - 1);
  return !IsLineEnd(text[before]) || static_cast<int64_t>(offset - before - 1) > start_.indentation;
}

bool Resync::BeginsAnew(std::string_view text, size_t offset) const {
  return !IsIndented(text, offset) && !IsOneOf(text[offset], "\"'}],/");
}

// The record's length, if the first character of the next line settles it.
std::optional<int64_t> Resync::EndBefore(std::string_view text, size_t next_line) const {
  // An object that closes on its first line has no indented inside, as "[ERROR] failed" may.
  const bool is_one_line = text[0] == '{' && passed_end_ == first_end_ && IsClosed();
  if (is_one_line && IsOpeningBracket(text[next_line])) return first_end_;
  if (!BeginsAnew(text, next_line)) return std::nullopt;
  if (IsClosed()) return passed_end_;
  if (plain_end_ > 0) {
    const bool awaits_value = !in_string_ && IsOneOf(last_character_, open_.back() ? "[," : ":");
    return awaits_value ? std::nullopt : std::optional(plain_end_);
  }
  if (!IsOpeningBracket(text[next_line])) return std::nullopt;
  if (!spans_lines_) return in_string_ || !AwaitsValue() ? std::optional(first_end_) : std::nullopt;
  const bool leaves_indentation = is_indented_ && !in_string_ && !IsOneOf(last_character_, "[:");
  return leaves_indentation ? std::optional(passed_end_) : std::nullopt;
}

void Resync::PassLine(std::string_view text, size_t start, size_t end) {
  const size_t depth_before = open_.size();
  // An odd quote in plain text opens no string.
  if (plain_end_ > 0) in_string_ = false;
  const bool began_in_string = in_string_;
  PassBrackets(text.substr(start, end - start));
  passed_end_ = end;
  if (first_end_ == 0) {
    first_end_ = end;
    if (OpensAsPlainText(text)) plain_end_ = end;
    return;
  }

  const bool is_balanced = open_.size() == depth_before && !in_string_;
  const bool begins_anew = BeginsAnew(text, start);
  const bool looks_inside =
      !began_in_string && (!begins_anew || (is_balanced && last_character_ == ','));
  // Behind a line that is a whole value, only the grammar can tie more lines to the record.
  if (looks_inside &&
      (spans_lines_ || whole_lines_ == 0 || static_cast<int64_t>(start) < error_.offset)) {
    if (!spans_lines_) is_indented_ = whole_lines_ == 0 && IsIndented(text, start);
    spans_lines_ = true;
    if (plain_end_ > 0) plain_end_ = end;
    lines_since_inside_ = 0;
  } else {
    whole_lines_ += int{begins_anew && is_balanced};
    ++lines_since_inside_;
  }
  if (begins_anew && IsOpeningBracket(text[start])) is_indented_ = false;
}

void Resync::PassBrackets(std::string_view line) {
  // A line that opens with a bracket is hardly the rest of a string.
  if (IsOpeningBracket(line[0])) in_string_ = false;
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (in_string_ || c == '"') {
      i = FindClosingQuote(line, in_string_ ? i : i + 1);
      in_string_ = i == line.size();
    } else if (IsOpeningBracket(c)) {
      open_.push_back(c == '[');
    } else if (IsClosingBracket(c) && !open_.empty()) {
      open_.pop_back();
    }
  }
  last_character_ = line[line.find_last_not_of(" \t")];
}

// A stray closing bracket shows in what follows it on its line.
bool Resync::IsClosed() const {
  return open_.empty() && (plain_end_ > 0 || !IsOneOf(last_character_, ",:"));
}

// Whether an object on the next line could belong to the record.
bool Resync::AwaitsValue() const {
  return last_character_ == ':' || (!open_.empty() && open_.back());
}

int64_t Resync::LengthIfNeverClosed() const {
  if (plain_end_ > 0) return static_cast<int64_t>(plain_end_);
  return spans_lines_ ? kUnknownLength : static_cast<int64_t>(first_end_);
}

}  // namespace broadhead::json
