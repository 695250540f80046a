// The matcher for strings and binary, in any layout.

#pragma once

#include <memory>

#include "compare/matcher.h"
#include "core/array_view.h"

namespace broadhead::compare {

/// Whether an array holds strings or binary, that of a fixed size included.
bool HoldsBytes(const RawView& view);

std::unique_ptr<Matcher> MakeStringMatcher(const ArrayView& values, const ArrayView& needles);

}  // namespace broadhead::compare
