#include "broadhead/query.h"

#include <limits>
#include <utility>

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

#include "broadhead/error.h"
#include "broadhead/expression.h"
#include "broadhead/select.h"
#include "io/json_source.h"
#include "io/output.h"

namespace broadhead {
namespace {

/// What a query does to each batch, in this order.
struct Steps {
  std::optional<BoundExpression> condition;
  int64_t limit;
  std::optional<BoundSelectList> columns;
};

/// A query whose text is parsed, but whose names are not yet looked up.
class Plan {
 public:
  static arrow::Result<Plan> Parse(const QueryOptions& options) {
    Plan plan;
    plan.limit_ = options.limit.value_or(std::numeric_limits<int64_t>::max());
    if (plan.limit_ < 0) {
      return AsUsageError(arrow::Status::Invalid("the limit is ", plan.limit_, ", below 0"));
    }
    if (options.where) {
      ARROW_ASSIGN_OR_RAISE(plan.condition_, ParseExpression(*options.where));
    }
    if (options.select) {
      ARROW_ASSIGN_OR_RAISE(plan.columns_, ParseSelectList(*options.select));
    }
    return plan;
  }

  std::vector<FieldPath> UsedFields() const {
    if (!columns_) return {FieldPath()};
    std::vector<FieldPath> fields = columns_->UsedFields();
    if (condition_) {
      for (FieldPath& field : condition_->UsedFields()) fields.push_back(std::move(field));
    }
    return fields;
  }

  arrow::Result<Steps> Bind(const arrow::Schema& schema) const {
    Steps steps = {std::nullopt, limit_, std::nullopt};
    if (condition_) {
      ARROW_ASSIGN_OR_RAISE(steps.condition, condition_->BindCondition(schema));
    }
    if (columns_) {
      ARROW_ASSIGN_OR_RAISE(steps.columns, columns_->Bind(schema));
    }
    return steps;
  }

 private:
  std::optional<Expression> condition_;
  int64_t limit_ = 0;
  std::optional<SelectList> columns_;
};

class QueryReader final : public arrow::RecordBatchReader {
 public:
  QueryReader(std::shared_ptr<arrow::RecordBatchReader> source, Steps steps,
              arrow::MemoryPool* pool)
      : source_(std::move(source)), steps_(std::move(steps)), pool_(pool) {}

  std::shared_ptr<arrow::Schema> schema() const override {
    return steps_.columns ? steps_.columns->schema() : source_->schema();
  }

  arrow::Status ReadNext(std::shared_ptr<arrow::RecordBatch>* batch) override {
    *batch = nullptr;
    while (rows_ < steps_.limit) {
      ARROW_ASSIGN_OR_RAISE(auto rows, source_->Next());
      if (rows == nullptr) break;
      ARROW_ASSIGN_OR_RAISE(rows, Keep(std::move(rows)));
      if (rows->num_rows() == 0) continue;
      rows_ += rows->num_rows();
      if (steps_.columns) {
        ARROW_ASSIGN_OR_RAISE(rows, steps_.columns->Evaluate(*rows, pool_));
      }
      *batch = std::move(rows);
      return arrow::Status::OK();
    }
    return Close();
  }

  arrow::Status Close() override { return source_->Close(); }

 private:
  arrow::Result<std::shared_ptr<arrow::RecordBatch>> Keep(
      std::shared_ptr<arrow::RecordBatch> rows) const {
    if (steps_.condition) {
      ARROW_ASSIGN_OR_RAISE(const auto mask, steps_.condition->Evaluate(*rows, pool_));
      ARROW_ASSIGN_OR_RAISE(rows, Filter(*rows, *mask, pool_));
    }
    const int64_t room = steps_.limit - rows_;
    return rows->num_rows() > room ? rows->Slice(0, room) : rows;
  }

  std::shared_ptr<arrow::RecordBatchReader> source_;
  Steps steps_;
  arrow::MemoryPool* pool_;
  int64_t rows_ = 0;
};

arrow::Result<std::shared_ptr<arrow::RecordBatchReader>> Start(const Plan& plan,
                                                               std::vector<io::Input> inputs,
                                                               const ReadOptions& options,
                                                               arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(auto source, io::JsonSource::Make(std::move(inputs), options, {}, pool));
  // First against all fields, since the one that a misspelt name was meant for is not among those
  // that the query uses.
  ARROW_RETURN_NOT_OK(plan.Bind(*source.schema()));
  ARROW_ASSIGN_OR_RAISE(auto reader, std::move(source).Open(plan.UsedFields()));
  ARROW_ASSIGN_OR_RAISE(Steps steps, plan.Bind(*reader->schema()));
  return std::make_shared<QueryReader>(std::move(reader), std::move(steps), pool);
}

}  // namespace

arrow::Result<int64_t> Query(const QueryOptions& options, arrow::MemoryPool* pool) {
  const ReadOptions& read = options.read;
  ARROW_ASSIGN_OR_RAISE(const Plan plan, Plan::Parse(options));
  ARROW_ASSIGN_OR_RAISE(auto inputs, io::FindInputs(options.inputs, read.stop_token));
  ARROW_ASSIGN_OR_RAISE(auto output, io::Output::Open(options.output, inputs, read.stop_token));
  ARROW_ASSIGN_OR_RAISE(const auto rows, Start(plan, std::move(inputs), read, pool));
  return std::move(output).Write(*rows, read.on_notice, pool);
}

arrow::Result<std::shared_ptr<arrow::RecordBatchReader>> OpenQuery(const QueryOptions& options,
                                                                   arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const Plan plan, Plan::Parse(options));
  ARROW_ASSIGN_OR_RAISE(auto inputs, io::FindInputs(options.inputs, options.read.stop_token));
  return Start(plan, std::move(inputs), options.read, pool);
}

}  // namespace broadhead
