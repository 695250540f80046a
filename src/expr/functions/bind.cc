#include "expr/binder.h"
#include "expr/functions.h"

namespace broadhead::expr {

arrow::Result<NodePtr> BindFunction(const Binder& binder, const FunctionEntry& function,
                                    const Syntax& call) {
  if (const arrow::Status status = function.CheckArgumentCount(call.operands.size());
      !status.ok()) {
    return binder.source()->Error(call.span, status.message());
  }
  return function.bind(binder, call);
}

}  // namespace broadhead::expr
