// The races of the bounds check, take and filter.

#pragma once

#include "race.h"

namespace broadhead::bench {

void RunSelectRaces(Track& track);

}  // namespace broadhead::bench
