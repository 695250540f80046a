// Narrows a schema to the fields that are wanted.

#pragma once

#include <memory>
#include <vector>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "broadhead/field_path.h"

namespace broadhead::io {

/// `schema` with only `fields` and the structs that lead to them. A path that goes on into a list,
/// a map or JSON text keeps that whole. A name that a struct lacks is a usage error.
arrow::Result<std::shared_ptr<arrow::Schema>> Prune(const arrow::Schema& schema,
                                                    const std::vector<FieldPath>& fields);

}  // namespace broadhead::io
