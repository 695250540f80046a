// Searching lists of each kind of element: the vector target against the scalar one.

#pragma once

#include "race.h"

namespace broadhead::bench {

void RunSearchRaces(Track& track);

}  // namespace broadhead::bench
