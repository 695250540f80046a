// A scan as one of Arrow's own kinds of result. Its stages must not encode.

#pragma once

#include <memory>

#include <arrow/type_fwd.h>

#include "scan/scan.h"

namespace broadhead::scan {

std::shared_ptr<arrow::RecordBatchReader> ToReader(std::unique_ptr<Scan> scan);
arrow::Result<std::shared_ptr<arrow::Table>> ToTable(Scan& scan, arrow::MemoryPool* pool);

}  // namespace broadhead::scan
