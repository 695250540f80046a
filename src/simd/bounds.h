// Making indices safe to follow, with no branch for each.

#pragma once

#include <cstdint>

#include "simd/bitmap.h"

namespace broadhead::simd {

/// Unsigned integers of 1, 2, 4 or 8 bytes.
struct Indices {
  const uint8_t* data;
  int width;
  int64_t count;
};

/// Whether no valid index exceeds `last`, which fits the indices' width and is below 2^63.
bool AllAtMost(const Indices& indices, const Bitmap& valid, uint64_t last);

/// Copies the indices, with zero in place of each that is not valid.
void ZeroInvalid(const Indices& indices, const Bitmap& valid, uint8_t* out);

}  // namespace broadhead::simd
