// Options that take a text, a count or one of several words. A wrong value throws CLI11's error.

#pragma once

#include <charconv>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "broadhead/option_names.h"
#include "suggestion.h"

namespace broadhead::cli {

/// A NUL after a word keeps CLI11 from reading `[a,b]` as a list of two.
inline std::string Unguarded(const std::string& word) { return word.substr(0, word.find('\0')); }

using Setter = std::function<void(const std::string&)>;

inline CLI::Option* AddText(CLI::App& command, const std::string& flag,
                            const std::string& placeholder, const std::string& help,
                            const Setter& set) {
  const Setter unguard_and_set = [set](const std::string& word) { set(Unguarded(word)); };
  return command.add_option_function<std::string>(flag, unguard_and_set, help)
      ->type_name(placeholder);
}

/// Unlike CLI11's own numbers, these are always decimal, and never wrap or saturate.
template <typename Integer>
Integer ToInteger(const std::string& flag, const std::string& text, Integer least, Integer most) {
  Integer number = 0;
  const char* const end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, number);
  if (parsed.ec == std::errc() && parsed.ptr == end && number >= least && number <= most) {
    return number;
  }
  throw CLI::ValidationError(flag, "expected a whole number from " + std::to_string(least) +
                                       " to " + std::to_string(most) + ", found '" + text + "'");
}

template <typename Integer, typename Target>
CLI::Option* AddCount(CLI::App& command, const std::string& flag, const std::string& help,
                      Target& target, Integer least = 0,
                      Integer most = std::numeric_limits<Integer>::max()) {
  return AddText(command, flag, "N", help, [=, &target](const std::string& text) {
    target = ToInteger(flag, text, least, most);
  });
}

/// "a|b|c".
template <typename Enum, size_t kCount>
std::string WordsOf(const Choice<Enum> (&choices)[kCount]) {
  std::string words;
  for (const auto& choice : choices) words.append(words.empty() ? "" : "|").append(choice.word);
  return words;
}

template <typename Enum, size_t kCount>
Enum Choose(const std::string& flag, const std::string& text,
            const Choice<Enum> (&choices)[kCount]) {
  std::vector<std::string> words;
  for (const auto& [word, value] : choices) {
    if (word == text) return value;
    words.emplace_back(word);
  }
  throw CLI::ValidationError(
      flag, "expected " + WordsOf(choices) + ", found '" + text + "'" + DidYouMean(text, words));
}

/// `choices` must outlive `command`.
template <typename Target, typename Enum, size_t kCount>
CLI::Option* AddChoice(CLI::App& command, const std::string& flag, const std::string& help,
                       Target& target, const Choice<Enum> (&choices)[kCount]) {
  return AddText(
      command, flag, WordsOf(choices), help,
      [flag, &target, &choices](const std::string& text) { target = Choose(flag, text, choices); });
}

}  // namespace broadhead::cli
