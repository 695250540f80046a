// Field paths: from a column down through structs, maps and JSON text.

#pragma once

#include <vector>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "expr/node.h"
#include "expr/syntax.h"

namespace broadhead::expr {

/// The field is null wherever something on the way to it is.
arrow::Result<NodePtr> BindField(const Source& source, const std::vector<Name>& path,
                                 const arrow::Schema& schema);

}  // namespace broadhead::expr
