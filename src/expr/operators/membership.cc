#include "expr/operators/membership.h"

#include <array>
#include <span>
#include <utility>

#include "expr/operators/constant_set.h"
#include "expr/operators/logic.h"
#include "expr/operators/subject.h"
#include "expr/operators/zones.h"

namespace broadhead::expr {
namespace {

/// Up to this many candidates, a pass over the column for each is quicker than a look-up.
constexpr size_t kMaxComparedOneByOne = 8;

}  // namespace

arrow::Result<NodePtr> BindIn(const Binder& binder, const Syntax& syntax) {
  ARROW_ASSIGN_OR_RAISE(const Subject subject, Subject::Bind(binder, *syntax.operands[0]));
  const auto candidates = std::span(syntax.operands).subspan(1);
  std::vector<NodePtr> tests;
  if (subject.is_constant() || candidates.size() <= kMaxComparedOneByOne) {
    for (const auto& candidate : candidates) {
      ARROW_RETURN_NOT_OK(
          subject.Compare(Comparison::kEqual, *candidate).Value(&tests.emplace_back()));
    }
    return subject.Leave(MakeOr(std::move(tests)));
  }

  const TypePtr& type = subject.node()->type();
  const auto set = std::make_shared<ConstantSet>(type);
  const auto look_up = [set](const Arguments& in, auto* pool) {
    return set->Contains(in[0], pool);
  };
  tests.push_back(MakeCall(arrow::boolean(), look_up, {subject.node()}));
  for (const auto& candidate : candidates) {
    std::array<NodePtr, 2> sides = {subject.node()};
    ARROW_ASSIGN_OR_RAISE(sides[1], binder.Bind(*candidate, type));
    ARROW_RETURN_NOT_OK(ShareZone(binder, candidate->span, sides));
    const Operand operand = {candidate.get(), sides[1]};
    ARROW_ASSIGN_OR_RAISE(const bool is_in_set, set->Add(operand));
    if (is_in_set) continue;
    ARROW_RETURN_NOT_OK(subject.Compare(Comparison::kEqual, operand).Value(&tests.emplace_back()));
  }
  ARROW_RETURN_NOT_OK(set->Finish());
  if (type->id() == arrow::Type::NA) return MakeNull(arrow::boolean());
  // With nothing in the set, the column may be of a type that the set cannot read.
  if (tests.size() > candidates.size()) tests.erase(tests.begin());
  return subject.Leave(MakeOr(std::move(tests)));
}

arrow::Result<NodePtr> BindBetween(const Binder& binder, const Syntax& syntax) {
  ARROW_ASSIGN_OR_RAISE(const Subject subject, Subject::Bind(binder, *syntax.operands[0]));
  ARROW_ASSIGN_OR_RAISE(NodePtr above,
                        subject.Compare(Comparison::kGreaterOrEqual, *syntax.operands[1]));
  ARROW_ASSIGN_OR_RAISE(NodePtr below,
                        subject.Compare(Comparison::kLessOrEqual, *syntax.operands[2]));
  return subject.Leave(MakeAnd({std::move(above), std::move(below)}));
}

}  // namespace broadhead::expr
