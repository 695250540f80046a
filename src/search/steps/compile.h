// Turns the text of a query into the program of a search.

#pragma once

#include <string>
#include <vector>

#include "broadhead/query.h"
#include "search/columns.h"
#include "search/steps/program.h"

namespace broadhead::search {

/// What becomes of a search's rows.
struct Destination {
  bool only_counts = false;
  /// Whether the paths of its files carry the values of the inputs' folders.
  bool has_folders = false;
  /// Whether they come from a stream that no new key may end.
  bool is_live = false;
};

/// Adds the columns that the program reads and computes. `folder_keys` are the names of the inputs'
/// key=value folders. Fails for a mistake that no record could mend.
///
/// It parses the query for itself, since binding rewrites the syntax. `now` is what `now()` gives.
arrow::Result<Program> Compile(const QueryOptions& query, SourceText::Time now,
                               const std::vector<std::string>& folder_keys,
                               const Destination& destination, Columns& columns);

}  // namespace broadhead::search
