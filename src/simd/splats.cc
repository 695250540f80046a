#include "simd/splats.h"

namespace broadhead::simd {

constinit const Splats kSplats = []() noexcept {
  Splats splats{};
  for (int byte = 0; byte < 256; ++byte) splats.bytes[byte].fill(byte);
  splats.join_digits.fill(10 << 8 | 1);
  splats.join_pairs.fill(100 << 16 | 1);
  splats.join_fours.fill(10'000);
  return splats;
}();

}  // namespace broadhead::simd
