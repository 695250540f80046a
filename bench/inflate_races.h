// A gzip file to a table on one thread, against zlib merely inflating it.

#pragma once

#include "race.h"

namespace broadhead::bench {

void RunInflateRaces(Track& track);

}  // namespace broadhead::bench
