#include "broadhead/expression.h"

#include "array/workarounds.h"
#include "base/exceptions.h"
#include "expr/bind/binder.h"
#include "expr/operators/field_paths.h"
#include "expr/used_fields.h"

namespace broadhead {

arrow::Result<Expression> ParseExpression(std::string_view text, SourceText::Time now) try {
  Expression expression;
  expression.source_ = std::make_shared<const SourceText>("expression", text, now);
  ARROW_ASSIGN_OR_RAISE(expression.root_, expr::ParseSyntax(*expression.source_));
  return expression;
} catch (const std::exception& error) {
  return StatusOf(error);
}

std::string_view Expression::text() const { return source_->text(); }

SourceText::Time Expression::now() const { return source_->now(); }

std::vector<FieldPath> Expression::UsedFields() const {
  expr::UsedFields used;
  used.AddFrom(*root_);
  return used.paths();
}

std::vector<FieldPath> Expression::UsedFields(const arrow::Schema& schema) const {
  return expr::WaysToFollow(UsedFields(), schema);
}

arrow::Result<BoundExpression> Expression::Bind(const arrow::Schema& schema) const try {
  BoundExpression bound;
  const expr::Binder binder(source_, schema);
  ARROW_ASSIGN_OR_RAISE(bound.root_, binder.Bind(*root_));
  return bound;
} catch (const std::exception& error) {
  return StatusOf(error);
}

arrow::Result<BoundExpression> Expression::BindCondition(const arrow::Schema& schema) const try {
  BoundExpression bound;
  const expr::Binder binder(source_, schema);
  ARROW_ASSIGN_OR_RAISE(bound.root_, binder.BindCondition(*root_));
  return bound;
} catch (const std::exception& error) {
  return StatusOf(error);
}

const std::shared_ptr<arrow::DataType>& BoundExpression::type() const { return root_->type(); }

arrow::Result<std::shared_ptr<arrow::Array>> BoundExpression::Evaluate(
    const arrow::RecordBatch& batch, arrow::MemoryPool* pool, PassedOver* passed_over) const try {
  ARROW_ASSIGN_OR_RAISE(const auto rows, Aligned(batch, pool));
  return expr::EvaluateToArray(*root_, {rows.get(), nullptr, pool, passed_over});
} catch (const std::exception& error) {
  return StatusOf(error);
}

}  // namespace broadhead
