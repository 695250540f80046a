// Runs a query to its end: joins a scan to an output and a rejects file.

#pragma once

#include <cstdint>

#include "broadhead/query.h"
#include "query/plan.h"
#include "sink/output.h"

namespace broadhead::query {

// Both return the number of rows.

arrow::Result<int64_t> RunToCount(const QueryOptions& options, const Plan& plan,
                                  fs::Dataset dataset, arrow::MemoryPool* pool);

arrow::Result<int64_t> RunToOutput(const QueryOptions& options, const Plan& plan,
                                   fs::Dataset dataset, sink::Output& output,
                                   arrow::MemoryPool* pool);

}  // namespace broadhead::query
