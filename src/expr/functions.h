// The one table of the functions that expressions can call.

#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "expr/binder.h"

namespace broadhead::expr {

struct Function {
  std::string_view name;
  std::vector<std::string_view> aliases;
  /// As the manual shows them: "list, value [, start]".
  std::string_view parameters;
  size_t min_arguments;
  size_t max_arguments;
  std::string_view description;
  /// Gets the arguments unbound, since the type of one may depend on another.
  arrow::Result<NodePtr> (*bind)(const Binder& binder, const Syntax& call);
};

std::span<const Function> Functions();

/// By name or alias, in any case. Null if there is none.
const Function* FindFunction(std::string_view name);

/// A sentence for someone who called a function that does not exist.
std::string AdviseOnFunction(std::string_view name);

}  // namespace broadhead::expr
