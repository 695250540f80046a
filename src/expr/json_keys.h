// Keys that are equal exactly where JSON values are, so that those can be hashed.

#pragma once

#include <arrow/datum.h>
#include <arrow/result.h>

#include "expr/arrow_compute.h"

namespace broadhead::expr {

/// Whether values of `type` equal JSON text exactly where their keys do. Floats do not, since they
/// equal every fraction that rounds to them.
bool HasJsonKeys(const TypePtr& type);

/// Lists of the same shape, with a key for each element. A null has a null key.
arrow::Result<arrow::Datum> JsonKeysOf(const arrow::Datum& lists, arrow::MemoryPool* pool);

}  // namespace broadhead::expr
