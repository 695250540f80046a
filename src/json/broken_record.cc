#include "json/broken_record.h"

#include <algorithm>
#include <array>
#include <string>

#include "json/words.h"

namespace broadhead::json {

bool BrokenRecord::FindLineEnd(std::string_view text) {
  line_end_ = std::find_if(text.begin() + line_end_, text.end(), IsLineEnd) - text.begin();
  return line_end_ < text.size();
}

bool BrokenRecord::FindNextLine(std::string_view text) {
  const size_t from = std::max(line_end_, next_line_text_);
  next_line_text_ = std::min(text.find_first_not_of(kWhitespace, from), text.size());
  return next_line_text_ < text.size();
}

// Whether the byte at `offset` opens a line in a way that the inside of a pretty-printed record
// does not.
bool BrokenRecord::BeginsAnew(std::string_view text, size_t offset) const {
  const size_t before = text.find_last_not_of(" \t", offset - 1);
  const auto indentation = static_cast<int64_t>(offset - before - 1);
  return IsLineEnd(text[before]) && indentation <= indentation_ &&
         std::string_view("\"'}],/").find(text[offset]) == std::string_view::npos;
}

// A record that lacks its closing bracket shows no fault until it runs into the next one.
bool BrokenRecord::NeverCloses(std::string_view text) {
  const auto offset = static_cast<size_t>(error_.offset);
  if (!FindLineEnd(text.substr(0, std::max(offset, line_end_))) || !FindNextLine(text))
    return false;
  return BeginsAnew(text, next_line_text_) ||
         (error_.kind == SyntaxError::Kind::kUnexpected && BeginsAnew(text, offset));
}

std::optional<DataError> BrokenRecord::Report(std::string_view text, bool is_last, Cursor& cursor,
                                              const Options& options) {
  if (!is_last && !HasLookahead(text.substr(error_.offset))) return std::nullopt;
  DataError report{.place = cursor.PlaceAt(error_.offset, options.source),
                   .path = "",
                   .reason = Describe(error_, text, options),
                   .excerpt = Excerpt(text, error_.offset)};
  const Place start = cursor.PlaceAt(0, options.source);
  if (const int64_t lines = report.place.line - start.line; lines > 0 && NeverCloses(text)) {
    const std::string distance = lines == 1 ? "the next line" : std::to_string(lines) + " lines on";
    report.reason =
        "the record that starts here is never closed (" + distance + ": " + report.reason + ")";
    report.place = start;
    report.excerpt = Excerpt(text, 0);
  }
  return report;
}

std::optional<int64_t> BrokenRecord::Length(std::string_view text, bool is_last) {
  if (!FindLineEnd(text)) return is_last ? std::optional<int64_t>(text.size()) : std::nullopt;

  const bool may_span_lines = text[0] == '{' || text[0] == '[';
  const bool breaks_in_string = error_.kind == SyntaxError::Kind::kControlCharacter &&
                                static_cast<size_t>(error_.offset) == line_end_;
  if (!may_span_lines || breaks_in_string) return line_end_;

  if (!FindNextLine(text)) return is_last ? std::optional<int64_t>(line_end_) : std::nullopt;
  if (BeginsAnew(text, next_line_text_)) return line_end_;
  // The record is pretty-printed, and any of its inner lines might pass for a record.
  if (error_.kind != SyntaxError::Kind::kCutOff) return kUnknownLength;
  return text.find_last_not_of(kWhitespace) + 1;
}

size_t FindJunkAfterScalar(std::string_view after) {
  constexpr std::array<std::string_view, 5> kWords = {"true", "false", "null", "NaN", "Infinity"};
  constexpr std::string_view kOpeners = "\r\n{[\"-";
  const size_t next = after.substr(0, kErrorLookahead / 2).find_first_not_of(" \t");
  if (next == std::string_view::npos) return next;
  const bool may_be_value =
      kOpeners.find(after[next]) != std::string_view::npos || IsDigit(after[next]) ||
      std::ranges::any_of(kWords, [&](auto word) { return after.substr(next).starts_with(word); });
  return may_be_value ? std::string_view::npos : next;
}

}  // namespace broadhead::json
