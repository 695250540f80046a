// The readers of JSON alone: a scan with no stage but the choice of fields.

#include "broadhead/reader.h"

#include <utility>

#include "base/exceptions.h"
#include "query/plan.h"
#include "scan/adapters.h"
#include "scan/scan.h"

namespace broadhead {
namespace {

arrow::Result<std::unique_ptr<scan::Scan>> ScanJson(const std::vector<InputSource>& inputs,
                                                    const ReadOptions& options,
                                                    scan::Consumer::Restart restart,
                                                    arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(auto found, fs::FindInputs(inputs, options, pool));
  scan::Consumer consumer = query::ReadingFields(options.fields);
  consumer.restart = restart;
  return scan::Scan::Open(std::move(found), options, std::move(consumer), pool);
}

}  // namespace

arrow::Result<std::shared_ptr<arrow::RecordBatchReader>> OpenJson(
    const std::vector<InputSource>& inputs, const ReadOptions& options,
    arrow::MemoryPool* pool) try {
  return ScanJson(inputs, options, scan::Consumer::Restart::kNever, pool).Map(scan::ToReader);
} catch (const std::exception& error) {
  return StatusOf(error);
}

arrow::Result<std::shared_ptr<arrow::Table>> ReadJson(const std::vector<InputSource>& inputs,
                                                      const ReadOptions& options,
                                                      arrow::MemoryPool* pool) try {
  ARROW_ASSIGN_OR_RAISE(const auto rows,
                        ScanJson(inputs, options, scan::Consumer::Restart::kAnyTime, pool));
  return scan::ToTable(*rows, pool);
} catch (const std::exception& error) {
  return StatusOf(error);
}

arrow::Result<std::shared_ptr<arrow::Schema>> InferJsonSchema(
    const std::vector<InputSource>& inputs, const ReadOptions& options,
    arrow::MemoryPool* pool) try {
  ARROW_ASSIGN_OR_RAISE(auto found, fs::FindInputs(inputs, options, pool));
  ReadOptions inferring = options;
  if (!options.schema_is_partial) inferring.schema = nullptr;
  return scan::Scan::FindSchema(std::move(found), inferring, /*reads_only_json=*/true, pool);
} catch (const std::exception& error) {
  return StatusOf(error);
}

}  // namespace broadhead
