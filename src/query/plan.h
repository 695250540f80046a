// What a query does to the rows that it reads: filter, limit and project.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "broadhead/expression.h"
#include "broadhead/query.h"
#include "query/source.h"

namespace broadhead::query {

struct Rows {
  std::shared_ptr<arrow::RecordBatchReader> reader;
  /// About columns whose type the query had to change.
  std::vector<std::string> notices;
};

/// A query whose text is parsed, but whose names are not yet looked up.
class Plan {
 public:
  static arrow::Result<Plan> Parse(const QueryOptions& options);

  /// The result for all inputs of `source` or for one. `rows_before` count towards the limit.
  arrow::Result<Rows> Open(Source& source, std::optional<size_t> only_input, int64_t rows_before,
                           arrow::MemoryPool* pool) const;

 private:
  struct Steps;
  class Reader;

  std::vector<FieldPath> UsedFields() const;
  arrow::Result<Steps> Bind(const std::shared_ptr<arrow::Schema>& schema) const;
  /// The same, with a first step that changes layouts, if a later one needs it.
  arrow::Result<Steps> BindAdapting(const std::shared_ptr<arrow::Schema>& schema,
                                    arrow::MemoryPool* pool) const;

  std::optional<Expression> condition_;
  int64_t limit_ = 0;
  std::optional<SelectList> columns_;
};

}  // namespace broadhead::query
