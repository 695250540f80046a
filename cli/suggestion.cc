#include "suggestion.h"

#include <algorithm>
#include <cctype>

namespace broadhead::cli {
namespace {

bool SameLetter(unsigned char left, unsigned char right) {
  return std::tolower(left) == std::tolower(right);
}

/// Whether `slips` wrong, missing, extra or swapped letters are enough to make `word` of `name`.
bool IsWithin(int slips, std::string_view word, std::string_view name) {
  const size_t same = std::ranges::mismatch(word, name, SameLetter).in1 - word.begin();
  word.remove_prefix(same);
  name.remove_prefix(same);
  if (word.empty() || name.empty()) return std::ssize(word) + std::ssize(name) <= slips;
  if (slips == 0) return false;
  const auto after = [&](size_t in_word, size_t in_name) {
    return IsWithin(slips - 1, word.substr(in_word), name.substr(in_name));
  };
  const bool swapped =
      word.size() > 1 && name.size() > 1 && word[0] == name[1] && word[1] == name[0];
  return after(1, 1) || after(0, 1) || after(1, 0) || (swapped && after(2, 2));
}

}  // namespace

std::string DidYouMean(std::string_view word, const std::vector<std::string>& names) {
  const int most_slips = word.size() > 5 ? 2 : 1;
  for (int slips = 0; slips <= most_slips; ++slips) {
    for (const std::string& name : names) {
      if (IsWithin(slips, word, name) || (slips > 0 && word.size() > 2 && name.starts_with(word))) {
        return ". Did you mean " + name + "?";
      }
    }
  }
  return "";
}

}  // namespace broadhead::cli
