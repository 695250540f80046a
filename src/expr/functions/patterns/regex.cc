#include "expr/functions/patterns/regex.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <arrow/compute/api_scalar.h>

#include "base/ascii.h"
#include "base/concat.h"
#include "expr/eval/datums.h"
#include "expr/functions/text/characters.h"
#include "types/text/source.h"
#include "types/text/spelling.h"

namespace broadhead::expr {
namespace {

using text::View;

bool IsAnyOf(char c, View characters) { return characters.find(c) != View::npos; }

bool IsPunctuation(char c) { return static_cast<uint8_t>(c) < 0x80 && !IsNameCharacter(c); }

/// `pattern` up to the end of the first `close`, or all of it.
View Through(View pattern, View close) {
  const size_t found = pattern.find(close);
  return found == View::npos ? pattern : pattern.substr(0, found + close.size());
}

// Each of these gives the start of `pattern`. They are safe on any text, and right on a valid one.

View CharacterOrEscape(View pattern) {
  if (pattern[0] != '\\' || pattern.size() == 1) return text::FirstCharacter(pattern);
  const char kind = pattern[1];
  if (IsAnyOf(kind, "pPx")) {
    return pattern.substr(2).starts_with('{') ? Through(pattern, "}")
                                              : pattern.substr(0, kind == 'x' ? 4 : 3);
  }
  if (IsDigit(kind))
    return pattern.substr(0, std::min<size_t>(pattern.find_first_not_of("01234567", 2), 4));
  return pattern.substr(0, 2);
}

/// One character, range or named class between brackets.
View ClassItem(View pattern) {
  if (pattern.starts_with("[:")) {
    const size_t close = pattern.find(":]", 2);
    if (close != View::npos) return pattern.substr(0, close + 2);
  }
  const View first = CharacterOrEscape(pattern);
  const View rest = pattern.substr(first.size());
  const bool is_class = first.size() > 1 && first[0] == '\\' && IsAnyOf(first[1], "dDsSwWpP");
  if (is_class || rest.size() < 2 || rest[0] != '-' || rest[1] == ']') return first;
  return pattern.substr(0, first.size() + 1 + CharacterOrEscape(rest.substr(1)).size());
}

View ClassInBrackets(View pattern) {
  // A bracket in first place is an item.
  const size_t first = pattern.starts_with("[^") ? 2 : 1;
  size_t end = first;
  while (end < pattern.size() && (end == first || pattern[end] != ']')) {
    end += ClassItem(pattern.substr(end)).size();
  }
  return pattern.substr(0, end + 1);
}

View FirstToken(View pattern) {
  if (pattern.starts_with("\\Q")) return Through(pattern, "\\E");
  if (pattern.starts_with('[')) return ClassInBrackets(pattern);
  if (pattern.starts_with("(?")) {
    const size_t last = pattern.find_first_of(":)>");
    return last == View::npos ? pattern : pattern.substr(0, last + 1);
  }
  if (pattern.starts_with('{')) {
    const size_t last = pattern.find_first_not_of("0123456789,", 1);
    if (last != View::npos && pattern[last] == '}') return pattern.substr(0, last + 1);
  }
  return CharacterOrEscape(pattern);
}

bool Captures(View token) { return token == "(" || (token[0] == '(' && token.ends_with('>')); }

/// The character that `token` stands for, if it plainly stands for one.
std::optional<View> LiteralOf(View token) {
  if (token.size() == 2 && token[0] == '\\' && IsPunctuation(token[1])) return token.substr(1);
  return IsAnyOf(token[0], "\\.[](){}*+?|^$") ? std::nullopt : std::optional(token);
}

std::string QuotedForRegex(View literal) {
  std::string pattern;
  for (const char c : literal) {
    if (IsPunctuation(c)) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

arrow::Status CheckWithRe2(const std::string& pattern) {
  const arrow::compute::MatchSubstringOptions options(pattern);
  arrow::Status status =
      CallArrow("match_substring_regex", {arrow::Datum("")}, arrow::default_memory_pool(), &options)
          .status();
  if (!status.IsInvalid()) return status;
  const View reason = status.message();
  const auto has = [reason](View words) { return reason.find(words) != View::npos; };
  const bool needs_backtracking =
      has("(?=") || has("(?!") || has("(?<=") || has("(?<!") || has("sequence: \\1");
  return arrow::Status::Invalid(
      "this is no regular expression: ", Abridged(reason.substr(Through(reason, ": ").size())),
      needs_backtracking
          ? ". Patterns run in linear time, and so have no lookaround or backreference"
          : "");
}

}  // namespace

arrow::Result<RegexOptions> RegexOptions::Parse(View letters) {
  RegexOptions options;
  for (const char letter : letters) {
    if (IsAnyOf(letter, "ci")) {
      options.ignores_case = letter == 'i';
    } else if (IsAnyOf(letter, "smnp")) {
      options.dot_takes_newline = letter == 's';
    } else if (letter == 'l') {
      options.is_literal = true;
    } else if (letter == 'g') {
      options.is_global = true;
    } else if (letter != ' ') {
      return arrow::Status::Invalid(
          "expected options among i (ignore case), s (a dot takes a newline), l (literal text) and "
          "g (replace all), found '",
          Abridged(letters), "'");
    }
  }
  return options;
}

arrow::Result<Regex> Regex::Make(View pattern, const RegexOptions& options) {
  const std::string source = options.is_literal ? QuotedForRegex(pattern) : std::string(pattern);
  Regex regex;
  regex.options_ = options;
  for (View rest = source; !rest.empty(); rest.remove_prefix(regex.tokens_.back().size())) {
    regex.tokens_.emplace_back(FirstToken(rest));
  }
  if (std::ranges::count(regex.tokens_, "\\C") > 0) {
    return arrow::Status::Invalid("\\C matches one byte, and could split a character. Use a dot");
  }
  regex.FindRequired();
  if (!regex.is_plain_) ARROW_RETURN_NOT_OK(CheckWithRe2(source));
  return regex;
}

/// Takes the longest run of characters that lies in no group, and under no count that may be 0.
void Regex::FindRequired() {
  is_plain_ = !options_.ignores_case &&
              std::ranges::all_of(tokens_, [](View token) { return LiteralOf(token).has_value(); });
  // Flags and quotes change what the tokens around them mean.
  const auto has_reach = [](View token) {
    return token.starts_with("\\Q") || (token.starts_with("(?") && token.ends_with(')'));
  };
  if (options_.ignores_case || std::ranges::any_of(tokens_, has_reach)) return;

  std::string longest;
  std::string run;
  const auto end_run = [&] {
    if (run.size() > longest.size()) longest = run;
    run.clear();
  };
  int depth = 0;
  for (size_t i = 0; i < tokens_.size(); ++i) {
    const View token = tokens_[i];
    depth += int{token[0] == '('} - int{token[0] == ')'};
    if (depth == 0 && token == "|") return;
    const bool may_be_absent = i + 1 < tokens_.size() && IsAnyOf(tokens_[i + 1][0], "*?{");
    const std::optional<View> literal = LiteralOf(token);
    if (literal && depth == 0 && !may_be_absent) {
      run += *literal;
    } else {
      end_run();
    }
  }
  end_run();
  required_ = std::move(longest);
}

arrow::Status Regex::CheckHasGroup(int group) const {
  if (group <= std::ranges::count_if(tokens_, Captures)) return arrow::Status::OK();
  return arrow::Status::Invalid("the pattern has no group ", group,
                                ". Each pair of parentheses makes one");
}

bool Regex::may_split_characters() const { return std::ranges::count(tokens_, "\\B") > 0; }

std::string Regex::Spelled(int last_group) const {
  std::string pattern =
      Concat("(?", options_.ignores_case ? "i" : "", options_.dot_takes_newline ? "s" : "", ":");
  int group = 0;
  for (const std::string& token : tokens_) {
    if (Captures(token)) {
      pattern += ++group <= last_group ? Concat("(?P<g", std::to_string(group), ">") : "(?:";
    } else {
      pattern += token;
      if (token.starts_with("\\Q") && !token.ends_with("\\E")) pattern += "\\E";
    }
  }
  return pattern + ')';
}

}  // namespace broadhead::expr
