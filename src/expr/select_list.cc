#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "broadhead/expression.h"
#include "expr/binder.h"
#include "expr/concat.h"
#include "expr/names.h"
#include "expr/used_fields.h"

namespace broadhead {
namespace expr {
namespace {

struct Output {
  const SelectItem* item;
  std::shared_ptr<arrow::Field> field;
  NodePtr node;
};

bool IsPath(const SelectItem& item) {
  return item.value != nullptr && item.value->kind == Syntax::Kind::kField;
}

arrow::Result<Output> BindItem(const Binder& binder, const SelectItem& item,
                               const arrow::Schema& schema) {
  ARROW_ASSIGN_OR_RAISE(NodePtr node, binder.Bind(*item.value));
  const std::vector<Name>& path = item.value->path;
  std::string name =
      path.empty() ? std::string(binder.source()->text(item.span)) : path.back().text;
  // A whole column keeps its `not null` and its metadata.
  auto field = path.size() == 1 ? schema.GetFieldByName(name) : arrow::field(name, node->type());
  return Output{&item, item.alias ? field->WithName(item.alias->text) : field, std::move(node)};
}

/// Gives a path whose last name clashes its full name: "user.id" beside "id".
void LengthenClashingNames(std::vector<Output>& outputs) {
  std::unordered_map<std::string, int> uses;
  for (const Output& output : outputs) ++uses[output.field->name()];
  for (Output& output : outputs) {
    if (!IsPath(*output.item) || output.item->alias || uses[output.field->name()] == 1) continue;
    std::string dotted;
    for (const Name& name : output.item->value->path) dotted.append(".").append(name.text);
    output.field = output.field->WithName(dotted.substr(1));
  }
}

arrow::Status CheckNamesDiffer(const Source& source, const std::vector<Output>& outputs) {
  std::unordered_set<std::string_view> names;
  for (const Output& output : outputs) {
    const std::string& name = output.field->name();
    if (names.insert(name).second) continue;
    const SelectItem& item = *output.item;
    return source.Error(item.alias ? item.alias->span : item.span,
                        Concat("two columns would be named ", Abridged(SpellName(name)),
                               ". Give one another name with AS"));
  }
  return arrow::Status::OK();
}

}  // namespace
}  // namespace expr

arrow::Result<SelectList> ParseSelectList(std::string_view text) {
  SelectList list;
  list.source_ = std::make_shared<const expr::Source>("select list", text);
  ARROW_ASSIGN_OR_RAISE(auto items, expr::ParseSelectItems(*list.source_));
  list.items_ = std::make_shared<const std::vector<expr::SelectItem>>(std::move(items));
  return list;
}

std::vector<FieldPath> SelectList::UsedFields() const {
  expr::UsedFields used;
  for (const expr::SelectItem& item : *items_) {
    if (item.value != nullptr) {
      used.AddFrom(*item.value);
    } else {
      used.Add({});
    }
  }
  return used.paths();
}

arrow::Result<BoundSelectList> SelectList::Bind(const arrow::Schema& schema) const {
  const expr::Binder binder(source_, schema);
  std::vector<expr::Output> outputs;
  for (const expr::SelectItem& item : *items_) {
    if (item.value != nullptr) {
      ARROW_ASSIGN_OR_RAISE(expr::Output output, expr::BindItem(binder, item, schema));
      outputs.push_back(std::move(output));
      continue;
    }
    for (int i = 0; i < schema.num_fields(); ++i) {
      outputs.push_back({&item, schema.field(i), expr::MakeColumn(schema, i)});
    }
  }
  expr::LengthenClashingNames(outputs);
  ARROW_RETURN_NOT_OK(expr::CheckNamesDiffer(*source_, outputs));

  BoundSelectList bound;
  arrow::FieldVector fields;
  for (expr::Output& output : outputs) {
    fields.push_back(std::move(output.field));
    bound.columns_.push_back(std::move(output.node));
  }
  bound.schema_ = arrow::schema(std::move(fields));
  return bound;
}

arrow::Result<std::shared_ptr<arrow::RecordBatch>> BoundSelectList::Evaluate(
    const arrow::RecordBatch& batch, arrow::MemoryPool* pool) const {
  arrow::ArrayVector arrays;
  for (const expr::NodePtr& column : columns_) {
    ARROW_ASSIGN_OR_RAISE(auto array, expr::EvaluateToArray(*column, batch, pool));
    arrays.push_back(std::move(array));
  }
  return arrow::RecordBatch::Make(schema_, batch.num_rows(), std::move(arrays));
}

}  // namespace broadhead
