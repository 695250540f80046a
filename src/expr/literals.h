// Giving literals their types.

#pragma once

#include <memory>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "expr/arrow_compute.h"
#include "expr/syntax.h"

namespace broadhead::expr {

/// The value of a literal that is to meet values of the type `wanted`, if that is not null.
///
/// The value has that type if the type can hold it. A number that it cannot hold stays as its
/// digits, in JSON text, so that it still compares exactly. Any other literal gets a type that
/// holds it and compares with `wanted`, if there is one, and else the type that it has alone.
arrow::Result<std::shared_ptr<arrow::Scalar>> LiteralValue(const Source& source,
                                                           const Syntax& literal,
                                                           const TypePtr& wanted);

/// Whether `type` is a list of any layout. A map is not.
bool IsList(const arrow::DataType& type);

/// The null type if `type` is not a list.
TypePtr ElementType(const arrow::DataType& type);

}  // namespace broadhead::expr
