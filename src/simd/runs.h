// Copying runs of consecutive values: the bytes of strings, or the elements of lists.

#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>

#include "simd/bitmap.h"
#include "simd/unaligned.h"

namespace broadhead::simd {

/// Run `i` begins at `starts[i]` in the source, and fills `offsets[i]` to `offsets[i + 1]` of the
/// output.
template <typename Offset>
struct Runs {
  const Offset* starts;
  const Offset* offsets;
  int64_t count;
};

/// Lays runs end to end. On entry `offsets[i + 1]` is where run `i` ends in the source; on return
/// `offsets` is as in Runs. A run that is not valid becomes empty. False if Offset is too narrow.
template <typename Offset>
bool LayOutRuns(const Offset* starts, Bitmap valid, int64_t count, Offset* offsets) {
  uint64_t total = 0;
  uint64_t bits_used = 0;
  offsets[0] = 0;
  const auto add = [&](int64_t i, uint64_t keep) {
    total += static_cast<uint64_t>(offsets[i + 1] - starts[i]) & keep;
    // Only 64-bit lengths can make the total wrap around, and it sets its top bit on the way.
    if constexpr (sizeof(Offset) == 8) bits_used |= total;
    offsets[i + 1] = static_cast<Offset>(total);
  };
  if (valid.is_filled_with_ones()) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; ++i) add(i, ~uint64_t{0});
  } else {
    valid.ForEachWord(count, [&](int64_t w, uint64_t word) {
      for (int64_t i = 64 * w; i < std::min(64 * w + 64, count); ++i, word >>= 1) {
        add(i, -(word & 1));
      }
    });
  }
  return (bits_used | total) <= uint64_t{std::numeric_limits<Offset>::max()};
}

// A short run is copied with whatever follows it, which the next run overwrites. A copy of fixed
// size is a few moves, where one of the exact size would be a call and a mispredicted branch.
template <int64_t kShort, typename Width, typename Offset>
void CopyRunsGenerously(const uint8_t* values, int64_t length, Width width, Runs<Offset> runs,
                        uint8_t* out) {
  const int64_t last_safe_start = length * width - kShort;
  int64_t to = 0;
#pragma GCC unroll 2
  for (int64_t i = 0; i < runs.count; ++i) {
    const int64_t from = runs.starts[i] * width;
    const int64_t end = runs.offsets[i + 1] * width;
    if (end - to <= kShort && from <= last_safe_start) [[likely]] {
      std::memcpy(out + to, values + from, kShort);
    } else {
      std::memcpy(out + to, values + from, end - to);
    }
    to = end;
  }
}

/// Copies runs out of `length` values of `width` bytes. May write up to 64 bytes past the last.
template <typename Offset>
void CopyRuns(const uint8_t* values, int64_t length, int64_t width, Runs<Offset> runs,
              uint8_t* out) {
  if (width != 1) {
    CopyRunsGenerously<64>(values, length, width, runs, out);
  } else if (runs.offsets[runs.count] > 16 * runs.count) {
    CopyRunsGenerously<64>(values, length, Constant<1>(), runs, out);
  } else {
    CopyRunsGenerously<32>(values, length, Constant<1>(), runs, out);
  }
}

/// The same for bits. May write one word past the last.
template <typename Offset>
void CopyBitRuns(Bitmap bits, Runs<Offset> runs, uint64_t* out) {
  BitAppender appender(out);
  for (int64_t i = 0; i < runs.count; ++i) {
    appender.Append(bits.From(runs.starts[i]), runs.offsets[i + 1] - runs.offsets[i]);
  }
  appender.Finish();
}

}  // namespace broadhead::simd
