#include "broadhead/compare.h"

#include <string>
#include <vector>

#include <arrow/array.h>
#include <arrow/chunked_array.h>
#include <arrow/extension/json.h>
#include <arrow/scalar.h>

#include "broadhead/error.h"
#include "support/buffers.h"
#include "support/check.h"
#include "support/layouts.h"
#include "support/random_arrays.h"

namespace broadhead::test {
namespace {

using ArrayPtr = std::shared_ptr<arrow::Array>;
using TypePtr = std::shared_ptr<arrow::DataType>;
using arrow::TimeUnit;

// In both orders, and with the first few rows of `right` also as scalars.
void ExpectRows(const ArrayPtr& left, const ArrayPtr& right, const std::vector<bool>& rows) {
  SCOPED_TRACE(left->type()->ToString() + " with " + right->type()->ToString());
  const arrow::BooleanArray expected(std::ssize(rows), BitmapOf(rows));
  ForEachLayoutAndTarget({left, right}, [&](const Arrays& in) {
    EXPECT_TRUE(Same(*Ok(NotDistinct(in[0], in[1])).make_array(), expected));
    EXPECT_TRUE(Same(*Ok(NotDistinct(in[1], in[0])).make_array(), expected));
  });
  std::vector<bool> opposite = rows;
  opposite.flip();
  EXPECT_TRUE(Same(*Ok(Distinct(left, right)).make_array(),
                   arrow::BooleanArray(std::ssize(rows), BitmapOf(opposite))));
  for (int64_t i = 0; i < std::min<int64_t>(left->length(), 12); ++i) {
    const arrow::Datum one = Ok(NotDistinct(Ok(left->GetScalar(i)), Ok(right->GetScalar(i))));
    EXPECT_TRUE(one.scalar()->Equals(arrow::BooleanScalar(rows[i]))) << "row " << i;
  }
}

void ExpectAll(bool same, const TypePtr& left_type, const std::string& left_json,
               const TypePtr& right_type, const std::string& right_json) {
  const ArrayPtr left = ArrayOf(left_type, left_json);
  ExpectRows(left, ArrayOf(right_type, right_json), std::vector<bool>(left->length(), same));
}

TEST(NotDistinct, AgreesWithComparingKeysRowByRow) {
  RandomArrays random(1);
  for (const TypePtr& type : KernelTypes()) {
    for (const RandomOptions& options : {RandomOptions{.null_share = 0, .palette = 8},
                                         RandomOptions{.palette = 2, .max_list_length = 1}}) {
      const int64_t length = 128 + random.Below(70);
      const ArrayPtr left = random.Make(type, length, options);
      const ArrayPtr right = random.Make(type, length, options);
      const auto left_keys = KeysOf(*left);
      const auto right_keys = KeysOf(*right);
      std::vector<bool> expected(length);
      for (int64_t i = 0; i < length; ++i) expected[i] = left_keys[i] == right_keys[i];
      ExpectRows(left, right, expected);
      ExpectRows(left, left, std::vector<bool>(length, true));
    }
    ExpectRows(random.Make(type, 0), random.Make(type, 0), {});
  }
}

TEST(NotDistinct, ComparesEveryRowWithAScalar) {
  RandomArrays random(2);
  for (const TypePtr& type : KernelTypes()) {
    SCOPED_TRACE(type->ToString());
    const ArrayPtr values = random.Make(type, 150, {.palette = 48, .max_list_length = 2});
    const auto keys = KeysOf(*values);
    std::vector<std::pair<arrow::Datum, ArrayPtr>> cases;
    for (int64_t row = 0; row < 40; ++row) {
      std::vector<bool> same(keys.size());
      for (size_t i = 0; i < keys.size(); ++i) same[i] = keys[i] == keys[row];
      cases.emplace_back(Ok(values->GetScalar(row)),
                         std::make_shared<arrow::BooleanArray>(keys.size(), BitmapOf(same)));
    }
    ForEachLayoutAndTarget({values}, [&](const Arrays& in) {
      for (const auto& [scalar, expected] : cases) {
        EXPECT_TRUE(Same(*Ok(NotDistinct(in[0], scalar)).make_array(), *expected));
      }
      EXPECT_TRUE(Same(*Ok(NotDistinct(cases[0].first, in[0])).make_array(), *cases[0].second));
    });
  }
}

TEST(NotDistinct, ComparesChunksThatDoNotLineUp) {
  RandomArrays random(3);
  uint64_t seed = 0;
  for (const TypePtr& type : KernelTypes()) {
    SCOPED_TRACE(type->ToString());
    const ArrayPtr left = random.Make(type, 150, {.palette = 3, .max_list_length = 1});
    const ArrayPtr right = random.Make(type, 150, {.palette = 3, .max_list_length = 1});
    const arrow::Datum chunks = InChunks(*left, ++seed);
    const arrow::Datum scalar = Ok(right->GetScalar(0));
    const ArrayPtr same = Ok(NotDistinct(left, right)).make_array();
    EXPECT_TRUE(Same(*Ok(NotDistinct(chunks, InChunks(*right, ++seed))).chunked_array(), *same));
    EXPECT_TRUE(Same(*Ok(NotDistinct(right, chunks)).chunked_array(), *same));
    EXPECT_TRUE(Same(*Ok(Distinct(scalar, chunks)).chunked_array(),
                     *Ok(Distinct(left, scalar)).make_array()));
  }
}

TEST(NotDistinct, ComparesLongColumnsOfDifferentTypes) {
  std::string left = "[0";
  std::string right = "[0";
  std::vector<bool> expected = {true};
  for (int i = 1; i < 5000; ++i) {
    left += "," + std::to_string(i);
    right += "," + std::to_string(i) + (i % 7 == 0 ? ".5" : "");
    expected.push_back(i % 7 != 0);
  }
  const ArrayPtr integers = ArrayOf(arrow::int16(), left + "]");
  const ArrayPtr doubles = ArrayOf(arrow::float64(), right + "]");
  ExpectRows(integers, doubles, expected);
  const std::vector<std::string> names = {"a", "b"};
  ExpectRows(Ok(arrow::StructArray::Make({integers, integers}, names)),
             Ok(arrow::StructArray::Make({integers, doubles}, names)), expected);
}

TEST(NotDistinct, SeesADifferenceAtTheEndOfALongList) {
  std::string head = "[[";
  for (int i = 0; i < 200; ++i) head += "3,";
  const TypePtr type = arrow::list(arrow::int32());
  ExpectAll(true, type, head + "null]]", type, head + "null]]");
  ExpectAll(false, type, head + "3]]", type, head + "null]]");
}

TEST(NotDistinct, TakesAllNaNsAsEqualAndBothZeros) {
  for (const TypePtr& type : {arrow::float32(), arrow::float64()}) {
    ExpectAll(true, arrow::float64(), "[NaN, 0.0, Inf, -Inf]", type, "[NaN, -0.0, Inf, -Inf]");
    ExpectAll(false, arrow::float64(), "[NaN, NaN, Inf, NaN]", type, "[Inf, 0, -Inf, null]");
  }
}

TEST(NotDistinct, ComparesIntegersOfDifferentTypesExactly) {
  ExpectAll(true, arrow::int8(), "[-128, 127, null]", arrow::int64(), "[-128, 127, null]");
  ExpectAll(false, arrow::int8(), "[1, -1, 0, null]", arrow::int64(), "[257, 255, null, 256]");
  ExpectAll(true, arrow::int64(), "[9223372036854775807]", arrow::uint64(),
            "[9223372036854775807]");
  ExpectAll(false, arrow::int64(), "[-1, -9223372036854775808]", arrow::uint64(),
            "[18446744073709551615, 9223372036854775808]");
}

TEST(NotDistinct, ComparesFloatsWithOtherNumbersExactly) {
  ExpectAll(true, arrow::int64(), "[0, -3, 9007199254740992, -9223372036854775808]",
            arrow::float64(), "[-0.0, -3, 9007199254740992, -9223372036854775808.0]");
  ExpectAll(false, arrow::int64(), "[1, 9007199254740993, 9223372036854775807, 0, 0, 0, 0]",
            arrow::float64(),
            "[1.5, 9007199254740992, 9223372036854775808.0, NaN, Inf, 5e-324, 1e300]");
  ExpectAll(false, arrow::int32(), "[16777217]", arrow::float32(), "[16777216]");
  ExpectAll(true, arrow::float32(), "[0.5, 16777216]", arrow::float64(), "[0.5, 16777216]");
  ExpectAll(false, arrow::float32(), "[0.1, Inf, 0]", arrow::float64(), "[0.1, 1e300, 1e-300]");
  ExpectRows(ArrayOf(arrow::float16(), "[2048, 2048]"), ArrayOf(arrow::int32(), "[2048, 2049]"),
             {true, false});
}

TEST(NotDistinct, ComparesDecimalsWithOtherNumbersExactly) {
  const TypePtr cents = arrow::decimal128(38, 2);
  ExpectAll(true, cents, R"(["-7.00", "0.00"])", arrow::int32(), "[-7, 0]");
  ExpectAll(false, cents, R"(["7.01", "0.07"])", arrow::int32(), "[7, 7]");
  ExpectAll(true, cents, R"(["1.25", "-0.50", "1267650600228229401496703205376.00"])",
            arrow::float64(), "[1.25, -0.5, 1.2676506002282294e30]");
  ExpectAll(false, cents, R"(["0.10", "1267650600228229401496703205377.00"])", arrow::float64(),
            "[0.1, 1.2676506002282294e30]");
  ExpectRows(ArrayOf(cents, R"(["1.50", "1.50"])"),
             ArrayOf(arrow::decimal64(10, 4), R"(["1.5000", "1.5001"])"), {true, false});
  ExpectAll(true, arrow::decimal128(38, 0), R"(["18446744073709551615"])", arrow::uint64(),
            "[18446744073709551615]");
  ExpectAll(false, arrow::decimal128(38, 37), R"(["0.0000000000000000000000000000000000000"])",
            arrow::int64(), "[9223372036854775807]");
}

TEST(NotDistinct, ComparesTimesAcrossUnits) {
  const TypePtr seconds = arrow::timestamp(TimeUnit::SECOND, "UTC");
  const TypePtr nanos = arrow::timestamp(TimeUnit::NANO, "Asia/Tokyo");
  ExpectAll(true, seconds, "[-2, 0]", nanos, "[-2000000000, 0]");
  // 2^55 seconds, counted in nanoseconds, wraps around to 0.
  ExpectAll(false, seconds, "[2, 2, 36028797018963968]", nanos, "[2000000001, 2, 0]");
  ExpectAll(true, arrow::duration(TimeUnit::MILLI), "[3]", arrow::duration(TimeUnit::MICRO),
            "[3000]");
  ExpectAll(true, arrow::time32(TimeUnit::SECOND), "[3]", arrow::time64(TimeUnit::MICRO),
            "[3000000]");
  ExpectRows(ArrayOf(arrow::date32(), "[-2, 1, 0]"),
             ArrayOf(arrow::date64(), "[-172800000, 0, 371085174374400000]"), {true, false, false});
}

TEST(NotDistinct, LooksThroughWhatDiffersOnlyInStorage) {
  const ArrayPtr text = ArrayOf(arrow::utf8(), R"(["1", null])");
  const ArrayPtr large = ArrayOf(arrow::large_utf8(), R"(["1", ""])");
  ExpectRows(text, large, {true, false});
  ExpectRows(text, ArrayOf(arrow::fixed_size_binary(1), R"(["1", "2"])"), {true, false});
  ExpectRows(ArrayOf(arrow::decimal256(76, 1), R"(["1.5", "1.5"])"),
             ArrayOf(arrow::decimal256(2, 1), R"(["1.5", "1.6"])"), {true, false});
  ExpectRows(arrow::ExtensionType::WrapArray(arrow::extension::json(), text), text, {true, true});
  ExpectRows(ArrayOf(arrow::list(arrow::int8()), "[[1, null], [1], [], null]"),
             ArrayOf(arrow::large_list(arrow::float64()), "[[1, null], [1.5], null, null]"),
             {true, false, false, true});
  ExpectRows(ArrayOf(arrow::list(arrow::null()), "[[null], [null], []]"),
             ArrayOf(arrow::list(arrow::utf8()), R"([[null], [""], []])"), {true, false, true});
  ExpectRows(text, ArrayOf(arrow::null(), "[null, null]"), {false, true});
}

TEST(NotDistinct, RefusesWhatCannotBeCompared) {
  const auto compare = [](const TypePtr& left, const TypePtr& right) {
    return NotDistinct(ArrayOf(left, "[]"), ArrayOf(right, "[]")).status();
  };
  const arrow::Status mismatch = compare(arrow::int64(), arrow::utf8());
  EXPECT_TRUE(FailsWith(mismatch, "not_distinct: cannot compare int64 with string"));
  EXPECT_TRUE(mismatch.IsTypeError() && IsUsageError(mismatch));

  const auto record = [](const char* name) { return arrow::struct_({{name, arrow::int8()}}); };
  const TypePtr local = arrow::timestamp(TimeUnit::SECOND);
  const TypePtr map = arrow::map(arrow::utf8(), arrow::int8());
  for (const auto& [left, right] : std::vector<std::pair<TypePtr, TypePtr>>{
           {arrow::boolean(), arrow::int8()},
           {local, arrow::int64()},
           {local, arrow::timestamp(TimeUnit::SECOND, "UTC")},
           {arrow::date32(), arrow::int32()},
           {arrow::list(arrow::int8()), arrow::list(arrow::utf8())},
           {map, arrow::list(map->field(0))},
           {arrow::dictionary(arrow::int8(), arrow::utf8()), arrow::int8()},
           {arrow::dense_union(record("a")->fields()), arrow::int8()},
           {record("a"), record("b")},
           {record("a"), arrow::struct_({})}}) {
    EXPECT_TRUE(compare(left, right).IsTypeError()) << left->ToString();
  }
  EXPECT_TRUE(FailsWith(compare(record("\x1b[2J"), arrow::int8()), "\\u001b[2J"));

  const ArrayPtr two = ArrayOf(arrow::int8(), "[1, 2]");
  EXPECT_TRUE(FailsWith(NotDistinct(two, two->Slice(1)), "different lengths, 2 and 1"));
  EXPECT_TRUE(FailsWith(NotDistinct(two, arrow::Datum()), "expected an array or a scalar"));
}

}  // namespace
}  // namespace broadhead::test
