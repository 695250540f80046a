// Ranges of a flat array, and where a set bit first comes in each.

#pragma once

#include <cstdint>

#include "simd/unaligned.h"

namespace broadhead::simd {

/// Range `i` is `begins[i]` up to `ends[i]`.
struct Ranges {
  const int64_t* begins;
  const int64_t* ends;
  int64_t count;
};

/// Searches give a position that counts from 1, or 0 for a hit that lies past the range's end.
constexpr uint64_t PositionWithin(int64_t length, int64_t hit) {
  return (hit + 1) & -int64_t{hit < length};
}

void WidenOffsets(Offsets offsets, int64_t count, int64_t* out);

/// How many words FindSetBit may read after the last that has a bit of a range.
constexpr int kSpareWords = 10;

/// For each range, the position of its first set bit. The ranges ascend without overlap, and
/// `words` starts with the first bit of the first.
void FindSetBit(const uint64_t* words, const Ranges& ranges, uint64_t* positions);

/// Writes a bit for each position: whether it is other than 0.
void MarkFound(const uint64_t* positions, int64_t count, uint64_t* out);

}  // namespace broadhead::simd
