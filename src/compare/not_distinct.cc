#include <utility>

#include <arrow/buffer.h>

#include "broadhead/compare.h"
#include "compare/arguments.h"
#include "compare/matcher.h"
#include "kernel.h"

namespace broadhead {
namespace {

enum class Wanted { kSame, kDifferent };

arrow::Result<arrow::Datum> MatchRows(const arrow::Datum& left, const arrow::Datum& right,
                                      Wanted wanted, arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const auto call, compare::Arguments::Of({&left, &right}, pool));
  // Only a needle can repeat, and the relation is symmetric.
  const bool swap = call[0].rows.repeats() && !call[1].rows.repeats();
  const compare::Argument& needles = call[swap ? 0 : 1];
  ARROW_ASSIGN_OR_RAISE(const auto matcher,
                        compare::Matcher::Make(call[swap ? 1 : 0].view, needles.view, pool));
  const int64_t rows = call.length();
  ARROW_ASSIGN_OR_RAISE(auto bits, AllocateBits(rows, pool));
  auto* words = bits->mutable_data_as<uint64_t>();
  matcher->Match(0, rows, needles.rows, words);
  if (wanted == Wanted::kDifferent) {
    for (int64_t w = 0; w < simd::WordsFor(rows); ++w) words[w] ^= simd::FirstBits(rows - 64 * w);
  }
  return call.Finish(
      arrow::ArrayData::Make(arrow::boolean(), rows, {nullptr, std::move(bits)}, /*null_count=*/0));
}

}  // namespace

arrow::Result<arrow::Datum> NotDistinct(const arrow::Datum& left, const arrow::Datum& right,
                                        arrow::MemoryPool* pool) {
  return InFunction("not_distinct", MatchRows(left, right, Wanted::kSame, pool));
}

arrow::Result<arrow::Datum> Distinct(const arrow::Datum& left, const arrow::Datum& right,
                                     arrow::MemoryPool* pool) {
  return InFunction("distinct", MatchRows(left, right, Wanted::kDifferent, pool));
}

}  // namespace broadhead
