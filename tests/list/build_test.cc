// The functions that make lists out of other values.

#include <algorithm>
#include <string>

#include <arrow/array/array_nested.h>
#include <arrow/array/util.h>
#include <arrow/memory_pool.h>
#include <arrow/scalar.h>

#include "broadhead/list.h"
#include "list/inputs.h"
#include "support/check.h"

namespace broadhead::test {
namespace {

using arrow::Datum;
using arrow::TimeUnit;

Value Repeated(const Values& row) {
  return row[1].is_null() ? Value() : Values(std::max<int64_t>(row[1].integer(), 0), row[0]);
}

Value Zipped(const Values& lists) {
  if (AllNull(lists)) return {};
  Values structs;
  for (int64_t i = 0; i < std::ranges::max(lists, {}, &Value::size).size(); ++i) {
    Values fields;
    for (const Value& list : lists) fields.push_back(i < list.size() ? list.items()[i] : Value());
    structs.emplace_back(fields);
  }
  return structs;
}

TEST(Build, AgreesWithPlainLoops) {
  Inputs inputs;
  for (const TypePtr& element : ElementTypes()) {
    const ArrayPtr values = inputs.Of(element);
    const ArrayPtr lists = inputs.ListsOf(element);
    ExpectAgreement(MakeList, [](const Values& row) { return row; },
                    {values, inputs.Of(arrow::null()), inputs.Of(element)});
    ExpectAgreement(ArrayRepeat, Repeated, {values, inputs.Integers({INT64_MIN, 0, 1, 4})});
    ExpectAgreement(ArraysZip, Zipped, {lists, inputs.ListsOf(arrow::int8())});
  }
  ExpectAgreement(ArraysZip, Zipped, {inputs.ListsOf(arrow::utf8())});
}

TEST(Build, NamesAndWidensItsElements) {
  const ArrayPtr ints = ArrayOf(arrow::int8(), "[1]");
  ExpectResult(MakeList, {ints, ArrayOf(arrow::float64(), "[2.5]")}, arrow::list(arrow::float64()),
               "[[1, 2.5]]");
  EXPECT_EQ(Ok(MakeList({})), Datum(ScalarOf(arrow::list(arrow::null()), "[]")));
  const auto pair =
      arrow::struct_({arrow::field("1", arrow::int8()), arrow::field("2", arrow::null())});
  ExpectResult(ArraysZip,
               {ArrayOf(arrow::list(arrow::int8()), "[[1]]"), ArrayOf(arrow::null(), "[null]")},
               arrow::list(pair), "[[[1, null]]]");
  EXPECT_TRUE(
      FailsWith(MakeList({ints, Datum("x")}), "make_array: int8 and string have no common"));
}

Reference SeriesOf(bool includes_stop) {
  return [=](const Values& row) -> Value {
    if (AnyNull(row)) return {};
    const int64_t stop = row[1].integer();
    const int64_t step = row[2].integer();
    if (step == 0) throw Refusal("the step is 0");
    Values series;
    for (__int128 i = row[0].integer();
         (step > 0 ? i < stop : i > stop) || (includes_stop && i == stop); i += step) {
      series.emplace_back(static_cast<int64_t>(i));
    }
    return series;
  };
}

TEST(Series, AgreesWithAPlainLoop) {
  Inputs inputs;
  const std::vector<int64_t> small = {-7, -1, 0, 1, 2, 5, 12};
  const Arrays cases[] = {
      {inputs.Integers(small), inputs.Integers(small), inputs.Integers({-3, -1, 1, 2, 5})},
      {inputs.Integers(small), inputs.Integers(small), inputs.Integers(small)},
      {inputs.Positions(), inputs.Positions(),
       inputs.Integers({INT64_MIN, INT64_MIN / 3, INT64_MAX / 2, INT64_MAX})}};
  for (const Arrays& arguments : cases) {
    ExpectAgreement(Range, SeriesOf(/*includes_stop=*/false), arguments);
    ExpectAgreement(GenerateSeries, SeriesOf(/*includes_stop=*/true), arguments);
  }
  EXPECT_EQ(Ok(Range(Datum(int8_t{1}), Datum(uint64_t{3}))),
            Datum(ScalarOf(arrow::list(arrow::int64()), "[1, 2]")));
}

Datum Interval(int months, int days, int64_t nanos = 0) {
  return arrow::MonthDayNanoIntervalScalar({months, days, nanos});
}

// The ends are ISO 8601 texts, and so are the expected elements.
void ExpectSeries(const Function& function, const TypePtr& type, const std::string& start,
                  const std::string& stop, const Datum& step,
                  const std::vector<std::string>& expected) {
  const auto parse = [&](const std::string& text) { return Ok(arrow::Scalar::Parse(type, text)); };
  Values values;
  for (const std::string& text : expected) values.push_back(ValueOf(*parse(text)));
  const Datum series = Ok(function({parse(start), parse(stop), step}));
  EXPECT_EQ(*series.type(), *arrow::list(type));
  EXPECT_PRED2(AreSame, ValueOf(*series.scalar()), Value(values)) << start;
}

TEST(Series, StepsThroughDates) {
  const TypePtr& date = arrow::date32();
  ExpectSeries(Range, date, "2024-02-27", "2024-03-02", Interval(0, 2),
               {"2024-02-27", "2024-02-29"});
  ExpectSeries(GenerateSeries, date, "1970-01-02", "1969-12-31",
               arrow::DurationScalar(-86'400, TimeUnit::SECOND),
               {"1970-01-02", "1970-01-01", "1969-12-31"});
  ExpectSeries(Range, date, "2020-01-31", "2020-05-01", arrow::MonthIntervalScalar(1),
               {"2020-01-31", "2020-02-29", "2020-03-29", "2020-04-29"});
  ExpectSeries(GenerateSeries, date, "2400-02-29", "1598-02-28", Interval(-4812, 0),
               {"2400-02-29", "1999-02-28", "1598-02-28"});
  ExpectSeries(Range, date, "2020-01-01", "2021-01-01", Interval(INT32_MAX, INT32_MAX),
               {"2020-01-01"});
  ExpectSeries(Range, date, "2020-01-01", "2021-01-01", Interval(-1, 0), {});
}

TEST(Series, StepsThroughTimestamps) {
  const TypePtr millis = arrow::timestamp(TimeUnit::MILLI);
  ExpectSeries(Range, millis, "1969-12-31T23:59:59", "1970-01-03T00:00:00",
               arrow::DayTimeIntervalScalar({1, 500}),
               {"1969-12-31T23:59:59", "1970-01-01T23:59:59.5"});
  ExpectSeries(GenerateSeries, millis, "1969-01-30T23:00:00", "1969-04-01T00:00:00",
               Interval(1, 0, 3'600'000'000'000), {"1969-01-30T23:00:00", "1969-03-01T00:00:00"});
  ExpectSeries(GenerateSeries, arrow::timestamp(TimeUnit::NANO), "2262-03-01", "2262-04-11",
               Interval(1, 0), {"2262-03-01", "2262-04-01"});
}

TEST(Series, CountsDaysAndMonthsOnTheClocksOfTheZone) {
  const TypePtr paris = arrow::timestamp(TimeUnit::SECOND, "Europe/Paris");
  // 02:30 does not happen on the second day.
  ExpectSeries(Range, paris, "2020-03-28T02:30+01", "2020-03-31T00:00Z", Interval(0, 1),
               {"2020-03-28T02:30+01", "2020-03-29T03:30+02", "2020-03-30T02:30+02"});
  // Here it happens twice.
  ExpectSeries(Range, paris, "2020-10-24T02:30+02", "2020-10-26T00:00Z", Interval(0, 1),
               {"2020-10-24T02:30+02", "2020-10-25T02:30+01"});
  ExpectSeries(Range, paris, "2020-03-28T12:00+01", "2020-03-30T00:00Z",
               arrow::DurationScalar(86'400, TimeUnit::SECOND),
               {"2020-03-28T12:00+01", "2020-03-29T13:00+02"});
  ExpectSeries(Range, paris, "2100-01-01T00:00+01", "2100-12-01T00:00Z", Interval(6, 0),
               {"2100-01-01T00:00+01", "2100-07-01T00:00+02"});
  ExpectSeries(Range, arrow::timestamp(TimeUnit::SECOND, "+05:30"), "2021-03-01T00:00+05:30",
               "2021-04-02T00:00Z", Interval(1, 0),
               {"2021-03-01T00:00+05:30", "2021-04-01T00:00+05:30"});
}

TEST(Series, RefusesWrongStepsAndEnds) {
  const Datum day = arrow::Date32Scalar(0);
  EXPECT_TRUE(FailsWith(Range(Datum(0), Datum(5), ArrayOf(arrow::int8(), "[1, null, 0]")),
                        "range: the step is 0 in row 2"));
  EXPECT_TRUE(FailsWith(Range(day, day, Interval(0, 1, 1)), "finer than the unit of date32"));
  EXPECT_TRUE(FailsWith(Range(day, day, Interval(1, -1)), "the parts of the step point both ways"));
  EXPECT_TRUE(
      FailsWith(Range(day, day), "expected an interval or a duration for a step, found int64"));
  EXPECT_TRUE(
      FailsWith(Range(Datum(0), Datum(1), Interval(0, 1)), "expected an integer for a step"));
  EXPECT_TRUE(
      FailsWith(GenerateSeries(Datum(0), Datum(1.5)),
                "generate_series: expected an integer, a date or a timestamp, found double"));
  EXPECT_TRUE(FailsWith(Range(Datum(0), Datum(UINT64_MAX)), "18446744073709551615"));
  EXPECT_TRUE(FailsWith(Range(day, arrow::Date32Scalar(INT32_MAX), Interval(12'000, 0)),
                        "within 30,000 years"));
  const Datum nowhere = arrow::TimestampScalar(0, TimeUnit::SECOND, "No/Where");
  EXPECT_TRUE(FailsWith(Range(nowhere, nowhere, Interval(0, 1)), "No/Where"));
}

TEST(Build, RefusesAnAbsurdResultBeforeTakingMemory) {
  arrow::ProxyMemoryPool pool(arrow::system_memory_pool());
  const auto expect_refused = [&](const Function& function, const Datums& arguments,
                                  std::string_view words) {
    const int64_t before = pool.total_bytes_allocated();
    const auto result = function(arguments, &pool);
    EXPECT_TRUE(result.status().IsCapacityError());
    EXPECT_TRUE(FailsWith(result, words));
    EXPECT_LT(pool.total_bytes_allocated() - before, 10'000);
  };
  const Datum one(1);
  const Datum list = ScalarOf(arrow::large_list(arrow::int32()), "[1]");
  const Datum counts = ArrayOf(arrow::int32(), "[5, 300000000, 300000000]");
  expect_refused(Range, {one, counts, one},
                 "range: the result would pass the limit of 4 GiB in row 2");
  expect_refused(GenerateSeries, {Datum(INT64_MIN), Datum(INT64_MAX), one}, "limit of 4 GiB");
  expect_refused(ArrayRepeat, {one, counts},
                 "array_repeat: the result would pass the limit of 4 GiB in row 2");
  expect_refused(ArrayRepeat, {one, Datum(UINT64_MAX)}, "limit of 4 GiB");
  expect_refused(ArrayRepeat, {Datum(std::string(1000, 'x')), Datum(5'000'000)}, "limit of 4 GiB");
  expect_refused(ArrayRepeat, {Ok(Range(one, Datum(200))), Datum(5'000'000)}, "limit of 4 GiB");
  expect_refused(ArrayResize, {list, Datum(INT64_MAX), one}, "array_resize: the result would pass");
}

TEST(TooManyBytes, NameTheRowThatPassesTheOffsets) {
  const Datum text(std::string(1 << 20, 'x'));
  const Datum counts = ArrayOf(arrow::int32(), "[2000, null, 47, 1, 5]");
  const Datum empty = ScalarOf(arrow::list(arrow::utf8()), "[]");
  const Datum letters = Ok(ArrayRepeat(Datum("a"), counts));
  const Datum many = Ok(arrow::MakeArrayFromScalar(*ScalarOf(arrow::utf8(), R"("")"), 3000));
  const auto in_row = [](int row) {
    return "offsets of string can count in row " + std::to_string(row);
  };
  EXPECT_TRUE(FailsWith(ArrayRepeat(text, counts), in_row(3)));
  EXPECT_TRUE(FailsWith(ArrayRepeat(Ok(MakeList({text})), counts), in_row(3)));
  EXPECT_TRUE(FailsWith(ArrayResize(empty, counts, text), in_row(3)));
  EXPECT_TRUE(FailsWith(ArrayReplaceAll(letters, Datum("a"), text), in_row(3)));
  EXPECT_TRUE(FailsWith(MakeList({many, text}), in_row(2047)));
  EXPECT_TRUE(FailsWith(ArrayAppend(Ok(MakeList({many})), text), in_row(2047)));
}

TEST(ArrayRepeat, NamesTheRowInWhichStringsInsideOtherValuesOutgrowTheirOffsets) {
  const std::string text = '"' + std::string(1 << 20, 'x') + '"';
  const auto pair = arrow::struct_({arrow::field("n", arrow::int8()),
                                    arrow::field("s", arrow::fixed_size_list(arrow::utf8(), 1))});
  const auto value = ScalarOf(pair, "[1, [" + text + "]]");
  EXPECT_TRUE(FailsWith(ArrayRepeat(value, ArrayOf(arrow::int64(), "[2047, 0, 1, 5]")),
                        "32-bit offsets of string can count in row 2"));
}

}  // namespace
}  // namespace broadhead::test
