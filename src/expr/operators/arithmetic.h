// `+`, `-`, `*`, `/` and `%`. Overflow and division by zero are errors.

#pragma once

#include "expr/binder.h"

namespace broadhead::expr {

arrow::Result<NodePtr> BindArithmetic(const Binder& binder, const Syntax& syntax);
arrow::Result<NodePtr> BindSign(const Binder& binder, const Syntax& syntax);

}  // namespace broadhead::expr
