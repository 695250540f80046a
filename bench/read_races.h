// Reading a file into a table: threads, inference, bad rows and quoted numbers.

#pragma once

#include <string>

#include "race.h"

namespace broadhead::bench {

/// `corpus` is a folder of more data sets, or empty.
void RunReadRaces(Track& track, const std::string& corpus);

}  // namespace broadhead::bench
