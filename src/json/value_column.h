// The one column of rows whose records are not objects.

#pragma once

#include <string_view>

#include "json/key_table.h"

namespace broadhead::json {

constexpr std::string_view kValueColumn = "value";

inline bool HasOnlyValueColumn(const KeyTable& columns) {
  return columns.size() == 1 && columns.name(0) == kValueColumn;
}

}  // namespace broadhead::json
