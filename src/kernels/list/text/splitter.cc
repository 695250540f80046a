#include "kernels/list/text/splitter.h"

#include <algorithm>
#include <cstring>

#include "array/kernel.h"
#include "base/utf8.h"
#include "kernels/list/bit_ranges.h"
#include "simd/compare/equal.h"

namespace broadhead::list {
namespace {

// Each byte of the separator takes a vector sweep of its own.
constexpr int64_t kLongestSwept = 8;

// Sets a bit for each place in `bytes` at which all of `separator` stands.
void MarkStarts(const StringRef& bytes, const StringRef& separator, uint64_t* out) {
  constexpr int64_t kPiece = 4096;
  std::fill_n(out, simd::WordsFor(bytes.size), 0);
  const int64_t places = bytes.size - separator.size + 1;
  for (int64_t first = 0; first < places; first += kPiece) {
    const int64_t count = std::min(kPiece, places - first);
    const auto sweep = [&](int64_t k, uint64_t* words) {
      return simd::EqualToOne({bytes.data + first + k, 1, simd::NumberKind::kUnsigned, count},
                              separator.data + k, words);
    };
    if (!sweep(0, out + first / 64)) continue;
    for (int64_t k = 1; k < separator.size; ++k) {
      uint64_t words[kPiece / 64];
      sweep(k, words);
      simd::AndBits({words, 0, count}, count, out + first / 64);
    }
  }
}

}  // namespace

arrow::Result<Splitter> Splitter::Make(const KernelBatch& batch, const Texts& texts,
                                       const Texts& separators) {
  Splitter splitter(texts, separators);
  const ArrayView& view = texts.view();
  if (!separators.repeats() || view.layout() != Layout::kBytes) return splitter;
  const int64_t size = splitter.separator_size(0);
  if (size == 0 || size > kLongestSwept) return splitter;
  const int64_t total = view.offsets()[view.length()] - view.offsets()[0];
  splitter.first_byte_ = view.bytes() + view.offsets()[0];
  ARROW_ASSIGN_OR_RAISE(splitter.starts_, AllocateBits(total, batch.pool()));
  MarkStarts({splitter.first_byte_, total, total}, separators[0],
             splitter.starts_->mutable_data_as<uint64_t>());
  return splitter;
}

int64_t Splitter::Count(int64_t row) const {
  if (starts_ != nullptr && separator_size(row) == 1) {
    const StringRef text = texts_[row];
    return CountSetBits(StartsIn(text), 0, text.size) + (text.size > 0);
  }
  int64_t count = 0;
  ForEachPiece(row, [&](const StringRef& /*piece*/) { ++count; });
  return count;
}

int64_t Splitter::NextCut(int64_t row, const StringRef& text, int64_t begin) const {
  if (!separators_.validity()[row]) {
    int64_t end = begin + 1;
    while (end < text.size && IsContinuationByte(text.data[end])) ++end;
    return end;
  }
  const StringRef separator = separators_[row];
  if (separator.size == 0) return text.size;
  // Unlike string_view::find, this takes linear time on any text.
  const void* found = memmem(text.data + begin, text.size - begin, separator.data, separator.size);
  return found != nullptr ? static_cast<const uint8_t*>(found) - text.data : text.size;
}

}  // namespace broadhead::list
