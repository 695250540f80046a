// The table's functions that look into a list.

#include "broadhead/list.h"
#include "expr/functions/families.h"
#include "expr/list_search.h"

namespace broadhead::expr {

using namespace shorthand;

Entries SearchFunctions() {
  return {
      {
          .name = "array_has",
          .aliases = {"list_has", "array_contains", "list_contains"},
          .parameters = {List(), Element()},
          .description = "Whether the list holds the value. NULL if the value is NULL.",
          .examples = {{"array_has(['db', 'error'], 'error')", "true"},
                       {"array_has([1, NULL], 2)", "false"},
                       {"array_has([1, NULL], NULL)", "null"}},
          .kernel = Forward<ArrayHas>,
          .bind = BindArrayHas,
      },
      {
          .name = "array_position",
          .aliases = {"list_position", "array_indexof", "list_indexof"},
          .parameters = {List(), Element(), Optional(Integer("start"), arrow::Datum(int64_t{1}))},
          .description = "The position of the value's first match, or NULL. A NULL value matches "
                         "NULL elements. The search begins at `start`, which must lie between 1 "
                         "and the length plus 1, and must not be NULL.",
          .examples = {{"array_position(['a', 'b', 'a'], 'a')", "1"},
                       {"array_position(['a', 'b', 'a'], 'a', 2)", "3"},
                       {"array_position([6, NULL], NULL)", "2"}},
          .kernel = Forward<ArrayPosition>,
          .bind = BindArrayPosition,
      },
      {
          .name = "array_positions",
          .aliases = {"list_positions"},
          .parameters = {List(), Element()},
          .description =
              "The positions of all the value's matches. A NULL value matches NULL elements.",
          .examples = {{"array_positions([7, 8, 7], 7)", "[1,3]"},
                       {"array_positions([7, 8, 7], 9)", "[]"}},
          .kernel = Forward<ArrayPositions>,
          .bind = BindArrayPositions,
      },
  };
}

}  // namespace broadhead::expr
