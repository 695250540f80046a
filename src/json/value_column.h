// The one column of rows whose records are not objects.

#pragma once

#include <string_view>

#include <arrow/type.h>

#include "json/key_table.h"

namespace broadhead::json {

constexpr std::string_view kValueColumn = "value";

inline bool HasOnlyValueColumn(const KeyTable& columns) {
  return columns.size() == 1 && columns.name(0) == kValueColumn;
}

inline bool HasOnlyValueColumn(const arrow::Schema& schema) {
  return schema.num_fields() == 1 && schema.field(0)->name() == kValueColumn;
}

}  // namespace broadhead::json
