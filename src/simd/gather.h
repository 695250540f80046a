// Fetching values by index.

#pragma once

#include <cstdint>

#include "simd/bitmap.h"
#include "simd/bounds.h"

namespace broadhead::simd {

/// out[i] = values[indices[i]], for values of `width` bytes. The indices are trusted, and
/// `out` is aligned.
void Gather(const uint8_t* values, int width, const Indices& indices, uint8_t* out);

/// The same for bits.
void GatherBits(Bitmap bits, const Indices& indices, uint64_t* out);

}  // namespace broadhead::simd
