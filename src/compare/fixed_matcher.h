// The matcher for numbers, and for all other values of a fixed width.

#pragma once

#include <memory>

#include "compare/matcher.h"
#include "core/array_view.h"

namespace broadhead::compare {

/// Both arrays have Layout::kFixed. Null if their types cannot be compared.
std::unique_ptr<Matcher> MakeFixedMatcher(const ArrayView& values, const ArrayView& needles);

}  // namespace broadhead::compare
