// The functions that add, drop or swap elements.

#include <algorithm>

#include <arrow/chunked_array.h>

#include "broadhead/list.h"
#include "list/inputs.h"
#include "support/check.h"

namespace broadhead::test {
namespace {

using arrow::Datum;

Value Joined(const Values& lists) {
  Values all;
  for (const Value& list : lists) all.insert(all.end(), list.items().begin(), list.items().end());
  return all;
}

Value Removed(const Value& list, const Value& needle, const Value& count) {
  if (AnyNull({list, needle, count})) return {};
  Values kept;
  int64_t seen = 0;
  for (const Value& item : list.items()) {
    if (!item.Matches(needle) || ++seen > count.integer()) kept.push_back(item);
  }
  return kept;
}

Value Replaced(const Values& row, const Value& count) {
  if (AnyNull({row[0], count})) return {};
  Values items = row[0].items();
  int64_t seen = 0;
  for (Value& item : items) {
    if (item.Matches(row[1]) && ++seen <= count.integer()) item = row[2];
  }
  return items;
}

Value Appended(const Values& row) { return Joined({row[0], Values{row[1]}}); }
Value Prepended(const Values& row) { return Joined({Values{row[0]}, row[1]}); }
Value Concatenated(const Values& row) { return AllNull(row) ? Value() : Joined(row); }
Value Flattened(const Values& row) { return row[0].is_null() ? Value() : Joined(row[0].items()); }
Value RemovedN(const Values& row) { return Removed(row[0], row[1], row[2]); }
Value ReplacedN(const Values& row) { return Replaced(row, row[3]); }

Value Resized(const Values& row) {
  if (AnyNull({row[0], row[1]})) return {};
  Values items = row[0].items();
  items.resize(row[1].integer(), row[2]);
  return items;
}

Value Compacted(const Values& row) {
  if (row[0].is_null()) return {};
  Values items = row[0].items();
  std::erase_if(items, [](const Value& item) { return item.is_null(); });
  return items;
}

TEST(Extend, AgreesWithPlainLoops) {
  Inputs inputs;
  for (const TypePtr& element : ElementTypes()) {
    const ArrayPtr lists = inputs.ListsOf(element);
    const ArrayPtr values = inputs.Of(element);
    ExpectAgreement(ArrayAppend, Appended, {lists, values});
    ExpectAgreement(ArrayPrepend, Prepended, {values, lists});
    ExpectAgreement(ArrayResize, Resized, {lists, inputs.Integers({0, 1, 3, 8}), values});
    ExpectAgreement(ArrayConcat, Concatenated, {lists, inputs.ListsOf(element)});
    ExpectAgreement(Flatten, Flattened, {inputs.ListsOf(arrow::list(element))});
  }
  const ArrayPtr lists = inputs.ListsOf(arrow::int8());
  ExpectAgreement(ArrayConcat, Concatenated, {lists});
  ExpectAgreement(ArrayConcat, Concatenated,
                  {lists, inputs.Of(arrow::null()), inputs.ListsOf(arrow::uint16()), lists});
}

TEST(Edit, AgreesWithPlainLoops) {
  Inputs inputs;
  for (const TypePtr& element : ElementTypes()) {
    const ArrayPtr lists = inputs.ListsOf(element, 9);
    const ArrayPtr needles = inputs.Of(element);
    ExpectAgreement(ArrayRemoveN, RemovedN, {lists, needles, inputs.Positions()});
    ExpectAgreement(ArrayReplaceN, ReplacedN,
                    {lists, needles, inputs.Of(element), inputs.Positions()});
    ExpectAgreement(ArrayCompact, Compacted, {lists});
  }
}

TEST(Edit, CountsMatchesInLongLists) {
  Inputs inputs;
  const ArrayPtr lists = inputs.ListsOf(arrow::int8(), 140);
  const ArrayPtr from = inputs.Of(arrow::int8());
  const ArrayPtr to = inputs.Of(arrow::int8());
  const AgreementOptions plain{.dictionaries = false};
  for (const int64_t count : {int64_t{1}, INT64_MAX}) {
    ExpectAgreement(
        count == 1 ? ArrayRemove : ArrayRemoveAll,
        [&](const Values& row) { return Removed(row[0], row[1], count); }, {lists, from}, plain);
    ExpectAgreement(
        count == 1 ? ArrayReplace : ArrayReplaceAll,
        [&](const Values& row) { return Replaced(row, count); }, {lists, from, to}, plain);
  }
  ExpectAgreement(ArrayRemoveN, RemovedN, {lists, from, inputs.Integers({9, 20})}, plain);
}

TEST(Edit, TakesElementsOfEveryType) {
  Inputs inputs;
  for (const TypePtr& element : KernelTypes()) {
    SCOPED_TRACE(element->ToString());
    const ArrayPtr lists = inputs.ListsOf(element);
    const ArrayPtr values = inputs.Of(element);
    ExpectAgreementAsGiven(ArrayAppend, Appended, {lists, values});
    ExpectAgreementAsGiven(ArrayResize, Resized, {lists, inputs.Integers({0, 4}), values});
    ExpectAgreementAsGiven(ArrayCompact, Compacted, {lists});
  }
}

TEST(Edit, WidensElementsAndValuesAlike) {
  const ArrayPtr lists = ArrayOf(IntLists(), "[[1, 2], null]");
  const ArrayPtr nulls = ArrayOf(arrow::null(), "[null, null]");
  const ArrayPtr large = ArrayOf(arrow::int64(), "[5000000000, 2]");
  const ArrayPtr halves = ArrayOf(arrow::float64(), "[0.5, 0.5]");
  const ArrayPtr ones = ArrayOf(arrow::int8(), "[1, 1]");
  const TypePtr longs = arrow::list(arrow::int64());
  ExpectResult(ArrayAppend, {lists, large}, longs, "[[1, 2, 5000000000], [2]]");
  ExpectResult(ArrayAppend, {nulls, large}, longs, "[[5000000000], [2]]");
  ExpectResult(ArrayPrepend, {nulls, lists}, IntLists(), "[[null, 1, 2], [null]]");
  ExpectResult(ArrayReplace, {lists, ones, halves}, arrow::list(arrow::float64()),
               "[[0.5, 2], null]");
  ExpectResult(ArrayRemove, {lists, halves}, IntLists(), "[[1, 2], null]");
  EXPECT_TRUE(FailsWith(ArrayAppend(lists, Datum("x")),
                        "array_append: int32 and string have no common type"));
}

TEST(Edit, RefusesToAlterAValueAndNamesItsRow) {
  const TypePtr longs = arrow::list(arrow::int64());
  const auto lists = std::make_shared<arrow::ChunkedArray>(
      Arrays{ArrayOf(longs, "[[1], null]"), ArrayOf(longs, "[[], [2, 9007199254740993], [3]]")});
  const auto result = ArrayAppend(lists, Datum(0.5));
  EXPECT_TRUE(FailsWith(result, "9007199254740993"));
  EXPECT_TRUE(FailsWith(result, " in row 3"));
}

TEST(Edit, LetsItemsBeNullWhereAValueMayBe) {
  const auto item = arrow::field("id", arrow::int8(), /*nullable=*/false);
  const ArrayPtr lists = ArrayOf(arrow::large_list(item), "[[1]]");
  const ArrayPtr null = ArrayOf(arrow::int8(), "[null]");
  ExpectResult(ArrayAppend, {lists, null}, arrow::large_list(item->WithNullable(true)),
               "[[1, null]]");
  ExpectResult(ArrayCompact, {lists}, lists->type(), "[[1]]");
}

TEST(Edit, IgnoresWhatANullRowCovers) {
  const auto lists = arrow::ArrayData::Make(
      arrow::list(arrow::int64()), 1, {BitmapOf({false}), OffsetsFor(*IntLists(), {0, 2})},
      {ArrayOf(arrow::int64(), "[4, 9007199254740993]")->data()});
  EXPECT_TRUE(Same(*Ok(ArrayAppend(lists, Datum(6.0))).make_array(),
                   *ArrayOf(arrow::list(arrow::float64()), "[[6]]")));
}

TEST(ArrayCompact, KnowsThatTheNullTypeIsNull) {
  const TypePtr type = arrow::list(arrow::null());
  ExpectResult(ArrayCompact, {ArrayOf(type, "[[null, null]]")}, type, "[[]]");
}

TEST(ArrayConcat, WrapsShallowerLists) {
  const TypePtr nested = arrow::list(IntLists());
  ExpectResult(ArrayConcat,
               {ArrayOf(nested, "[[[1]], null, []]"), ArrayOf(IntLists(), "[[2], [], null]")},
               nested, "[[[1], [2]], [[]], [null]]");
  const TypePtr large = arrow::large_list(arrow::int32());
  ExpectResult(ArrayConcat, {ArrayOf(IntLists(), "[[1]]"), ArrayOf(large, "[[2]]")}, large,
               "[[1, 2]]");
  EXPECT_TRUE(FailsWith(ArrayConcat({}), "array_concat: expected at least one list"));
  EXPECT_TRUE(
      FailsWith(ArrayConcat({ArrayOf(nested, "[]"), Datum(2)}), "expected a list, found int32"));
}

TEST(Flatten, RemovesOneLevel) {
  const TypePtr nested = arrow::list(IntLists());
  ExpectResult(Flatten, {ArrayOf(arrow::list(nested), "[[[[1], null], null, [[2]]]]")}, nested,
               "[[[1], null, [2]]]");
  ExpectResult(Flatten, {ArrayOf(IntLists(), "[[1, null], null]")}, IntLists(),
               "[[1, null], null]");
  const TypePtr pairs = arrow::fixed_size_list(arrow::int32(), 2);
  ExpectResult(Flatten, {ArrayOf(arrow::list(pairs), "[[[1, 2], null, [3, 4]]]")}, IntLists(),
               "[[1, 2, 3, 4]]");
  const TypePtr large = arrow::large_list(arrow::int32());
  ExpectResult(Flatten, {ArrayOf(arrow::list(large), "[[[1], [2]]]")}, large, "[[1, 2]]");
}

TEST(ArrayResize, RefusesANegativeSize) {
  EXPECT_TRUE(FailsWith(ArrayResize(ArrayOf(IntLists(), "[null, [1]]"), Datum(-1)),
                        "array_resize: the size -1 is negative in row 1"));
}

}  // namespace
}  // namespace broadhead::test
