#include "kernels/select/interleave.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/buffer.h>
#include <arrow/type.h>

#include "array/kernel.h"
#include "array/pool_array.h"
#include "simd/widths.h"

namespace broadhead::select {
namespace {

// The same part of each source. That of kNoSource is borrowed from a source that has a row 0, so
// that a null is copied like any other row, without a branch.
template <typename Part>
class Parts {
 public:
  Parts(Sources sources, Part (*part)(const RawView&)) {
    parts_.reserve(sources.size() + 1);
    parts_.push_back(part(*std::ranges::max_element(sources, {}, &RawView::length)));
    for (const RawView& source : sources) parts_.push_back(part(source));
  }

  /// To be indexed by source, from kNoSource on.
  const Part* table() const { return parts_.data() - kNoSource; }

 private:
  std::vector<Part> parts_;
};

int64_t RowOrZero(const Pick& pick) { return pick.row & -int64_t{pick.source != kNoSource}; }

template <typename Width>
void GatherPicks(const Values* values, Width width, std::span<const Pick> picks, uint8_t* out) {
  for (const Pick& pick : picks) {
    std::memcpy(out, values[pick.source].data + RowOrZero(pick) * width, width);
    out += width;
  }
}

class PickSelection final : public Selection {
 public:
  PickSelection(std::span<const Pick> picks, std::shared_ptr<arrow::Buffer> validity)
      : Selection(std::ssize(picks), std::move(validity)), picks_(picks) {}

  void CopyValues(Sources sources, ValuesOf values, int width, uint8_t* out) const override {
    const Parts parts(sources, values);
    simd::VisitWidth(width, [&](auto size) { GatherPicks(parts.table(), size, picks_, out); });
  }

  void CopyBits(Sources sources, BitsOf bits, uint64_t* out) const override {
    const Parts parts(sources, bits);
    simd::GenerateBits(length(), out, [table = parts.table(), picks = picks_](int64_t i) {
      return table[picks[i].source][RowOrZero(picks[i])];
    });
  }

  void ListRows(Pick* out) const override { std::ranges::copy(picks_, out); }

 private:
  std::span<const Pick> picks_;
};

bool HasNulls(std::span<const Pick> picks) {
  return std::ranges::find(picks, kNoSource, &Pick::source) != picks.end();
}

arrow::Status RequireOneType(const std::vector<RawView>& sources) {
  for (const RawView& source : sources) {
    if (source.type()->Equals(*sources[0].type())) continue;
    return arrow::Status::TypeError("cannot put ", NameOf(*sources[0].type()), " and ",
                                    NameOf(*source.type()), " in one array");
  }
  return arrow::Status::OK();
}

}  // namespace

void RunSelection::CopyValues(Sources sources, ValuesOf values, int width, uint8_t* out) const {
  if (origins_ == nullptr) {
    const Values all = values(sources[0]);
    return simd::CopyRuns(all.data, all.count, width, runs_, out);
  }
  // As in CopyRuns, a short run is copied with what follows it, which the next run overwrites.
  constexpr int64_t kShort = 32;
  const Parts parts(sources, values);
  const Values* table = parts.table();
  const simd::Runs runs = runs_;
  for (int64_t i = 0, to = 0; i < runs.count; ++i) {
    const Values& all = table[origins_[i].source];
    const int64_t from = runs.starts[i] * width;
    const int64_t size = runs.offsets[i + 1] * width - to;
    if (origins_[i].source == kNoSource) {
      std::memset(out + to, 0, size);
    } else if (size <= kShort && from + kShort <= all.count * width) {
      std::memcpy(out + to, all.data + from, kShort);
    } else {
      std::memcpy(out + to, all.data + from, size);
    }
    to += size;
  }
}

void RunSelection::CopyBits(Sources sources, BitsOf bits, uint64_t* out) const {
  if (origins_ == nullptr) return simd::CopyBitRuns(bits(sources[0]), runs_, out);
  const Parts parts(sources, bits);
  simd::BitAppender appender(out);
  for (int64_t i = 0; i < runs_.count; ++i) {
    const int32_t source = origins_[i].source;
    appender.Append(source == kNoSource ? simd::Bitmap::Filled(false)
                                        : parts.table()[source].From(runs_.starts[i]),
                    runs_.offsets[i + 1] - runs_.offsets[i]);
  }
  appender.Finish();
}

void RunSelection::ListRows(Pick* out) const {
  for (int64_t i = 0; i < runs_.count; ++i) {
    const int32_t source = origins_ == nullptr ? 0 : origins_[i].source;
    const int64_t first = runs_.starts[i];
    const int64_t end = first + (runs_.offsets[i + 1] - runs_.offsets[i]);
    for (int64_t row = first; row < end; ++row) *out++ = {source, row};
  }
}

DataResult SelectPicks(Sources sources, std::span<const Pick> picks, arrow::MemoryPool* pool) {
  std::shared_ptr<arrow::Buffer> validity;
  if (HasNulls(picks)) {
    ARROW_ASSIGN_OR_RAISE(validity, AllocateBits(std::ssize(picks), pool));
    simd::GenerateBits(std::ssize(picks), validity->mutable_data_as<uint64_t>(),
                       [picks](int64_t i) { return picks[i].source != kNoSource; });
  }
  return Select(sources, PickSelection(picks, std::move(validity)), pool);
}

DataResult SelectRuns(Sources sources, std::span<const Pick> firsts, const int64_t* offsets,
                      arrow::MemoryPool* pool) {
  constexpr int kWidth = sizeof(int64_t);
  const int64_t count = std::ssize(firsts);
  ARROW_ASSIGN_OR_RAISE(const auto starts, AllocateValues(count, kWidth, pool));
  std::ranges::transform(firsts, starts->mutable_data_as<int64_t>(), RowOrZero);
  const simd::Runs runs{
      {starts->data(), kWidth}, {reinterpret_cast<const uint8_t*>(offsets), kWidth}, count};
  if (!HasNulls(firsts)) {
    return Select(sources, RunSelection(runs, sources.size() > 1 ? firsts.data() : nullptr), pool);
  }

  ARROW_ASSIGN_OR_RAISE(auto validity, AllocateBits(offsets[count], pool));
  simd::BitAppender appender(validity->mutable_data_as<uint64_t>());
  for (int64_t i = 0; i < count; ++i) {
    appender.Append(simd::Bitmap::Filled(firsts[i].source != kNoSource),
                    offsets[i + 1] - offsets[i]);
  }
  appender.Finish();
  return Select(sources, RunSelection(runs, firsts.data(), std::move(validity)), pool);
}

DataResult TakeRuns(const RawView& source, const simd::Runs& runs, arrow::MemoryPool* pool) {
  return Select(source, RunSelection(runs), pool);
}

DataResult Interleave(const std::vector<RawView>& sources, std::span<const Pick> picks,
                      arrow::MemoryPool* pool) {
  ARROW_RETURN_NOT_OK(RequireOneType(sources));
  return SelectPicks(sources, picks, pool);
}

DataResult InterleaveRuns(const std::vector<RawView>& sources, std::span<const Run> runs,
                          arrow::MemoryPool* pool) {
  ARROW_RETURN_NOT_OK(RequireOneType(sources));
  ARROW_ASSIGN_OR_RAISE(const auto firsts, PoolArray<Pick>::Make(std::ssize(runs), pool));
  ARROW_ASSIGN_OR_RAISE(const auto offsets, PoolArray<int64_t>::Make(std::ssize(runs) + 1, pool));
  offsets[0] = 0;
  int64_t count = 0;
  for (const Run& run : runs) {
    firsts[count] = {run.source, run.first};
    if (__builtin_add_overflow(offsets[count], run.length, &offsets[count + 1])) {
      return arrow::Status::CapacityError("the result is too large for any memory");
    }
    count += int64_t{run.length > 0};
  }
  return SelectRuns(sources, firsts.first(count), offsets.data(), pool);
}

DataResult Concatenate(const std::vector<RawView>& pieces, arrow::MemoryPool* pool) {
  std::vector<Run> runs;
  runs.reserve(pieces.size());
  for (int32_t i = 0; i < std::ssize(pieces); ++i) runs.push_back({i, 0, pieces[i].length()});
  return InterleaveRuns(pieces, runs, pool);
}

arrow::Result<ArrayPtr> Concatenate(const arrow::ArrayVector& pieces, arrow::MemoryPool* pool) {
  if (pieces.size() == 1) return pieces[0];
  std::vector<RawView> views;
  views.reserve(pieces.size());
  for (const ArrayPtr& piece : pieces) views.emplace_back(*piece->data());
  return Concatenate(views, pool).Map(arrow::MakeArray);
}

}  // namespace broadhead::select
