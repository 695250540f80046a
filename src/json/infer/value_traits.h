// The traits of single values.

#pragma once

#include <string_view>

#include "json/infer/field_summary.h"

namespace broadhead::json {

/// Each takes the text of a valid JSON number of its kind.
Traits IntegerTraits(std::string_view text);
Traits FractionTraits(std::string_view text);

/// Takes the padded value of a string.
Traits StringTraits(std::string_view text);

}  // namespace broadhead::json
