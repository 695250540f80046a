#include <string>

#include <arrow/array.h>
#include <arrow/chunked_array.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>

#include "broadhead/error.h"
#include "broadhead/select.h"
#include "select/reference.h"
#include "support/buffers.h"
#include "support/check.h"
#include "support/layouts.h"
#include "support/targets.h"

namespace broadhead::test {
namespace {

std::shared_ptr<arrow::ChunkedArray> Chunks(const TypePtr& type,
                                            const std::vector<std::string>& texts) {
  Arrays chunks;
  for (const std::string& json : texts) chunks.push_back(ArrayOf(type, json));
  return std::make_shared<arrow::ChunkedArray>(chunks, type);
}

// Each pairing of whole and chunked, but for two whole arrays.
template <typename Select>
void ExpectChunks(const ArrayPtr& values, const ArrayPtr& argument, const Places& places,
                  uint64_t seed, Select select) {
  SCOPED_TRACE(values->type()->ToString() + ", seed " + std::to_string(seed));
  const Keys keys = KeysAt(*values, places);
  const arrow::Datum cut_values = InChunks(*values, seed);
  const arrow::Datum cut_argument = InChunks(*argument, seed + 1);
  const auto expect = [&](const arrow::Datum& a, const arrow::Datum& b) {
    const arrow::Datum result = Ok(select(a, b));
    EXPECT_TRUE(result.is_chunked_array());
    EXPECT_TRUE(Holds(result, *values->type(), keys));
  };
  expect(values, cut_argument);
  expect(cut_values, argument);
  ForEachTarget([&] { expect(cut_values, cut_argument); });
}

TEST(ChunkedTake, AgreesWithARowByRowCopy) {
  RandomArrays random(1);
  uint64_t seed = 0;
  for (const TypePtr& type : SelectTypes()) {
    for (const double null_share : {0.0, 0.2}) {
      const ArrayPtr values = random.Make(type, 120, {.null_share = null_share, .palette = 30});
      // For as many indices as values, chunks of numbers are joined first.
      for (const int64_t count : {40, 150}) {
        const Places places = RandomPlaces(random, count, 120, random.Chance(0.5) ? 0 : 0.3);
        ++seed;
        ExpectChunks(values, IndicesOf(arrow::IntTypes()[seed % 8], places), places, seed,
                     [](const auto& a, const auto& b) { return Take(a, b); });
      }
    }
  }
}

TEST(ChunkedFilter, AgreesWithARowByRowCopy) {
  RandomArrays random(2);
  uint64_t seed = 0;
  for (const TypePtr& type : SelectTypes()) {
    for (const double kept_share : {0.02, 0.6}) {
      Places kept;
      const ArrayPtr mask = RandomMask(random, 300, kept_share, &kept);
      ExpectChunks(random.Make(type, 300), mask, kept, ++seed,
                   [](const auto& a, const auto& b) { return Filter(a, b); });
    }
  }
}

TEST(ChunkedTake, FindsRowsAmongChunksOfVeryUnequalLengths) {
  RandomArrays random(3);
  const ArrayPtr values = random.Make(arrow::int32(), 3000, {.palette = 100});
  Arrays chunks = {values->Slice(0, 2900)};
  for (int64_t row = 2900; row < 3000; ++row) {
    chunks.insert(chunks.end(), {values->Slice(row, 0), values->Slice(row, 1)});
  }
  Places places;
  for (int64_t row = 2999; row >= 0; --row) places.emplace_back(row);
  const auto column = std::make_shared<arrow::ChunkedArray>(chunks);
  EXPECT_TRUE(Holds(Ok(Take(column, IndicesOf(arrow::int16(), places))), *values->type(),
                    KeysAt(*values, places)));
}

TEST(ChunkedSelect, WorksWithNoChunks) {
  for (const TypePtr& type : SelectTypes()) {
    SCOPED_TRACE(type->ToString());
    const arrow::Datum nulls = IndicesOf(arrow::int8(), Places(2));
    EXPECT_TRUE(Holds(Ok(Take(Chunks(type, {}), nulls)), *type, {"null", "null"}));
    EXPECT_TRUE(Holds(Ok(Take(InChunks(*RandomArrays(4).Make(type, 0), 1), nulls)), *type,
                      {"null", "null"}));
    EXPECT_TRUE(Holds(Ok(Take(Chunks(type, {}), Chunks(arrow::int8(), {}))), *type, {}));
    EXPECT_TRUE(Holds(Ok(Filter(Chunks(type, {}), Chunks(arrow::boolean(), {}))), *type, {}));
  }
}

TEST(ChunkedSelect, WorksOnATableWhoseColumnsAreCutDifferently) {
  RandomArrays random(5);
  arrow::FieldVector fields;
  Arrays arrays;
  arrow::ChunkedArrayVector columns;
  for (const TypePtr& type : KernelTypes()) {
    fields.push_back(arrow::field(type->name(), type));
    arrays.push_back(random.Make(type, 200));
    columns.push_back(InChunks(*arrays.back(), columns.size() / 2));
  }
  const auto schema = arrow::schema(fields);
  const auto expect = [&](const arrow::Datum& result, const Places& places) {
    const arrow::Table& table = *result.table();
    Ok(table.ValidateFull());
    ASSERT_EQ(table.schema(), schema);
    ASSERT_EQ(table.num_rows(), std::ssize(places));
    for (int i = 0; i < table.num_columns(); ++i) {
      EXPECT_TRUE(Holds(table.column(i), *arrays[i]->type(), KeysAt(*arrays[i], places)));
    }
  };
  const Places places = RandomPlaces(random, 90, 200, 0.1);
  const arrow::Datum indices = InChunks(*IndicesOf(arrow::int64(), places), 7);
  Places kept;
  const arrow::Datum mask = InChunks(*RandomMask(random, 200, 0.5, &kept), 8);
  for (const arrow::Datum& rows : {arrow::Datum(arrow::Table::Make(schema, columns)),
                                   arrow::Datum(arrow::RecordBatch::Make(schema, 200, arrays))}) {
    expect(Ok(Take(rows, indices)), places);
    expect(Ok(Filter(rows, mask)), kept);
  }

  const arrow::Datum no_columns =
      arrow::Table::Make(arrow::schema(arrow::FieldVector{}), Arrays{}, 200);
  EXPECT_EQ(Ok(Take(no_columns, indices)).length(), 90);
  EXPECT_EQ(Ok(Filter(no_columns, mask)).length(), std::ssize(kept));
}

TEST(ChunkedSelect, MakesNoChunksOfWholeArguments) {
  const auto batch = BatchOf(arrow::schema({arrow::field("n", arrow::int8())}), "[[4], [5]]");
  const arrow::Datum indices = ArrayOf(arrow::int8(), "[1]");
  const arrow::Datum mask = ArrayOf(arrow::boolean(), "[false, true]");
  EXPECT_TRUE(Same(*Ok(Take(batch, indices)).record_batch(), *batch->Slice(1)));
  EXPECT_TRUE(Same(*Ok(Filter(batch, mask)).record_batch(), *batch->Slice(1)));
  EXPECT_TRUE(Same(*Ok(Take(batch->column(0), indices)).make_array(), *batch->column(0)->Slice(1)));
  EXPECT_TRUE(Same(*Ok(Filter(batch->column(0), mask)).make_array(), *batch->column(0)->Slice(1)));
}

TEST(ChunkedSelect, RefusesWrongArguments) {
  const arrow::Datum values = Chunks(arrow::int8(), {"[1]", "[2, 3]"});
  EXPECT_TRUE(FailsWith(Take(values, Chunks(arrow::int8(), {"[0, 2]", "[null, 3]"})),
                        "take: index 3 at position 3 is out of bounds for length 3"));
  EXPECT_TRUE(FailsWith(Take(values, Chunks(arrow::utf8(), {})), "take: expected integer indices"));
  EXPECT_TRUE(FailsWith(Filter(values, values), "filter: expected a boolean mask, found int8"));
  EXPECT_TRUE(FailsWith(Filter(values, Chunks(arrow::boolean(), {"[true]", "[true]"})),
                        "filter: the mask has length 2, but the values have length 3"));
  EXPECT_TRUE(FailsWith(Filter(values, arrow::Datum(true)), "as the mask, found Scalar"));
  const arrow::Status scalar = Take(arrow::Datum(1), values).status();
  EXPECT_TRUE(FailsWith(scalar, "take: expected an array, a chunked array, a record batch or"));
  EXPECT_TRUE(IsUsageError(scalar));
}

TEST(ChunkedSelect, NeverJoinsChunks) {
  const ArrayPtr text = ArrayOf(arrow::utf8(), "[\"" + std::string(1 << 20, 'x') + "\"]");
  const arrow::Datum over_2_gib = std::make_shared<arrow::ChunkedArray>(Arrays(2049, text));
  std::vector<bool> only_last(2049);
  only_last.back() = true;
  const ArrayPtr mask = std::make_shared<arrow::BooleanArray>(2049, BitmapOf(only_last));

  arrow::ProxyMemoryPool pool(arrow::default_memory_pool());
  EXPECT_TRUE(
      Same(*Ok(Take(over_2_gib, ArrayOf(arrow::int8(), "[0]"), &pool)).chunked_array(), *text));
  EXPECT_TRUE(Same(*Ok(Filter(over_2_gib, mask, &pool)).chunked_array(), *text));
  EXPECT_LT(pool.max_memory(), 2 << 20);
}

TEST(ChunkedTake, CutsAResultThatOneChunkCannotHold) {
  // Null elements take no memory.
  const TypePtr type = arrow::list(arrow::null());
  const ArrayPtr huge = arrow::MakeArray(arrow::ArrayData::Make(
      type, 1, {nullptr, OffsetsFor(*type, {0, 1 << 30})}, {arrow::NullArray(1 << 30).data()}));
  for (const int chunks : {1, 2}) {
    const arrow::Datum values = std::make_shared<arrow::ChunkedArray>(Arrays(chunks, huge));
    const auto taken = Ok(Take(values, IndicesOf(arrow::int8(), Places(5, chunks - 1)))).chunks();
    ASSERT_EQ(taken.size(), 5);
    for (const ArrayPtr& chunk : taken) {
      Ok(chunk->ValidateFull());
      EXPECT_EQ(static_cast<const arrow::ListArray&>(*chunk).value_length(0), 1 << 30);
    }
  }
}

}  // namespace
}  // namespace broadhead::test
