// The set operations, array_has_any and array_has_all.

#include <algorithm>
#include <numeric>
#include <vector>

#include <arrow/array/array_primitive.h>
#include <arrow/array/util.h>
#include <arrow/type.h>
#include <gtest/gtest.h>

#include "broadhead/error.h"
#include "broadhead/list.h"
#include "list/agreement.h"
#include "support/check.h"
#include "support/random_arrays.h"

namespace broadhead::test {
namespace {

using arrow::Datum;

bool Holds(const Values& values, const Value& value) {
  return std::ranges::any_of(values, [&](const Value& held) { return held.Matches(value); });
}

Values Firsts(const Values& values, const std::function<bool(const Value&)>& keep) {
  Values kept;
  for (const Value& value : values) {
    if (keep(value) && !Holds(kept, value)) kept.push_back(value);
  }
  return kept;
}

Values Unique(const Values& values) {
  return Firsts(values, [](const Value&) { return true; });
}

Value Union(Values left, const Values& right) {
  left.insert(left.end(), right.begin(), right.end());
  return Unique(left);
}

Value Intersect(const Values& left, const Values& right) {
  if (left.size() < right.size()) return Intersect(right, left);
  return Firsts(left, [&](const Value& value) { return Holds(right, value); });
}

Value Except(const Values& left, const Values& right) {
  return Firsts(left, [&](const Value& value) { return !Holds(right, value); });
}

Value HasAny(const Values& held, const Values& wanted) {
  return std::ranges::any_of(wanted, [&](const Value& value) { return Holds(held, value); });
}

Value HasAll(const Values& held, const Values& wanted) {
  return std::ranges::all_of(wanted, [&](const Value& value) { return Holds(held, value); });
}

Reference OfBoth(const std::function<Value(const Values&, const Values&)>& operation) {
  return [=](const Values& row) {
    return row[0].is_null() || row[1].is_null() ? Value()
                                                : operation(row[0].items(), row[1].items());
  };
}

Value Distinct(const Values& row) { return row[0].is_null() ? Value() : Unique(row[0].items()); }

void ExpectAllAgree(const Arrays& pair) {
  ExpectAgreement(ArrayDistinct, Distinct, {pair[0]});
  ExpectAgreement(ArrayUnion, OfBoth(Union), pair);
  ExpectAgreement(ArrayIntersect, OfBoth(Intersect), pair);
  ExpectAgreement(ArrayExcept, OfBoth(Except), pair);
  ExpectAgreement(ArrayHasAny, OfBoth(HasAny), pair);
  ExpectAgreement(ArrayHasAll, OfBoth(HasAll), pair);
}

// A scalar list of the first `count` integers.
Datum Integers(int32_t count) {
  std::vector<int32_t> values(count);
  std::iota(values.begin(), values.end(), 0);
  return std::make_shared<arrow::ListScalar>(
      std::make_shared<arrow::Int32Array>(count, arrow::Buffer::FromVector(std::move(values))));
}

Datum Repeated(const Datum& scalar, int64_t rows) {
  return Ok(arrow::MakeArrayFromScalar(*scalar.scalar(), rows));
}

TEST(Sets, AgreeWithAReference) {
  RandomArrays random(3);
  for (const TypePtr& element : ElementTypes()) {
    SCOPED_TRACE(element->ToString());
    const TypePtr type = arrow::list(element);
    ExpectAllAgree({random.Make(type, 12, {.max_list_length = 12}), random.Make(type, 12)});
  }
}

TEST(Sets, AgreeWhereOneListIsFarLonger) {
  RandomArrays random(4);
  const auto few =
      random.Make(arrow::list(arrow::float32()), 4, {.palette = 90, .max_list_length = 3});
  const auto many = random.Make(few->type(), 4, {.palette = 120, .max_list_length = 300});
  ExpectAllAgree({few, many});
}

TEST(Sets, TakeEveryTypeOfElement) {
  RandomArrays random(5);
  for (const TypePtr& element : KernelTypes()) {
    SCOPED_TRACE(element->ToString());
    const auto elements = random.Make(element, 40);
    std::vector<std::string> expected;
    for (const std::string& key : KeysOf(*elements)) {
      if (std::ranges::count(expected, key) == 0) expected.push_back(key);
    }
    const auto list = [](const ArrayPtr& values) { return Datum(arrow::ListScalar(values)); };
    for (const Datum& result : {Ok(ArrayDistinct(list(elements))),
                                Ok(ArrayUnion(list(elements->Slice(0, 9)), list(elements)))}) {
      EXPECT_EQ(KeysOf(*result.scalar_as<arrow::ListScalar>().value), expected);
    }
  }
}

// A million elements a side, or 100,000 rows against a million, would not end if either were
// quadratic.
TEST(Sets, CopeWithLongListsAndLongScalars) {
  const Datum million = Integers(1'000'000);
  const auto size_of = [](const Datum& list) {
    return list.scalar_as<arrow::ListScalar>().value->length();
  };
  EXPECT_EQ(size_of(Ok(ArrayUnion(million, million))), 1'000'000);
  EXPECT_EQ(size_of(Ok(ArrayExcept(million, Integers(999'990)))), 10);

  constexpr int64_t kRows = 100'000;
  const TypePtr type = arrow::list(arrow::int32());
  const Datum rows = Repeated(ScalarOf(type, "[7, -1, 3, 7]"), kRows);
  const auto expect_each = [&](const arrow::Result<Datum>& result, std::string_view json) {
    EXPECT_EQ(Ok(result), Repeated(ScalarOf(result->type(), json), kRows));
  };
  expect_each(ArrayIntersect(rows, million), "[3, 7]");
  expect_each(ArrayIntersect(million, rows), "[3, 7]");
  expect_each(ArrayExcept(rows, million), "[-1]");
  expect_each(ArrayHasAny(rows, million), "true");
  expect_each(ArrayHasAny(million, rows), "true");
  expect_each(ArrayHasAll(rows, million), "false");
  expect_each(ArrayHasAll(million, rows), "false");
  EXPECT_TRUE(FailsWith(ArrayUnion(rows, million), "32-bit offsets can count in row 2147"));
  EXPECT_TRUE(FailsWith(ArrayExcept(million, rows), "array_except: the result has more elements"));
}

TEST(Sets, WidenToACommonType) {
  const auto small = ArrayOf(arrow::list(arrow::int8()), "[[1, 2, null], [3]]");
  const auto floats = ArrayOf(arrow::large_list(arrow::float64()), "[[2.0, 2.5], null]");
  const auto nulls = ArrayOf(arrow::null(), "[null, null]");
  const auto empty = ArrayOf(arrow::list(arrow::null()), "[[], [null]]");
  ExpectResult(ArrayUnion, {small, floats}, floats->type(), "[[1, 2, null, 2.5], null]");
  ExpectResult(ArrayExcept, {small, floats}, floats->type(), "[[1, null], null]");
  ExpectResult(ArrayUnion, {empty, small}, small->type(), "[[1, 2, null], [null, 3]]");
  ExpectResult(ArrayIntersect, {nulls, small}, small->type(), "[null, null]");
  ExpectResult(ArrayHasAll, {small, empty}, arrow::boolean(), "[true, false]");
  ExpectResult(ArrayHasAny, {small, nulls}, arrow::boolean(), "[null, null]");
}

TEST(Sets, RefuseWhatHasNoCommonTypeOrWouldBeAltered) {
  const auto integers = ArrayOf(arrow::list(arrow::int64()), "[[1], [9007199254740993]]");
  const auto strings = ArrayOf(arrow::list(arrow::utf8()), R"([["1"], []])");
  const auto floats = ArrayOf(arrow::list(arrow::float64()), "[[1], [2]]");
  EXPECT_TRUE(IsUsageError(ArrayUnion(integers, strings).status()));
  EXPECT_TRUE(IsUsageError(ArrayHasAny(integers, Ok(strings->GetScalar(0))).status()));
  EXPECT_TRUE(FailsWith(ArrayDistinct(Datum(1)), "array_distinct: expected a list, found int32"));
  EXPECT_TRUE(FailsWith(ArrayUnion(integers, floats), "in row 1"));
}

TEST(HasAnyAndAll, FindNoNumberThatTheElementsCannotHold) {
  const auto integers = ArrayOf(arrow::list(arrow::int64()),
                                "[[9007199254740993, 1], [9007199254740993, 1], [0, null]]");
  const auto floats =
      ArrayOf(arrow::list(arrow::float64()), "[[9007199254740992], [1, 1.5], [-0.0, null]]");
  ExpectResult(ArrayHasAny, {integers, floats}, arrow::boolean(), "[false, true, true]");
  ExpectResult(ArrayHasAll, {integers, floats}, arrow::boolean(), "[false, false, true]");
  ExpectResult(ArrayHasAny, {floats, integers}, arrow::boolean(), "[false, true, true]");
  for (const char* json : {"[1, 0.5]", "[1, 0.5, 2, 3, 4, 5, 6, 7, 8, 9]"}) {
    EXPECT_EQ(Ok(ArrayHasAny(integers, ScalarOf(floats->type(), json))),
              Datum(ArrayOf(arrow::boolean(), "[true, true, false]")));
  }
}

// A short scalar is sought by vector, and a column by hashing or, failing that, by scanning.
TEST(HasAnyAndAll, MatchUnlikeTypesAsArrayHasDoes) {
  const auto expect = [](const TypePtr& held_type, const char* held, const TypePtr& wanted_type,
                         const char* wanted, const char* any, const char* all) {
    SCOPED_TRACE(wanted);
    const Arrays sides = {ArrayOf(arrow::list(held_type), held),
                          ArrayOf(arrow::list(wanted_type), wanted)};
    ExpectResult(ArrayHasAny, sides, arrow::boolean(), any);
    ExpectResult(ArrayHasAll, sides, arrow::boolean(), all);
    for (int64_t row = 0; row < sides[0]->length(); ++row) {
      EXPECT_EQ(Ok(ArrayHasAny(sides[0]->Slice(row, 1), Ok(sides[1]->GetScalar(row)))),
                Datum(ArrayOf(arrow::boolean(), any)->Slice(row, 1)));
    }
  };
  const TypePtr doubles = arrow::list(arrow::float64());
  const TypePtr decimals = arrow::list(arrow::decimal128(2, 1));
  expect(decimals, R"([[["0.1"]], [["0.1"], ["0.5"]], [null, ["0.5"]], [], null])", doubles,
         "[[[0.1]], [[0.1], [0.5]], [[0.5], null], [], []]", "[false, true, true, false, null]",
         "[false, false, true, true, null]");
  expect(doubles, "[[[0.1], [0.5]]]", decimals, R"([[["0.1"]]])", "[false]", "[false]");
  expect(arrow::list(arrow::int64()), "[[[9007199254740993]], [[2]]]", doubles,
         "[[[9007199254740992]], [[2]]]", "[false, true]", "[false, true]");
  expect(arrow::utf8(), R"([["a", "b"]])", arrow::binary(), R"([["b", "c"]])", "[true]", "[false]");

  const auto days = ArrayOf(arrow::list(arrow::date32()), "[[0]]");
  const auto times = ArrayOf(arrow::list(arrow::timestamp(arrow::TimeUnit::SECOND)), "[[0]]");
  EXPECT_TRUE(FailsWith(ArrayHasAny(days, times), "array_has_any: cannot compare date32"));
}

}  // namespace
}  // namespace broadhead::test
