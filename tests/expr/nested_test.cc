#include <string>

#include <arrow/array/array_binary.h>
#include <arrow/array/array_nested.h>
#include <arrow/array/util.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/align_util.h>

#include "array/workarounds.h"
#include "broadhead/expression.h"
#include "broadhead/json/writer.h"
#include "expr/evaluate.h"
#include "support/buffers.h"
#include "support/check.h"
#include "support/layouts.h"

namespace broadhead::test {
namespace {

Sample Orders() {
  return Sample(
             "id: int64, l: list<int64>, items: list<struct<name: string, price: int64>>, m: "
             "map<string, int8>, key: string, j: string, nothing: null",
             R"([{"id": 1, "l": [1, 2, 3], "items": [{"name": "a", "price": 5}, {"name": "b", "price": 20}], "m": [["a", 1], ["b", 2]], "key": "b", "j": "[1, \"x\"]"},
                    {"id": 0, "l": [], "items": [], "m": [], "key": "a", "j": "{\"a\": 7}"},
                    {},
                    {"id": 4, "l": [null, 8], "items": [null], "m": [["a", 3]], "key": "z", "j": "2"}])")
      .AsJson({"j"});
}

TEST(Subscripts, ReachIntoListsMapsStructsAndJson) {
  const Sample rows = Orders();
  EXPECT_EQ(rows.Json("l[-1]"), "3 null null 8");
  EXPECT_EQ(rows.Json("[10, 20][id]"), "10 null null null");
  EXPECT_EQ(rows.Json("l[2:3]"), "[2,3] [] null [8]");
  EXPECT_EQ(rows.Json("items[2].name"), R"("b" null null null)");
  EXPECT_EQ(rows.Json("(items[1])['price']"), "5 null null null");
  EXPECT_EQ(rows.Json("m['a']"), "1 null null 3");
  EXPECT_EQ(rows.Json("m[key]"), "2 null null null");
  EXPECT_EQ(rows.Json("j[2]"), R"("x" null null null)");
  EXPECT_EQ(rows.Json("j[key] = j['a']"), "null true null null");
  EXPECT_EQ(rows.Json("[nothing[1].a, l[nothing], m[NULL]]"),
            Repeat("[null,null,null] ", 3) + "[null,null,null]");
  EXPECT_TRUE(rows.Refuses("l['a']", "column 3: expected an integer"));
  EXPECT_TRUE(rows.Refuses("m[1]", "column 3: expected a key of type string"));
  EXPECT_TRUE(rows.Refuses("items[1][1]", "column 10: expected a field's name in quotes"));
  EXPECT_TRUE(rows.Refuses("id[1]", "expected a list"));
  EXPECT_TRUE(rows.Refuses("items[1].nme", "column 10: unknown field nme. Did you mean name?"));
}

TEST(Sequences, AreBuiltAndJoined) {
  const Sample rows = Orders();
  EXPECT_EQ(rows.Json("[id, 0.5]"), "[1.0,0.5] [0.0,0.5] [null,0.5] [4.0,0.5]");
  EXPECT_EQ(rows.Json("[[id], [], l][1]"), "[1] [0] [null] [4]");
  EXPECT_EQ(rows.Json("MAP {'n': id, 'k': 2}.n"), "1 0 null 4");
  EXPECT_EQ(rows.Json("0 || l || [9] || id"), "[0,1,2,3,9,1] [0,9,0] [0,9,null] [0,null,8,9,4]");
  EXPECT_EQ(rows.Json("l || NULL"), "[1,2,3] [] null [null,8]");
  EXPECT_EQ(rows.Json("key || '-' || id"), R"("b-1" "a-0" null "z-4")");
  EXPECT_EQ(rows.Json("key || nothing"), "null null null null");
  EXPECT_EQ(rows.Truth("l @> [3, 1]"), "TFNF");
  EXPECT_EQ(rows.Truth("l <@ [1, 2, 3, 4]"), "TTNF");
  EXPECT_TRUE(rows.Refuses("[id, key]", "column 6: expected a value that can join int64"));
  EXPECT_TRUE(rows.Refuses("l || key", "no common type"));
  EXPECT_TRUE(rows.Refuses("id || id", "joins strings or lists"));
  EXPECT_TRUE(rows.Fails("MAP {key: 1}", "null"));
}

TEST(Sequences, TakeATypeThatHoldsBothSides) {
  const Sample one;
  EXPECT_TRUE(one.Gives("'a'::BLOB || 'b'", "binary", R"(["ab"])"));
  EXPECT_TRUE(one.Gives("'a' || 'b'::large_binary", "large_binary", R"(["ab"])"));
  EXPECT_TRUE(one.Gives("'a'::large_string || 1", "large_string", R"(["a1"])"));
  EXPECT_TRUE(one.Gives("1::int8 || [2]", "list<int8>", "[[1, 2]]"));
  const char* const texts = "['1'::json<large_string>, '[2]'::json<string_view>]";
  EXPECT_EQ(one.Type(texts), "list<json<large_string>>");
  EXPECT_EQ(one.Json(texts), "[1,[2]]");
  EXPECT_TRUE(one.Refuses("'a' || MAP {'a': 1}", "column 8: expected a string"));
}

TEST(Lambdas, SeeTheirParameterAndOuterColumns) {
  const Sample rows = Orders();
  EXPECT_EQ(rows.Json("array_transform(l, x -> x * 10 + id)"), "[11,21,31] [] null [null,84]");
  EXPECT_EQ(rows.Json("array_transform(l, (x) -> key)"), R"(["b","b","b"] [] null ["z","z"])");
  EXPECT_EQ(rows.Json("array_transform(l, x -> 7)"), "[7,7,7] [] null [7,7]");
  EXPECT_EQ(rows.Json("array_transform([1, 2], x -> x + id)"), "[2,3] [1,2] [null,null] [5,6]");
  EXPECT_EQ(rows.Json("array_filter(l, x -> x IN (id, 8))"), "[1] [] null [8]");
  EXPECT_EQ(rows.Json("array_first(items, x -> x.price > 10).name"), R"("b" null null null)");
  EXPECT_EQ(rows.Truth("array_any_match(l, x -> x < 2)"), "TFNN");
  EXPECT_EQ(rows.Json("array_filter(j, x -> x = 'x')"), R"(["x"] null null null)");
  EXPECT_EQ(rows.Json("array_transform(nothing, x -> x.a + 1)"), "null null null null");
}

TEST(Lambdas, NestAndShadow) {
  const Sample rows = Orders();
  EXPECT_EQ(rows.Json("array_transform(l, id -> id + 1)"), "[2,3,4] [] null [null,9]");
  EXPECT_EQ(rows.Json("array_transform(l, x -> array_filter(l, y -> y < x + id - 1))"),
            "[[],[1],[1,2]] [] null [[],[8]]");
  EXPECT_EQ(rows.Json("array_transform([l], x -> array_transform(x, x -> -x))"),
            "[[-1,-2,-3]] [[]] [null] [[null,-8]]");
  EXPECT_EQ(Sample().Json("array_transform([1, 2], x -> array_transform([10], y -> x + y))"),
            "[[11],[12]]");
  EXPECT_EQ(
      Ok(ParseExpression(
             "filter(a, x -> filter([x.b, c.d], y -> x + y + z)) + filter(x.e, a -> a.f) + y"))
          .UsedFields(),
      (std::vector<FieldPath>{{"a"}, {"c", "d"}, {"z"}, {"x", "e"}, {"y"}}));
}

TEST(Lambdas, RunOnlyOnElementsThatAreReached) {
  const Sample rows = Orders();
  EXPECT_EQ(rows.Json("array_transform(l, x -> 4 // id)"), "[4,4,4] [] null [1,1]");
  EXPECT_EQ(rows.Json("array_filter(l, x -> x <> 2 AND 6 / (x - 2) > 0)"), "[3] [] null [8]");
  EXPECT_EQ(rows.Json("CASE WHEN id > 1 THEN array_transform(l, x -> 6 // (x - 2)) END"),
            "null null null [null,1]");
  EXPECT_TRUE(rows.Fails("array_transform(l, x -> 1 / (x - 8))", "column 25: division by zero"));
  EXPECT_TRUE(rows.Fails("array_transform(l, x -> 1 / (x - 8))", R"(row: {"id":4,)"));
  EXPECT_TRUE(rows.Refuses("array_filter(l, x -> x)", "column 22: expected a condition"));
  EXPECT_TRUE(rows.Refuses("array_filter(l, TRUE)", "expected a lambda"));
  EXPECT_TRUE(rows.Refuses("array_filter(id, x -> TRUE)", "expected a list"));
  EXPECT_TRUE(rows.Refuses("array_has(l, x -> x)", "found a lambda"));
  EXPECT_TRUE(rows.Refuses("array_filter(l, (x, i) -> x)", "expected"));
}

std::shared_ptr<arrow::RecordBatchReader> Stream(
    std::string_view select, const arrow::RecordBatch& batch, int64_t limit = INT64_MAX,
    arrow::MemoryPool* pool = arrow::default_memory_pool()) {
  return Ok(Ok(Ok(ParseSelectList(select)).Bind(*batch.schema())).Stream(batch, limit, pool));
}

std::string Selected(std::string_view select, const arrow::RecordBatch& batch) {
  const auto rows = Ok(Ok(Ok(ParseSelectList(select)).Bind(*batch.schema())).Evaluate(batch));
  Ok(rows->ValidateFull());
  const auto texts = Ok(json::ToJson(*Ok(rows->ToStructArray())));
  std::string joined;
  for (int64_t row = 0; row < texts->length(); ++row) joined += texts->GetView(row);
  return joined;
}

TEST(Unnest, GivesARowAnElement) {
  const Sample orders = Orders();
  const arrow::RecordBatch& rows = orders.batch();
  EXPECT_EQ(Selected("4 // id AS q, unnest(l) + id AS x", *rows.Slice(1)),
            R"({"q":1,"x":null}{"q":1,"x":12})");
  EXPECT_EQ(
      Selected("unnest(items).name, UNNEST(l) AS x", rows),
      R"({"name":"a","x":1}{"name":"b","x":2}{"name":null,"x":3}{"name":null,"x":null}{"name":null,"x":8})");
  EXPECT_EQ(Selected("unnest(j)", rows), R"x({"unnest(j)":1}{"unnest(j)":"x"})x");
  EXPECT_EQ(Selected("*, unnest([7, 8]) AS x", *Ok(rows.Slice(0, 2)->SelectColumns({0}))),
            R"({"id":1,"x":7}{"id":1,"x":8}{"id":0,"x":7}{"id":0,"x":8})");
  EXPECT_EQ(Selected("id, unnest(nothing)", rows), "");
  EXPECT_EQ(Ok(Stream("1 / (unnest(l) - 3)", rows, 2)->Next())->num_rows(), 2);
}

TEST(Unnest, StandsOnlyInASelectList) {
  const Sample orders = Orders();
  EXPECT_TRUE(orders.Refuses("unnest(l) > 1", "only in a select list"));
  for (const auto& [text, words] :
       {std::pair{"unnest(unnest(l))", "column 8: expected a list"},
        {"array_filter(l, x -> unnest(l) > x)", "column 22: unnest can stand only"},
        {"unnest(m)", "expected a list"},
        {"unnest(l, l)", "found 2 arguments"}}) {
    EXPECT_TRUE(FailsWith(Ok(ParseSelectList(text)).Bind(*orders.batch().schema()), words)) << text;
  }
}

TEST(Scopes, DoNotDependOnTheLayout) {
  const Sample orders = Orders();
  const auto plain = Ok(orders.batch().SelectColumns({0, 1, 2, 3, 4}));
  for (const char* select :
       {"key, unnest(items).price * id, unnest(l)",
        "array_transform(items, x -> coalesce(x.name, key) || m[key]), l::int8[]",
        "CASE WHEN id % 2 = 0 THEN l ELSE [id] END, key LIKE '_', array_filter(l, x -> 8 / x > "
        "id)"}) {
    const std::string expected = Selected(select, *plain);
    ForEachLayoutAndTarget(plain->columns(), [&](const Arrays& columns) {
      EXPECT_EQ(Selected(select, *arrow::RecordBatch::Make(plain->schema(), 4, columns)), expected);
    });
  }
}

TEST(Scopes, GetBuffersThatAreAlignedForArrowsKernels) {
  const auto numbers = ArrayOf(arrow::int64(), "[5, 6]")->data();
  const auto odd = numbers->Copy();
  odd->buffers[1] = Fenced(std::string_view(*numbers->buffers[1]), /*gap=*/1);
  ASSERT_FALSE(arrow::util::CheckAlignment(*odd, arrow::util::kValueAlignment));
  const auto schema = arrow::schema({arrow::field("n", arrow::int64())});
  for (const auto& column : {numbers, odd}) {
    const auto batch = arrow::RecordBatch::Make(schema, 2, {column});
    const auto first_of = [&](const char* select) {
      return Ok(Ok(Ok(ParseSelectList(select)).Bind(*schema)).Evaluate(*batch))->column(0);
    };
    for (const auto& seen :
         {Ok(Sample(batch).Run("n")), first_of("n"), first_of("n, unnest([n])")}) {
      EXPECT_TRUE(arrow::util::CheckAlignment(*seen, arrow::util::kValueAlignment));
      EXPECT_TRUE(Same(*seen, *arrow::MakeArray(numbers)));
      EXPECT_EQ(seen->data()->buffers[1] == column->buffers[1], column == numbers);
    }
  }
}

TEST(Scopes, CopyALargeOuterValueAFewTimesAtOnce) {
  const Sample row("text: string, n: int64",
                   R"([{"n": 300, "text": ")" + Repeat("x", 1 << 20) + "\"}]");
  for (const char* select :
       {"text, unnest(range(n))", "unnest(array_transform(range(n), x -> text LIKE x || '%'))"}) {
    arrow::ProxyMemoryPool pool(arrow::default_memory_pool());
    int64_t rows = 0;
    const auto reader = Stream(select, row.batch(), INT64_MAX, &pool);
    for (const auto& batch : *reader) rows += Ok(batch)->num_rows();
    EXPECT_EQ(rows, 300) << select;
    EXPECT_LT(pool.max_memory(), 100 << 20) << select;
  }
}

/// Arrow's own merging of dictionaries takes the bits of a half float for its value.
TEST(Scopes, JoinPiecesWithoutAlteringTheirDictionaries) {
  const Sample row("text: string", R"([{"text": ")" + Repeat("x", 20 << 20) + "\"}]");
  const auto printed = [&](const std::string& list) {
    const auto bound = Ok(Ok(ParseSelectList(list)).Bind(*row.batch().schema()));
    return Sample(Ok(bound.Evaluate(row.batch()))).Json("x");
  };
  const std::string as_entry = "::dictionary<values=halffloat, indices=int32>";
  EXPECT_EQ(printed("unnest([1.5, 2.5, 4.5])" + as_entry + " AS x, text"), "1.5 2.5 4.5");
  EXPECT_EQ(printed("array_transform([1.5, 2.5, 4.5], x -> (x + (text LIKE x::text)::int)" +
                    as_entry + ") AS x"),
            "[1.5,2.5,4.5]");
}

TEST(Scopes, ASubscriptCopiesNoOuterList) {
  const Sample row("n: int64", R"([{"n": 1000000}])");
  EXPECT_EQ(row.Json("array_transform(range(n), i -> range(n)[n - i])[1]"), "999999");
  EXPECT_EQ(Orders().Json("array_transform([2], i -> array_transform([0, 1], k -> l[i - k]))"),
            "[[2,1]] [[null,null]] [[null,null]] [[8,null]]");
}

/// At these lengths, a copy or a scan of the outer value for each element would not end.
TEST(Scopes, ReadALongOuterListOrMapInOnePass) {
  const Sample row("n: int64", R"([{"n": 200000}])");
  for (const char* read :
       {"array_element(range(n), i + 1)", "range(n)[i + 1:i + 2][1]",
        "array_position(range(n), i::int) - 1", "CASE WHEN array_has(range(n), i) THEN i END",
        "map(range(n)::text[], range(n))[i::text]", "map_extract(map(range(n), range(n)), i)[1]",
        "(map(range(n)::text[], range(n))::json)[i::text]::bigint"}) {
    const std::string text = "array_transform(range(n), i -> " + std::string(read) + ") = range(n)";
    EXPECT_EQ(row.Truth(text), "T") << read;
  }
}

TEST(Scopes, AnOuterListReadsAsItsCopyDoes) {
  const Sample rows("n: int64", R"([{"n": 3}, {"n": 500}, {}, {"n": 0}, {"n": 400}])");
  const std::string list = "array_transform(range(n), k -> nullif(k % 300, 7))";
  const std::string map = "map(range(n), range(n)::text[])";
  for (const auto& [outer, read] :
       std::vector<std::pair<std::string, std::string>>{{list, "array_element(#, i)"},
                                                        {list, "#[i:i + 2]"},
                                                        {list, "#[i:-3:-100]"},
                                                        {list, "array_position(#, i)"},
                                                        {list, "array_position(#, i / 2.0)"},
                                                        {list, "array_has(#, i)"},
                                                        {list, "array_position(#, i, 1)"},
                                                        {map, "#[i]"},
                                                        {map, "map_extract(#, i)"}}) {
    const auto with = [&read = read](const std::string& value) {
      return "array_transform(range(-5, 600) || [NULL], i -> " +
             std::string(read).replace(read.find('#'), 1, value) + ")";
    };
    // What reads the parameter is computed in the lambda.
    const std::string copied =
        rows.Json(with("(CASE WHEN i IS NULL OR TRUE THEN " + outer + " END)"));
    EXPECT_TRUE(copied.starts_with('[')) << copied;
    EXPECT_EQ(rows.Json(with(outer)), copied) << read;
  }
}

TEST(Scopes, CopyFromAnOuterListInLittleMemory) {
  const Sample row("text: string, n: int64",
                   R"([{"n": 300, "text": ")" + Repeat("x", 1 << 20) + "\"}]");
  for (const char* read : {"[text][i - i + 1]", "[text, ''][1:i + 1][1]", "MAP {0: text}[i - i]"}) {
    arrow::ProxyMemoryPool pool(arrow::default_memory_pool());
    const std::string select =
        "array_sum(array_transform(range(n), i -> binary_length(" + std::string(read) + ")))";
    const auto batches = Ok(Stream(select, row.batch(), INT64_MAX, &pool)->ToRecordBatches());
    EXPECT_TRUE(Same(*batches.at(0)->column(0), *ArrayOf(arrow::float64(), "[314572800]")));
    EXPECT_LT(pool.max_memory(), 100 << 20) << read;
  }
}

TEST(Scopes, ALambdaIsNoWayAroundTheLimitOnResults) {
  const Sample row("n: int64", R"([{"n": 70000}])");
  EXPECT_TRUE(FailsWith(row.Run("array_transform(range(n), i -> range(n + i))"),
                        "range: the result would pass the limit of 4 GiB"));
  EXPECT_TRUE(FailsWith(row.Run("array_transform(range(n), i -> array_repeat(NULL, n))"),
                        "column 1: the values of a lambda would pass the limit of 4 GiB"));
}

TEST(Scopes, NoRowsOfNestedRunsAreValidArrow) {
  const auto type = arrow::list(arrow::run_end_encoded(arrow::int16(), arrow::int8()));
  const Sample none(
      arrow::RecordBatch::Make(arrow::schema({arrow::field("l", type)}), 0, {NoRows(type)}));
  for (const char* text : {"array_resize(l, 1)", "array_transform(l, x -> l)"}) {
    EXPECT_EQ(Ok(none.Run(text))->ValidateFull().ToString(), "OK") << text;
  }
}

TEST(Scopes, AnOuterCallRunsOnceARow) {
  const Sample row("n: int64", R"([{"n": 200000}])");
  EXPECT_EQ(row.Json("array_length(array_filter(range(n), x -> x > array_avg(range(n))))"),
            "100000");
  const auto batches = Ok(Stream("unnest(range(n))", row.batch())->ToRecordBatches());
  EXPECT_EQ(batches.size(), 4);
  EXPECT_TRUE(Same(*batches.back()->column(0)->Slice(3391), *ArrayOf(arrow::int64(), "[199999]")));
}

}  // namespace
}  // namespace broadhead::test
