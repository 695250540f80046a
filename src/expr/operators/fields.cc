// Dots and subscripts: down through structs, lists, maps and JSON text.

#include "expr/operators/operators.h"

#include <algorithm>
#include <array>
#include <functional>
#include <span>

#include <arrow/array/array_nested.h>
#include <arrow/extension/json.h>
#include <arrow/scalar.h>

#include "base/concat.h"
#include "broadhead/list.h"
#include "broadhead/text.h"
#include "expr/bind/coercion.h"
#include "expr/eval/outer_lists.h"
#include "expr/eval/scope.h"
#include "expr/operators/field_paths.h"
#include "expr/operators/json_text.h"
#include "kernels/cast/cast.h"
#include "kernels/list/edit/edit.h"
#include "types/text/spelling.h"
#include "types/text/type_text.h"
#include "types/traits.h"

namespace broadhead::expr {
namespace {

constexpr size_t kMaxListedNames = 12;

/// A node that applies `step` to an array of the values of `parent`.
NodePtr MakeStep(const TypePtr& type, const NodePtr& parent, ArrayStep step) {
  const Kernel kernel = KernelOf(std::move(step));
  return BeforeSpreading(parent, [&](NodePtr values) {
    return MakeCall(type, kernel, {MakeUnencoded(std::move(values))});
  });
}

arrow::Result<arrow::Datum> LookUp(const Arguments& in, arrow::MemoryPool* pool) {
  return list::MapLookUp(in[0], in[1], pool);
}

/// The run of text around `span` that has only the characters of names, and hyphens.
std::string_view HyphenatedAt(const SourceText& source, Span span) {
  const std::string_view text = source.text();
  const auto belongs = [](char c) {
    return c == '-' || IsNameCharacter(static_cast<unsigned char>(c));
  };
  while (span.begin > 0 && belongs(text[span.begin - 1])) --span.begin;
  while (span.end < text.size() && belongs(text[span.end])) ++span.end;
  return source.text(span);
}

/// What to tell someone who asked for the first of `path` among `fields`, and found none.
std::string Advise(const SourceText& source, std::span<const Name> path,
                   const arrow::FieldVector& fields) {
  std::vector<std::string_view> names;
  for (const auto& field : fields) names.push_back(field->name());
  if (const std::string_view whole = HyphenatedAt(source, path[0].span);
      std::ranges::count(names, whole) > 0) {
    return Concat(". A name with a hyphen needs double quotes: ", Abridged(SpellName(whole)));
  }
  auto closest = internal::ClosestName(path[0].text, names);
  if (!closest && path.size() > 1) closest = internal::ClosestName(Dotted(path), names);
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
arrow::Result<int> Find(const SourceText& source, std::span<const Name> path,
                        const arrow::FieldVector& fields, const std::vector<int>& matches,
                        std::string_view what) {
  if (matches.size() == 1) return matches[0];
  const std::string named = Concat(what, " ", Abridged(SpellName(path[0].text)));
  if (!matches.empty()) return source.Error(path[0].span, Concat("there is more than one ", named));
  return source.Error(path[0].span, Concat("unknown ", named, Advise(source, path, fields)));
}

NodePtr MakeJsonMember(const NodePtr& parent, std::span<const Name> path) {
  return MakeStep(
      arrow::extension::json(), parent,
      [keys = KeysOf(path)](const auto& in, auto* pool) { return JsonMember(in, keys, pool); });
}

/// Goes from `parent` down to the first of `path`.
arrow::Result<NodePtr> BindStep(const Binder& binder, NodePtr parent, std::span<const Name> path) {
  const SourceText& source = *binder.source();
  const TypePtr type = Unencoded(parent->type());
  const std::string& name = path[0].text;
  // Had the parent any values, they might well have this field.
  if (type->id() == arrow::Type::NA) return parent;
  if (type->id() == arrow::Type::STRUCT) {
    const auto matches = static_cast<const arrow::StructType&>(*type).GetAllFieldIndices(name);
    if (matches.empty() && binder.missing_field() == MissingField::kNull) {
      return MakeNull(arrow::null());
    }
    ARROW_ASSIGN_OR_RAISE(const int index, Find(source, path, type->fields(), matches, "field"));
    return MakeStep(MemberType(type->field(index)->type()), parent,
                    [index](const arrow::Array& in, auto* pool) {
                      return StructField(static_cast<const arrow::StructArray&>(in), index, pool);
                    });
  }
  if (IsJson(*type)) return MakeJsonMember(parent, path.first(1));
  if (type->id() == arrow::Type::MAP) {
    const auto& map = static_cast<const arrow::MapType&>(*type);
    if (FamilyOf(map.key_type()) == Family::kString) {
      return MakeCall(map.item_type(), LookUp,
                      {MakeUnencoded(std::move(parent)), MakeConstant(arrow::MakeScalar(name))});
    }
  }
  return source.Error(path[0].span, Concat("cannot take the field ", Abridged(SpellName(name)),
                                           " from ", Abridged(FormatType(*type))));
}

arrow::Result<NodePtr> BindPath(const Binder& binder, NodePtr node, std::span<const Name> path) {
  for (; !path.empty(); path = path.subspan(1)) {
    if (FamilyOf(node->type()) == Family::kJson) return MakeJsonMember(node, path);
    ARROW_ASSIGN_OR_RAISE(node, BindStep(binder, std::move(node), path));
  }
  return node;
}

/// The first value that is not null, of the `ways` to follow `path`. If there is no way, `bind`
/// gets the path itself, and says what is wrong with it.
arrow::Result<NodePtr> BindWays(
    const Binder& binder, const std::vector<Name>& path, const std::vector<FieldPath>& ways,
    const std::function<arrow::Result<NodePtr>(std::span<const Name>)>& bind) {
  if (ways.empty()) return bind(path);
  Syntax whole;
  whole.span = {path.front().span.begin, path.back().span.end};
  std::vector<NodePtr> nodes;
  for (const FieldPath& way : ways) {
    std::vector<Name> names;
    for (const std::string& key : way) names.push_back({key, whole.span});
    ARROW_RETURN_NOT_OK(bind(names).Value(&nodes.emplace_back()));
  }
  if (nodes.size() == 1) return nodes[0];
  return JoinAnyTypes(binder, whole, std::move(nodes)).Map(MakeCoalesce);
}

/// Where missing fields are null, a column of the null type stands for a missing one.
bool HasColumn(const Binder& binder, const arrow::Schema& schema, const std::string& name) {
  const FieldPtr column = schema.GetFieldByName(name);
  return column != nullptr && (binder.missing_field() == MissingField::kError ||
                               column->type()->id() != arrow::Type::NA);
}

arrow::Result<NodePtr> BindKey(const Binder& binder, const Syntax& syntax, NodePtr maps,
                               NodePtr key) {
  const auto& type = static_cast<const arrow::MapType&>(*maps->type());
  const TypePtr item_type = type.item_type();
  if (key->type()->id() == arrow::Type::NA || type.key_type()->id() == arrow::Type::NA) {
    return MakeNull(item_type);
  }
  if (FamilyOf(type.key_type()) != FamilyOf(key->type())) {
    return binder.WrongType(*syntax.operands[1], *key,
                            Concat("a key of type ", Abridged(FormatType(*type.key_type()))));
  }
  if (!CanSpreadAsViews(*maps))
    return binder.Call(syntax, item_type, LookUp, {std::move(maps), std::move(key)});
  return binder.Call(syntax, item_type, LookUpInViews, {SpreadAsViews(maps), std::move(key)});
}

}  // namespace

arrow::Result<int> FindField(const SourceText& source, const Name& name,
                             const arrow::FieldVector& fields, std::string_view what) {
  std::vector<int> matches;
  for (int i = 0; i < std::ssize(fields); ++i) {
    if (fields[i]->name() == name.text) matches.push_back(i);
  }
  return Find(source, {&name, 1}, fields, matches, what);
}

TypePtr MemberType(const TypePtr& type) {
  return type->id() == arrow::Type::RUN_END_ENCODED ? Unencoded(type) : type;
}

arrow::Result<NodePtr> BindField(const Binder& binder, const std::vector<Name>& path,
                                 const arrow::Schema& schema) {
  const std::string_view clock = ClockFunction(*binder.source(), path);
  if (!clock.empty() && !HasColumn(binder, schema, path[0].text)) {
    Syntax call;
    call.kind = Syntax::Kind::kCall;
    call.span = path[0].span;
    call.text = clock;
    return binder.Bind(call);
  }
  const auto bind = [&](std::span<const Name> names) -> arrow::Result<NodePtr> {
    ARROW_ASSIGN_OR_RAISE(const int index,
                          Find(*binder.source(), names, schema.fields(),
                               schema.GetAllFieldIndices(names[0].text), "column"));
    return BindPath(binder, MakeColumn(schema, index), names.subspan(1));
  };
  if (path.size() == 1) return bind(path);
  return BindWays(binder, path, WaysToFollow({KeysOf(path)}, schema), bind);
}

arrow::Result<NodePtr> BindMember(const Binder& binder, const Syntax& syntax) {
  ARROW_ASSIGN_OR_RAISE(const NodePtr parent, binder.Bind(*syntax.operands[0]));
  return BindWays(binder, syntax.path,
                  WaysToFollow(KeysOf(syntax.path), *Unencoded(parent->type())),
                  [&](std::span<const Name> names) { return BindPath(binder, parent, names); });
}

arrow::Result<NodePtr> BindSubscript(const Binder& binder, const Syntax& syntax) {
  const Syntax& key_syntax = *syntax.operands[1];
  ARROW_ASSIGN_OR_RAISE(NodePtr parent, binder.BindBeside(*syntax.operands[0], nullptr));
  const TypePtr type = parent->type();
  const bool is_map = type->id() == arrow::Type::MAP;
  const TypePtr key_type = is_map ? static_cast<const arrow::MapType&>(*type).key_type() : nullptr;
  ARROW_ASSIGN_OR_RAISE(NodePtr key, binder.BindBeside(key_syntax, key_type));
  if (type->id() == arrow::Type::NA) return parent;
  if (is_map) {
    std::array<NodePtr, 2> sides = {std::move(parent), std::move(key)};
    ARROW_RETURN_NOT_OK(ShareZone(binder, syntax.span, sides));
    return BindKey(binder, syntax, sides[0], sides[1]);
  }

  if (key_syntax.kind == Syntax::Kind::kString &&
      (type->id() == arrow::Type::STRUCT || IsJson(*type))) {
    const Name name = {key_syntax.text, key_syntax.span};
    return BindStep(binder, std::move(parent), {&name, 1});
  }
  if (type->id() == arrow::Type::STRUCT) {
    return binder.WrongType(key_syntax, *key, "a field's name in quotes");
  }
  if (IsJson(*type) && FamilyOf(key->type()) == Family::kString) {
    const TypePtr members = arrow::map(arrow::utf8(), arrow::extension::json());
    return BindKey(binder, syntax, MakeStep(members, parent, JsonMembers), std::move(key));
  }
  ARROW_ASSIGN_OR_RAISE(parent, AsLists(binder, {syntax.operands[0].get(), parent}));
  const TypePtr element_type = ElementType(*parent->type());
  if (key->type()->id() == arrow::Type::NA) return MakeNull(element_type);
  if (!arrow::is_integer(key->type()->id()))
    return binder.WrongType(key_syntax, *key, "an integer");
  if (CanSpreadAsViews(*parent)) {
    return binder.Call(syntax, element_type, ElementOfViews,
                       {SpreadAsViews(parent), std::move(key)});
  }
  const auto element = [](const Arguments& in, auto* pool) {
    return ArrayElement(in[0], in[1], pool);
  };
  return binder.Call(syntax, element_type, element, {std::move(parent), std::move(key)});
}

arrow::Result<NodePtr> AsLists(const Binder& binder, const Operand& operand) {
  NodePtr node = MakeUnencoded(operand.node);
  if (IsList(*node->type()) || node->type()->id() == arrow::Type::NA) return node;
  if (!IsJson(*node->type())) return binder.WrongType(*operand.syntax, *node, "a list");
  return MakeStep(arrow::list(arrow::extension::json()), node, JsonElements);
}

}  // namespace broadhead::expr
