#include "simd/splats.h"

namespace broadhead::simd {

namespace {

constexpr Splats MakeSplats() noexcept {
  Splats splats{};
  for (int byte = 0; byte < 256; ++byte) splats.bytes[byte].fill(byte);
  splats.join_digits.fill(10 << 8 | 1);
  splats.join_pairs.fill(100 << 16 | 1);
  splats.join_fours.fill(10'000);
  return splats;
}

constexpr Splats kComputed = MakeSplats();

}  // namespace

constinit const Splats kSplats = kComputed;

}  // namespace broadhead::simd
