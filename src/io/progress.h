// Counts how far a pass has come.

#pragma once

#include <vector>

#include "broadhead/reader.h"
#include "io/pipeline/cutter.h"
#include "io/pipeline/parser.h"

namespace broadhead::io {

ReadProgress StartProgress(ReadProgress::Phase phase, const std::vector<Stretch>& stretches);

/// Counts `yield` in, and tells the options' handler.
void Advance(ReadProgress& progress, const Yield& yield, const ReadOptions& options);

}  // namespace broadhead::io
