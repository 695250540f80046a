// JSON under a schema that names only some fields, with the rest inferred.

#pragma once

#include <memory>
#include <vector>

#include "query/source.h"

namespace broadhead::query {

/// Infers from the rows that io::JsonSource would, but guesses only for a limit: with conversions
/// on, a late value of another kind need not prove a guess wrong.
arrow::Result<std::unique_ptr<Source>> MakePartialSource(std::vector<io::Input> inputs,
                                                         ReadOptions options,
                                                         const io::Consumer& consumer,
                                                         arrow::MemoryPool* pool);

}  // namespace broadhead::query
