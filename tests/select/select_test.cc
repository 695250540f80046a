#include "broadhead/select.h"

#include <sys/mman.h>

#include <optional>
#include <string>
#include <vector>

#include <arrow/array.h>
#include <arrow/record_batch.h>

#include "broadhead/error.h"
#include "select/reference.h"
#include "support/buffers.h"
#include "support/check.h"
#include "support/layouts.h"
#include "support/random_arrays.h"
#include "support/targets.h"

namespace broadhead::test {
namespace {

// Reading keys is slow, so the first result is checked by them and then stands for the others.
template <typename Select>
void ExpectRows(const ArrayPtr& values, const ArrayPtr& argument, const Places& places,
                Select select) {
  const ArrayPtr first = Ok(select(*values, *argument));
  ASSERT_TRUE(Holds(first, *values->type(), KeysAt(*values, places)));
  ForEachLayoutAndTarget({values, argument}, [&](const Arrays& in) {
    EXPECT_TRUE(Same(*Ok(select(*in[0], *in[1])), *first));
  });
}

void ExpectTake(const ArrayPtr& values, const TypePtr& index_type, const Places& places) {
  ExpectRows(values, IndicesOf(index_type, places), places,
             [](const arrow::Array& a, const arrow::Array& b) { return Take(a, b); });
}

void ExpectFilter(const ArrayPtr& values, const ArrayPtr& mask, const Places& kept) {
  ExpectRows(values, mask, kept,
             [](const arrow::Array& a, const arrow::Array& b) { return Filter(a, b); });
}

TEST(CheckBounds, NamesTheFirstBadIndexWhereverItLies) {
  RandomArrays random(1);
  const ArrayPtr numbers = random.Make(arrow::int64(), 100, {.null_share = 0});
  for (const auto& type : arrow::IntTypes()) {
    for (const double null_share : {0.0, 0.5}) {
      SCOPED_TRACE(type->ToString());
      Places places = RandomPlaces(random, 141, 100, null_share);
      places[5] = 99;
      ForEachLayoutAndTarget({IndicesOf(type, places)},
                             [](const Arrays& in) { EXPECT_TRUE(CheckBounds(*in[0], 100).ok()); });
      for (const int position : {140, 128, 127, 77, 64, 31, 0}) {
        Places spoilt = places;
        spoilt[position] = 100;
        const std::string message = "index 100 at position " + std::to_string(position) +
                                    " is out of bounds for length 100";
        ForEachLayoutAndTarget({IndicesOf(type, spoilt), numbers}, [&](const Arrays& in) {
          EXPECT_TRUE(FailsWith(CheckBounds(*in[0], 100), message));
          EXPECT_TRUE(FailsWith(Take(*in[1], *in[0]), "take: " + message));
        });
      }
    }
  }
  EXPECT_TRUE(FailsWith(CheckBounds(*ArrayOf(arrow::int32(), "[0, 8, 9]"), 3), "index 8 at"));
}

TEST(CheckBounds, ANegativeIndexIsBadHoweverLongTheValuesAre) {
  const ArrayPtr numbers = RandomArrays(8).Make(arrow::int8(), 300, {.null_share = 0});
  for (const auto& type : arrow::IntTypes()) {
    const bool is_signed = arrow::is_signed_integer(type->id());
    for (const int position : {3, 69}) {
      Places places(70, 1);
      places[0] = std::nullopt;
      places[position] = -1;
      ForEachLayoutAndTarget({IndicesOf(type, places)}, [&](const Arrays& in) {
        const arrow::Status status = CheckBounds(*in[0], INT64_MAX);
        if (is_signed || type->id() == arrow::Type::UINT64) {
          EXPECT_TRUE(status.IsIndexError());
          EXPECT_TRUE(Take(*numbers, *in[0]).status().IsIndexError());
          EXPECT_TRUE(FailsWith(status, is_signed ? "index -1 " : "index 18446744073709551615 "));
        } else {
          EXPECT_TRUE(status.ok()) << "the largest " << type->ToString() << " is in bounds";
        }
      });
    }
  }
}

TEST(CheckBounds, OnlyNullsAreWithinNoValues) {
  EXPECT_TRUE(CheckBounds(*ArrayOf(arrow::int32(), "[]"), 0).ok());
  EXPECT_TRUE(CheckBounds(*ArrayOf(arrow::int32(), "[null]"), 0).ok());
  EXPECT_TRUE(FailsWith(CheckBounds(*ArrayOf(arrow::uint8(), "[null, 0]"), 0), "position 1"));
}

TEST(Take, AgreesWithARowByRowCopy) {
  RandomArrays random(2);
  int turn = 0;
  for (const auto& type : SelectTypes()) {
    for (const double value_nulls : {0.0, 0.2}) {
      for (const double index_nulls : {0.0, 0.4}) {
        const auto& index_type = arrow::IntTypes()[turn++ % 9 % arrow::IntTypes().size()];
        SCOPED_TRACE(type->ToString() + " by " + index_type->ToString());
        const ArrayPtr values = random.Make(type, 120, {.null_share = value_nulls, .palette = 48});
        const Places places = RandomPlaces(random, 60 + random.Below(150), 120, index_nulls);
        ExpectTake(values, index_type, places);
      }
    }
  }
}

TEST(Take, ChecksAndFollowsThousandsOfIndicesWithNulls) {
  RandomArrays random(9);
  const ArrayPtr values = random.Make(arrow::int32(), 100, {.null_share = 0, .palette = 100});
  Places places = RandomPlaces(random, 2500, 100, 0.5);
  ExpectTake(values, arrow::int64(), places);
  places[1500] = 100;
  EXPECT_TRUE(FailsWith(Take(*values, *IndicesOf(arrow::int8(), places)), "at position 1500"));
}

TEST(Take, CopiesLongLists) {
  RandomArrays random(3);
  for (const auto& element : {arrow::boolean(), arrow::int16(), arrow::utf8()}) {
    const ArrayPtr values = random.Make(arrow::list(element), 12, {.max_list_length = 200});
    const Places places = RandomPlaces(random, 20, 12, 0.1);
    ExpectTake(values, arrow::int32(), places);
  }
}

TEST(Take, TakesNothingOrNullsFromNoValues) {
  for (const auto& type : SelectTypes()) {
    SCOPED_TRACE(type->ToString());
    const ArrayPtr none = RandomArrays(4).Make(type, 0);
    ExpectTake(none, arrow::int32(), {});
    ExpectTake(none, arrow::int32(), Places(2));
  }
  const auto no_buffers = arrow::ArrayData::Make(arrow::utf8(), 0, {nullptr, nullptr, nullptr});
  EXPECT_TRUE(Same(*Ok(Take(*arrow::MakeArray(no_buffers), *ArrayOf(arrow::int8(), "[null]"))),
                   *ArrayOf(arrow::utf8(), "[null]")));
}

TEST(Take, PutsNoNullInAFieldThatIsNotNullable) {
  const auto type = arrow::struct_({arrow::field("name", arrow::utf8(), /*nullable=*/false)});
  const ArrayPtr taken =
      Ok(Take(*ArrayOf(type, R"([{"name": "a"}])"), *ArrayOf(arrow::int32(), "[null, 0]")));
  EXPECT_TRUE(Same(*taken, *ArrayOf(type, R"([null, {"name": "a"}])")));
  EXPECT_EQ(taken->data()->child_data[0]->GetNullCount(), 0);
}

TEST(Take, RefusesAResultPast32BitOffsets) {
  const auto repeat = [](int64_t times) { return IndicesOf(arrow::int8(), Places(times, 0)); };
  const ArrayPtr text = ArrayOf(arrow::utf8(), "[\"" + std::string(1 << 20, 'x') + "\"]");
  const auto too_many_bytes = Take(*text, *repeat(2048));
  EXPECT_TRUE(too_many_bytes.status().IsCapacityError());
  EXPECT_TRUE(FailsWith(too_many_bytes, "take: the result has more bytes than the 32-bit offsets"));

  // Null elements take no memory, so here the limit itself can be reached.
  const auto nulls = [](const std::shared_ptr<arrow::DataType>& type, int64_t count) {
    return arrow::MakeArray(arrow::ArrayData::Make(
        type, 1, {nullptr, OffsetsFor(*type, {0, count})}, {arrow::NullArray(count).data()}));
  };
  const auto list = arrow::list(arrow::null());
  const ArrayPtr fullest = Ok(Take(*nulls(list, INT32_MAX), *repeat(1)));
  EXPECT_TRUE(fullest->ValidateFull().ok());
  EXPECT_EQ(fullest->data()->child_data[0]->length, INT32_MAX);
  EXPECT_TRUE(FailsWith(Take(*nulls(list, 1 << 20), *repeat(2048)), "more elements than"));
  // These totals wrap around to 0.
  ForEachTarget([&] {
    EXPECT_TRUE(FailsWith(Take(*nulls(list, 1 << 30), *repeat(4)), "more elements than"));
    EXPECT_TRUE(FailsWith(Take(*nulls(list, 1 << 30), *repeat(64)), "more elements than"));
  });
  EXPECT_TRUE(
      FailsWith(Take(*nulls(arrow::large_list(arrow::null()), int64_t{1} << 62), *repeat(4)),
                "64-bit offsets"));
}

// Fills 2 GiB of memory. Run it with --gtest_also_run_disabled_tests.
TEST(Take, DISABLED_FillsStringOffsetsToTheirLimit) {
  const ArrayPtr text = ArrayOf(arrow::utf8(), "[\"" + std::string(1 << 20, 'x') + "\"]");
  const ArrayPtr taken = Ok(Take(*text, *IndicesOf(arrow::int8(), Places(2047, 0))));
  ASSERT_EQ(taken->length(), 2047);
  for (int64_t row = 0; row < 2047; ++row) ASSERT_TRUE(taken->Slice(row, 1)->Equals(text));
}

TEST(Take, KeepsRunsTogetherAndWithinTheirRunEnds) {
  const ArrayPtr runs = Ok(arrow::RunEndEncodedArray::Make(
      20, ArrayOf(arrow::int16(), "[10, 20]"), ArrayOf(arrow::utf8(), R"(["a", "b"])")));
  const ArrayPtr taken = Ok(Take(*runs, *ArrayOf(arrow::int8(), "[3, 9, 0, null, null, 10, 19]")));
  const auto& encoded = static_cast<const arrow::RunEndEncodedArray&>(*taken);
  EXPECT_TRUE(Same(*encoded.run_ends(), *ArrayOf(arrow::int16(), "[3, 5, 7]")));
  EXPECT_TRUE(Same(*encoded.values(), *ArrayOf(arrow::utf8(), R"(["a", null, "b"])")));

  EXPECT_EQ(Ok(Take(*runs, *IndicesOf(arrow::int8(), Places(32767, 0))))->length(), 32767);
  EXPECT_TRUE(FailsWith(Take(*runs, *IndicesOf(arrow::int8(), Places(32768, 0))),
                        "take: the result has more rows than the 16-bit run ends"));
}

TEST(Select, IgnoresWhatLiesUnderANullIndexOrMask) {
  const auto valid_second = BitmapOf({false, true});
  const ArrayPtr values = ArrayOf(arrow::utf8_view(), R"(["x", "more than twelve bytes"])");
  EXPECT_TRUE(Same(*Ok(Take(*values, arrow::Int32Array(2, IntegersOf(4, {900, 1}), valid_second))),
                   *ArrayOf(arrow::utf8_view(), R"([null, "more than twelve bytes"])")));
  EXPECT_TRUE(
      Same(*Ok(Filter(*values, arrow::BooleanArray(2, BitmapOf({true, true}), valid_second))),
           *values->Slice(1)));
}

TEST(Select, ReachesElementsPast4GiB) {
  // Pages that are never touched take no memory.
  constexpr int64_t kFar = int64_t{1} << 29;
  constexpr int64_t kSize = (kFar + 1) * sizeof(double);
  void* memory =
      mmap(nullptr, kSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
  ASSERT_NE(memory, MAP_FAILED);
  static_cast<double*>(memory)[kFar] = 2.25;
  const arrow::DoubleArray far(kFar + 1, arrow::Buffer::Wrap(static_cast<char*>(memory), kSize));
  const auto type = arrow::list(arrow::float64());
  const ArrayPtr lists = arrow::MakeArray(arrow::ArrayData::Make(
      type, 2, {nullptr, OffsetsFor(*type, {0, kFar, kFar + 1})}, {far.data()}));

  const ArrayPtr last = ArrayOf(type, "[[2.25]]");
  EXPECT_TRUE(Same(*Ok(Take(*lists, *ArrayOf(arrow::int32(), "[1]"))), *last));
  EXPECT_TRUE(Same(*Ok(Filter(*lists, *ArrayOf(arrow::boolean(), "[false, true]"))), *last));
  EXPECT_TRUE(Same(*Ok(Take(far, *IndicesOf(arrow::int32(), {kFar}))), *far.Slice(kFar)));
  munmap(memory, kSize);
}

TEST(Filter, AgreesWithARowByRowCopy) {
  RandomArrays random(5);
  for (const auto& type : SelectTypes()) {
    for (const double kept_share : {0.0, 0.015, 0.5, 0.95, 1.0}) {
      SCOPED_TRACE(type->ToString() + " keeping " + std::to_string(kept_share));
      const int64_t length = random.Chance(0.3) ? 256 : 200 + random.Below(100);
      const double null_share = random.Chance(0.3) ? 0 : 0.2;
      const ArrayPtr values = random.Make(type, length, {.null_share = null_share, .palette = 48});
      Places kept;
      const ArrayPtr mask = RandomMask(random, length, kept_share, &kept);
      ExpectFilter(values, mask, kept);
    }
    const ArrayPtr none = random.Make(type, 0);
    ExpectFilter(none, ArrayOf(arrow::boolean(), "[]"), {});
  }
}

TEST(Filter, KeepsACrowdInASparseMask) {
  const ArrayPtr values = RandomArrays(6).Make(arrow::int32(), 4000, {.palette = 100});
  std::vector<bool> keep(4000);
  Places kept;
  for (int64_t row = 3900; row < 4000; ++row) {
    keep[row] = true;
    kept.emplace_back(row);
  }
  ExpectFilter(values, std::make_shared<arrow::BooleanArray>(4000, BitmapOf(keep)), kept);
}

TEST(Select, WorksOnEveryColumnOfABatch) {
  const auto schema =
      arrow::schema({arrow::field("n", arrow::int64()), arrow::field("s", arrow::utf8())});
  const auto batch = BatchOf(schema, R"([[1, "a"], [2, null], [3, "c"]])");
  EXPECT_TRUE(Same(*Ok(Take(*batch, *ArrayOf(arrow::uint8(), "[2, null, 1]"))),
                   *BatchOf(schema, R"([[3, "c"], [null, null], [2, null]])")));
  EXPECT_TRUE(Same(*Ok(Filter(*batch, *ArrayOf(arrow::boolean(), "[true, null, true]"))),
                   *BatchOf(schema, R"([[1, "a"], [3, "c"]])")));
  EXPECT_TRUE(Same(*Ok(Filter(*batch, *ArrayOf(arrow::boolean(), "[true, true, true]"))), *batch));
  EXPECT_TRUE(FailsWith(Take(*batch, *ArrayOf(arrow::uint8(), "[3]")),
                        "take: index 3 at position 0 is out of bounds for length 3"));

  const auto no_columns = Ok(batch->SelectColumns({}));
  EXPECT_EQ(Ok(Filter(*no_columns, *ArrayOf(arrow::boolean(), "[true, false, true]")))->num_rows(),
            2);
}

TEST(Select, RefusesWrongArguments) {
  const ArrayPtr numbers = ArrayOf(arrow::float64(), "[0, 1]");
  EXPECT_TRUE(FailsWith(Take(*numbers, *numbers), "take: expected integer indices, found double"));
  EXPECT_TRUE(IsUsageError(Take(*numbers, *numbers).status()));
  EXPECT_TRUE(FailsWith(Filter(*numbers, *numbers), "filter: expected a boolean mask"));
  EXPECT_TRUE(FailsWith(Filter(*numbers, *ArrayOf(arrow::boolean(), "[true]")),
                        "the mask has length 1, but the values have length 2"));
}

TEST(Select, ReportsAFailedAllocation) {
  RandomArrays random(7);
  for (const TypePtr& type : SelectTypes()) {
    SCOPED_TRACE(type->ToString());
    const ArrayPtr values = random.Make(type, 100);
    const ArrayPtr indices = IndicesOf(arrow::int32(), RandomPlaces(random, 50, 100, 0.2));
    const ArrayPtr mask = random.Make(arrow::boolean(), 100);
    for (const arrow::Datum& in : {arrow::Datum(values), arrow::Datum(InChunks(*values, 1))}) {
      ExpectCleanOutOfMemory([&](auto* pool) { return Take(in, indices, pool).status(); });
      ExpectCleanOutOfMemory([&](auto* pool) { return Filter(in, mask, pool).status(); });
    }
  }
}

}  // namespace
}  // namespace broadhead::test
