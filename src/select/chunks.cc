// Take and Filter on chunked arrays and tables. Chunks are read where they lie, and never joined.

#include <algorithm>
#include <bit>
#include <limits>
#include <map>
#include <utility>
#include <vector>

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/chunked_array.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>

#include "broadhead/select.h"
#include "kernel.h"
#include "select/filter.h"
#include "select/interleave.h"
#include "select/scratch.h"
#include "select/take.h"

namespace broadhead {
namespace select {
namespace {

using ChunksResult = arrow::Result<arrow::ArrayVector>;

// Finds the chunk that a row of a column is in. A table has the chunk of every 2^shift-th row, and
// so many of those that most other rows are in the same chunk or the next.
class ChunkFinder {
 public:
  // `starts` has the first row of each chunk, and then the column's length.
  explicit ChunkFinder(const std::vector<int64_t>& starts)
      : starts_(starts), shift_(std::bit_width(starts.back() / (4 * starts.size()))) {
    for (int64_t i = 0; i <= starts.back() >> shift_; ++i) table_.push_back(Search(i << shift_));
  }

  // The indices are in bounds.
  template <typename Index>
  void Find(const simd::Indices& indices, ShortPick* picks) const {
    const auto [data, width, count] = indices;
    const int64_t* starts = starts_.data();
    const int32_t* table = table_.data();
    const int shift = shift_;
    for (int64_t i = 0; i < count; ++i) {
      const auto row = static_cast<int64_t>(simd::LoadWord<Index>(data, i));
      int64_t chunk = table[row >> shift];
      chunk += int64_t{row >= starts[chunk + 1]};
      if (row >= starts[chunk + 1]) [[unlikely]] {
        chunk = Search(row);
      }
      picks[i] = {static_cast<int32_t>(chunk), static_cast<uint32_t>(row - starts[chunk])};
    }
  }

 private:
  int32_t Search(int64_t row) const {
    return static_cast<int32_t>(std::ranges::upper_bound(starts_, row) - starts_.begin() - 1);
  }

  const std::vector<int64_t>& starts_;
  int shift_;
  std::vector<int32_t> table_;
};

class ChunkTaker {
 public:
  // Borrows the indices.
  static arrow::Result<ChunkTaker> Make(const arrow::ChunkedArray& indices, int64_t rows,
                                        arrow::MemoryPool* pool) {
    ARROW_RETURN_NOT_OK(CheckBounds(indices, rows));
    ChunkTaker taker;
    taker.length_ = indices.length();
    taker.pool_ = pool;
    for (const auto& chunk : indices.chunks()) {
      if (chunk->length() == 0) continue;
      ARROW_ASSIGN_OR_RAISE(taker.indices_.emplace_back(), CleanIndices::Of(*chunk, pool));
    }
    return taker;
  }

  int64_t length() const { return length_; }

  ChunksResult Apply(const arrow::ChunkedArray& column) {
    arrow::ArrayVector chunks = column.chunks();
    if (chunks.empty()) {
      ARROW_ASSIGN_OR_RAISE(chunks.emplace_back(), arrow::MakeArrayOfNull(column.type(), 0, pool_));
    }
    if (chunks.size() == 1) {
      ChunksResult taken = TakeFromOne(*chunks[0]);
      if (!taken.status().IsCapacityError()) return taken;
    }
    std::vector<RawView> sources;
    std::vector<int64_t> starts = {0};
    for (const auto& chunk : chunks) {
      // A chunk that is too long for a ShortPick counts as several.
      constexpr int64_t kLongest = std::numeric_limits<uint32_t>::max();
      const RawView view(*chunk->data());
      for (int64_t first = 0; first == 0 || first < view.length(); first += kLongest) {
        sources.push_back(view.Slice(first, std::min(kLongest, view.length() - first)));
        starts.push_back(starts.back() + sources.back().length());
      }
    }
    ARROW_RETURN_NOT_OK(Locate(std::move(starts)));
    arrow::ArrayVector taken;
    ARROW_RETURN_NOT_OK(TakeInPieces(sources, picks_, taken));
    return taken;
  }

 private:
  ChunksResult TakeFromOne(const arrow::Array& source) const {
    arrow::ArrayVector taken;
    for (const CleanIndices& indices : indices_) {
      ARROW_ASSIGN_OR_RAISE(taken.emplace_back(), Select(source, indices.selection(), pool_));
    }
    return taken;
  }

  // The columns of a table are mostly cut alike, and then share their picks.
  arrow::Status Locate(std::vector<int64_t> starts) {
    if (starts == starts_) return arrow::Status::OK();
    starts_ = std::move(starts);
    ARROW_ASSIGN_OR_RAISE(picks_, Scratch<ShortPick>::Make(length_, pool_));
    const ChunkFinder finder(starts_);
    ShortPick* picks = picks_.data();
    for (const CleanIndices& indices : indices_) {
      const int64_t count = indices.raw.count;
      if (starts_.back() > 0) {
        simd::VisitUnsigned(indices.raw.width,
                            [&]<typename T>(T) { finder.Find<T>(indices.raw, picks); });
      }
      if (indices.validity != nullptr) {
        simd::ForEachClearBit({indices.validity->data(), 0, count}, count,
                              [picks](int64_t i) { picks[i] = {kNoSource, 0}; });
      }
      picks += count;
    }
    return arrow::Status::OK();
  }

  // A result that is too large for one chunk is halved until it fits, as a single row always does.
  arrow::Status TakeInPieces(Sources sources, std::span<const ShortPick> picks,
                             arrow::ArrayVector& taken) const {
    const DataResult whole = SelectPicks(sources, picks, pool_);
    if (whole.ok()) taken.push_back(arrow::MakeArray(*whole));
    if (!whole.status().IsCapacityError() || picks.size() < 2) return whole.status();
    ARROW_RETURN_NOT_OK(TakeInPieces(sources, picks.first(picks.size() / 2), taken));
    return TakeInPieces(sources, picks.subspan(picks.size() / 2), taken);
  }

  std::vector<CleanIndices> indices_;
  int64_t length_ = 0;
  arrow::MemoryPool* pool_ = nullptr;
  // The indices as picks, for chunks that start at these rows.
  Scratch<ShortPick> picks_;
  std::vector<int64_t> starts_;
};

class ChunkFilter {
 public:
  static arrow::Result<ChunkFilter> Make(const arrow::ChunkedArray& mask, int64_t rows,
                                         arrow::MemoryPool* pool) {
    ARROW_RETURN_NOT_OK(CheckMask(*mask.type(), mask.length(), rows));
    ChunkFilter filter;
    filter.pool_ = pool;
    ARROW_ASSIGN_OR_RAISE(filter.words_, Scratch<uint64_t>::Make(simd::WordsFor(rows), pool));
    simd::BitAppender appender(filter.words_.data());
    for (const auto& chunk : mask.chunks()) {
      const RawView view(*chunk->data());
      const simd::Bitmap valid = view.stored_validity();
      view.bits().ForEachWord(view.length(), [&](int64_t w, uint64_t word) {
        appender.Append(word & valid.Word(64 * w), std::min<int64_t>(view.length() - 64 * w, 64));
      });
    }
    appender.Finish();
    filter.length_ = simd::CountKept({filter.words_.data(), rows});
    return filter;
  }

  int64_t length() const { return length_; }

  ChunksResult Apply(const arrow::ChunkedArray& column) {
    arrow::ArrayVector kept;
    int64_t first = 0;
    for (const auto& chunk : column.chunks()) {
      ARROW_ASSIGN_OR_RAISE(const MaskSelection* selection, SelectionFor(first, chunk->length()));
      first += chunk->length();
      if (selection->length() == 0) continue;
      if (selection->keeps_all()) {
        kept.push_back(chunk);
      } else {
        ARROW_ASSIGN_OR_RAISE(kept.emplace_back(), Select(*chunk, *selection, pool_));
      }
    }
    return kept;
  }

 private:
  struct Stretch {
    Scratch<uint64_t> words;
    MaskSelection selection;
  };

  // Chunks of different columns that cover the same rows share one analysis.
  arrow::Result<const MaskSelection*> SelectionFor(int64_t first, int64_t count) {
    auto known = stretches_.find({first, count});
    if (known == stretches_.end()) {
      ARROW_ASSIGN_OR_RAISE(auto words, Scratch<uint64_t>::Make(simd::WordsFor(count), pool_));
      simd::CopyBits({words_.data(), first, count}, count, words.data());
      ARROW_ASSIGN_OR_RAISE(auto selection, MaskSelection::Of({words.data(), count}, pool_));
      known = stretches_.insert({{first, count}, {std::move(words), std::move(selection)}}).first;
    }
    return &known->second.selection;
  }

  Scratch<uint64_t> words_;
  int64_t length_ = 0;
  arrow::MemoryPool* pool_ = nullptr;
  std::map<std::pair<int64_t, int64_t>, Stretch> stretches_;
};

std::shared_ptr<arrow::ChunkedArray> AsChunks(const arrow::Datum& datum) {
  if (datum.is_chunked_array()) return datum.chunked_array();
  return std::make_shared<arrow::ChunkedArray>(datum.make_array());
}

// `Selector` is one of the two classes above, and `what` names its argument.
template <typename Selector>
arrow::Result<arrow::Datum> SelectChunks(const arrow::Datum& values, const arrow::Datum& argument,
                                         const char* what, arrow::MemoryPool* pool) {
  if (!argument.is_arraylike()) {
    return arrow::Status::TypeError("expected an array or a chunked array as the ", what,
                                    ", found ", arrow::ToString(argument.kind()));
  }
  std::shared_ptr<arrow::Table> table;
  if (values.kind() == arrow::Datum::TABLE) {
    table = values.table();
  } else if (values.kind() == arrow::Datum::RECORD_BATCH) {
    ARROW_ASSIGN_OR_RAISE(table, arrow::Table::FromRecordBatches({values.record_batch()}));
  } else if (!values.is_arraylike()) {
    return arrow::Status::TypeError(
        "expected an array, a chunked array, a record batch or a table, found ",
        arrow::ToString(values.kind()));
  }

  const auto chunks = AsChunks(argument);
  ARROW_ASSIGN_OR_RAISE(Selector selector, Selector::Make(*chunks, values.length(), pool));
  arrow::ChunkedArrayVector columns =
      table != nullptr ? table->columns() : arrow::ChunkedArrayVector{AsChunks(values)};
  for (auto& column : columns) {
    ARROW_ASSIGN_OR_RAISE(arrow::ArrayVector selected, selector.Apply(*column));
    column = std::make_shared<arrow::ChunkedArray>(std::move(selected), column->type());
  }
  if (table == nullptr) return std::move(columns[0]);
  return arrow::Table::Make(table->schema(), std::move(columns), selector.length());
}

}  // namespace
}  // namespace select

arrow::Result<arrow::Datum> Take(const arrow::Datum& values, const arrow::Datum& indices,
                                 arrow::MemoryPool* pool) {
  if (indices.is_array() && values.is_array()) {
    return Take(*values.make_array(), *indices.make_array(), pool);
  }
  if (indices.is_array() && values.kind() == arrow::Datum::RECORD_BATCH) {
    return Take(*values.record_batch(), *indices.make_array(), pool);
  }
  return InFunction("take",
                    select::SelectChunks<select::ChunkTaker>(values, indices, "indices", pool));
}

arrow::Result<arrow::Datum> Filter(const arrow::Datum& values, const arrow::Datum& mask,
                                   arrow::MemoryPool* pool) {
  if (mask.is_array() && values.is_array()) {
    return Filter(*values.make_array(), *mask.make_array(), pool);
  }
  if (mask.is_array() && values.kind() == arrow::Datum::RECORD_BATCH) {
    return Filter(*values.record_batch(), *mask.make_array(), pool);
  }
  return InFunction("filter",
                    select::SelectChunks<select::ChunkFilter>(values, mask, "mask", pool));
}

}  // namespace broadhead
