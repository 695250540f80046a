// Our functions, and whole expressions, as functions of Arrow's registry.

#pragma once

#include <set>
#include <string>

#include <arrow/compute/expression.h>

#include "broadhead/expression.h"

namespace broadhead::expr {

/// A call that has us bind `expression` to `columns`, and evaluate it.
arrow::compute::Expression CallEvaluator(const Expression& expression,
                                         const std::set<std::string>& columns);

}  // namespace broadhead::expr
