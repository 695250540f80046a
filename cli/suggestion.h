// What a mistyped command, option or value was meant to be.

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace broadhead::cli {

/// ". Did you mean NAME?" if `word` is the start of one of `names`, or close to one; else nothing.
std::string DidYouMean(std::string_view word, const std::vector<std::string>& names);

}  // namespace broadhead::cli
