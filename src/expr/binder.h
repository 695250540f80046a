// Turns syntax into typed nodes, against a schema.

#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "expr/node.h"
#include "expr/syntax.h"

namespace broadhead::expr {

class Binder {
 public:
  /// `schema` must outlive the binder, but not the nodes.
  Binder(std::shared_ptr<const Source> source, const arrow::Schema& schema)
      : source_(std::move(source)), schema_(&schema) {}

  /// A literal is typed to meet `wanted`, as LiteralValue has it. Other expressions ignore that.
  arrow::Result<NodePtr> Bind(const Syntax& syntax, const TypePtr& wanted = nullptr) const;

  /// Requires a boolean.
  arrow::Result<NodePtr> BindCondition(const Syntax& syntax) const;

  /// Compares the two operands of `syntax`.
  arrow::Result<NodePtr> BindComparison(Comparison comparison, const Syntax& syntax) const;

  /// MakeCall, but an error at `syntax` if the kernel refuses the types.
  arrow::Result<NodePtr> Call(const Syntax& syntax, TypePtr type, Kernel kernel,
                              std::vector<NodePtr> operands) const;

  /// An error at `syntax`, which was bound to `node`: "expected `what`, but x is int64".
  arrow::Status WrongType(const Syntax& syntax, const Node& node, std::string_view what) const;

  const std::shared_ptr<const Source>& source() const { return source_; }

 private:
  arrow::Result<NodePtr> BindCall(const Syntax& call) const;
  arrow::Result<NodePtr> BindJunction(const Syntax& syntax) const;

  /// "x is int64", or "5 is a number".
  std::string Describe(const Syntax& syntax, const Node& node) const;

  std::shared_ptr<const Source> source_;
  const arrow::Schema* schema_;
};

}  // namespace broadhead::expr
