#include "simd/gather.h"

#include <cstring>

namespace broadhead::simd {
namespace {

// A kWidth of 0 stands for any other, given at run time.
template <typename Index, int kWidth>
void GatherAs(const uint8_t* values, int64_t any_width, const uint8_t* indices, int64_t count,
              uint8_t* out) {
  const int64_t width = kWidth != 0 ? kWidth : any_width;
  const auto fetch = [=](int64_t i, uint64_t index) {
    std::memcpy(out + i * width, values + index * width, width);
  };
  // Loads are the limit, so one load brings as many indices as fit a word.
  constexpr int kPerWord = 8 / sizeof(Index);
  int64_t i = 0;
#pragma GCC unroll 4
  for (; i + kPerWord <= count; i += kPerWord) {
    const auto word = ReadAt<uint64_t>(indices + i * sizeof(Index));
    for (int k = 0; k < kPerWord; ++k) fetch(i + k, static_cast<Index>(word >> 64 / kPerWord * k));
  }
  for (; i < count; ++i) fetch(i, ReadAt<Index>(indices, i));
}

template <typename Index>
auto GatherFor(int width) {
  switch (width) {
    case 1:
      return GatherAs<Index, 1>;
    case 2:
      return GatherAs<Index, 2>;
    case 4:
      return GatherAs<Index, 4>;
    case 8:
      return GatherAs<Index, 8>;
    case 16:
      return GatherAs<Index, 16>;
    default:
      return GatherAs<Index, 0>;
  }
}

}  // namespace

void Gather(const uint8_t* values, int width, const Indices& indices, uint8_t* out) {
  VisitUnsigned(indices.width, [&]<typename Index>(Index) {
    GatherFor<Index>(width)(values, width, indices.data, indices.count, out);
  });
}

void GatherBits(Bitmap bits, const Indices& indices, uint64_t* out) {
  VisitUnsigned(indices.width, [&]<typename Index>(Index) {
    GenerateBits(indices.count, out,
                 [bits, data = indices.data](int64_t i) { return bits[ReadAt<Index>(data, i)]; });
  });
}

}  // namespace broadhead::simd
