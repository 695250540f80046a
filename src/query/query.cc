#include "broadhead/query.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include <arrow/record_batch.h>
#include <arrow/table.h>

#include "base/exceptions.h"
#include "base/options.h"
#include "broadhead/error.h"
#include "query/job.h"
#include "query/lake_drift.h"
#include "query/partition_filter.h"
#include "query/plan.h"
#include "scan/adapters.h"
#include "sink/output.h"

namespace broadhead {
namespace {

using Restart = scan::Consumer::Restart;

/// A scan whose rows go to the caller.
arrow::Result<std::unique_ptr<scan::Scan>> ScanForCaller(const QueryOptions& options,
                                                         Restart restart, arrow::MemoryPool* pool) {
  if (options.rejects) {
    return AsUsageError(arrow::Status::Invalid(
        "a rejects file needs a query that writes its output; use ReadOptions::on_reject"));
  }
  ARROW_ASSIGN_OR_RAISE(const auto plan, query::Plan::Parse(options));
  ARROW_ASSIGN_OR_RAISE(auto dataset, plan.FindDataset(options, pool));
  return scan::Scan::Open(std::move(dataset), options.read, plan.ToConsumer(restart), pool);
}

bool AddsTypedPartitions(const OutputOptions& options, OutputFormat format) {
  return !options.partition_by.empty() && (options.append || options.skip_existing) &&
         (format == OutputFormat::kParquet || format == OutputFormat::kArrowFile);
}

}  // namespace

arrow::Result<int64_t> Query(const QueryOptions& options, arrow::MemoryPool* pool) try {
  ARROW_ASSIGN_OR_RAISE(const auto plan, query::Plan::Parse(options));
  if (options.limit && options.output.skip_existing) {
    return AsUsageError(
        arrow::Status::Invalid("a limit cuts inputs short, and ", Mention(Option::kSkipExisting),
                               " would then take them for written. Give only one of the two"));
  }
  ARROW_ASSIGN_OR_RAISE(auto dataset, plan.FindDataset(options, pool));
  ARROW_ASSIGN_OR_RAISE(auto output,
                        sink::Output::Open(options.output, dataset, options.read, pool));
  // The folder is complete, and any rejects file of the run that wrote it stays.
  if (options.output.skip_existing && dataset.inputs.empty()) return 0;
  ARROW_ASSIGN_OR_RAISE(const int64_t rows,
                        query::RunToOutput(options, plan, std::move(dataset), output, pool));
  if (rows > 0 && options.read.on_notice && AddsTypedPartitions(options.output, output.format()))
    query::WarnOfLakeDrift(options, pool);
  return rows;
} catch (const std::exception& error) {
  return StatusOf(error);
}

arrow::Result<int64_t> CountQuery(const QueryOptions& options, arrow::MemoryPool* pool) try {
  ARROW_ASSIGN_OR_RAISE(auto plan, query::Plan::Parse(options));
  // Under a given schema, a misfit in any field may keep its row out.
  if (options.read.schema == nullptr) plan.WantNoColumns();
  ARROW_ASSIGN_OR_RAISE(auto dataset, plan.FindDataset(options, pool));
  return query::RunToCount(options, plan, std::move(dataset), pool);
} catch (const std::exception& error) {
  return StatusOf(error);
}

arrow::Result<std::shared_ptr<arrow::RecordBatchReader>> OpenQuery(const QueryOptions& options,
                                                                   arrow::MemoryPool* pool) try {
  return ScanForCaller(options, Restart::kNever, pool).Map(scan::ToReader);
} catch (const std::exception& error) {
  return StatusOf(error);
}

arrow::Result<std::shared_ptr<arrow::Table>> ReadQuery(const QueryOptions& options,
                                                       arrow::MemoryPool* pool) try {
  ARROW_ASSIGN_OR_RAISE(const auto rows, ScanForCaller(options, Restart::kAnyTime, pool));
  return scan::ToTable(*rows, pool);
} catch (const std::exception& error) {
  return StatusOf(error);
}

arrow::Result<std::shared_ptr<arrow::Schema>> InputSchema(const std::vector<InputSource>& inputs,
                                                          const ReadOptions& options,
                                                          arrow::MemoryPool* pool) try {
  ARROW_ASSIGN_OR_RAISE(auto found, fs::FindInputs(inputs, options, pool));
  return scan::Scan::FindSchema(std::move(found), options, /*reads_only_json=*/false, pool);
} catch (const std::exception& error) {
  return StatusOf(error);
}

arrow::Result<std::vector<Split>> PruneSplits(const std::vector<Split>& splits,
                                              const std::string& where, const arrow::Schema& schema,
                                              arrow::MemoryPool* pool,
                                              std::chrono::system_clock::time_point now) try {
  ARROW_ASSIGN_OR_RAISE(const Expression condition, ParseExpression(where, now));
  if (splits.empty()) return splits;
  arrow::FieldVector columns;
  for (const std::string& key : splits[0].partition_keys) {
    if (auto field = schema.GetFieldByName(key)) columns.push_back(std::move(field));
  }
  ARROW_ASSIGN_OR_RAISE(const auto filter,
                        query::PartitionFilter::Make(condition, arrow::Schema(columns)));
  std::vector<Split> kept;
  std::ranges::copy_if(splits, std::back_inserter(kept),
                       [&](const Split& split) { return filter.MayMatch(split.partition, pool); });
  return kept;
} catch (const std::exception& error) {
  return StatusOf(error);
}

}  // namespace broadhead
