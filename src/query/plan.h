// What a query asks of a scan: the inputs to read, the fields to decode, and the stages to run.

#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "broadhead/expression.h"
#include "broadhead/query.h"
#include "scan/scan.h"

namespace broadhead::query {

/// A query whose text is parsed, but whose names are not yet looked up.
class Plan {
 public:
  static arrow::Result<Plan> Parse(const QueryOptions& options);

  /// The inputs, with those set aside whose folders show that the condition keeps none of their
  /// rows.
  arrow::Result<fs::Dataset> FindDataset(const QueryOptions& options,
                                         arrow::MemoryPool* pool) const;

  /// The one instant that `now()` gives in all of the query.
  std::chrono::system_clock::time_point now() const { return now_; }

  /// For rows that are only counted. A select list stays, since it may unnest or fail.
  void WantNoColumns() { wants_columns_ = false; }

  /// It has its own copy of the plan.
  scan::Consumer ToConsumer(scan::Consumer::Restart restart) const;

 private:
  std::vector<FieldPath> UsedFields() const;
  arrow::Result<scan::Stages> Bind(const std::shared_ptr<arrow::Schema>& all_fields,
                                   bool may_invent_columns) const;
  arrow::Result<scan::Stages> BindTo(const std::shared_ptr<arrow::Schema>& schema) const;

  std::chrono::system_clock::time_point now_ = std::chrono::system_clock::now();
  std::optional<Expression> condition_;
  int64_t limit_ = scan::kNoLimit;
  std::optional<SelectList> columns_;
  bool flattens_ = false;
  bool wants_columns_ = true;
};

/// A consumer of some fields of JSON, as they are. `fields` is as in ReadOptions.
scan::Consumer ReadingFields(std::vector<FieldPath> fields);

}  // namespace broadhead::query
