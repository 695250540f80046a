#include "simd/gather.h"

#include <cstring>

namespace broadhead::simd {
namespace {

// Plain loads beat the gather instructions: by 2x on Zen 4, at 8,192 indices. What limits them is
// the number of memory operations, so one load brings a word of indices, and the values are stored
// eight together, which compilers do as vectors.
template <typename Index, typename T>
void GatherLanes(const uint8_t* values, const uint8_t* indices, int64_t count, uint8_t* out) {
  constexpr int kGroup = 8;
  constexpr int kPerWord = 8 / sizeof(Index);
  int64_t i = 0;
  for (; i + kGroup <= count; i += kGroup) {
    T group[kGroup];
    for (int k = 0; k < kGroup; ++k) {
      const auto word = ReadAt<uint64_t>(indices + i * sizeof(Index), k / kPerWord);
      group[k] = ReadAt<T>(values, static_cast<Index>(word >> k % kPerWord * 8 * sizeof(Index)));
    }
    for (int k = 0; k < kGroup; ++k) reinterpret_cast<T*>(out)[i + k] = group[k];
  }
  for (; i < count; ++i)
    reinterpret_cast<T*>(out)[i] = ReadAt<T>(values, ReadAt<Index>(indices, i));
}

template <typename Index, typename Width>
void GatherBytes(const uint8_t* values, Width width, const uint8_t* indices, int64_t count,
                 uint8_t* out) {
  for (int64_t i = 0; i < count; ++i) {
    std::memcpy(out + i * width, values + ReadAt<Index>(indices, i) * width, width);
  }
}

}  // namespace

void Gather(const uint8_t* values, int width, const Indices& indices, uint8_t* out) {
  VisitUnsigned(indices.width, [&]<typename Index>(Index) {
    if (IsLaneWidth(width)) {
      VisitUnsigned(width, [&]<typename T>(T) {
        GatherLanes<Index, T>(values, indices.data, indices.count, out);
      });
    } else if (width == 16) {
      GatherBytes<Index>(values, Constant<16>(), indices.data, indices.count, out);
    } else {
      GatherBytes<Index>(values, int64_t{width}, indices.data, indices.count, out);
    }
  });
}

void GatherBits(Bitmap bits, const Indices& indices, uint64_t* out) {
  VisitUnsigned(indices.width, [&]<typename Index>(Index) {
    GenerateBits(indices.count, out,
                 [bits, data = indices.data](int64_t i) { return bits[ReadAt<Index>(data, i)]; });
  });
}

}  // namespace broadhead::simd
