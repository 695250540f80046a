#include "sink/metadata.h"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/type.h>
#include <arrow/util/key_value_metadata.h>

#include "broadhead/json/tape.h"
#include "json/tape/record.h"

namespace broadhead::sink {
namespace {

/// The value under `key` is JSON of the form {LIST: [{NAME: "a column"}, ...]}.
struct ColumnDescription {
  std::string_view key;
  std::string_view list;
  std::string_view name;
};

constexpr ColumnDescription kColumnDescriptions[] = {
    {"org.apache.spark.sql.parquet.row.metadata", "fields", "name"},
    {"pandas", "columns", "field_name"},
    {"parquet.avro.schema", "fields", "name"},
    {"avro.schema", "fields", "name"},
    {"iceberg.schema", "fields", "name"},
};

/// Null unless `object` is one, and has a member `name` of this `kind`.
const json::Token* FindMember(const json::Tape& tape, const json::Token& object,
                              std::string_view name, json::TokenKind kind) {
  if (object.kind != json::TokenKind::kObject) return nullptr;
  for (const json::Token& key : json::Children(object)) {
    const json::Token& value = json::ValueOfKey(key);
    if (value.kind == kind && tape.Unescape(key) == name) return &value;
  }
  return nullptr;
}

arrow::Result<bool> NamesAllFields(const ColumnDescription& form, std::string_view text,
                                   const arrow::Schema& schema, arrow::MemoryPool* pool) {
  const auto tape = json::Tape::Parse(text, {}, pool);
  if (tape.status().IsOutOfMemory()) return tape.status();
  if (!tape.ok()) return false;
  const json::Token* list =
      FindMember(*tape, tape->tokens()[0], form.list, json::TokenKind::kArray);
  if (list == nullptr) return false;
  std::vector<std::string> names;
  for (const json::Token& item : json::Children(*list)) {
    const json::Token* name = FindMember(*tape, item, form.name, json::TokenKind::kString);
    if (name == nullptr) return false;
    names.push_back(tape->Unescape(*name));
  }
  return std::ranges::is_permutation(names, schema.field_names());
}

}  // namespace

arrow::Result<std::shared_ptr<const arrow::KeyValueMetadata>> WithoutStaleMetadata(
    const arrow::Schema& schema, bool types_changed, arrow::MemoryPool* pool) {
  if (!schema.HasMetadata()) return nullptr;
  const arrow::KeyValueMetadata& all = *schema.metadata();
  auto kept = std::make_shared<arrow::KeyValueMetadata>();
  for (int64_t i = 0; i < all.size(); ++i) {
    const auto* form = std::ranges::find(kColumnDescriptions, all.key(i), &ColumnDescription::key);
    if (form != std::end(kColumnDescriptions)) {
      ARROW_ASSIGN_OR_RAISE(const bool fits, NamesAllFields(*form, all.value(i), schema, pool));
      if (!fits || types_changed) continue;
    }
    kept->Append(all.key(i), all.value(i));
  }
  return kept;
}

}  // namespace broadhead::sink
