// The table's functions that take values of any type.

#include "broadhead/compare.h"
#include "expr/binder.h"
#include "expr/functions/families.h"

namespace broadhead::expr {

using namespace shorthand;

namespace {

arrow::Result<NodePtr> BindNotDistinct(const Binder& binder, const Syntax& call) {
  return binder.BindComparison(Comparison::kNotDistinct, call);
}

}  // namespace

Entries GeneralFunctions() {
  return {
      {
          .name = "not_distinct",
          .parameters = {Any("a"), Any("b")},
          .description = "Whether the values are equal or both NULL. Never NULL.",
          .examples = {{"not_distinct(NULL, NULL)", "true"}, {"not_distinct(1, NULL)", "false"}},
          .kernel = Forward<NotDistinct>,
          .bind = BindNotDistinct,
      },
  };
}

}  // namespace broadhead::expr
