#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

#include "broadhead/functions.h"
#include "expr/functions/registry.h"
#include "expr/source.h"

namespace broadhead {

namespace cp = arrow::compute;

arrow::Result<cp::Expression> ToArrowExpression(const Expression& expression) {
  ARROW_RETURN_NOT_OK(RegisterFunctions());
  const std::vector<std::string> columns = expr::ColumnsOf(expression);
  if (!columns.empty()) return expr::CallEvaluator(expression.text(), columns);
  const auto row = arrow::RecordBatch::Make(arrow::schema({}), 1, arrow::ArrayVector{});
  ARROW_ASSIGN_OR_RAISE(const BoundExpression bound, expression.Bind(*row->schema()));
  ARROW_ASSIGN_OR_RAISE(const auto value, bound.Evaluate(*row));
  ARROW_ASSIGN_OR_RAISE(auto scalar, value->GetScalar(0));
  return cp::literal(std::move(scalar));
}

arrow::Result<cp::Expression> ToArrowExpression(const Expression& expression,
                                                const arrow::Schema& schema) {
  ARROW_RETURN_NOT_OK(expression.Bind(schema));
  return ToArrowExpression(expression);
}

}  // namespace broadhead
