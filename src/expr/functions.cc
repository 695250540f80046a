#include "expr/functions.h"

#include <algorithm>

#include "expr/concat.h"
#include "expr/list_search.h"
#include "expr/names.h"

namespace broadhead::expr {
namespace {

arrow::Result<NodePtr> BindNotDistinct(const Binder& binder, const Syntax& call) {
  return binder.BindComparison(Comparison::kNotDistinct, call);
}

}  // namespace

std::span<const Function> Functions() {
  static const std::vector<Function> functions = {
      {
          .name = "array_has",
          .aliases = {"list_has", "array_contains", "list_contains"},
          .parameters = "list, value",
          .min_arguments = 2,
          .max_arguments = 2,
          .description = "Whether the list holds the value. NULL if the value is NULL.",
          .bind = BindArrayHas,
      },
      {
          .name = "array_position",
          .aliases = {"list_position", "array_indexof", "list_indexof"},
          .parameters = "list, value [, start]",
          .min_arguments = 2,
          .max_arguments = 3,
          .description = "The position of the value's first match, counting from 1, or NULL.",
          .bind = BindArrayPosition,
      },
      {
          .name = "array_positions",
          .aliases = {"list_positions"},
          .parameters = "list, value",
          .min_arguments = 2,
          .max_arguments = 2,
          .description = "The positions of all the value's matches, as a list.",
          .bind = BindArrayPositions,
      },
      {
          .name = "not_distinct",
          .aliases = {},
          .parameters = "a, b",
          .min_arguments = 2,
          .max_arguments = 2,
          .description = "Whether the values are equal or both NULL. Never NULL.",
          .bind = BindNotDistinct,
      },
  };
  return functions;
}

const Function* FindFunction(std::string_view name) {
  const auto matches = [name](std::string_view known) { return EqualsIgnoringCase(name, known); };
  for (const Function& function : Functions()) {
    if (matches(function.name) || std::ranges::any_of(function.aliases, matches)) return &function;
  }
  return nullptr;
}

std::string AdviseOnFunction(std::string_view name) {
  std::vector<std::string_view> spellings;
  std::string listed;
  for (const Function& function : Functions()) {
    spellings.push_back(function.name);
    spellings.insert(spellings.end(), function.aliases.begin(), function.aliases.end());
    listed += Concat(listed.empty() ? "There are: " : ", ", function.name);
  }
  const auto closest = ClosestName(name, spellings);
  return closest ? Concat("Did you mean ", *closest, "?") : listed;
}

}  // namespace broadhead::expr
