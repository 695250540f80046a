// Copying runs of consecutive values: the bytes of strings, or the elements of lists.

#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include "simd/bitmap.h"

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
    bits_used |= total;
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
  return bits_used <= uint64_t{std::numeric_limits<Offset>::max()};
}

/// Copies runs out of `length` values of `width` bytes. May write up to 64 bytes past the last.
template <typename Offset>
void CopyRuns(const uint8_t* values, int64_t length, int64_t width, Runs<Offset> runs,
              uint8_t* out) {
  // A short run is copied with whatever follows it, which the next run overwrites. A copy of fixed
  // size is a few moves, where one of the exact size would be a call and a mispredicted branch.
  const auto copy_all = [=](auto short_run) {
    const int64_t last_safe_start = length * width - short_run;
    for (int64_t i = 0; i < runs.count; ++i) {
      const int64_t from = runs.starts[i] * width;
      const int64_t to = runs.offsets[i] * width;
      const int64_t size = runs.offsets[i + 1] * width - to;
      if (size <= short_run && from <= last_safe_start) [[likely]] {
        std::memcpy(out + to, values + from, short_run);
      } else {
        std::memcpy(out + to, values + from, size);
      }
    }
  };
  if (runs.offsets[runs.count] * width <= 14 * runs.count) {
    copy_all(std::integral_constant<int64_t, 32>());
  } else {
    copy_all(std::integral_constant<int64_t, 64>());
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
