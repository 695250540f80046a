#include "scan/adapters.h"

#include <utility>
#include <variant>

#include <arrow/record_batch.h>
#include <arrow/table.h>

#include "scan/columns/unify.h"

namespace broadhead::scan {
namespace {

class ScanReader final : public arrow::RecordBatchReader {
 public:
  explicit ScanReader(std::unique_ptr<Scan> scan) : scan_(std::move(scan)) {}

  std::shared_ptr<arrow::Schema> schema() const override { return scan_->schema(); }
  arrow::Status Close() override { return scan_->Close(); }

  arrow::Status ReadNext(std::shared_ptr<arrow::RecordBatch>* batch) override {
    *batch = nullptr;
    ARROW_ASSIGN_OR_RAISE(Step step, scan_->Next());
    if (auto* rows = std::get_if<Rows>(&step)) *batch = std::move(rows->encoded.rows);
    return arrow::Status::OK();
  }

 private:
  std::unique_ptr<Scan> scan_;
};

}  // namespace

std::shared_ptr<arrow::RecordBatchReader> ToReader(std::unique_ptr<Scan> scan) {
  return std::make_shared<ScanReader>(std::move(scan));
}

arrow::Result<std::shared_ptr<arrow::Table>> ToTable(Scan& scan, arrow::MemoryPool* pool) {
  arrow::RecordBatchVector batches;
  for (;;) {
    ARROW_ASSIGN_OR_RAISE(Step step, scan.Next());
    if (auto* rows = std::get_if<Rows>(&step)) {
      batches.push_back(std::move(rows->encoded.rows));
    } else if (const auto* change = std::get_if<SchemaChange>(&step)) {
      if (!change->keeps_rows) batches.clear();
    } else {
      break;
    }
  }
  for (auto& batch : batches) {
    if (batch->schema()->Equals(*scan.schema())) continue;
    ARROW_ASSIGN_OR_RAISE(batch, Conform(*batch, scan.schema(), pool));
  }
  return arrow::Table::FromRecordBatches(scan.schema(), batches);
}

}  // namespace broadhead::scan
