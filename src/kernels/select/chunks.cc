// Take and Filter on chunked arrays and tables. Chunks are read where they lie, unless joining them
// is both small beside the result and faster.

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/chunked_array.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>

#include "array/kernel.h"
#include "array/pool_array.h"
#include "array/workarounds.h"
#include "base/exceptions.h"
#include "broadhead/select.h"
#include "kernels/select/chunk_selection.h"
#include "kernels/select/filter.h"
#include "kernels/select/interleave.h"
#include "kernels/select/selection.h"
#include "kernels/select/take.h"

namespace broadhead {
namespace select {
namespace {

using ChunksResult = arrow::Result<arrow::ArrayVector>;

class ChunkTaker {
 public:
  // Borrows the indices.
  static arrow::Result<ChunkTaker> Make(const arrow::ChunkedArray& indices, int64_t rows,
                                        arrow::MemoryPool* pool) {
    ARROW_RETURN_NOT_OK(CheckBounds(indices, rows));
    ARROW_ASSIGN_OR_RAISE(CleanIndices clean, CleanIndices::Of(indices, pool));
    return ChunkTaker(std::move(clean), pool);
  }

  int64_t length() const { return indices_.raw.count; }

  ChunksResult Apply(const arrow::ChunkedArray& column) const {
    if (column.length() == 0) {
      const auto none = NoRows(column.type());
      const RawView source(*none->data());
      return TakeFrom({&source, 1}, indices_.selection());
    }
    std::vector<RawView> chunks;
    for (const auto& chunk : column.chunks()) {
      if (chunk->length() > 0) chunks.emplace_back(*chunk->data());
    }
    if (chunks.size() == 1) return TakeFrom(chunks, indices_.selection());
    // Copying a number costs a fraction of finding the chunk of an index.
    const bool are_narrow =
        chunks[0].layout() == Layout::kFixed && simd::IsLaneWidth(chunks[0].width());
    if (are_narrow && column.length() <= 2 * length()) {
      ARROW_ASSIGN_OR_RAISE(const auto joined, Concatenate(chunks, pool_));
      const RawView source(*joined);
      return TakeFrom({&source, 1}, indices_.selection());
    }
    return TakeFrom(chunks, ChunkSelection(chunks, indices_.raw, indices_.validity));
  }

 private:
  ChunkTaker(CleanIndices indices, arrow::MemoryPool* pool)
      : indices_(std::move(indices)), pool_(pool) {}

  ChunksResult TakeFrom(Sources chunks, const Selection& selection) const {
    const DataResult whole = Select(chunks, selection, pool_);
    if (whole.ok()) return arrow::ArrayVector{arrow::MakeArray(*whole)};
    if (!whole.status().IsCapacityError()) return whole.status();
    ARROW_ASSIGN_OR_RAISE(const auto picks, (SelectContext{chunks, selection, pool_}.ListRows()));
    arrow::ArrayVector pieces;
    ARROW_RETURN_NOT_OK(TakeHalves(chunks, picks, pieces));
    return pieces;
  }

  // A result that is too large for one chunk is halved until it fits, as a single row does.
  arrow::Status TakeHalves(Sources chunks, std::span<const Pick> picks,
                           arrow::ArrayVector& pieces) const {
    for (const auto half : {picks.first(picks.size() / 2), picks.subspan(picks.size() / 2)}) {
      const DataResult piece = SelectPicks(chunks, half, pool_);
      if (piece.status().IsCapacityError() && half.size() > 1) {
        ARROW_RETURN_NOT_OK(TakeHalves(chunks, half, pieces));
      } else {
        ARROW_RETURN_NOT_OK(piece);
        pieces.push_back(arrow::MakeArray(*piece));
      }
    }
    return arrow::Status::OK();
  }

  CleanIndices indices_;
  arrow::MemoryPool* pool_;
};

class ChunkFilter {
 public:
  static arrow::Result<ChunkFilter> Make(const arrow::ChunkedArray& mask, int64_t rows,
                                         arrow::MemoryPool* pool) {
    ARROW_RETURN_NOT_OK(CheckMask(*mask.type(), mask.length(), rows));
    ChunkFilter filter;
    filter.pool_ = pool;
    ARROW_ASSIGN_OR_RAISE(filter.words_, PoolArray<uint64_t>::Make(simd::WordsFor(rows), pool));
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
    PoolArray<uint64_t> words;
    MaskSelection selection;
  };

  // Chunks of different columns that cover the same rows share one analysis.
  arrow::Result<const MaskSelection*> SelectionFor(int64_t first, int64_t count) {
    auto known = stretches_.find({first, count});
    if (known == stretches_.end()) {
      ARROW_ASSIGN_OR_RAISE(auto words, PoolArray<uint64_t>::Make(simd::WordsFor(count), pool_));
      simd::CopyBits({words_.data(), first, count}, count, words.data());
      ARROW_ASSIGN_OR_RAISE(auto selection, MaskSelection::Of({words.data(), count}, pool_));
      known = stretches_.insert({{first, count}, {std::move(words), std::move(selection)}}).first;
    }
    return &known->second.selection;
  }

  PoolArray<uint64_t> words_;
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
                                 arrow::MemoryPool* pool) try {
  if (indices.is_array() && values.is_array()) {
    return Take(*values.make_array(), *indices.make_array(), pool);
  }
  if (indices.is_array() && values.kind() == arrow::Datum::RECORD_BATCH) {
    return Take(*values.record_batch(), *indices.make_array(), pool);
  }
  return InFunction("take",
                    select::SelectChunks<select::ChunkTaker>(values, indices, "indices", pool));
} catch (const std::exception& error) {
  return StatusOf(error);
}

arrow::Result<arrow::Datum> Filter(const arrow::Datum& values, const arrow::Datum& mask,
                                   arrow::MemoryPool* pool) try {
  if (mask.is_array() && values.is_array()) {
    return Filter(*values.make_array(), *mask.make_array(), pool);
  }
  if (mask.is_array() && values.kind() == arrow::Datum::RECORD_BATCH) {
    return Filter(*values.record_batch(), *mask.make_array(), pool);
  }
  return InFunction("filter",
                    select::SelectChunks<select::ChunkFilter>(values, mask, "mask", pool));
} catch (const std::exception& error) {
  return StatusOf(error);
}

}  // namespace broadhead
