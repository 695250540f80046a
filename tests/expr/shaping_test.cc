// Select lists that reshape rows: stars with options, nested unnest and flattening.

#include <string>
#include <string_view>

#include <arrow/array/array_binary.h>
#include <arrow/array/array_nested.h>
#include <arrow/record_batch.h>
#include <gtest/gtest.h>

#include "broadhead/expression.h"
#include "broadhead/json/writer.h"
#include "expr/bind/binder.h"
#include "expr/evaluate.h"
#include "types/text/type_text.h"

namespace broadhead::test {
namespace {

enum class Layout { kNested, kFlat };

/// The rows as JSON, or the message of an error.
std::string Shaped(const Sample& sample, std::string_view list, Layout layout = Layout::kNested,
                   int64_t limit = 1000) {
  const auto run = [&]() -> arrow::Result<std::string> {
    ARROW_ASSIGN_OR_RAISE(const SelectList parsed, ParseSelectList(list));
    ARROW_ASSIGN_OR_RAISE(BoundSelectList bound, parsed.Bind(*sample.batch().schema()));
    if (layout == Layout::kFlat) ARROW_RETURN_NOT_OK(bound.Flattened().Value(&bound));
    ARROW_ASSIGN_OR_RAISE(const auto reader, bound.Stream(sample.batch(), limit));
    ARROW_ASSIGN_OR_RAISE(const auto batches, reader->ToRecordBatches());
    std::string text;
    for (const auto& batch : batches) {
      ARROW_RETURN_NOT_OK(batch->ValidateFull());
      ARROW_ASSIGN_OR_RAISE(const auto rows, batch->ToStructArray());
      ARROW_ASSIGN_OR_RAISE(const auto lines, json::ToJson(*rows));
      for (int64_t i = 0; i < lines->length(); ++i) text += lines->GetView(i);
    }
    return text;
  };
  const arrow::Result<std::string> text = run();
  return text.ok() ? *text : text.status().message();
}

Sample Visits() {
  return {
      "id: int64, user: struct<id: int64, home: struct<city: string>>, exclude: bool",
      R"([{"id": 1, "user": {"id": 7, "home": {"city": "Oslo"}}, "exclude": true}, {"id": 2}])"};
}

TEST(Star, ExcludesReplacesAndRenamesInPlace) {
  EXPECT_EQ(Shaped(Visits(), "* EXCLUDE (user, exclude,)"), R"({"id":1}{"id":2})");
  EXPECT_EQ(Shaped(Visits(), "* exclude exclude REPLACE (user.id AS user) RENAME id AS n, exclude"),
            R"({"n":1,"user":7,"exclude":true}{"n":2,"user":null,"exclude":null})");
  EXPECT_EQ(Shaped(Visits(), "* EXCLUDE user RENAME (id AS exclude, exclude AS id)"),
            R"({"exclude":1,"id":true}{"exclude":2,"id":null})");
}

TEST(Star, SpreadsAStruct) {
  EXPECT_EQ(Shaped(Visits(), "user.home.*"), R"({"city":"Oslo"}{"city":null})");
  EXPECT_EQ(Shaped(Visits(), "id, user.* EXCLUDE (home)"),
            R"({"id":1,"user.id":7}{"id":2,"user.id":null})");
  EXPECT_EQ(Shaped(Visits(), "[user][1].* REPLACE (-id AS home) RENAME (id AS who)"),
            R"({"who":7,"home":-1}{"who":null,"home":-2})");
}

TEST(Star, PointsAtWhatIsWrong) {
  for (const auto& [list, words] :
       {std::pair{"* EXCLUDE (usr)", "column 12: unknown column usr. Did you mean user?"},
        {"user.* RENAME (hom AS h)", "column 16: unknown field hom. Did you mean home?"},
        {"* REPLACE (1 AS nothing)", "column 17: unknown column nothing"},
        {"* EXCLUDE (id) RENAME (id AS n)",
         "column 24: id can be excluded, replaced or renamed only once"},
        {"* RENAME (id AS user)", "two columns would be named user"},
        {"* EXCLUDE (user.id)", "column 16: expected one name, found a path"},
        {"* RENAME (id AS n) EXCLUDE (user)", "in that order"},
        {"* EXCLUDE ()", "column 12: expected a name"},
        {"id.*", "expected a struct before `.*`, but id is int64"},
        {"to_json(user.*)", "column 14: `.*` can only end an item"}}) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, words, Shaped(Visits(), list));
  }
}

TEST(NestedUnnest, RunsEachLevelOnTheRowsOfTheOneBefore) {
  const Sample orders(
      "id: int64, a: list<struct<n: string, b: list<int64>>>, x: list<list<list<int64>>>",
      R"([{"id": 1, "a": [{"n": "p", "b": [1, 2]}, {"n": "q", "b": []}, null,
                                          {"n": "r", "b": [3]}], "x": [[[1], []], null, [[2, 3]]]},
                          {"id": 2}, {"id": 3, "a": [{"n": "s", "b": [4]}], "x": [[[4]]]}])");
  EXPECT_EQ(Shaped(orders, "* EXCLUDE (a, x), unnest(a).n, unnest(unnest(a).b) * id AS b"),
            R"({"id":1,"n":"p","b":1}{"id":1,"n":"p","b":2}{"id":1,"n":"r","b":3})"
            R"({"id":3,"n":"s","b":12})");
  EXPECT_EQ(Shaped(orders, "unnest(unnest(unnest(x))) AS x"), R"({"x":1}{"x":2}{"x":3}{"x":4})");
  EXPECT_EQ(Shaped(orders, "unnest(unnest(a).b) AS b", Layout::kNested, 3),
            R"({"b":1}{"b":2}{"b":3})");
  EXPECT_EQ(Shaped(orders, "unnest(a).* EXCLUDE (b)"),
            R"({"n":"p"}{"n":"q"}{"n":null}{"n":"r"}{"n":"s"})");
}

TEST(Flattened, NamesEachLeafByItsPath) {
  EXPECT_EQ(Shaped(Visits(), "* EXCLUDE (exclude)", Layout::kFlat),
            R"({"id":1,"user.id":7,"user.home.city":"Oslo"})"
            R"({"id":2,"user.id":null,"user.home.city":null})");
  EXPECT_EQ(Shaped(Visits(), "unnest([user.home]) AS h, [id] AS l", Layout::kFlat),
            R"({"h.city":"Oslo","l":[1]}{"h.city":null,"l":[2]})");
  EXPECT_EQ(Shaped({"e: struct<>", R"([{"e": {}}])"}, "*", Layout::kFlat), R"({"e":{}})");
  EXPECT_PRED_FORMAT2(testing::IsSubstring, R"(would name two columns "user.id")",
                      Shaped(Visits(), R"(user, id AS "user.id")", Layout::kFlat));
}

TEST(MissingField, CanBeNull) {
  const auto source =
      std::make_shared<const SourceText>("expression", "array_transform([user], x -> x.age)");
  const auto syntax = expr::ParseSyntax(*source).ValueOrDie();
  const auto schema = Visits().batch().schema();
  EXPECT_FALSE(expr::Binder(source, *schema).Bind(*syntax).ok());
  const auto node =
      expr::Binder(source, *schema, expr::MissingField::kNull).Bind(*syntax).ValueOrDie();
  EXPECT_EQ(FormatType(*node->type()), "list<null>");
}

}  // namespace
}  // namespace broadhead::test
