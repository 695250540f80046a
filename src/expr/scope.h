// Scopes nested in the rows of a batch: the elements that a lambda or unnest runs over, and the one
// value that IN, BETWEEN or CASE compares with several others.

#pragma once

#include <cstdint>
#include <functional>

#include <arrow/status.h>

#include "expr/node.h"

namespace broadhead::expr {

/// Lets a scope use `node`, which belongs to the scope around it.
///
/// It runs once for each outer row that is reached, and its values are then spread. It fails with a
/// CapacityError if the copies would take much memory, so that PieceSizes asks for fewer.
NodePtr MakeOuter(NodePtr node);

/// Whether `status` is that failure.
bool IsTooManyCopies(const arrow::Status& status);

/// If `node` spreads lists from an outer scope, a node that spreads views of them, which copies no
/// element. Otherwise `node`.
NodePtr SpreadAsViews(NodePtr node);

/// About how many bytes a copy of `values` takes.
int64_t Weigh(const arrow::Array& values);

/// Runs `body` in a scope whose one column holds `value`, which thus runs only once.
NodePtr MakeLet(std::shared_ptr<arrow::Schema> scope, NodePtr value, NodePtr body);

/// Chooses how many rows of a scope to run at a time.
class PieceSizes {
 public:
  using Retries = bool (*)(const arrow::Status& failure);

  PieceSizes(int64_t most, Retries retries) : most_(most), size_(most), retries_(retries) {}

  /// Calls `run` with a number of rows from 1 to `left`, and again with fewer for as long as that
  /// gives a failure that it `retries`. Returns the number that succeeded.
  arrow::Result<int64_t> Run(int64_t left, const std::function<arrow::Status(int64_t)>& run);

 private:
  int64_t most_;
  int64_t size_;
  Retries retries_;
};

}  // namespace broadhead::expr
