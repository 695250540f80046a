#include "expr/operators/fields.h"

#include <algorithm>
#include <span>

#include <arrow/array/array_nested.h>
#include <arrow/array/array_primitive.h>
#include <arrow/extension/json.h>
#include <arrow/scalar.h>

#include "broadhead/list.h"
#include "broadhead/select.h"
#include "expr/comparison.h"
#include "expr/concat.h"
#include "expr/indices.h"
#include "expr/json_text.h"
#include "expr/names.h"
#include "expr/type_text.h"

namespace broadhead::expr {
namespace {

using ArrayResult = arrow::Result<std::shared_ptr<arrow::Array>>;

constexpr size_t kMaxListedNames = 12;

/// Takes `child` at the indices that `index_of` gives, and null where `rows` is null.
template <typename IndexOf>
ArrayResult TakeWhereValid(const arrow::Array& child, const arrow::Array& rows, IndexOf index_of,
                           arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(Indices indices, Indices::Make(rows.length(), pool));
  for (int64_t row = 0; row < rows.length(); ++row) {
    indices.Append(rows.IsValid(row) ? index_of(row) : 0);
  }
  ARROW_ASSIGN_OR_RAISE(const arrow::Datum valid, CallArrow("is_valid", {rows}, pool));
  return Take(child, *indices.ToArray(valid.array()->buffers[1]), pool);
}

/// Runs have no validity bitmap to take a parent's nulls, so they come out as plain values.
TypePtr MemberType(const TypePtr& type) {
  return type->id() == arrow::Type::RUN_END_ENCODED ? Unencoded(type) : type;
}

ArrayResult StructMember(const arrow::Array& array, int index, arrow::MemoryPool* pool) {
  const auto& structs = static_cast<const arrow::StructArray&>(array);
  std::shared_ptr<arrow::Array> child = structs.field(index);
  if (child->type()->layout().buffers[0].kind == arrow::DataTypeLayout::BITMAP) {
    return structs.GetFlattenedField(index, pool);
  }
  if (child->type_id() == arrow::Type::RUN_END_ENCODED) {
    ARROW_ASSIGN_OR_RAISE(const arrow::Datum values, Unencoded(child, pool));
    child = values.make_array();
  }
  if (structs.null_count() == 0 || child->type_id() == arrow::Type::NA) return child;
  return TakeWhereValid(*child, structs, std::identity(), pool);
}

ArrayResult MapValue(const arrow::Array& array, const std::string& key, arrow::MemoryPool* pool) {
  const auto& maps = static_cast<const arrow::MapArray&>(array);
  const arrow::ListArray keys(arrow::list(maps.keys()->type()), maps.length(), maps.value_offsets(),
                              maps.keys(), maps.null_bitmap(), maps.null_count(), maps.offset());
  ARROW_ASSIGN_OR_RAISE(const arrow::Datum needle,
                        Cast(arrow::Datum(key), Unencoded(maps.keys()->type()), pool));
  ARROW_ASSIGN_OR_RAISE(const arrow::Datum found,
                        ArrayPosition(keys, needle, arrow::Datum(int64_t{1}), pool));
  const arrow::UInt64Array positions(found.array());
  const auto index_of = [&](int64_t row) {
    return maps.value_offset(row) + positions.Value(row) - 1;
  };
  return TakeWhereValid(*maps.items(), positions, index_of, pool);
}

/// A node that applies `step` to the values of `parent`, which is never a constant.
template <typename Step>
NodePtr MakeStep(TypePtr type, NodePtr parent, Step step) {
  auto kernel = [step = std::move(step)](const Arguments& arguments,
                                         arrow::MemoryPool* pool) -> arrow::Result<arrow::Datum> {
    return step(*arguments[0].make_array(), pool);
  };
  return MakeCall(std::move(type), std::move(kernel), {MakeUnencoded(std::move(parent))});
}

/// What to tell someone who asked for the first of `path` among `fields`, and found none.
std::string Advise(const Source& source, std::span<const Name> path,
                   const arrow::FieldVector& fields) {
  std::vector<std::string_view> names;
  for (const auto& field : fields) names.push_back(field->name());
  std::string dotted = path[0].text;
  for (const Name& name : path.subspan(1)) dotted.append(".").append(name.text);
  const auto closest = std::ranges::count(names, dotted) > 0 ? std::string_view(dotted)
                                                             : ClosestName(path[0].text, names);
  if (closest) return Concat(". Did you mean ", Abridged(SpellName(*closest)), "?");
  if (source.text(path[0].span).starts_with('"') && path.size() == 1) {
    return ". Double quotes make a name; a string takes single quotes";
  }
  std::string listed;
  for (size_t i = 0; i < std::min(names.size(), kMaxListedNames); ++i) {
    listed += Concat(i == 0 ? ". There are: " : ", ", Abridged(SpellName(names[i])));
  }
  return names.size() > kMaxListedNames ? listed + ", ..." : listed;
}

/// The index in `fields` of the first of `path`. `what` is "column" or "field".
arrow::Result<int> Find(const Source& source, std::span<const Name> path,
                        const arrow::FieldVector& fields, const std::vector<int>& matches,
                        std::string_view what) {
  if (matches.size() == 1) return matches[0];
  const std::string named = Concat(what, " ", Abridged(SpellName(path[0].text)));
  if (!matches.empty()) return source.Error(path[0].span, Concat("there is more than one ", named));
  return source.Error(path[0].span, Concat("unknown ", named, Advise(source, path, fields)));
}

/// Goes from `parent` down to the first of `path`.
arrow::Result<NodePtr> BindStep(const Source& source, NodePtr parent, std::span<const Name> path) {
  const TypePtr type = Unencoded(parent->type());
  const std::string& name = path[0].text;
  // Had the parent any values, they might well have this field.
  if (type->id() == arrow::Type::NA) return parent;
  if (type->id() == arrow::Type::STRUCT) {
    const auto matches = static_cast<const arrow::StructType&>(*type).GetAllFieldIndices(name);
    ARROW_ASSIGN_OR_RAISE(const int index, Find(source, path, type->fields(), matches, "field"));
    return MakeStep(MemberType(type->field(index)->type()), std::move(parent),
                    [index](const auto& in, auto* pool) { return StructMember(in, index, pool); });
  }
  if (IsJson(*type)) {
    return MakeStep(arrow::extension::json(), std::move(parent),
                    [name](const auto& in, auto* pool) { return JsonMember(in, name, pool); });
  }
  if (type->id() == arrow::Type::MAP) {
    const auto& map = static_cast<const arrow::MapType&>(*type);
    if (FamilyOf(map.key_type()) == Family::kString) {
      return MakeStep(map.item_type(), std::move(parent),
                      [name](const auto& in, auto* pool) { return MapValue(in, name, pool); });
    }
  }
  return source.Error(path[0].span, Concat("cannot take the field ", Abridged(SpellName(name)),
                                           " from ", Abridged(FormatType(*type))));
}

}  // namespace

arrow::Result<NodePtr> BindField(const Source& source, const std::vector<Name>& path,
                                 const arrow::Schema& schema) {
  ARROW_ASSIGN_OR_RAISE(const int index, Find(source, path, schema.fields(),
                                              schema.GetAllFieldIndices(path[0].text), "column"));
  NodePtr node = MakeColumn(schema, index);
  for (size_t i = 1; i < path.size(); ++i) {
    ARROW_ASSIGN_OR_RAISE(node, BindStep(source, std::move(node), std::span(path).subspan(i)));
  }
  return node;
}

}  // namespace broadhead::expr
