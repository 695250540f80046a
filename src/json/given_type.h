// Finds the part of a partial schema that matches each nested field of an inferred type.

#pragma once

#include <string>

#include <arrow/type.h>

#include "types/traits.h"

namespace broadhead::json {

/// A field's type in the user's schema, or null if that has none. Each function takes null too.
using Given = const arrow::DataType*;

inline bool Is(Given given, arrow::Type::type id) { return given != nullptr && given->id() == id; }

inline Given MemberOf(Given given, const std::string& name) {
  if (!Is(given, arrow::Type::STRUCT)) return nullptr;
  const auto member = static_cast<const arrow::StructType*>(given)->GetFieldByName(name);
  return member != nullptr ? member->type().get() : nullptr;
}

inline Given ItemOf(Given given) {
  return given != nullptr && IsList(*given) ? given->field(0)->type().get() : nullptr;
}

inline Given ValuesOf(Given given) {
  if (!Is(given, arrow::Type::MAP)) return nullptr;
  return static_cast<const arrow::MapType*>(given)->item_type().get();
}

}  // namespace broadhead::json
