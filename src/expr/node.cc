#include "expr/node.h"

#include <algorithm>

#include <arrow/array/array_primitive.h>
#include <arrow/array/util.h>
#include <arrow/record_batch.h>

#include "broadhead/error.h"
#include "broadhead/select.h"
#include "expr/type_text.h"

namespace broadhead::expr {
namespace {

class Constant final : public Node {
 public:
  explicit Constant(arrow::Datum value) : Node(value.type(), false), value_(std::move(value)) {}

  const arrow::Datum* constant() const override { return &value_; }
  arrow::Result<arrow::Datum> Evaluate(const Rows&) const override { return value_; }

 private:
  arrow::Datum value_;
};

class Column final : public Node {
 public:
  Column(std::shared_ptr<arrow::Field> field, int index)
      : Node(field->type(), false), field_(std::move(field)), index_(index) {}

  arrow::Result<arrow::Datum> Evaluate(const Rows& rows) const override {
    const arrow::RecordBatch& batch = *rows.batch;
    if (index_ >= batch.num_columns() || batch.column_name(index_) != field_->name() ||
        !batch.schema()->field(index_)->type()->Equals(*type())) {
      return AsUsageError(arrow::Status::Invalid("the expression was bound to a schema with ",
                                                 FormatField(*field_), " at index ", index_,
                                                 ", and this batch has another"));
    }
    if (rows.selection == nullptr) return batch.column_data(index_);
    return Take(*batch.column(index_), *rows.selection, rows.pool);
  }

 private:
  std::shared_ptr<arrow::Field> field_;
  int index_;
};

class Call final : public Node {
 public:
  Call(TypePtr type, Kernel kernel, std::vector<NodePtr> operands)
      : Node(std::move(type), AnyCanFail(operands)),
        kernel_(std::move(kernel)),
        operands_(std::move(operands)) {}

  arrow::Result<arrow::Datum> Evaluate(const Rows& rows) const override {
    Arguments arguments;
    for (const NodePtr& operand : operands_) {
      ARROW_ASSIGN_OR_RAISE(arrow::Datum argument, operand->Evaluate(rows));
      arguments.push_back(std::move(argument));
    }
    return kernel_(arguments, rows.pool);
  }

 private:
  Kernel kernel_;
  std::vector<NodePtr> operands_;
};

}  // namespace

NodePtr MakeConstant(std::shared_ptr<arrow::Scalar> value) {
  return std::make_shared<Constant>(arrow::Datum(std::move(value)));
}

NodePtr MakeNull(const TypePtr& type) { return MakeConstant(arrow::MakeNullScalar(type)); }

NodePtr MakeColumn(const arrow::Schema& schema, int index) {
  return std::make_shared<Column>(schema.field(index), index);
}

NodePtr MakeCall(TypePtr type, Kernel kernel, std::vector<NodePtr> operands) {
  const bool foldable = std::ranges::all_of(operands, &Node::constant);
  auto call = std::make_shared<Call>(std::move(type), std::move(kernel), std::move(operands));
  if (foldable) {
    // A failure waits for a row that reaches the call.
    const auto value = call->Evaluate({nullptr, nullptr, arrow::default_memory_pool()});
    if (value.ok()) return MakeConstant(value->scalar());
  }
  return call;
}

NodePtr MakeUnencoded(NodePtr node) {
  TypePtr type = Unencoded(node->type());
  if (type == node->type()) return node;
  const auto decode = [](const Arguments& in, auto* pool) { return Unencoded(in[0], pool); };
  return MakeCall(std::move(type), decode, {std::move(node)});
}

arrow::Status CheckTypes(const Kernel& kernel, const std::vector<NodePtr>& operands) {
  Arguments arguments;
  for (const NodePtr& operand : operands) {
    ARROW_ASSIGN_OR_RAISE(auto no_rows, arrow::MakeArrayOfNull(operand->type(), 0));
    arguments.emplace_back(std::move(no_rows));
  }
  return kernel(arguments, arrow::default_memory_pool()).status();
}

bool AnyCanFail(const std::vector<NodePtr>& nodes) {
  return std::ranges::any_of(nodes, &Node::can_fail);
}

arrow::Result<std::shared_ptr<arrow::Array>> EvaluateToArray(const Node& node,
                                                             const arrow::RecordBatch& batch,
                                                             arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const arrow::Datum value, node.Evaluate({&batch, nullptr, pool}));
  if (value.is_array()) return value.make_array();
  // Arrow cannot repeat a list zero times.
  if (batch.num_rows() == 0) return arrow::MakeEmptyArray(node.type(), pool);
  return arrow::MakeArrayFromScalar(*value.scalar(), batch.num_rows(), pool);
}

}  // namespace broadhead::expr
