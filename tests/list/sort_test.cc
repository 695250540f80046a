#include <algorithm>
#include <set>
#include <string>

#include <arrow/array/array_base.h>
#include <arrow/type.h>
#include <gtest/gtest.h>

#include "broadhead/list.h"
#include "list/agreement.h"
#include "list/ranks.h"
#include "support/check.h"
#include "support/random_arrays.h"

namespace broadhead::test {
namespace {

using arrow::Datum;

Value Sorted(const Values& row) {
  if (std::ranges::any_of(row, &Value::is_null)) return {};
  const bool descending = row[1].bytes() == "desc";
  const bool nulls_first = row[2].bytes() == "NULLS FIRST";
  const auto precedes = [&](const Value& a, const Value& b) {
    return std::is_lt(descending ? Rank(b, a, !nulls_first) : Rank(a, b, nulls_first));
  };
  // A multiset keeps equal values in the order that they came.
  const std::multiset items(row[0].items().begin(), row[0].items().end(), precedes);
  return Values(items.begin(), items.end());
}

// With every pair of options, and a null in each.
Arrays WithOptions(const ArrayPtr& lists) {
  std::string orders = "[";
  std::string nulls = "[";
  for (int64_t row = 0; row < lists->length(); ++row) {
    const char* const after = row + 1 < lists->length() ? "," : "]";
    orders.append(row == 5 ? "null" : row % 2 == 0 ? R"("ASC")" : R"("desc")").append(after);
    nulls.append(row == 6           ? "null"
                 : row / 2 % 2 == 0 ? R"("NULLS FIRST")"
                                    : R"("Nulls Last")")
        .append(after);
  }
  return {lists, ArrayOf(arrow::utf8(), orders), ArrayOf(arrow::utf8(), nulls)};
}

TEST(ArraySort, AgreesWithAReference) {
  RandomArrays random(11);
  for (const TypePtr& element : RankedTypes()) {
    SCOPED_TRACE(element->ToString());
    ExpectAgreement(
        ArraySort, Sorted,
        WithOptions(random.Make(arrow::list(element), 12, {.palette = 40, .max_list_length = 14})));
  }
}

TEST(ArraySort, AgreesOnLongListsAndManyRows) {
  RandomArrays random(12);
  for (const TypePtr& element : {arrow::float64(), arrow::utf8()}) {
    for (const auto& [rows, length] : {std::pair(4, 5000), std::pair(700, 12)}) {
      const Arrays in = WithOptions(
          random.Make(arrow::list(element), rows, {.palette = 200, .max_list_length = length}));
      const Values actual = ValuesOf(*Ok(ArraySort(in[0], in[1], in[2])).make_array());
      const Values columns[] = {ValuesOf(*in[0]), ValuesOf(*in[1]), ValuesOf(*in[2])};
      for (int row = 0; row < rows; ++row) {
        ASSERT_TRUE(
            actual[row].IsSameAs(Sorted({columns[0][row], columns[1][row], columns[2][row]})));
      }
    }
  }
}

TEST(ArraySort, PutsNullsFirstByDefaultEvenWhenDescending) {
  const auto lists = ArrayOf(arrow::list(arrow::float64()), "[[1, NaN, null, Inf, -0.0, 0.0]]");
  EXPECT_TRUE(Same(*Ok(ArraySort(lists)).make_array(),
                   *ArrayOf(lists->type(), "[[null, -0.0, 0.0, 1, Inf, NaN]]")));
  EXPECT_TRUE(Same(*Ok(ArraySort(lists, Datum("DESC"))).make_array(),
                   *ArrayOf(lists->type(), "[[null, NaN, Inf, 1, -0.0, 0.0]]")));
  EXPECT_EQ(Ok(ArraySort(lists, arrow::NullScalar())).null_count(), 1);
}

TEST(ArraySort, RefusesOtherOptions) {
  const auto lists = ArrayOf(arrow::list(arrow::int8()), "[[1], []]");
  EXPECT_TRUE(
      FailsWith(ArraySort(lists, ArrayOf(arrow::utf8(), R"(["asc", "up\n"])")),
                "array_sort: expected 'ASC' or 'DESC' for the order, found 'up\\n' in row 1"));
  EXPECT_TRUE(
      FailsWith(ArraySort(lists->Slice(0, 0), Datum("ASC"), Datum("LAST")), "'NULLS LAST'"));
  EXPECT_TRUE(
      FailsWith(ArraySort(lists, Datum(1)), "expected a string for the order, found int32"));
}

}  // namespace
}  // namespace broadhead::test
