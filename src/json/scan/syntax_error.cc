#include "json/scan/syntax_error.h"

#include <algorithm>
#include <optional>

#include "base/options.h"
#include "base/utf8.h"
#include "broadhead/text.h"
#include "json/scan/words.h"

namespace broadhead::json {
namespace {

constexpr size_t kShownBytes = 32;
static_assert(kShownBytes < kErrorLookahead);

std::string ReplaceHint() {
  return "; " + Mention(Option::kInvalidText, "replace") + " reads it as U+FFFD";
}

std::string_view RestOfLine(std::string_view text, size_t offset) {
  return FirstLine(text.substr(offset, kErrorLookahead));
}

std::string Quoted(std::string_view text) { return '\'' + Abbreviate(text) + '\''; }

std::string NameOf(Expect expected) {
  switch (expected) {
    case Expect::kValue:
    case Expect::kRecord:
    case Expect::kNextItem:
      return "a value";
    case Expect::kFirstItem:
      return "a value or ']'";
    case Expect::kFirstKey:
      return "a key in double quotes or '}'";
    case Expect::kNextKey:
      return "a key in double quotes";
    case Expect::kColon:
      return "':'";
    case Expect::kAfterItem:
      return "',' or ']'";
    case Expect::kAfterMember:
      return "',' or '}'";
    case Expect::kArrayOfRecords:
      return "an array of records (see " + Mention(Option::kFraming) + " and " +
             Mention(Option::kRecords) + ")";
    case Expect::kEnvelope:
      return "an object that leads to the records (see " + Mention(Option::kRecords) + ")";
  }
  return {};
}

// The habits of JavaScript, Python, chat programs and word processors.
std::optional<std::string> NameHabit(Expect expected, std::string_view found,
                                     std::string_view word) {
  if (found.starts_with("//") || found.starts_with("/*") || found.starts_with('#')) {
    return "JSON does not allow comments";
  }
  if (found.starts_with("```")) return "this is a Markdown code fence, not JSON; remove the line";
  if (found.starts_with('\'')) return "JSON does not allow single quotes; use double quotes";
  if (found.starts_with("\u201C") || found.starts_with("\u201D")) {
    return "JSON does not allow curly quotes; use straight double quotes";
  }
  if (found.starts_with("\u00A0")) return "JSON does not allow a no-break space between values";
  if ((expected == Expect::kNextItem && found.starts_with(']')) ||
      (expected == Expect::kNextKey && found.starts_with('}'))) {
    return "JSON does not allow a trailing comma before " + Quoted(found.substr(0, 1));
  }
  if (expected == Expect::kRecord && found.starts_with(',')) {
    return "records have no trailing comma; remove the commas, or put them all in [ and ]";
  }
  if (word == "True" || word == "False" || word == "None") {
    return Quoted(word) + " is Python; JSON has true, false and null";
  }
  return std::nullopt;
}

std::string DescribeUnexpected(Expect expected, std::string_view found, const Options& options) {
  const std::string_view word =
      found.substr(0, std::ranges::find_if_not(found, IsWordCharacter) - found.begin());
  if (auto habit = NameHabit(expected, found, word)) return *habit;

  const bool wants_value = expected == Expect::kValue || expected == Expect::kRecord ||
                           expected == Expect::kFirstItem || expected == Expect::kNextItem;
  if (wants_value && options.strict &&
      (word == "NaN" || word == "Infinity" || word == "-Infinity")) {
    return std::string(word) + " is not a number of RFC 8259, which " + Mention(Option::kStrict) +
           " asks for";
  }
  if (wants_value && !word.empty() && (IsDigit(word[0]) || word.find_first_of("+-.") == 0)) {
    return Quoted(word) + " is not a valid number";
  }
  const std::string_view shown = word.empty() ? found.substr(0, DecodeUtf8(found).length) : word;
  return "expected " + NameOf(expected) + ", found " + Quoted(shown);
}

std::string DescribeInvalidUtf8(std::string_view found) {
  const Utf8Character character = DecodeUtf8(found);
  std::string reason = "invalid UTF-8 (" + Printable(found.substr(0, character.length)) + ")";
  if (character.length == 1) reason += ", as in text saved as Latin-1 or Windows-1252";
  // What a reader of UTF-16 puts in the place of half a character.
  if (found.starts_with('\xFF')) reason += ", or in broken UTF-16";
  return reason + ReplaceHint();
}

}  // namespace

bool HasLookahead(std::string_view text) {
  return text.size() >= kErrorLookahead || std::ranges::any_of(text, IsLineEnd);
}

std::string Describe(const SyntaxError& error, std::string_view text, const Options& options) {
  using enum SyntaxError::Kind;
  const std::string_view found = RestOfLine(text, error.offset);
  switch (error.kind) {
    case kUnexpected:
      return DescribeUnexpected(error.expected, found, options);
    case kCutOff:
      return "the input ends before this record is closed";
    case kControlCharacter:
      if (found.empty())
        return "the line ends inside a string; close it, or write the break as \\n";
      return "a string holds the control character " + Printable(found.substr(0, 1)) +
             " without an escape";
    case kBadEscape:
      return Quoted(found.substr(0, found.starts_with("\\u") ? 6 : 2)) + " is not a valid escape";
    case kLoneSurrogate:
      return Quoted(found.substr(0, 6)) + " is a lone surrogate" + ReplaceHint();
    case kInvalidUtf8:
      return DescribeInvalidUtf8(found);
    case kTooDeep:
      return "nesting is deeper than the limit of " + std::to_string(options.max_depth) +
             " levels (" + Mention(Option::kMaxDepth) + ")";
  }
  return {};
}

std::string Excerpt(std::string_view text, int64_t offset) {
  const int64_t earliest = std::max<int64_t>(0, offset - kShownBytes);
  int64_t begin = offset;
  while (begin > earliest && !IsLineEnd(text[begin - 1])) --begin;
  const bool cut = begin > 0 && !IsLineEnd(text[begin - 1]);
  while (begin < offset && (text[begin] == ' ' || (cut && IsContinuationByte(text[begin])))) {
    ++begin;
  }
  return (cut ? "..." : "") + Printable(text.substr(begin, offset - begin)) +
         Abbreviate(RestOfLine(text, offset));
}

std::string Abbreviate(std::string_view text) {
  if (text.size() <= kShownBytes) return Printable(text);
  size_t length = kShownBytes;
  while (length > kShownBytes - 3 && IsContinuationByte(text[length])) --length;
  return Printable(text.substr(0, length)) + "...";
}

}  // namespace broadhead::json
