// The least that a search which finds nothing must do: read every value.

#pragma once

#include <cstdint>

namespace broadhead::bench {

/// The bitwise OR of the values, with the vectors of the library's current target.
uint64_t ReadEveryValue(const uint64_t* values, int64_t count);

}  // namespace broadhead::bench
