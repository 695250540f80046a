// The functions that measure a list, or take a part of it.

#include <algorithm>

#include "broadhead/error.h"
#include "broadhead/list.h"
#include "list/inputs.h"
#include "support/check.h"

namespace broadhead::test {
namespace {

using arrow::Datum;

Values DimensionsOf(const Value& list, int depth) {
  Values dimensions = {list.size()};
  if (depth == 1 || list.size() == 0) return dimensions;
  for (const Value& inner : DimensionsOf(list.items()[0], depth - 1)) dimensions.push_back(inner);
  return dimensions;
}

int64_t LeavesOf(const Value& list, int depth) {
  int64_t count = 0;
  for (const Value& item : list.items()) count += depth == 1 ? 1 : LeavesOf(item, depth - 1);
  return count;
}

Reference OfList(const std::function<Value(const Value&)>& of_list) {
  return [=](const Values& row) { return row[0].is_null() ? Value() : of_list(row[0]); };
}

TEST(Inspect, AgreesWithPlainLoops) {
  Inputs inputs;
  const TypePtr elements[] = {arrow::utf8(), IntLists(), arrow::large_list(IntLists())};
  for (int depth = 1; depth <= 3; ++depth) {
    const ArrayPtr lists = inputs.ListsOf(elements[depth - 1]);
    const auto length = [&](const Values& row) {
      if (AnyNull(row)) return Value();
      const Values all = DimensionsOf(row[0], depth);
      const int64_t wanted = row[1].integer();
      return wanted >= 1 && wanted <= std::ssize(all) ? all[wanted - 1] : Value();
    };
    const auto dims = [&](const Value& list) {
      return list.size() == 0 ? Value() : DimensionsOf(list, depth);
    };
    ExpectAgreement(ArrayLength, length, {lists, inputs.Positions()});
    ExpectAgreement(ArrayLength, length, {lists, inputs.Integers({1})});
    ExpectAgreement(Cardinality, OfList([&](const Value& l) { return LeavesOf(l, depth); }),
                    {lists});
    ExpectAgreement(ArrayDims, OfList(dims), {lists});
    ExpectAgreement(ArrayNdims, OfList([&](const Value&) { return depth; }), {lists});
    ExpectAgreement(ArrayEmpty, OfList([](const Value& l) { return int{l.size() == 0}; }), {lists});
  }
  ExpectAgreement(Cardinality, OfList(&Value::size),
                  {inputs.Of(arrow::map(arrow::utf8(), IntLists()))});
}

TEST(Inspect, MeasuresRaggedLists) {
  const ArrayPtr lists =
      ArrayOf(arrow::list(IntLists()), "[[[1, null], null, [3]], [[]], [null, [1]], [], null]");
  ExpectResult(Cardinality, {lists}, arrow::uint64(), "[3, 0, 1, 0, null]");
  ExpectResult(ArrayDims, {lists}, arrow::list(arrow::uint64()),
               "[[3, 2], [1, 0], [2, 0], null, null]");
  ExpectResult(ArrayLength, {lists, ArrayOf(arrow::uint8(), "[2, 2, 3, 2, 1]")}, arrow::uint64(),
               "[2, 0, null, null, null]");
}

Value ElementAt(const Values& row) {
  if (AnyNull(row)) return {};
  for (int64_t i = 0, size = row[0].size(); i < size; ++i) {
    if (row[1].integer() == i + 1 || row[1].integer() == i - size) return row[0].items()[i];
  }
  return {};
}

Value SliceOf(const Values& row) {
  if (AnyNull(row)) return {};
  const int64_t size = row[0].size();
  const auto small = [&](int i) { return std::clamp<int64_t>(row[i].integer(), -99, 99); };
  const auto position = [&](int i) { return small(i) < 0 ? size + 1 + small(i) : small(i); };
  const int64_t from = std::max<int64_t>(position(1), 1);
  const int64_t to = std::min(position(2), size);
  Values slice;
  if (from > size || to < 1) return slice;
  if (small(3) == 0) throw Refusal("array_slice: the stride is 0");
  for (int64_t at = from; small(3) > 0 ? at <= to : at >= to; at += small(3)) {
    slice.push_back(row[0].items()[at - 1]);
  }
  return slice;
}

Value Reversed(const Value& list) { return Values(list.items().rbegin(), list.items().rend()); }

Value WithoutLast(const Value& list) {
  return Values(list.items().begin(), list.items().end() - int{list.size() > 0});
}

TEST(Extract, AgreesWithPlainLoops) {
  Inputs inputs;
  const auto any_value = [](const Value& list) {
    const auto found = std::ranges::find(list.items(), false, &Value::is_null);
    return found == list.items().end() ? Value() : *found;
  };
  const auto pop_front = [](const Value& list) { return Reversed(WithoutLast(Reversed(list))); };
  for (const TypePtr& element : ElementTypes()) {
    const ArrayPtr lists = inputs.ListsOf(element);
    ExpectAgreement(ArrayElement, ElementAt, {lists, inputs.Positions()});
    ExpectAgreement(ArrayAnyValue, OfList(any_value), {lists});
    ExpectAgreement(ArrayPopFront, OfList(pop_front), {lists});
    ExpectAgreement(ArrayPopBack, OfList(WithoutLast), {lists});
    ExpectAgreement(ArrayReverse, OfList(Reversed), {lists});
  }
  const ArrayPtr sparse = RandomArrays(2).Make(arrow::list(arrow::int8()), 20,
                                               {.null_share = 0.6, .max_list_length = 200});
  ExpectAgreement(ArrayAnyValue, OfList(any_value), {sparse});
}

TEST(ArraySlice, AgreesWithAPlainLoop) {
  Inputs inputs;
  const std::vector<int64_t> strides[] = {{1}, {1, 2, -1, -2}, {INT64_MIN, 3, INT64_MAX}, {0, 1}};
  for (const auto& choices : strides) {
    ExpectAgreement(ArraySlice, SliceOf,
                    {inputs.ListsOf(arrow::utf8(), 7), inputs.Positions(), inputs.Positions(),
                     inputs.Integers(choices)});
  }
}

TEST(Extract, KeepsTheKindOfListAndItsItem) {
  const auto item = arrow::field("id", arrow::int8(), /*nullable=*/false);
  const TypePtr pairs = arrow::fixed_size_list(item, 2);
  const ArrayPtr fixed = ArrayOf(pairs, "[[7, 8], [9, 0]]")->Slice(1);
  ExpectResult(ArrayReverse, {fixed}, pairs, "[[0, 9]]");
  ExpectResult(ArrayPopFront, {fixed}, arrow::list(item), "[[0]]");
  for (const TypePtr& type : {arrow::large_list(item), arrow::list_view(item)}) {
    ExpectResult(ArrayPopBack, {ArrayOf(type, "[[1, 2], null, []]")}, type, "[[1], null, []]");
  }
  const Datum reversed = Ok(ArrayReverse(ArrayOf(pairs, "[null, [1, 2]]")));
  EXPECT_EQ(reversed.array()->child_data[0]->GetNullCount(), 0);
}

TEST(Extract, TakesTheNullTypeForAnyArgument) {
  const ArrayPtr nulls = ArrayOf(arrow::null(), "[null]");
  ExpectResult(ArrayElement, {nulls, nulls}, arrow::null(), "[null]");
  ExpectResult(ArrayElement, {ArrayOf(IntLists(), "[[1]]"), nulls}, arrow::int32(), "[null]");
  ExpectResult(ArrayReverse, {nulls}, arrow::list(arrow::null()), "[null]");
  ExpectResult(ArrayLength, {nulls, nulls}, arrow::uint64(), "[null]");
}

TEST(Extract, RefusesWrongArguments) {
  const ArrayPtr lists = ArrayOf(IntLists(), "[[], null, [1]]");
  EXPECT_TRUE(FailsWith(ArraySlice(lists, Datum(1), Datum(1), Datum(0)),
                        "array_slice: the stride is 0 in row 2"));
  const arrow::Status status = ArrayElement(lists, Datum("1")).status();
  EXPECT_TRUE(FailsWith(status, "array_element: expected an integer position, found string"));
  EXPECT_TRUE(IsUsageError(status));
  EXPECT_TRUE(FailsWith(Cardinality(Datum(1)), "cardinality: expected a list, found int32"));
  EXPECT_EQ(Ok(ArrayElement(ScalarOf(IntLists(), "[1]"), Datum(UINT64_MAX))).null_count(), 1);
}

}  // namespace
}  // namespace broadhead::test
