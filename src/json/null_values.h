// The strings that the user wants read as null.

#pragma once

#include <algorithm>
#include <string_view>

#include "broadhead/json/options.h"

namespace broadhead::json {

inline bool MeansNull(std::string_view string, const Options& options) {
  return !options.null_values.empty() &&
         std::ranges::find(options.null_values, string) != options.null_values.end();
}

}  // namespace broadhead::json
