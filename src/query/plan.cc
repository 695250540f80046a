#include "query/plan.h"

#include <functional>
#include <set>
#include <string>
#include <utility>

#include <arrow/type.h>
#include <arrow/util/key_value_metadata.h>

#include "broadhead/error.h"
#include "expr/operators/field_paths.h"
#include "query/partition_filter.h"
#include "scan/columns/input_columns.h"
#include "scan/columns/projection.h"

namespace broadhead::query {
namespace {

/// `known` with a null column for each other that `fields` name.
std::shared_ptr<arrow::Schema> WithNullColumns(const arrow::Schema& known,
                                               const std::vector<FieldPath>& fields) {
  arrow::FieldVector columns = known.fields();
  std::set<std::string> names;
  for (const auto& column : columns) names.insert(column->name());
  for (const FieldPath& path : fields) {
    if (!path.empty() && names.insert(path[0]).second) {
      columns.push_back(arrow::field(path[0], arrow::null()));
    }
  }
  return arrow::schema(std::move(columns));
}

}  // namespace

arrow::Result<Plan> Plan::Parse(const QueryOptions& options) {
  Plan plan;
  plan.limit_ = options.limit.value_or(scan::kNoLimit);
  if (plan.limit_ < 0) {
    return AsUsageError(arrow::Status::Invalid("the limit is ", plan.limit_, ", below 0"));
  }
  if (options.where) {
    ARROW_ASSIGN_OR_RAISE(plan.condition_, ParseExpression(*options.where, plan.now_));
  }
  plan.flattens_ = options.flatten;
  if (options.select || options.flatten) {
    ARROW_ASSIGN_OR_RAISE(plan.columns_, ParseSelectList(options.select.value_or("*"), plan.now_));
  }
  return plan;
}

arrow::Result<fs::Dataset> Plan::FindDataset(const QueryOptions& options,
                                             arrow::MemoryPool* pool) const {
  ARROW_ASSIGN_OR_RAISE(fs::Dataset dataset, fs::FindInputs(options.inputs, options.read, pool));
  if (!condition_ || dataset.partition_fields.empty()) return dataset;
  const auto columns = scan::WithPartitionColumns(
      arrow::Schema(arrow::FieldVector()), dataset.partition_fields, options.read.schema.get());
  ARROW_ASSIGN_OR_RAISE(const auto filter, PartitionFilter::Make(*condition_, *columns));
  for (fs::Input& input : std::exchange(dataset.inputs, {})) {
    const bool is_read = filter.MayMatch(input.partition(), pool);
    (is_read ? dataset.inputs : dataset.skipped).push_back(std::move(input));
  }
  return dataset;
}

scan::Consumer Plan::ToConsumer(scan::Consumer::Restart restart) const {
  return {.bind = std::bind_front(&Plan::Bind, *this),
          .restart = restart,
          .limit = limit_,
          .drops_rows = condition_ || (columns_ && columns_->unnests())};
}

std::vector<FieldPath> Plan::UsedFields() const {
  std::vector<FieldPath> fields;
  if (columns_) {
    fields = columns_->UsedFields();
  } else if (wants_columns_) {
    fields.emplace_back();  // The empty path stands for every column.
  }
  if (condition_) {
    for (FieldPath& field : condition_->UsedFields()) fields.push_back(std::move(field));
  }
  return fields;
}

arrow::Result<scan::Stages> Plan::Bind(const std::shared_ptr<arrow::Schema>& all_fields,
                                       bool may_invent_columns) const {
  // First against all fields, since the one that a misspelt name was meant for is not among those
  // that the query uses.
  const arrow::Status refusal = BindTo(all_fields).status();
  if (refusal.ok()) {
    ARROW_ASSIGN_OR_RAISE(const auto used,
                          scan::Prune(*all_fields, expr::WaysToFollow(UsedFields(), *all_fields)));
    ARROW_ASSIGN_OR_RAISE(scan::Stages stages, BindTo(used));
    stages.operands = used;
    if (!columns_) {
      const auto of_condition =
          condition_ ? condition_->UsedFields(*all_fields) : std::vector<FieldPath>();
      ARROW_ASSIGN_OR_RAISE(stages.operands, scan::Prune(*all_fields, of_condition));
    }
    return stages;
  }
  if (!may_invent_columns) return refusal;
  ARROW_ASSIGN_OR_RAISE(scan::Stages stages, BindTo(WithNullColumns(*all_fields, UsedFields())));
  stages.decoded = stages.operands = all_fields;
  stages.refusal = refusal;
  return stages;
}

arrow::Result<scan::Stages> Plan::BindTo(const std::shared_ptr<arrow::Schema>& schema) const {
  scan::Stages stages;
  stages.decoded = stages.schema = schema;
  if (condition_) {
    ARROW_ASSIGN_OR_RAISE(stages.filter, condition_->BindCondition(*schema));
  }
  if (!columns_) return stages;
  ARROW_ASSIGN_OR_RAISE(BoundSelectList columns, columns_->Bind(*schema));
  if (flattens_) {
    ARROW_ASSIGN_OR_RAISE(columns, columns.Flattened());
  }
  stages.schema = columns.schema();
  stages.select = std::bind_front(&BoundSelectList::Stream, std::move(columns));
  if (schema->HasMetadata() && schema->metadata()->Contains("geo")) {
    stages.warnings.emplace_back(
        "left out the GeoParquet metadata, with its coordinate systems, since a select list may "
        "change the columns that it describes");
  }
  return stages;
}

scan::Consumer ReadingFields(std::vector<FieldPath> fields) {
  const auto bind = [wanted = std::move(fields)](const std::shared_ptr<arrow::Schema>& all_fields,
                                                 bool) -> arrow::Result<scan::Stages> {
    scan::Stages stages;
    ARROW_ASSIGN_OR_RAISE(stages.decoded, scan::Prune(*all_fields, wanted));
    stages.schema = stages.decoded;
    stages.operands = arrow::schema(arrow::FieldVector());
    return stages;
  };
  return {.bind = bind, .reads_only_json = true};
}

}  // namespace broadhead::query
