// array_position, array_positions and array_has.

#include <limits>
#include <string>
#include <type_traits>
#include <utility>

#include <arrow/buffer.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "broadhead/list.h"
#include "compare/arguments.h"
#include "kernel.h"
#include "list/lists.h"
#include "list/searcher.h"
#include "simd/compress.h"

namespace broadhead {
namespace {

using compare::Argument;
using compare::Arguments;
using list::Block;
using list::Lists;
using list::Searcher;

// For a message. A lone row needs no number.
std::string InRow(int64_t row, int64_t rows) {
  return rows == 1 ? "" : " in row " + std::to_string(row);
}

// The place in each row at which array_position begins to look.
class Starts {
 public:
  static arrow::Result<Starts> Of(const Argument& start) {
    const simd::Bitmap valid = start.view.validity();
    for (int64_t row = 0; row < start.view.length() && !valid.is_filled_with_ones(); ++row) {
      if (valid[row]) continue;
      return arrow::Status::Invalid("the start is null", InRow(row, start.view.length()));
    }
    const arrow::DataType& type = start.view.storage_type();
    if (!arrow::is_integer(type.id()) && type.id() != arrow::Type::NA) {
      return arrow::Status::TypeError("expected an integer start, found ", NameOf(type));
    }
    return Starts(start);
  }

  bool are_all_one() const { return start_.rows.repeats() && At(0) == 1; }

  // Writes where the search of each row of `block` begins.
  arrow::Status Locate(const Lists& lists, const Block& block, int64_t* begins) const {
    for (int64_t i = 0; i < block.ranges.count; ++i) {
      const int64_t row = block.first_row + i;
      const int64_t start = lists.validity()[row] ? At(row) : 1;
      const int64_t length = block.ranges.ends[i] - block.ranges.begins[i];
      if (start < 1 || start - 1 > length) return OutOfBounds(row, lists.length(), length);
      begins[i] = block.ranges.begins[i] + (start - 1);
    }
    return arrow::Status::OK();
  }

 private:
  explicit Starts(const Argument& start)
      : start_(start),
        values_(start.view.layout() == Layout::kFixed ? start.view.values() : nullptr),
        is_signed_(arrow::is_signed_integer(start.view.storage_type().id())) {}

  // A uint64 past the range of int64 comes out negative, and so out of bounds as it should.
  int64_t At(int64_t row) const {
    return simd::VisitUnsigned(start_.view.width(), [&]<typename T>(T) {
      const auto bits = simd::LoadWord<T>(values_, start_.rows[row]);
      return is_signed_ ? int64_t{static_cast<std::make_signed_t<T>>(bits)}
                        : static_cast<int64_t>(bits);
    });
  }

  arrow::Status OutOfBounds(int64_t row, int64_t rows, int64_t length) const {
    const int64_t start = At(row);
    return arrow::Status::Invalid(
        "start ", is_signed_ ? std::to_string(start) : std::to_string(static_cast<uint64_t>(start)),
        " is out of bounds for a list of length ", length, InRow(row, rows));
  }

  const Argument& start_;
  const uint8_t* values_;
  bool is_signed_;
};

// Null if every row is valid.
arrow::Result<std::shared_ptr<arrow::Buffer>> ValidWhereBoth(const simd::Bitmap& a,
                                                             const simd::Bitmap& b, int64_t rows,
                                                             arrow::MemoryPool* pool) {
  if (a.is_filled_with_ones() && b.is_filled_with_ones()) return nullptr;
  ARROW_ASSIGN_OR_RAISE(auto validity, AllocateBits(rows, pool));
  simd::CopyBits(a, rows, validity->mutable_data_as<uint64_t>());
  simd::AndBits(b, rows, validity->mutable_data_as<uint64_t>());
  return validity;
}

arrow::Result<arrow::Datum> Position(const arrow::Datum& lists, const arrow::Datum& needle,
                                     const arrow::Datum& start, arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const auto call, Arguments::Of({&lists, &needle, &start}, pool));
  ARROW_ASSIGN_OR_RAISE(Searcher searcher, Searcher::Make(call));
  ARROW_ASSIGN_OR_RAISE(const Starts starts, Starts::Of(call[2]));
  const int64_t rows = call.length();
  ARROW_ASSIGN_OR_RAISE(auto values, AllocateValues(rows, sizeof(uint64_t), pool));
  ARROW_ASSIGN_OR_RAISE(auto validity, AllocateBits(rows, pool));

  ARROW_RETURN_NOT_OK(searcher.lists().ForEachBlock([&](const Block& block) {
    uint64_t* positions = values->mutable_data_as<uint64_t>() + block.first_row;
    uint64_t* found = validity->mutable_data_as<uint64_t>() + block.first_row / 64;
    if (starts.are_all_one()) {
      searcher.FindFirst(block, positions, found);
      return arrow::Status::OK();
    }
    const auto [heads, ends, count] = block.ranges;
    int64_t begins[list::kBlockRows];
    ARROW_RETURN_NOT_OK(starts.Locate(searcher.lists(), block, begins));
    searcher.FindFirst({block.first_row, {begins, ends, count}}, positions, found);
    for (int64_t i = 0; i < count; ++i) positions[i] += begins[i] - heads[i];
    return arrow::Status::OK();
  }));
  simd::AndBits(searcher.lists().validity(), rows, validity->mutable_data_as<uint64_t>());
  return call.Finish(
      arrow::ArrayData::Make(arrow::uint64(), rows, {std::move(validity), std::move(values)}));
}

arrow::Result<arrow::Datum> Has(const arrow::Datum& lists, const arrow::Datum& needle,
                                arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const auto call, Arguments::Of({&lists, &needle}, pool));
  ARROW_ASSIGN_OR_RAISE(Searcher searcher, Searcher::Make(call));
  const int64_t rows = call.length();
  ARROW_ASSIGN_OR_RAISE(
      auto validity, ValidWhereBoth(searcher.lists().validity(), call[1].validity(), rows, pool));
  ARROW_ASSIGN_OR_RAISE(auto found, AllocateBits(rows, pool));

  ARROW_RETURN_NOT_OK(searcher.lists().ForEachBlock([&](const Block& block) {
    uint64_t positions[list::kBlockRows];
    searcher.FindFirst(block, positions, found->mutable_data_as<uint64_t>() + block.first_row / 64);
    return arrow::Status::OK();
  }));
  return call.Finish(
      arrow::ArrayData::Make(arrow::boolean(), rows, {std::move(validity), std::move(found)}));
}

// Turns ascending places among the elements of all rows into positions within each row.
void SplitByRow(const Lists& lists, int64_t total, int64_t* places, int32_t* offsets) {
  int32_t next = 0;
  int64_t begin = 0;
  offsets[0] = 0;
  for (int64_t row = 0; row < lists.length(); ++row) {
    const int64_t end = begin + (lists.end(row) - lists.begin(row));
    for (; next < total && places[next] < end; ++next) places[next] += 1 - begin;
    offsets[row + 1] = next;
    begin = end;
  }
}

arrow::Result<arrow::Datum> Positions(const arrow::Datum& lists, const arrow::Datum& needle,
                                      arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const auto call, Arguments::Of({&lists, &needle}, pool));
  ARROW_ASSIGN_OR_RAISE(const Searcher searcher, Searcher::Make(call));
  ARROW_ASSIGN_OR_RAISE(const list::Matches matches, searcher.FindAll(pool));
  const simd::Mask mask{matches.words->data_as<uint64_t>(), matches.length};
  const int64_t total = simd::CountKept(mask);
  if (total > std::numeric_limits<int32_t>::max()) {
    return arrow::Status::CapacityError("the result has ", total,
                                        " elements, more than 32-bit offsets can count");
  }

  const int64_t rows = call.length();
  const Lists& source = searcher.lists();
  ARROW_ASSIGN_OR_RAISE(auto validity,
                        ValidWhereBoth(source.validity(), simd::Bitmap::Filled(true), rows, pool));
  ARROW_ASSIGN_OR_RAISE(auto offsets, AllocateValues(rows + 1, sizeof(int32_t), pool));
  ARROW_ASSIGN_OR_RAISE(auto values, AllocateValues(total, sizeof(uint64_t), pool));
  simd::ListKept(mask, values->mutable_data_as<uint64_t>());
  SplitByRow(source, total, values->mutable_data_as<int64_t>(),
             offsets->mutable_data_as<int32_t>());
  auto elements = arrow::ArrayData::Make(arrow::uint64(), total, {nullptr, std::move(values)}, 0);
  return call.Finish(arrow::ArrayData::Make(arrow::list(arrow::uint64()), rows,
                                            {std::move(validity), std::move(offsets)},
                                            {std::move(elements)}));
}

}  // namespace

arrow::Result<arrow::Datum> ArrayPosition(const arrow::Datum& lists, const arrow::Datum& needle,
                                          const arrow::Datum& start, arrow::MemoryPool* pool) {
  return InFunction("array_position", Position(lists, needle, start, pool));
}

arrow::Result<arrow::Datum> ArrayPositions(const arrow::Datum& lists, const arrow::Datum& needle,
                                           arrow::MemoryPool* pool) {
  return InFunction("array_positions", Positions(lists, needle, pool));
}

arrow::Result<arrow::Datum> ArrayHas(const arrow::Datum& lists, const arrow::Datum& needle,
                                     arrow::MemoryPool* pool) {
  return InFunction("array_has", Has(lists, needle, pool));
}

}  // namespace broadhead
