#include "expr/binder.h"

#include <arrow/extension/json.h>

#include "expr/comparison.h"
#include "expr/concat.h"
#include "expr/functions.h"
#include "expr/literals.h"
#include "expr/operators/fields.h"
#include "expr/operators/logic.h"
#include "expr/type_text.h"

namespace broadhead::expr {

using Kind = Syntax::Kind;

arrow::Result<NodePtr> Binder::Bind(const Syntax& syntax, const TypePtr& wanted) const {
  switch (syntax.kind) {
    case Kind::kField:
      return BindField(*source_, syntax.path, *schema_);
    case Kind::kCall:
      return BindCall(syntax);
    case Kind::kCompare:
      return BindComparison(syntax.comparison, syntax);
    case Kind::kIsNull:
      return Bind(*syntax.operands[0]).Map(MakeIsNull);
    case Kind::kNot:
      return BindCondition(*syntax.operands[0]).Map(MakeNot);
    case Kind::kAnd:
    case Kind::kOr:
      return BindJunction(syntax);
    default:
      return LiteralValue(*source_, syntax, wanted).Map(MakeConstant);
  }
}

arrow::Result<NodePtr> Binder::BindCondition(const Syntax& syntax) const {
  ARROW_ASSIGN_OR_RAISE(NodePtr node, Bind(syntax));

  const Family family = FamilyOf(node->type());
  if (family == Family::kNull) return MakeNull(arrow::boolean());
  if (family != Family::kBool) return WrongType(syntax, *node, "a condition");
  return MakeUnencoded(std::move(node));
}

arrow::Result<NodePtr> Binder::BindComparison(Comparison comparison, const Syntax& syntax) const {
  const Syntax& left_syntax = *syntax.operands[0];
  const Syntax& right_syntax = *syntax.operands[1];
  NodePtr left;
  NodePtr right;
  if (left_syntax.is_literal() && !right_syntax.is_literal()) {
    ARROW_ASSIGN_OR_RAISE(right, Bind(right_syntax));
    ARROW_ASSIGN_OR_RAISE(left, Bind(left_syntax, right->type()));
  } else {
    // Of two numbers neither may round the other, so both stay as their digits.
    const bool numbers = left_syntax.kind == Kind::kNumber && right_syntax.kind == Kind::kNumber;
    ARROW_ASSIGN_OR_RAISE(left, Bind(left_syntax, numbers ? arrow::extension::json() : nullptr));
    ARROW_ASSIGN_OR_RAISE(right, Bind(right_syntax, left->type()));
    if (left_syntax.kind == Kind::kList && !Comparable(left->type(), right->type())) {
      ARROW_ASSIGN_OR_RAISE(left, Bind(left_syntax, right->type()));
    }
  }
  if (!Comparable(left->type(), right->type())) {
    return source_->Error(syntax.span, Concat("cannot compare: ", Describe(left_syntax, *left),
                                              ", and ", Describe(right_syntax, *right)));
  }
  if (IsOrdering(comparison) && FamilyOf(left->type()) == Family::kOther) {
    return WrongType(left_syntax, *left, "a type that has an order");
  }
  const auto compare = [comparison](const Arguments& sides, arrow::MemoryPool* pool) {
    return Compare(comparison, sides[0], sides[1], pool);
  };
  return Call(syntax, arrow::boolean(), compare, {std::move(left), std::move(right)});
}

arrow::Result<NodePtr> Binder::BindCall(const Syntax& call) const {
  const FunctionEntry* function = FindEntry(call.text);
  if (function == nullptr) {
    return source_->Error(call.span, Concat("unknown function ", Abridged(call.text), ". ",
                                            AdviseOnFunction(call.text)));
  }
  return BindFunction(*this, *function, call);
}

arrow::Result<NodePtr> Binder::BindJunction(const Syntax& syntax) const {
  std::vector<NodePtr> conditions;
  for (const auto& operand : syntax.operands) {
    ARROW_ASSIGN_OR_RAISE(NodePtr condition, BindCondition(*operand));
    conditions.push_back(std::move(condition));
  }
  return syntax.kind == Kind::kAnd ? MakeAnd(std::move(conditions)) : MakeOr(std::move(conditions));
}

arrow::Result<NodePtr> Binder::Call(const Syntax& syntax, TypePtr type, Kernel kernel,
                                    std::vector<NodePtr> operands) const {
  if (const arrow::Status status = CheckTypes(kernel, operands); !status.ok()) {
    return source_->Error(syntax.span, status.message());
  }
  return MakeCall(std::move(type), std::move(kernel), std::move(operands));
}

std::string Binder::Describe(const Syntax& syntax, const Node& node) const {
  const std::string text = Abridged(source_->text(syntax.span));
  if (syntax.kind == Kind::kNumber) return text + " is a number";
  if (syntax.kind == Kind::kString) return text + " is a string";
  return Concat(text, " is ", Abridged(FormatType(*node.type())));
}

arrow::Status Binder::WrongType(const Syntax& syntax, const Node& node,
                                std::string_view what) const {
  return source_->Error(syntax.span, Concat("expected ", what, ", but ", Describe(syntax, node)));
}

}  // namespace broadhead::expr
