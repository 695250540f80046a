// JSON decoding in memory, on one thread, against Arrow's reader and simdjson.

#pragma once

#include <string>

#include "race.h"

namespace broadhead::bench {

/// On the generated data sets, and on those in the folder `corpus` unless that is empty.
void RunDecodeRaces(Track& track, const std::string& corpus);

}  // namespace broadhead::bench
