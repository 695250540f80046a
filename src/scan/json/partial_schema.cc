#include "scan/json/partial_schema.h"

#include <span>
#include <string>

#include <arrow/type.h>

#include "json/internal.h"
#include "types/traits.h"

namespace broadhead::scan {
namespace {

using Type = std::shared_ptr<arrow::DataType>;

const arrow::MapType& AsMap(const arrow::DataType& type) {
  return static_cast<const arrow::MapType&>(type);
}

Type CompleteType(const Type& given, const Type& inferred);

arrow::FieldVector CompleteFields(arrow::FieldVector fields, const arrow::FieldVector& inferred) {
  const arrow::StructType given(fields);
  for (const auto& field : inferred) {
    if (const int index = given.GetFieldIndex(field->name()); index < 0) {
      fields.push_back(field);
    } else {
      fields[index] = fields[index]->WithType(CompleteType(fields[index]->type(), field->type()));
    }
  }
  return fields;
}

Type CompleteMap(const arrow::MapType& given, const arrow::MapType& inferred) {
  const Type values = CompleteType(given.item_type(), inferred.item_type());
  return std::make_shared<arrow::MapType>(given.key_field(), given.item_field()->WithType(values),
                                          given.keys_sorted());
}

Type CompleteType(const Type& given, const Type& inferred) {
  if (given->id() == arrow::Type::NA) return inferred;
  if (given->id() == arrow::Type::STRUCT && inferred->id() == arrow::Type::STRUCT) {
    return arrow::struct_(CompleteFields(given->fields(), inferred->fields()));
  }
  if (IsList(*given) && IsList(*inferred)) {
    const auto& item = given->field(0);
    return WithFields(*given,
                      {item->WithType(CompleteType(item->type(), inferred->field(0)->type()))});
  }
  const bool are_maps = given->id() == arrow::Type::MAP && inferred->id() == arrow::Type::MAP;
  return are_maps ? CompleteMap(AsMap(*given), AsMap(*inferred)) : given;
}

/// Whether `given` decides the type at `path`, in which lists and maps have no name.
bool Decides(const arrow::DataType& given, std::span<const std::string> path) {
  if (given.id() == arrow::Type::NA) return false;
  if (IsList(given)) return Decides(*given.field(0)->type(), path);
  if (given.id() == arrow::Type::MAP) return Decides(*AsMap(given).item_type(), path);
  if (path.empty() || given.id() != arrow::Type::STRUCT) return true;
  const auto field = static_cast<const arrow::StructType&>(given).GetFieldByName(path[0]);
  return field != nullptr && Decides(*field->type(), path.subspan(1));
}

}  // namespace

arrow::Result<json::Inference> Complete(const arrow::Schema& given, const json::Summary& summary) {
  ARROW_ASSIGN_OR_RAISE(const json::Inference inference, json::InferAround(given, summary));
  json::Inference completed;
  completed.schema =
      arrow::schema(CompleteFields(given.fields(), inference.schema->fields()), given.metadata());
  completed.row_shape = inference.row_shape;
  const arrow::StructType members(given.fields());
  for (const auto& warning : inference.warnings) {
    if (!Decides(members, warning.field)) completed.warnings.push_back(warning);
  }
  return completed;
}

}  // namespace broadhead::scan
