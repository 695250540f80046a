// The races of the list searches.

#pragma once

#include "race.h"

namespace broadhead::bench {

void RunListRaces(Track& track);

}  // namespace broadhead::bench
