// Bitmaps, least significant bit first, read and written 64 bits at a time.
//
// Inputs come as a Bitmap, which may start at any bit and end at any byte. Outputs are arrays of
// whole words, with the bits past the last one cleared.

#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "simd/unaligned.h"

namespace broadhead::simd {

static_assert(std::endian::native == std::endian::little);

constexpr int64_t WordsFor(int64_t bits) { return (bits + 63) >> 6; }

/// A word with its lowest `count` bits set: all of them, if `count` is 64 or more.
constexpr uint64_t FirstBits(int64_t count) {
  return count < 64 ? (uint64_t{1} << count) - 1 : ~uint64_t{0};
}

/// Calls `visit` with the place of each set bit, lowest first.
template <typename Visitor>
void ForEachSetBit(uint64_t word, Visitor visit) {
  for (; word != 0; word &= word - 1) visit(std::countr_zero(word));
}

/// A view of bits that never reads past their last byte.
class Bitmap {
 public:
  Bitmap(const void* bytes, int64_t offset, int64_t length)
      : bytes_(static_cast<const uint8_t*>(bytes)),
        offset_(offset),
        size_((offset + length + 7) >> 3) {}

  /// Any number of equal bits, which take no memory.
  static Bitmap Filled(bool bit) {
    Bitmap bitmap(nullptr, 0, 0);
    bitmap.fill_ = bit ? ~uint64_t{0} : 0;
    return bitmap;
  }

  /// True only of Filled(true). Other bitmaps are not searched for a clear bit.
  bool is_filled_with_ones() const { return fill_ != 0; }

  Bitmap From(int64_t i) const {
    Bitmap rest = *this;
    rest.offset_ += i;
    return rest;
  }

  bool operator[](int64_t i) const { return (uint32_t{ByteWith(i)} >> PlaceInByte(i) & 1) != 0; }

  uint8_t ByteWith(int64_t i) const {
    return bytes_ != nullptr ? bytes_[(offset_ + i) >> 3] : fill_;
  }
  int PlaceInByte(int64_t i) const { return (offset_ + i) & 7; }

  /// The 64 bits from `i` on. Those past the end are arbitrary.
  uint64_t Word(int64_t i) const {
    if (bytes_ == nullptr) return fill_;
    const int64_t first = (offset_ + i) >> 3;
    const int shift = (offset_ + i) & 7;
    if (first + 9 <= size_) [[likely]] {
      return Splice(bytes_ + first, shift);
    }
    uint64_t word = 0;
    for (int64_t byte = size_ - 1; byte >= first; --byte) word = word << 8 | bytes_[byte];
    return word >> shift;
  }

  /// Calls `visit(w, word)` for each word of the first `count` bits. Bits past `count` are clear.
  /// All but the last words are read by a loop without branches, which compilers vectorize.
  template <typename Visitor>
  void ForEachWord(int64_t count, Visitor visit) const {
    int64_t w = 0;
    if (bytes_ != nullptr) {
      const uint8_t* first = bytes_ + (offset_ >> 3);
      const int shift = offset_ & 7;
      for (const int64_t inner = (count - 1) >> 6; w < inner; ++w) {
        visit(w, Splice(first + 8 * w, shift));
      }
    }
    for (; 64 * w < count; ++w) visit(w, Word(64 * w) & FirstBits(count - 64 * w));
  }

 private:
  // Reads nine bytes as two words, which agree where they overlap.
  static uint64_t Splice(const uint8_t* bytes, int shift) {
    return LoadWord<uint64_t>(bytes) >> shift | LoadWord<uint64_t>(bytes + 1) << (8 - shift);
  }

  const uint8_t* bytes_;
  int64_t offset_;
  int64_t size_;
  uint64_t fill_ = 0;
};

/// Copies the first `count` bits.
inline void CopyBits(Bitmap bits, int64_t count, uint64_t* out) {
  bits.ForEachWord(count, [out](int64_t w, uint64_t word) { out[w] = word; });
}

/// Clears each of `count` bits in `words` that is clear in `bits`.
inline void AndBits(Bitmap bits, int64_t count, uint64_t* words) {
  if (bits.is_filled_with_ones()) return;
  bits.ForEachWord(count, [words](int64_t w, uint64_t word) { words[w] &= word; });
}

/// Calls `visit` with the place of each clear bit among the first `count`.
template <typename Visitor>
void ForEachClearBit(Bitmap bits, int64_t count, Visitor visit) {
  if (bits.is_filled_with_ones()) return;
  for (int64_t i = 0; i < count; i += 64) {
    ForEachSetBit(~bits.Word(i) & FirstBits(count - i), [&](int bit) { visit(i + bit); });
  }
}

/// Sets bit `i` to `test(i)`, for each `i` below `count`.
template <typename Test>
void GenerateBits(int64_t count, uint64_t* out, Test test) {
  for (int64_t first = 0; first < count; first += 64) {
    uint64_t word = 0;
    for (int64_t i = std::min(first + 64, count) - 1; i >= first; --i) word = 2 * word + test(i);
    *out++ = word;
  }
}

/// Joins pieces of bitmaps. The output needs one word more than its bits fill.
class BitAppender {
 public:
  explicit BitAppender(uint64_t* out) : out_(out) {}

  /// `word` has no bit set past its lowest `count`.
  void Append(uint64_t word, int count) {
    pending_ |= word << used_;
    out_[0] = pending_;
    const uint64_t spill = word >> 1 >> (63 - used_);
    const int total = used_ + count;
    // By arithmetic, because a word fills up at moments that no predictor foresees.
    const uint64_t filled = total >> 6;
    out_ += filled;
    pending_ = spill | (pending_ & (filled - 1));
    used_ = total & 63;
  }

  void Append(Bitmap bits, int64_t count) {
    for (int64_t i = 0; i < count; i += 64) {
      Append(bits.Word(i) & FirstBits(count - i),
             static_cast<int>(std::min<int64_t>(count - i, 64)));
    }
  }

  void Finish() { out_[0] = pending_; }

 private:
  uint64_t* out_;
  uint64_t pending_ = 0;
  int used_ = 0;
};

}  // namespace broadhead::simd
