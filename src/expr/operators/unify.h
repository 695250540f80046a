// Brings the operands that feed one result to one type.

#pragma once

#include "expr/binder.h"

namespace broadhead::expr {

/// Binds each of `operands`, and casts it to their common type. Literals take the type of the
/// others where it holds them. Beside JSON text, any other value becomes its JSON.
arrow::Result<std::vector<NodePtr>> BindUnified(const Binder& binder,
                                                const std::vector<const Syntax*>& operands);

/// The same for all operands of `syntax`.
arrow::Result<std::vector<NodePtr>> BindUnified(const Binder& binder, const Syntax& syntax);

}  // namespace broadhead::expr
