// array_min, array_max, array_sum, array_avg and array_product.

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include <arrow/type.h>

#include "broadhead/list.h"
#include "compare/arguments.h"
#include "compare/order.h"
#include "compare/order_keys.h"
#include "core/kernel.h"
#include "list/bit_ranges.h"
#include "list/doubles.h"
#include "list/lists.h"
#include "simd/numbers.h"

namespace broadhead {
namespace list {
namespace {

using compare::Arguments;
using simd::Extreme;
using simd::Fold;

DataResult ExtremeNumbers(const Lists& lists, const simd::TypedNumbers& numbers, Extreme extreme) {
  const int64_t rows = lists.length();
  ARROW_ASSIGN_OR_RAISE(auto values, AllocateValues(rows, numbers.width, lists.batch().pool()));
  ARROW_ASSIGN_OR_RAISE(auto validity, AllocateBits(rows, lists.batch().pool()));
  auto* const found = validity->mutable_data_as<uint64_t>();
  const simd::Bitmap valid = lists.elements().validity();
  ARROW_RETURN_NOT_OK(lists.ForEachBlock([&](const Block& block) {
    simd::FindExtremes(numbers, valid, block.ranges, extreme,
                       values->mutable_data() + block.first_row * numbers.width,
                       found + block.first_row / 64);
    return arrow::Status::OK();
  }));
  simd::AndBits(lists.validity(), rows, found);
  return arrow::ArrayData::Make(lists.elements().type(), rows,
                                {std::move(validity), std::move(values)});
}

// Goes by keys, and compares only elements whose keys tie.
class ExtremeFinder {
 public:
  ExtremeFinder(const ArrayView& elements, Extreme extreme)
      : valid_(elements.validity()),
        source_(compare::OrderKeys::Make(elements)),
        order_(compare::Order::Make(elements, elements)),
        flip_(extreme == Extreme::kGreatest ? UINT64_MAX : 0) {}

  // The first of the extreme elements, or kNone.
  int64_t Find(int64_t begin, int64_t end) const {
    int64_t best = FindBit(true, valid_, begin, end);
    if (best == kNone) return kNone;
    uint64_t least = source_->Key(best, 0) ^ flip_;
    for (int64_t first = best + 1; first < end; first += 64) {
      uint64_t keys[64];
      const int64_t count = std::min<int64_t>(64, end - first);
      source_->Write(first, count, keys);
      simd::ForEachSetBit(valid_.Word(first) & simd::FirstBits(count), [&](int i) {
        const uint64_t key = keys[i] ^ flip_;
        if (key == least && !source_->Settles(keys[i]) && Beats(first + i, best)) best = first + i;
        best = key < least ? first + i : best;
        least = std::min(key, least);
      });
    }
    return best;
  }

 private:
  bool Beats(int64_t a, int64_t b) const {
    return std::is_lt(flip_ == 0 ? order_->Compare(a, b) : order_->Compare(b, a));
  }

  simd::Bitmap valid_;
  std::unique_ptr<compare::OrderKeys> source_;
  std::unique_ptr<compare::Order> order_;
  uint64_t flip_;
};

DataResult Extremes(Extreme extreme, const Arguments& call) {
  ARROW_ASSIGN_OR_RAISE(const Lists lists, Lists::Of(call, call[0]));
  if (const auto numbers = compare::PlainNumbersOf(lists.elements())) {
    return ExtremeNumbers(lists, *numbers, extreme);
  }
  ARROW_RETURN_NOT_OK(compare::CheckOrdered(*lists.elements().type()));
  const ExtremeFinder finder(lists.elements(), extreme);
  return lists.TakeOne(lists.elements(),
                       [&](int64_t row) { return finder.Find(lists.begin(row), lists.end(row)); });
}

// Running totals that each take every 16th value can overflow or vanish where a single one does
// not, as when huge and tiny values alternate. Such rows are done again from left to right.
void RedoOutOfRange(Fold fold, const simd::Operands& rows, double* totals) {
  for (int64_t row = 0; row < rows.count; ++row) {
    if (fold == Fold::kSum ? std::isfinite(totals[row]) : std::isnormal(totals[row])) continue;
    double total = fold == Fold::kSum ? 0 : 1;
    for (int64_t i = 0; i < rows.lengths[row]; ++i) {
      const auto value = simd::LoadWord<double>(rows.left[row], i);
      total = fold == Fold::kSum ? total + value : total * value;
    }
    totals[row] = total;
  }
}

// A mean is in range even where its sum is not. Such rows are added up again at a smaller scale.
void RedoInfiniteMeans(const simd::Operands& rows, const int64_t* counts, double* means) {
  constexpr double kScale = 0x1p64;
  for (int64_t row = 0; row < rows.count; ++row) {
    if (std::isfinite(means[row])) continue;
    double sum = 0;
    for (int64_t i = 0; i < rows.lengths[row]; ++i) {
      sum += simd::LoadWord<double>(rows.left[row], i) / kScale;
    }
    means[row] = sum / static_cast<double>(std::max<int64_t>(counts[row], 1)) * kScale;
  }
}

enum class Total { kSum, kMean, kProduct };

DataResult Totals(Total total, const Arguments& call) {
  ARROW_ASSIGN_OR_RAISE(const Lists lists, NumberLists(call, call[0]));
  ARROW_ASSIGN_OR_RAISE(const auto results, Scratch<double>::Make(call.length(), call.pool()));
  ARROW_ASSIGN_OR_RAISE(auto validity, AllocateBits(call.length(), call.pool()));
  simd::BitAppender has_any(validity->mutable_data_as<uint64_t>());
  const simd::Bitmap valid = lists.elements().validity();
  const Fold fold = total == Total::kProduct ? Fold::kProduct : Fold::kSum;

  const auto on_strip = [&](int64_t first_row, const simd::Operands& rows) {
    double* const out = &results[first_row];
    simd::FoldRows(fold, rows, out);
    RedoOutOfRange(fold, rows, out);
    int64_t counted[kBlockRows];
    const int64_t* counts = rows.lengths;
    if (!valid.is_filled_with_ones()) {
      for (int64_t i = 0; i < rows.count; ++i) {
        counted[i] =
            CountSetBits(valid, rows.left.begins[i], rows.left.begins[i] + rows.lengths[i]);
      }
      counts = counted;
    }
    for (int64_t i = 0; i < rows.count && total == Total::kMean; ++i) {
      out[i] /= static_cast<double>(std::max<int64_t>(counts[i], 1));
    }
    if (total == Total::kMean) RedoInfiniteMeans(rows, counts, out);
    uint64_t words[kBlockRows / 64];
    simd::MarkFound(reinterpret_cast<const uint64_t*>(counts), rows.count, words);
    has_any.Append({words, 0, rows.count}, rows.count);
  };
  ARROW_RETURN_NOT_OK(
      ForEachStrip(lists, lists, lists.validity(), fold == Fold::kProduct ? 1 : 0, on_strip));
  has_any.Finish();
  return arrow::ArrayData::Make(arrow::float64(), call.length(),
                                {std::move(validity), results.buffer()});
}

}  // namespace
}  // namespace list

using arrow::Datum;
using compare::Apply;
using list::Total;

arrow::Result<Datum> ArrayMax(const Datum& lists, arrow::MemoryPool* pool) {
  return Apply("array_max", std::bind_front(list::Extremes, simd::Extreme::kGreatest), {lists},
               pool);
}

arrow::Result<Datum> ArrayMin(const Datum& lists, arrow::MemoryPool* pool) {
  return Apply("array_min", std::bind_front(list::Extremes, simd::Extreme::kLeast), {lists}, pool);
}

arrow::Result<Datum> ArraySum(const Datum& lists, arrow::MemoryPool* pool) {
  return Apply("array_sum", std::bind_front(list::Totals, Total::kSum), {lists}, pool);
}

arrow::Result<Datum> ArrayAvg(const Datum& lists, arrow::MemoryPool* pool) {
  return Apply("array_avg", std::bind_front(list::Totals, Total::kMean), {lists}, pool);
}

arrow::Result<Datum> ArrayProduct(const Datum& lists, arrow::MemoryPool* pool) {
  return Apply("array_product", std::bind_front(list::Totals, Total::kProduct), {lists}, pool);
}

}  // namespace broadhead
