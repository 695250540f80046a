#include "expr/json_keys.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/builder_binary.h>
#include <arrow/type_traits.h>

#include "core/array_view.h"
#include "expr/comparison.h"
#include "expr/concat.h"
#include "expr/digits.h"
#include "expr/json_text.h"
#include "expr/values.h"
#include "list/cast.h"

namespace broadhead::expr {
namespace {

/// The first byte of a key tells the kind of its value, as it does in JSON.
arrow::Result<ArrayPtr> KeysOf(const ArrayPtr& values, const TypePtr& /*type*/,
                               arrow::MemoryPool* pool) {
  ArrayPtr texts = values;
  if (!IsJson(*values->type())) {
    ARROW_ASSIGN_OR_RAISE(texts, EncodeJson(*values, arrow::large_utf8(), pool));
  }
  ARROW_ASSIGN_OR_RAISE(const auto strings, JsonStrings(*texts, pool));
  const RawView view(*texts->data());
  arrow::LargeBinaryBuilder keys(pool);
  const auto add_key = [&](int64_t row) {
    const std::string_view text = texts->IsValid(row) ? TrimJson(view.bytes_at(row)) : "null";
    const JsonKind kind = KindOfJson(text);
    if (kind == JsonKind::kNull) return keys.AppendNull();
    if (kind == JsonKind::kString) return keys.Append(Concat("\"", strings->GetView(row)));
    if (kind == JsonKind::kNumber) return keys.Append(Digits::Parse(text).ToString());
    return keys.Append(text);
  };
  for (int64_t row = 0; row < texts->length(); ++row) ARROW_RETURN_NOT_OK(add_key(row));
  return keys.Finish();
}

}  // namespace

bool HasJsonKeys(const TypePtr& type) {
  const Family family = FamilyOf(type);
  if (family == Family::kNumber) return !arrow::is_floating(Unencoded(type)->id());
  return family == Family::kJson || family == Family::kString || family == Family::kBool;
}

arrow::Result<arrow::Datum> JsonKeysOf(const arrow::Datum& lists, arrow::MemoryPool* pool) {
  return list::CastLeaves(lists, arrow::large_list(arrow::large_binary()), KeysOf, pool);
}

}  // namespace broadhead::expr
