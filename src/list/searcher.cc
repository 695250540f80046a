// There are two ways to find each row's first match.
//
// A sweep compares all the elements of a block with the needle as if there were no rows, and then
// reads each row's answer from the bits. It runs at the speed of memory however short the rows are,
// but needs one needle for all of them, and cannot stop early.
//
//   elements   4 7 7 | 1 2 | 5 7 0 3      needle 7
//   bits       0 1 1 | 0 0 | 0 1 0 0
//   positions  2     | 0   | 2
//
// The other way goes row by row and leaves each at its first match. It wins when that spares many
// elements, which is judged from the block before.

#include "list/searcher.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include <arrow/buffer.h>
#include <arrow/util/bit_util.h>

#include "kernel.h"

namespace broadhead::list {
namespace {

// The most elements in a sweep, whose bits are on the stack. A full block with more has rows so
// long that taking them one by one costs nothing extra.
constexpr int64_t kMaxSweep = 512 * Block::kMaxRows;

// Leaving a row early pays for its branch if it spares about this many elements.
constexpr int64_t kWorthSparing = 48;

int64_t SpanOf(const Block& block) { return block.ends[block.count - 1] - block.begins[0]; }

bool MatchesComeEarly(const Block& block, const uint64_t* positions) {
  const int64_t sample = std::min<int64_t>(block.count, 32);
  int64_t spared = 0;
  for (int64_t i = block.count - sample; i < block.count; ++i) {
    const auto position = static_cast<int64_t>(positions[i]);
    spared += (block.ends[i] - block.begins[i] - position) * int64_t{position != 0};
  }
  return spared >= kWorthSparing * sample;
}

void ClearNullRows(const Lists& lists, uint8_t* bits) {
  lists.validity().ForEachWord(lists.length(), [&](int64_t w, uint64_t valid) {
    simd::ForEachSetBit(~valid & simd::LowBits(lists.length() - 64 * w), [&](int bit) {
      const int64_t begin = lists.begin(64 * w + bit);
      arrow::bit_util::SetBitsTo(bits, begin - lists.begin(0), lists.end(64 * w + bit) - begin,
                                 false);
    });
  });
}

}  // namespace

arrow::Result<Searcher> Searcher::Make(const compare::Arguments& call) {
  ARROW_ASSIGN_OR_RAISE(const Lists lists, Lists::Of(call[0], call.length()));
  ARROW_ASSIGN_OR_RAISE(auto matcher, compare::Matcher::Make(lists.elements(), call[1].view));
  return Searcher(lists, std::move(matcher), call[1].rows);
}

bool Searcher::ShouldSweep(const Block& block) const {
  if (!needles_.repeats() || !lists_.is_contiguous() || SpanOf(block) > kMaxSweep) return false;
  return !matches_come_early_ || SpanOf(block) < kWorthSparing * block.count;
}

// False, with no position written, if no element matches.
bool Searcher::Sweep(const Block& block, uint64_t* positions) const {
  uint64_t words[kMaxSweep / 64 + 2];
  const int64_t used = simd::WordsFor(SpanOf(block));
  matcher_->Match(block.begins[0], SpanOf(block), needles_, words);
  if (std::reduce(words, words + used, uint64_t{0}, std::bit_or()) == 0) return false;
  std::fill_n(words + used, 2, 0);
  simd::FindSetBit(words, block.begins[0], block.ranges(), positions);
  return true;
}

void Searcher::FindFirst(const Block& block, uint64_t* positions, uint64_t* found) {
  if (!ShouldSweep(block)) {
    matcher_->Find(block.ranges(), needles_.From(block.first_row), positions);
  } else if (!Sweep(block, positions)) {
    std::fill_n(positions, block.count, 0);
    std::fill_n(found, simd::WordsFor(block.count), 0);
    matches_come_early_ = false;
    return;
  }
  matches_come_early_ = MatchesComeEarly(block, positions);

  static constexpr uint8_t kZero[sizeof(uint64_t)] = {};
  const auto* bytes = reinterpret_cast<const uint8_t*>(positions);
  simd::EqualToOne({bytes, sizeof(uint64_t), /*is_float=*/false, block.count}, kZero, found);
  for (int64_t i = 0; i < block.count; i += 64) found[i / 64] ^= simd::LowBits(block.count - i);
}

arrow::Result<Matches> Searcher::FindAll(arrow::MemoryPool* pool) const {
  const int64_t rows = lists_.length();
  int64_t length = 0;
  if (lists_.is_contiguous()) {
    length = lists_.begin(rows) - lists_.begin(0);
  } else if (__builtin_mul_overflow(lists_.end(0) - lists_.begin(0), rows, &length)) {
    return arrow::Status::CapacityError("the lists have too many elements in all");
  }
  ARROW_ASSIGN_OR_RAISE(auto words, AllocateBits(length, pool));
  auto* out = words->mutable_data_as<uint64_t>();

  if (lists_.is_contiguous() && needles_.repeats()) {
    matcher_->Match(lists_.begin(0), length, needles_, out);
    ClearNullRows(lists_, words->mutable_data());
    return Matches{std::move(words), length};
  }
  constexpr int64_t kPiece = 1024;
  uint64_t piece[kPiece / 64 + 1] = {};
  simd::BitAppender appender(out);
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t i = lists_.begin(row), end = lists_.end(row); i < end; i += kPiece) {
      const int64_t count = std::min(kPiece, end - i);
      if (!lists_.validity()[row]) {
        appender.Append(simd::Bitmap::Filled(false), count);
        continue;
      }
      matcher_->Match(i, count, {.first = needles_[row], .step = 0}, piece);
      appender.Append(simd::Bitmap(piece, 0, 8 * sizeof(piece)), count);
    }
  }
  appender.Finish();
  return Matches{std::move(words), length};
}

}  // namespace broadhead::list
