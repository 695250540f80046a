// Puts the records of a search's result together, from the text of their values.

#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "search/text_rows.h"

namespace broadhead::search {

/// What the records of the result are made of.
struct RecordLayout {
  /// One member. It is null where its value is absent.
  struct Field {
    std::string name;
    int column;
    /// Stands in for `name` in a record that has that already: "user.id" beside "id".
    std::string long_name;
  };

  /// A column that comes from an input's path.
  struct PathColumn {
    std::string name;
    int column;
    /// Whether a record may have it too. It has been checked to agree then.
    bool is_folder;
  };

  /// The members of an object.
  struct Members {
    int column;
    /// For the values that are no objects. Unset for the record itself, which is then "value".
    std::optional<PassedOver::Wording> passed_over = std::nullopt;
    std::vector<PathColumn> appended = {};
    std::set<std::string, std::less<>> excluded = {};
    std::map<std::string, int, std::less<>> replaced = {};
    std::map<std::string, std::string, std::less<>> renamed = {};
  };

  using Item = std::variant<Field, Members>;

  /// The columns that it reads.
  std::vector<int> Columns() const;

  std::vector<Item> items;
  bool flattens = false;
  /// Whether a record that has a name twice is written and counted. If not, it is an error.
  bool lets_clashes_pass = false;
};

/// A batch of scan::VerbatimSchema().
arrow::Result<std::shared_ptr<arrow::RecordBatch>> WriteRecords(const RecordLayout& layout,
                                                                const TextRows& rows,
                                                                const Context& context);

}  // namespace broadhead::search
