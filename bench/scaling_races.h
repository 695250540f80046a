// How each list function scales with the number of rows and with the length of the lists.

#pragma once

#include "race.h"

namespace broadhead::bench {

void RunScalingRaces(Track& track);

}  // namespace broadhead::bench
