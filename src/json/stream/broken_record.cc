#include "json/stream/broken_record.h"

#include <algorithm>
#include <array>
#include <string>

#include "base/options.h"
#include "json/scan/delimiters.h"
#include "json/scan/words.h"
#include "json/stream/marks.h"

namespace broadhead::json {
namespace {

// Holds what a container runtime or syslog puts before a record.
constexpr int64_t kLongestPrefix = 256;

bool MayBeValue(std::string_view word) {
  constexpr std::array<std::string_view, 6> kWords = {"true", "false",    "null",
                                                      "NaN",  "Infinity", "-Infinity"};
  const bool is_number =
      word.find_first_not_of("0123456789+-.eE") == std::string_view::npos && IsDigit(word.back());
  return is_number || std::ranges::count(kWords, word) > 0;
}

}  // namespace

// A record that lacks its closing bracket shows no fault until it runs into the next one. The
// error is past the first line.
bool BrokenRecord::NeverCloses(std::string_view text) const {
  const size_t second_line = text.find_first_not_of(kWhitespace, text.find_first_of("\r\n"));
  if (second_line == std::string_view::npos) return false;
  return resync_.BeginsAnew(text, second_line) ||
         (error_.kind == SyntaxError::Kind::kUnexpected && resync_.BeginsAnew(text, error_.offset));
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

std::optional<int64_t> BrokenRecord::LengthIfCutOff(std::string_view text, bool is_last) {
  if (error_.kind != SyntaxError::Kind::kCutOff) {
    // An editor ends the last line, and a crash leaves NUL bytes.
    for (; blank_to_ < text.size(); ++blank_to_) {
      const char c = text[blank_to_];
      passed_word_ = passed_word_ || !(IsWordCharacter(c) || c == '\\');
      if (passed_word_ && c != '\0' && kWhitespace.find(c) == std::string_view::npos)
        return Resync::kUnknownLength;
    }
    if (!is_last) return std::nullopt;
    error_ = {.kind = SyntaxError::Kind::kCutOff};
  }
  return text.find_last_not_of(kWhitespace) + 1;
}

std::optional<std::string> BrokenRecord::Advice(std::string_view text, bool is_last,
                                                const Options& options) const {
  const bool is_tag = text[0] == '[' && error_.offset == 1 && IsWordCharacter(text[1]);
  const bool opens_as_json = text.substr(0, 1).find_first_of("{}[],") == 0 && !is_tag;
  if (opens_as_json || error_.kind != SyntaxError::Kind::kUnexpected) return "";

  const size_t reach = std::min(kLongestPrefix, options.max_record_bytes);
  const std::string_view line = FirstLine(text.substr(0, reach));
  if (line.size() == text.size() && line.size() < reach && !is_last) return std::nullopt;
  const std::string skip = Mention(Option::kOnBadRow, "skip");
  if (line.find("{\"") != std::string_view::npos) {
    return "; the line has text before its JSON. Cut that off, as `sed 's/^[^{]*//'` does, since " +
           skip + " drops the whole line";
  }
  if (options.on_bad_row != OnBadRow::kFail) return "";
  return "; " + skip + " passes over lines that are not JSON";
}

std::string AdviceOnCut() {
  return "; " + Mention(Option::kOnBadRow, "skip") + " keeps the whole records before the cut";
}

size_t FindJunkAfterValue(std::string_view after) {
  const std::string_view line = FirstLine(after.substr(0, kErrorLookahead));
  int depth = 0;
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (c == '"') {
      i = FindClosingQuote(line, i + 1);
    } else if (c == '{' || c == kRecordSeparator || c == '\0') {
      break;
    } else if (IsWordCharacter(c)) {
      const size_t end =
          std::find_if_not(line.begin() + i, line.end(), IsWordCharacter) - line.begin();
      const bool may_go_on = end == kErrorLookahead;
      if (!may_go_on && !MayBeValue(line.substr(i, end - i))) return i;
      i = end - 1;
    } else if (c == '[') {
      ++depth;
    } else if (c != ' ' && c != '\t') {
      if (depth == 0 || (c != ',' && c != ']')) return i;
      if (c == ']') --depth;
    }
  }
  return std::string_view::npos;
}

}  // namespace broadhead::json
