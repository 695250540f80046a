// Finds where a line, a string or a container ends, in text that need not be valid or padded.

#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace broadhead::json {

constexpr std::string_view kWhitespace = " \t\n\r";

constexpr bool IsLineEnd(char c) { return c == '\n' || c == '\r'; }
constexpr bool IsOpeningBracket(char c) { return c == '{' || c == '['; }
constexpr bool IsClosingBracket(char c) { return c == '}' || c == ']'; }

/// Without its line end.
constexpr std::string_view FirstLine(std::string_view text) {
  return text.substr(0, std::ranges::find_if(text, IsLineEnd) - text.begin());
}

/// The quote that closes the string which is open at `from`, or the size of `text`.
constexpr size_t FindClosingQuote(std::string_view text, size_t from) {
  while (from < text.size() && text[from] != '"') from += text[from] == '\\' ? 2 : 1;
  return std::min(from, text.size());
}

/// The bracket, of either kind, that closes the container which is open at the start of `text`; or
/// npos.
constexpr size_t FindClosingBracket(std::string_view text) {
  int64_t depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      i = FindClosingQuote(text, i + 1);
    } else if (IsOpeningBracket(text[i])) {
      ++depth;
    } else if (IsClosingBracket(text[i]) && --depth < 0) {
      return i;
    }
  }
  return std::string_view::npos;
}

}  // namespace broadhead::json
