#include <deque>
#include <limits>
#include <utility>

#include <arrow/chunked_array.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <arrow/type.h>

#include "array/workarounds.h"
#include "base/exceptions.h"
#include "broadhead/error.h"
#include "broadhead/expression.h"
#include "expr/bind/binder.h"
#include "expr/eval/scope.h"
#include "expr/operators/operators.h"
#include "expr/select/column_names.h"
#include "expr/select/projection.h"
#include "expr/select/unnest.h"
#include "expr/used_fields.h"
#include "kernels/select/rows.h"

namespace broadhead {
namespace expr {
namespace {

/// Collects the columns of a select list, item by item.
class ItemBinder {
 public:
  using Column = Projection::Column;

  /// `binder` lies within so many `levels` of unnest, around which the rows have `schema`.
  ItemBinder(const Binder& binder, const arrow::Schema& schema, size_t levels)
      : binder_(binder), source_(*binder.source()), schema_(schema), levels_(levels) {}

  arrow::Status Add(const SelectItem& item) {
    if (item.value == nullptr) return AddStar(item);
    names_.push_back(ColumnName::Of(source_, item));
    return BindValue(*item.value).Value(&columns_.emplace_back());
  }

  arrow::Result<Projection> Finish() && {
    ARROW_ASSIGN_OR_RAISE(const std::vector<std::string> names, SettleNames(source_, names_));
    for (size_t i = 0; i < names.size(); ++i)
      columns_[i].field = columns_[i].field->WithName(names[i]);
    return Projection(std::move(columns_));
  }

 private:
  arrow::Result<Column> BindValue(const Syntax& value) const {
    ARROW_ASSIGN_OR_RAISE(NodePtr node, binder_.Bind(value));
    // A whole column keeps its `not null` and its metadata.
    const bool is_column = value.kind == Syntax::Kind::kField && value.path.size() == 1;
    FieldPtr field = is_column ? schema_.GetFieldByName(value.path[0].text) : nullptr;
    if (field == nullptr) field = arrow::field("", node->type());
    return Column{std::move(field), std::move(node)};
  }

  arrow::Status AddStar(const SelectItem& item) {
    std::vector<Column> columns;
    if (item.star.of == nullptr) {
      for (int i = 0; i < schema_.num_fields(); ++i) {
        NodePtr node = MakeColumn(schema_, i);
        for (size_t level = 0; level < levels_; ++level) node = MakeOuter(std::move(node));
        columns.push_back({schema_.field(i), std::move(node)});
      }
      return AddShaped(item, schema_.fields(), std::move(columns));
    }
    ARROW_ASSIGN_OR_RAISE(const Column whole, BindValue(*item.star.of));
    const TypePtr type = Unencoded(whole.value->type());
    // Values that are all null show no fields.
    if (type->id() == arrow::Type::NA) return arrow::Status::OK();
    if (type->id() != arrow::Type::STRUCT) {
      return binder_.WrongType(*item.star.of, *whole.value, "a struct before `.*`");
    }
    for (int i = 0; i < type->num_fields(); ++i) columns.push_back(whole.Child(i));
    return AddShaped(item, type->fields(), std::move(columns));
  }

  /// Adds `columns`, one for each of `fields`, as the options of the star have them.
  arrow::Status AddShaped(const SelectItem& item, const arrow::FieldVector& fields,
                          std::vector<Column> columns) {
    const Star& star = item.star;
    const auto find = [&](const Name& name) {
      return FindField(source_, name, fields, star.of == nullptr ? "column" : "field");
    };
    std::vector<bool> is_excluded(fields.size());
    for (const Name& name : star.excluded) {
      ARROW_ASSIGN_OR_RAISE(const int index, find(name));
      is_excluded[index] = true;
    }
    for (const auto& [value, name] : star.replaced) {
      ARROW_ASSIGN_OR_RAISE(const int index, find(name));
      ARROW_ASSIGN_OR_RAISE(columns[index], BindValue(*value));
    }
    for (const Star::Renaming& renaming : star.renamed) ARROW_RETURN_NOT_OK(find(renaming.from));
    for (size_t i = 0; i < fields.size(); ++i) {
      if (is_excluded[i]) continue;
      names_.push_back(ColumnName::InStar(source_, item, fields[i]->name()));
      columns_.push_back(std::move(columns[i]));
    }
    return arrow::Status::OK();
  }

  const Binder& binder_;
  const SourceText& source_;
  const arrow::Schema& schema_;
  size_t levels_;
  std::vector<ColumnName> names_;
  std::vector<Column> columns_;
};

}  // namespace
}  // namespace expr

arrow::Result<SelectList> ParseSelectList(std::string_view text, SourceText::Time now) try {
  SelectList list;
  list.source_ = std::make_shared<const SourceText>("select list", text, now);
  ARROW_ASSIGN_OR_RAISE(auto items, expr::ParseSelectItems(*list.source_));
  list.items_ = std::make_shared<const std::vector<expr::SelectItem>>(std::move(items));
  return list;
} catch (const std::exception& error) {
  return StatusOf(error);
}

std::vector<FieldPath> SelectList::UsedFields() const {
  expr::UsedFields used;
  for (const expr::SelectItem& item : *items_) used.AddFrom(item);
  return used.paths();
}

bool SelectList::unnests() const { return !expr::FindUnnests(*items_).empty(); }

arrow::Result<BoundSelectList> SelectList::Bind(const arrow::Schema& schema) const try {
  const expr::UnnestCalls levels = expr::FindUnnests(*items_);
  auto unnest = std::make_shared<expr::Unnest>();
  // Each points at the one before, which a deque never moves.
  std::deque<expr::Binder> binders = {expr::Binder(source_, schema)};
  for (const auto& calls : levels) {
    ARROW_ASSIGN_OR_RAISE(expr::Binder inner, unnest->AddLevel(binders.back(), calls));
    binders.push_back(std::move(inner));
  }
  expr::ItemBinder columns(binders.back(), schema, levels.size());
  for (const expr::SelectItem& item : *items_) ARROW_RETURN_NOT_OK(columns.Add(item));
  ARROW_ASSIGN_OR_RAISE(expr::Projection projection, std::move(columns).Finish());

  BoundSelectList bound;
  bound.schema_ = projection.schema();
  bound.projection_ = std::make_shared<const expr::Projection>(std::move(projection));
  if (!levels.empty()) bound.unnest_ = std::move(unnest);
  return bound;
} catch (const std::exception& error) {
  return StatusOf(error);
}

arrow::Result<BoundSelectList> BoundSelectList::Flattened() const try {
  ARROW_ASSIGN_OR_RAISE(expr::Projection projection, projection_->Flattened());
  BoundSelectList flat = *this;
  flat.schema_ = projection.schema();
  flat.projection_ = std::make_shared<const expr::Projection>(std::move(projection));
  return flat;
} catch (const std::exception& error) {
  return StatusOf(error);
}

arrow::Result<std::shared_ptr<arrow::RecordBatch>> BoundSelectList::Evaluate(
    const arrow::RecordBatch& batch, arrow::MemoryPool* pool, PassedOver* passed_over) const try {
  if (unnest_ == nullptr) {
    ARROW_ASSIGN_OR_RAISE(const auto rows, Aligned(batch, pool));
    return projection_->Evaluate({rows.get(), nullptr, pool, passed_over});
  }
  ARROW_ASSIGN_OR_RAISE(const auto reader,
                        Stream(batch, std::numeric_limits<int64_t>::max(), pool, passed_over));
  ARROW_ASSIGN_OR_RAISE(const arrow::RecordBatchVector pieces, reader->ToRecordBatches());
  if (pieces.empty()) {
    arrow::ArrayVector columns;
    for (const auto& field : schema_->fields()) columns.push_back(NoRows(field->type()));
    return arrow::RecordBatch::Make(schema_, 0, std::move(columns));
  }
  ARROW_ASSIGN_OR_RAISE(const auto table, arrow::Table::FromRecordBatches(pieces));
  arrow::ArrayVector columns;
  for (const auto& column : table->columns())
    ARROW_RETURN_NOT_OK(select::Concatenate(column->chunks(), pool).Value(&columns.emplace_back()));
  return arrow::RecordBatch::Make(schema_, table->num_rows(), std::move(columns));
} catch (const std::exception& error) {
  return StatusOf(error);
}

arrow::Result<std::shared_ptr<arrow::RecordBatchReader>> BoundSelectList::Stream(
    const arrow::RecordBatch& batch, int64_t limit, arrow::MemoryPool* pool,
    PassedOver* passed_over) const try {
  if (limit < 0) return AsUsageError(arrow::Status::Invalid("the limit is ", limit, ", below 0"));
  if (unnest_ != nullptr) {
    ARROW_ASSIGN_OR_RAISE(const auto rows, Aligned(batch, pool));
    return unnest_->Open(rows, projection_, limit, pool, passed_over);
  }
  ARROW_ASSIGN_OR_RAISE(auto rows, Evaluate(*batch.Slice(0, limit), pool, passed_over));
  return arrow::RecordBatchReader::Make({std::move(rows)}, schema_);
} catch (const std::exception& error) {
  return StatusOf(error);
}

}  // namespace broadhead
