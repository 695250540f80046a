#include "suggestion.h"

#include <algorithm>
#include <optional>

#include "broadhead/text.h"

namespace broadhead::cli {

std::string DidYouMean(std::string_view word, const std::vector<std::string>& names) {
  // The dashes that all options have are no sign of likeness.
  const auto bare = [](std::string_view name) {
    return name.substr(std::min(name.find_first_not_of('-'), name.size()));
  };
  word = bare(word);
  std::vector<std::string_view> candidates(names.size());
  std::ranges::transform(names, candidates.begin(), bare);

  auto meant = std::ranges::find_if(candidates, [word](std::string_view name) {
    return word.size() > 2 && name.starts_with(word);
  });
  if (meant == candidates.end()) {
    meant = std::ranges::find(candidates, internal::ClosestName(word, candidates));
  }
  if (meant == candidates.end()) return "";
  return ". Did you mean " + names[meant - candidates.begin()] + "?";
}

}  // namespace broadhead::cli
