// Binding the functions that look for a value in a list.

#pragma once

#include "expr/binder.h"

namespace broadhead::expr {

arrow::Result<NodePtr> BindArrayHas(const Binder& binder, const Syntax& call);
arrow::Result<NodePtr> BindArrayPosition(const Binder& binder, const Syntax& call);
arrow::Result<NodePtr> BindArrayPositions(const Binder& binder, const Syntax& call);

}  // namespace broadhead::expr
