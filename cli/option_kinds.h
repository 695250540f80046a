// Options that take a text, a count or one of several words. A wrong value throws CLI11's error.

#pragma once

#include <charconv>
#include <functional>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include <CLI/CLI.hpp>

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

template <typename Enum>
using Choices = std::vector<std::pair<std::string, Enum>>;

/// "a|b|c".
template <typename Enum>
std::string NamesOf(const Choices<Enum>& choices) {
  std::string names;
  for (const auto& choice : choices) names.append(names.empty() ? "" : "|").append(choice.first);
  return names;
}

template <typename Enum>
Enum Choose(const std::string& flag, const std::string& text, const Choices<Enum>& choices) {
  std::vector<std::string> names;
  for (const auto& [name, value] : choices) {
    if (name == text) return value;
    names.push_back(name);
  }
  throw CLI::ValidationError(
      flag, "expected " + NamesOf(choices) + ", found '" + text + "'" + DidYouMean(text, names));
}

template <typename Enum, typename Target>
CLI::Option* AddChoice(CLI::App& command, const std::string& flag, const std::string& help,
                       Target& target, const Choices<Enum>& choices) {
  return AddText(command, flag, NamesOf(choices), help,
                 [=, &target](const std::string& text) { target = Choose(flag, text, choices); });
}

}  // namespace broadhead::cli
