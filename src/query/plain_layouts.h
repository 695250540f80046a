// Brings the layouts that Filter and Take lack into those that they have, with the same values.

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/sinks/adapter.h"

namespace broadhead::query {

bool HasPlainLayouts(const arrow::Schema& schema);

arrow::Result<io::Adapter> ToPlainLayouts(std::shared_ptr<arrow::Schema> schema,
                                          arrow::MemoryPool* pool);

/// A notice for each column whose type is `plain` rather than `original`.
std::vector<std::string> DescribeLayoutChanges(const arrow::Schema& original,
                                               const arrow::Schema& plain);

}  // namespace broadhead::query
