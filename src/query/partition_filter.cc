#include "query/partition_filter.h"

#include <algorithm>
#include <utility>

#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "expr/parse/syntax.h"

namespace broadhead::query {
namespace {

/// The columns that `expression` uses; null unless there are some, and all are in `columns`.
std::shared_ptr<arrow::Schema> UsedColumns(const Expression& expression,
                                           const arrow::Schema& columns) {
  arrow::FieldVector used;
  for (const FieldPath& path : expression.UsedFields()) {
    const auto field = path.empty() ? nullptr : columns.GetFieldByName(path[0]);
    if (field == nullptr) return nullptr;
    if (std::ranges::count(used, field) == 0) used.push_back(field);
  }
  return used.empty() ? nullptr : arrow::schema(std::move(used));
}

arrow::Result<bool> TestMayHold(const BoundExpression& test,
                                const std::shared_ptr<arrow::Schema>& columns,
                                const fs::Partition& partition, arrow::MemoryPool* pool) {
  arrow::ArrayVector values;
  for (const auto& field : columns->fields()) {
    const PartitionValue* folder = fs::FindValue(partition, field->name());
    // The rows may have values of their own.
    if (folder == nullptr) return true;
    ARROW_ASSIGN_OR_RAISE(values.emplace_back(), fs::ValueAs(*folder, *field, pool));
  }
  const auto row = arrow::RecordBatch::Make(columns, 1, std::move(values));
  ARROW_ASSIGN_OR_RAISE(const auto mask, test.Evaluate(*row, pool));
  return mask->IsValid(0) && static_cast<const arrow::BooleanArray&>(*mask).Value(0);
}

}  // namespace

arrow::Result<PartitionFilter> PartitionFilter::Make(const Expression& condition,
                                                     const arrow::Schema& partition_columns) {
  const SourceText source("expression", condition.text(), condition.now());
  ARROW_ASSIGN_OR_RAISE(const auto syntax, expr::ParseSyntax(source));
  PartitionFilter filter;
  filter.root_ = MakeTerm(source, *syntax, partition_columns);
  return filter;
}

bool PartitionFilter::MayMatch(const fs::Partition& partition, arrow::MemoryPool* pool) const {
  return MayHold(root_, partition, pool);
}

PartitionFilter::Term PartitionFilter::MakeTerm(const SourceText& source,
                                                const expr::Syntax& syntax,
                                                const arrow::Schema& partition_columns) {
  Term term;
  const arrow::Result<Expression> expression =
      ParseExpression(source.text(syntax.span), source.now());
  if (expression.ok()) term.columns = UsedColumns(*expression, partition_columns);
  if (term.columns != nullptr) {
    if (const auto bound = expression->BindCondition(*term.columns); bound.ok()) term.test = *bound;
  } else if (syntax.kind == expr::Syntax::Kind::kAnd || syntax.kind == expr::Syntax::Kind::kOr) {
    term.needs_all = syntax.kind == expr::Syntax::Kind::kAnd;
    for (const auto& operand : syntax.operands) {
      term.operands.push_back(MakeTerm(source, *operand, partition_columns));
    }
  }
  return term;
}

bool PartitionFilter::MayHold(const Term& term, const fs::Partition& partition,
                              arrow::MemoryPool* pool) {
  if (term.test) return TestMayHold(*term.test, term.columns, partition, pool).ValueOr(true);
  const auto may_hold = [&](const Term& operand) { return MayHold(operand, partition, pool); };
  return term.needs_all ? std::ranges::all_of(term.operands, may_hold)
                        : std::ranges::any_of(term.operands, may_hold);
}

}  // namespace broadhead::query
