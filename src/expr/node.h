// The typed tree that an expression is bound to, and that runs it.

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include <arrow/datum.h>
#include <arrow/result.h>

#include "expr/arrow_compute.h"

namespace broadhead::expr {

/// The rows that a node is asked about.
struct Rows {
  const arrow::RecordBatch* batch;
  /// Their indices in the batch; null for the whole batch.
  std::shared_ptr<arrow::Int64Array> selection;
  arrow::MemoryPool* pool;
};

class Node {
 public:
  virtual ~Node() = default;

  const TypePtr& type() const { return type_; }

  /// Whether some values make it fail. It then runs only on the rows that reach it.
  bool can_fail() const { return can_fail_; }

  /// The value, if it is the same for all rows and known in advance; otherwise null.
  virtual const arrow::Datum* constant() const { return nullptr; }

  /// An array with a value a row, or a scalar that serves them all.
  virtual arrow::Result<arrow::Datum> Evaluate(const Rows& rows) const = 0;

 protected:
  Node(TypePtr type, bool can_fail) : type_(std::move(type)), can_fail_(can_fail) {}

 private:
  TypePtr type_;
  bool can_fail_;
};

using NodePtr = std::shared_ptr<const Node>;
using Arguments = std::vector<arrow::Datum>;

/// Takes arrays and scalars, and gives a scalar if all are scalars.
using Kernel = std::function<arrow::Result<arrow::Datum>(const Arguments&, arrow::MemoryPool*)>;

NodePtr MakeConstant(std::shared_ptr<arrow::Scalar> value);
NodePtr MakeNull(const TypePtr& type);
NodePtr MakeColumn(const arrow::Schema& schema, int index);

/// Runs `kernel`, whose result has the given type. On constants it runs at once.
NodePtr MakeCall(TypePtr type, Kernel kernel, std::vector<NodePtr> operands);

/// `node` without its dictionary or run-end encoding.
NodePtr MakeUnencoded(NodePtr node);

/// Whether `kernel` takes the types of `operands`, found by running it on no rows.
arrow::Status CheckTypes(const Kernel& kernel, const std::vector<NodePtr>& operands);

bool AnyCanFail(const std::vector<NodePtr>& nodes);

/// Runs `node` on a whole batch. Only here does a scalar grow into an array.
arrow::Result<std::shared_ptr<arrow::Array>> EvaluateToArray(const Node& node,
                                                             const arrow::RecordBatch& batch,
                                                             arrow::MemoryPool* pool);

}  // namespace broadhead::expr
