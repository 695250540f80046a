#include <string>
#include <vector>

#include <arrow/array/util.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <arrow/table.h>

#include "base/concat.h"
#include "broadhead/json/decoder.h"
#include "broadhead/schema_text.h"
#include "expr/eval/datums.h"
#include "expr/evaluate.h"
#include "support/check.h"

namespace broadhead {
namespace {

using test::Ok;
using test::Sample;

/// A number, and the types that hold it exactly.
struct Rung {
  std::string text;
  std::vector<std::string> types;
};

/// Ascending, and crowded where one type stops being able to tell another's values apart.
std::vector<Rung> Ladder() {
  const std::string whole = "decimal128(38, 0)";
  const std::string fine = "decimal256(76, 55)";
  return {
      {"-9223372036854775809", {whole, fine}},
      {"-9223372036854775808", {"int64", "double", "float", whole}},
      {"-9223372036854775807", {"int64", whole}},
      {"-1.5", {"double", "halffloat", "decimal32(5, 2)", fine}},
      {"-1", {"int8", "int64", "float"}},
      {"0", {"uint8", "int64", "double", whole}},
      {"0.5", {"float", "decimal64(10, 1)"}},
      {"300", {"int16", "decimal128(3, -2)"}},
      {"16777216", {"int32", "float"}},
      {"16777217", {"int32", "double"}},
      {"9007199254740992", {"int64", "uint64", "double"}},
      {"9007199254740993", {"int64", "uint64", whole}},
      {"9223372036854775807", {"int64", "uint64"}},
      {"9223372036854775808", {"uint64", "double", fine}},
      {"18446744073709551615", {"uint64", whole}},
      {"18446744073709551616", {"double", whole}},
  };
}

std::shared_ptr<arrow::Array> OneValue(const std::string& type, const std::string& text) {
  const auto schema = Ok(ParseSchema(Concat("x: ", type)));
  const arrow::Datum value =
      Ok(expr::Cast(arrow::Datum(text), schema->field(0)->type(), arrow::default_memory_pool()));
  return Ok(arrow::MakeArrayFromScalar(*value.scalar(), 1));
}

TEST(Comparison, OrdersNumbersOfAnyTwoTypesExactly) {
  const std::vector<Rung> ladder = Ladder();
  std::vector<std::pair<size_t, std::shared_ptr<arrow::Array>>> values;
  for (size_t rung = 0; rung < ladder.size(); ++rung) {
    for (const std::string& type : ladder[rung].types) {
      values.emplace_back(rung, OneValue(type, ladder[rung].text));
    }
  }
  const auto holds = [](const Sample& sample, const std::string& condition) {
    return Ok(Ok(sample.Run(condition))->GetScalar(0))->Equals(arrow::BooleanScalar(true));
  };
  for (const auto& [i, a] : values) {
    for (const auto& [j, b] : values) {
      const Sample pair(arrow::RecordBatch::Make(
          arrow::schema({arrow::field("a", a->type()), arrow::field("b", b->type())}), 1, {a, b}));
      SCOPED_TRACE(Concat(ladder[i].text, " ", a->type()->ToString(), " against ", ladder[j].text,
                          " ", b->type()->ToString()));
      ASSERT_EQ(holds(pair, "a < b"), i < j);
      ASSERT_EQ(holds(pair, "a IS NOT DISTINCT FROM b"), i == j);
      ASSERT_EQ(holds(pair, Concat("a >= ", ladder[j].text)), i >= j);
      ASSERT_EQ(holds(pair, Concat(ladder[i].text, " <> b")), i != j);
    }
  }
}

TEST(Comparison, TypesANumberFromTheOtherSide) {
  const Sample sample("n: int8, f: float, d: double, p: decimal128(5, 2), big: int64",
                      R"([{"n": 1, "f": 0.1, "d": 0.1, "p": "0.10", "big": 9007199254740993},
                          {"n": 2, "f": NaN, "d": Inf, "p": "19.99", "big": 9007199254740992}, {}])");
  EXPECT_EQ(sample.Truth("n <= 1.5"), "TFN");
  EXPECT_EQ(sample.Truth("n > 1.0000000000000000000001"), "FTN");
  EXPECT_EQ(sample.Truth("n = 20e-1"), "FTN");
  EXPECT_EQ(sample.Truth("-1e999 < n AND n < 1000"), "TTN");
  EXPECT_EQ(sample.Truth("f = 0.1"), "TFN");
  EXPECT_EQ(sample.Truth("d = 0.1"), "TFN");
  EXPECT_EQ(sample.Truth("d > 1e999"), "FTN");
  EXPECT_EQ(sample.Truth("p = 19.99"), "FTN");
  EXPECT_EQ(sample.Truth("p < 19.991"), "TTN");
  EXPECT_EQ(sample.Truth("p < d"), "TTN") << "the double nearest to 0.1 lies above it";
  EXPECT_EQ(sample.Truth("big = 9007199254740993.0"), "TFN");
  EXPECT_EQ(sample.Truth("9007199254740993.0 = 9007199254740993"), "TTT");
  EXPECT_EQ(sample.Truth("n = NULL"), "NNN");
}

TEST(Comparison, NaNEqualsItselfOnlyWhenNotDistinct) {
  const Sample sample("f: float, d: double, n: int8",
                      R"([{"f": NaN, "d": NaN, "n": 0}, {"f": -0.0, "d": 0.0, "n": 0}])");
  EXPECT_EQ(sample.Truth("f = d"), "FT");
  EXPECT_EQ(sample.Truth("d <> d"), "TF");
  EXPECT_EQ(sample.Truth("d >= n"), "FT");
  EXPECT_EQ(sample.Truth("not_distinct(f, d)"), "TT");
  EXPECT_EQ(sample.Truth("not_distinct(d, n)"), "FT");
  EXPECT_EQ(sample.Truth("not_distinct(d, 'NaN')"), "TF");
}

TEST(Comparison, OrdersStringsOfAnyLayoutByTheirBytes) {
  for (const char* type :
       {"string", "large_string", "string_view", "dictionary<values=string, indices=int8>"}) {
    const Sample sample(Concat("s: ", type, ", t: string"),
                        R"([{"s": "a", "t": "a"}, {"s": "é", "t": "z"}, {"t": ""}])");
    EXPECT_EQ(sample.Truth("s = 'a'"), "TFN") << type;
    EXPECT_EQ(sample.Truth("t < s"), "FTN") << type;
    EXPECT_EQ(sample.Truth("s IS DISTINCT FROM t"), "FTT") << type;
    EXPECT_EQ(sample.Truth("s IS NULL"), "FFT") << type;
  }
  const Sample bytes("b: fixed_size_binary[2]", R"([{"b": "ab"}])");
  EXPECT_EQ(bytes.Truth("b = 'ab' AND b < 'abc'"), "T");
}

TEST(Comparison, OrdersStringsThatShareTheirFirstBytes) {
  const Sample sample("s: string, t: string", R"([
      {"s": "abcdefg", "t": "abcdefg\u0000"}, {"s": "abcdefgh", "t": "abcdefgh"},
      {"s": "abcdefghé", "t": "abcdefghz"}, {"s": "", "t": "\u0000"}, {"s": "b", "t": "az"}])");
  EXPECT_EQ(sample.Truth("s < t"), "TFFTF");
  EXPECT_EQ(sample.Truth("s >= t"), "FTTFT");
  EXPECT_EQ(sample.Truth("s = t"), "FTFFF");
  EXPECT_EQ(sample.Truth("s > 'abcdefgh'"), "FFTFT");
  EXPECT_EQ(sample.Truth("'abcdefgh' <= s"), "FTTFT");
}

TEST(Comparison, ReadsStringsAsTimes) {
  // 1711843200 is 2024-03-31T00:00:00Z, on which Oslo's clocks went from 02:00 to 03:00.
  const Sample sample(
      "s: timestamp[s], utc: timestamp[ns, tz=UTC], oslo: timestamp[ms, tz=Europe/Oslo], "
      "day: date32, time: time32[s], took: duration[ms]",
      R"([{"s": 1711843200, "utc": 1711843200000000001, "oslo": 1711843200000, "day": 19813,
           "time": 3600, "took": 5}, {}])");
  for (const char* condition : {
           "s = '2024-03-31'",
           "s = '2024-03-31 02:00:00+02:00'",
           "s < '2024-03-31T00:00:00.000000001'",
           "'2024-03-31T00:00:00.000000001Z' = utc",
           "utc > '2024-03-31' AND utc < '9999-12-31' AND utc > '0001-01-01'",
           "oslo = '2024-03-31T01:00'",
           "oslo = '2024-03-31T00:00Z'",
           "s < utc AND s < oslo AND day = s",
           "day = '2024-03-31' AND day < '2024-03-31T00:00:01'",
           "time = '01:00' AND time < '01:00:00.5'",
           "took = 5",
       }) {
    EXPECT_EQ(sample.Truth(condition), "TN") << condition;
  }
  EXPECT_TRUE(sample.Refuses("s > '2024-02-30'", "column 5: expected a valid date or time"));
  EXPECT_TRUE(sample.Refuses("time > '25:00'", "expected a valid time of day"));
  EXPECT_TRUE(sample.Refuses("oslo > '2024-03-31T02:30'", "skips or repeats this time"));
  EXPECT_TRUE(sample.Refuses("s > 5", "s is timestamp[s], and 5 is a number"));
}

TEST(Comparison, AConstantWithoutAZoneIsLocalBesideOneThatHasIt) {
  // Midnight on 2024-07-01 in Oslo, which is 22:00 of the day before in UTC.
  const Sample sample("at: timestamp[ms, tz=Europe/Oslo], l: list<timestamp[s, tz=+02:00]>",
                      R"([{"at": 1719784800000, "l": [1719784800]}])");
  for (const char* local :
       {"DATE '2024-07-01'", "TIMESTAMP '2024-07-01 00:00'", "'2024-07-01'::date",
        "(DATE '2024-06-30' + INTERVAL '1 day')", "TIMESTAMP '2024-06-30T22:00Z'"}) {
    for (const std::string& condition :
         {Concat("at = ", local), Concat(local, " <= at"), Concat(local, " BETWEEN at AND at"),
          Concat("at IN (", test::Repeat("NULL, ", 9), local, ")"),
          Concat(local, " IN (", test::Repeat("NULL, ", 9), "at)"),
          Concat("at - ", local, " = INTERVAL '0 days'"), Concat("[at, ", local, "][2] = at"),
          Concat("(l || ", local, ")[2] = at"), Concat("array_has(l, ", local, ")"),
          Concat("l @> [", local, "]"), Concat("nullif(at, ", local, ") IS NULL")}) {
      EXPECT_EQ(sample.Truth(condition), "T") << condition;
    }
  }
  EXPECT_EQ(sample.Truth("at = TIMESTAMPTZ '2024-07-01 00:00'"), "F");
  EXPECT_TRUE(sample.Refuses("at < TIMESTAMP '2024-03-31 02:30'", "skips or repeats this time"));
}

TEST(Comparison, ReadsATimeAsTheDecoderDoes) {
  for (const char* type : {"timestamp[ns]", "timestamp[us, tz=UTC]", "timestamp[ms, tz=-03:30]",
                           "timestamp[ms, tz=Europe/Oslo]"}) {
    for (const char* text : {"2050-07-01T12:00", "2050-01-01 12:00:00.5", "2024-07-01t12:00:00z",
                             "1969-12-31T23:59:59.2500000000+0100", "2024-07-01"}) {
      const auto table = Ok(
          json::Decode(Concat(R"({"t": ")", text, R"("})"), Ok(ParseSchema(Concat("t: ", type)))));
      const Sample sample(Ok(table->CombineChunksToBatch()));
      EXPECT_EQ(sample.Truth(Concat("t = '", text, "'")), "T") << text << " as " << type;
    }
  }
  const Sample sample("t: timestamp[s]", "[]");
  EXPECT_TRUE(sample.Refuses("t < '2024-07-01T12:00:00.0000000001'", "finer than a nanosecond"));
  EXPECT_TRUE(sample.Refuses("t < '2300-07-01T12:00:00.000000001'", "from 1677 to 2262"));
}

TEST(Comparison, ComparesListsAndStructsByTheirContents) {
  const Sample sample("l: list<int8>, e: list<null>, s: struct<a: bool>",
                      R"([{"l": [1, null], "e": [], "s": {}}, {"l": [], "e": []}, {}])");
  EXPECT_EQ(sample.Truth("l = [1, NULL]"), "TFN");
  EXPECT_EQ(sample.Truth("[1000] <> l"), "TTN");
  EXPECT_EQ(sample.Truth("l = [1.00000000000000000001, NULL]"), "FFN");
  EXPECT_EQ(sample.Truth("l = e"), "FTN");
  EXPECT_EQ(sample.Truth("l IS NOT DISTINCT FROM []"), "FTF");
  EXPECT_EQ(sample.Truth("s = s"), "TNN");
  EXPECT_EQ(sample.Truth("[1] = [1.0] AND [] <> [1]"), "TTT");
  EXPECT_TRUE(sample.Refuses("l < [1]", "expected a type that has an order"));
  EXPECT_TRUE(sample.Refuses("l = ['a']", "cannot compare"));
  EXPECT_TRUE(sample.Refuses("l = 1", "cannot compare: l is list<int8>, and 1 is a number"));
}

TEST(Comparison, ANullInAUnionEqualsNothing) {
  const auto type = arrow::sparse_union({arrow::field("n", arrow::int8())});
  const auto unions = test::ArrayOf(type, "[[0, 1], [0, null]]");
  const Sample rows(
      arrow::RecordBatch::Make(arrow::schema({arrow::field("u", type)}), 2, {unions}));
  EXPECT_EQ(rows.Truth("u = u"), "TN");
}

TEST(Comparison, ComparesJsonTextByItsValue) {
  const Sample sample =
      Sample("v: string, d: double",
             R"([{"v": "1.0e2", "d": 100}, {"v": "\"\\u0061\""}, {"v": "\"100\""}, {"v": "true"},
                 {"v": "[100]"}, {"v": "0.1", "d": 0.1}, {"v": "1000000000000000000000000000000000000000001"}, {}])")
          .AsJson({"v"});
  EXPECT_EQ(sample.Truth("v = 100"), "TFTFFFFN");
  EXPECT_EQ(sample.Truth("v <> 'a'"), "TFTTTTTN");
  EXPECT_EQ(sample.Truth("'100' = v"), "TFTFFFFN");
  EXPECT_EQ(sample.Truth("v = TRUE"), "FFFTFFFN");
  EXPECT_EQ(sample.Truth("v > 1e42"), "FNFNNFTN");
  EXPECT_EQ(sample.Truth("v >= 'a'"), "NTFNNNNN");
  EXPECT_EQ(sample.Truth("v = d"), "TNNNNTNN");
  EXPECT_EQ(sample.Truth("v IS NOT DISTINCT FROM v"), "TTTTTTTT");
  EXPECT_EQ(sample.Truth("v IS NULL"), "FFFFFFFT");
}

TEST(Comparison, ReadsMoreJsonTextThanOneDecodedBatchHolds) {
  constexpr int64_t kRows = 20'000;
  const auto texts = Ok(arrow::MakeArrayFromScalar(arrow::StringScalar(R"({"a": ["x"]})"), kRows));
  const Sample sample(
      arrow::RecordBatch::Make(arrow::schema({arrow::field("v", arrow::utf8())}), kRows, {texts}));
  EXPECT_TRUE(test::Same(*Ok(sample.AsJson({"v"}).Run("array_has(v.a, 'x')")),
                         *Ok(arrow::MakeArrayFromScalar(arrow::BooleanScalar(true), kRows))));
}

TEST(Comparison, ReadsJsonTextOfAnyDepth) {
  const std::string deep = std::string(2000, '[') + std::string(2000, ']');
  const Sample sample = Sample("v: string", Concat(R"([{"v": "[)", deep, R"(, 7]"}])"));
  EXPECT_EQ(sample.AsJson({"v"}).Truth("array_position(v, 7) = 2"), "T");
}

TEST(Comparison, ReachesIntoJsonObjects) {
  const Sample sample =
      Sample("v: string", R"([{"v": "{\"a\":\n {\"b\": 1}, \"c\": 2}"}, {"v": "[1]"}, {"v": "{}"},
                              {"v": "{\"a\": \"x\"}"}, {}])")
          .AsJson({"v"});
  EXPECT_TRUE(sample.Gives("v.a", "json", R"(["{\"b\": 1}", null, null, "\"x\"", null])"));
  EXPECT_EQ(sample.Truth("v.a.b = 1"), "TNNNN");
}

TEST(Comparison, BytesAreNotSoughtInAListThatBecameJsonText) {
  const Sample rows = Sample("y: binary, j: string", R"([{"y": "a", "j": "2"}])").AsJson({"j"});
  EXPECT_TRUE(test::FailsWith(rows.Run("array_replace_all(['a', NULL], y, j)"), "cannot compare"));
}

}  // namespace
}  // namespace broadhead
