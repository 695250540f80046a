// The table's functions that take a lambda. It runs over the elements of all rows at once.

#include <utility>

#include <arrow/array/array_primitive.h>
#include <arrow/record_batch.h>

#include "array/workarounds.h"
#include "expr/bind/binder.h"
#include "expr/bind/fallible.h"
#include "expr/eval/datums.h"
#include "expr/eval/scope.h"
#include "expr/functions/functions.h"
#include "expr/operators/operators.h"
#include "expr/used_fields.h"
#include "kernels/list/budget.h"
#include "kernels/list/edit/elements.h"
#include "kernels/select/rows.h"

namespace broadhead::expr {

using namespace shorthand;

namespace {

using list::Elements;

/// Makes a function's result from what its lambda gave.
using Finish = Elements::ArrayResult (Elements::*)(const arrow::Datum&) const;

struct Body {
  /// One column: the parameter.
  std::shared_ptr<arrow::Schema> scope;
  NodePtr node;
  /// Whether it reads outer values, or may have to quote an outer row in an error.
  bool needs_owners = true;
};

class LambdaCall final : public Node {
 public:
  LambdaCall(TypePtr type, NodePtr lists, Body body, Finish finish)
      : Node(std::move(type), AnyCanFail({lists, body.node})),
        lists_(std::move(lists)),
        body_(std::move(body)),
        finish_(finish) {}

  arrow::Result<arrow::Datum> Evaluate(const Rows& rows) const override {
    ARROW_ASSIGN_OR_RAISE(const arrow::Datum lists, lists_->Evaluate(rows));
    ARROW_ASSIGN_OR_RAISE(const Elements elements, Elements::Of(lists, rows.size(), rows.pool));
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr results, RunBody(elements, rows));
    return (elements.*finish_)(results);
  }

 private:
  /// In one piece, unless copies of outer values would then take too much memory.
  arrow::Result<ArrayPtr> RunBody(const Elements& elements, const Rows& outer) const {
    const ArrayPtr values = elements.values();
    if (values->length() == 0) return NoRows(body_.node->type());
    ArrayPtr owners;
    if (body_.needs_owners) ARROW_RETURN_NOT_OK(elements.Rows().Value(&owners));
    arrow::ArrayVector pieces;
    int64_t first = 0;
    int64_t bytes = 0;
    const auto run = [&](int64_t count) -> arrow::Status {
      const auto batch =
          arrow::RecordBatch::Make(body_.scope, count, {values->Slice(first, count)});
      Rows rows = {batch.get(), nullptr, outer.pool, outer.passed_over};
      if (owners != nullptr) {
        rows.outer = &outer;
        rows.owners = std::static_pointer_cast<arrow::Int64Array>(owners->Slice(first, count));
      }
      ARROW_ASSIGN_OR_RAISE(ArrayPtr piece, EvaluateToArray(*body_.node, rows));
      if (count < values->length()) bytes += list::EstimateBytes(RawView(*piece->data()));
      if (bytes > list::MemoryBudget::kGibibytes << 30) {
        return arrow::Status::CapacityError("the values of a lambda would pass the limit of ",
                                            list::MemoryBudget::kGibibytes, " GiB");
      }
      pieces.push_back(std::move(piece));
      first += count;
      return arrow::Status::OK();
    };
    for (PieceSizes sizes(values->length(), IsTooManyCopies); first < values->length();) {
      ARROW_RETURN_NOT_OK(sizes.Run(values->length() - first, run));
    }
    return select::Concatenate(pieces, outer.pool);
  }

  NodePtr lists_;
  Body body_;
  Finish finish_;
};

arrow::Result<NodePtr> BindLambdaCall(const Binder& binder, const Syntax& call, Finish finish) {
  const Syntax& lambda = *call.operands[1];
  ARROW_ASSIGN_OR_RAISE(NodePtr lists, binder.Bind(*call.operands[0]));
  ARROW_ASSIGN_OR_RAISE(lists, AsLists(binder, {call.operands[0].get(), lists}));
  if (lambda.kind != Syntax::Kind::kLambda) {
    return binder.source()->Error(lambda.span, "expected a lambda, such as `x -> x > 0`");
  }
  // A run on no rows tells the types.
  const ArrayPtr no_lists = NoRows(lists->type());
  ARROW_ASSIGN_OR_RAISE(const Elements none,
                        Elements::Of(no_lists, 0, arrow::default_memory_pool()));
  Body body = {arrow::schema({arrow::field(lambda.text, none.values()->type())}), nullptr};
  const Binder inner = binder.InLambda(*body.scope);
  const Syntax& body_syntax = *lambda.operands[0];
  ARROW_ASSIGN_OR_RAISE(body.node, finish == &Elements::Transform
                                       ? inner.Bind(body_syntax)
                                       : inner.BindCondition(body_syntax));
  body.needs_owners = inner.reaches_out() || body.node->can_fail();
  const ArrayPtr no_results = NoRows(body.node->type());
  ARROW_ASSIGN_OR_RAISE(const ArrayPtr result, (none.*finish)(no_results));

  UsedFields outer_names;
  outer_names.AddFrom(lambda);
  const bool is_constant = lists->constant() != nullptr && outer_names.paths().empty();
  NodePtr node =
      std::make_shared<LambdaCall>(result->type(), std::move(lists), std::move(body), finish);
  if (is_constant) node = Fold(std::move(node));
  return node->can_fail() ? MakeFallible(std::move(node), binder.source(), call.span) : node;
}

template <Finish kFinish>
arrow::Result<NodePtr> BindWith(const Binder& binder, const Syntax& call) {
  return BindLambdaCall(binder, call, kFinish);
}

}  // namespace

Entries LambdaFunctions() {
  return {
      {
          .name = "array_transform",
          .aliases = {"list_transform"},
          .parameters = {List(), Lambda("x -> value")},
          .description = "The list with the lambda's value in place of each element. The lambda "
                         "also runs on NULL elements.",
          .examples = {{"array_transform([1, 2, NULL], x -> x * 10)", "[10,20,null]"}},
          .bind = BindWith<&Elements::Transform>,
      },
      {
          .name = "array_filter",
          .aliases = {"list_filter", "filter"},
          .parameters = {List(), Lambda("x -> condition")},
          .description = "The elements for which the condition is TRUE.",
          .examples = {{"array_filter([1, 5, NULL, 7], x -> x > 2)", "[5,7]"}},
          .bind = BindWith<&Elements::Filter>,
      },
      {
          .name = "array_any_match",
          .aliases = {"list_any_match", "any_match"},
          .parameters = {List(), Lambda("x -> condition")},
          .description =
              "Whether the condition is TRUE for any element. If not, NULL if it is NULL for any.",
          .examples = {{"array_any_match([1, 5], x -> x > 2)", "true"},
                       {"array_any_match([1, NULL], x -> x > 2)", "null"}},
          .bind = BindWith<&Elements::AnyMatch>,
      },
      {
          .name = "array_first",
          .aliases = {"list_first"},
          .parameters = {List(), Lambda("x -> condition")},
          .description = "The first element for which the condition is TRUE, or NULL.",
          .examples = {{"array_first([1, 5, 7], x -> x > 2)", "5"}},
          .bind = BindWith<&Elements::First>,
      },
  };
}

}  // namespace broadhead::expr
