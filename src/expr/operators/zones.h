// Constant dates and timestamps without a zone, beside times that have one.

#pragma once

#include <span>

#include "expr/binder.h"

namespace broadhead::expr {

/// Where one of `nodes` holds times in a zone, takes each constant that has none as a local time
/// there, as a string would be taken. It looks into lists. An error points at `span`.
arrow::Status ShareZone(const Binder& binder, Span span, std::span<NodePtr> nodes);

}  // namespace broadhead::expr
