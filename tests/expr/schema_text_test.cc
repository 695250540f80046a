#include "broadhead/schema_text.h"

#include <random>
#include <string>
#include <vector>

#include <arrow/extension/json.h>
#include <arrow/type.h>

#include "broadhead/error.h"
#include "support/check.h"

namespace broadhead {
namespace {

using arrow::field;
using arrow::TimeUnit;
using test::FailsWith;
using test::Ok;
using TypePtr = std::shared_ptr<arrow::DataType>;

struct Spelling {
  std::string text;
  TypePtr type;
};

/// Each type as FormatSchema spells it.
std::vector<Spelling> Spellings() {
  const auto required = field("item", arrow::int8(), false);
  return {
      {"null", arrow::null()},
      {"bool", arrow::boolean()},
      {"int8", arrow::int8()},
      {"int16", arrow::int16()},
      {"int32", arrow::int32()},
      {"int64", arrow::int64()},
      {"uint8", arrow::uint8()},
      {"uint16", arrow::uint16()},
      {"uint32", arrow::uint32()},
      {"uint64", arrow::uint64()},
      {"halffloat", arrow::float16()},
      {"float", arrow::float32()},
      {"double", arrow::float64()},
      {"decimal32(9, 2)", arrow::decimal32(9, 2)},
      {"decimal64(18, -3)", arrow::decimal64(18, -3)},
      {"decimal128(38, 0)", arrow::decimal128(38, 0)},
      {"decimal256(76, 40)", arrow::decimal256(76, 40)},
      {"string", arrow::utf8()},
      {"large_string", arrow::large_utf8()},
      {"string_view", arrow::utf8_view()},
      {"binary", arrow::binary()},
      {"large_binary", arrow::large_binary()},
      {"binary_view", arrow::binary_view()},
      {"fixed_size_binary[16]", arrow::fixed_size_binary(16)},
      {"date32", arrow::date32()},
      {"date64", arrow::date64()},
      {"time32[s]", arrow::time32(TimeUnit::SECOND)},
      {"time64[ns]", arrow::time64(TimeUnit::NANO)},
      {"duration[ms]", arrow::duration(TimeUnit::MILLI)},
      {"timestamp[us]", arrow::timestamp(TimeUnit::MICRO)},
      {"timestamp[s, tz=UTC]", arrow::timestamp(TimeUnit::SECOND, "UTC")},
      {"timestamp[s, tz=-03:30]", arrow::timestamp(TimeUnit::SECOND, "-03:30")},
      {"timestamp[s, tz=Etc/GMT+5]", arrow::timestamp(TimeUnit::SECOND, "Etc/GMT+5")},
      {"timestamp[s, tz=America/Port-au-Prince]",
       arrow::timestamp(TimeUnit::SECOND, "America/Port-au-Prince")},
      {"list<string>", arrow::list(arrow::utf8())},
      {"list<element: string>", arrow::list(field("element", arrow::utf8()))},
      {"large_list<int8 not null>", arrow::large_list(required)},
      {"list_view<int8 not null>", arrow::list_view(required)},
      {"large_list_view<null>", arrow::large_list_view(arrow::null())},
      {"fixed_size_list<float>[3]", arrow::fixed_size_list(arrow::float32(), 3)},
      {"struct<>", arrow::struct_(arrow::FieldVector{})},
      {"struct<item: int8 not null, not: list<bool>>",
       arrow::struct_({required, field("not", arrow::list(arrow::boolean()))})},
      {"map<string, int64>", arrow::map(arrow::utf8(), arrow::int64())},
      {"map<int32, int8 not null, keys_sorted>",
       arrow::map(arrow::int32(), required->WithName("value"), true)},
      {"dictionary<values=string, indices=int32>",
       arrow::dictionary(arrow::int32(), arrow::utf8())},
      {"dictionary<values=binary, indices=uint8, ordered=1>",
       arrow::dictionary(arrow::uint8(), arrow::binary(), true)},
      {"run_end_encoded<run_ends: int16, values: string>",
       arrow::run_end_encoded(arrow::int16(), arrow::utf8())},
      {"json", arrow::extension::json()},
      {"json<large_string>", arrow::extension::json(arrow::large_utf8())},
  };
}

TypePtr TypeOf(const std::string& text) {
  return Ok(ParseSchema(std::string("x: ").append(text)))->field(0)->type();
}

std::string Normalized(std::string_view text) { return Ok(FormatSchema(*Ok(ParseSchema(text)))); }

TEST(SchemaText, ReadsAndWritesEveryType) {
  for (const auto& [text, type] : Spellings()) {
    EXPECT_TRUE(TypeOf(text)->Equals(*type, /*check_metadata=*/true)) << text;
    EXPECT_EQ(Ok(FormatSchema(*arrow::schema({field("x", type)}))), "x: " + text);
  }
}

TEST(SchemaText, ReadsWhatArrowPrints) {
  for (const auto& [text, type] : Spellings()) {
    // Arrow's text leaves out the storage of JSON and the nullability of a map's values.
    if (text.starts_with("json<") || text.starts_with("map<int32")) continue;
    EXPECT_TRUE(TypeOf(type->ToString())->Equals(*type)) << type->ToString();
  }
  EXPECT_EQ(Normalized("a: int64 not null\nnot: utf8\nc: map<string, float64 ('c')>"),
            "a: int64 not null,\nnot: string,\nc: map<string, double>");
}

TEST(SchemaText, TakesAliasesAndAnyCaseOfKeywords) {
  EXPECT_EQ(Normalized("A: Boolean NOT NULL, a: DECIMAL(5,1), b: list<float32>, c: large_utf8"),
            "A: bool not null,\na: decimal128(5, 1),\nb: list<float>,\nc: large_string");
}

TEST(SchemaText, QuotesOnlyTheNamesThatNeedIt) {
  const std::vector<std::pair<std::string, std::string>> names = {
      {"_a1", "_a1"},
      {"", R"("")"},
      {"1st", R"("1st")"},
      {"a.b c", R"("a.b c")"},
      {"\"", R"("\"")"},
      {"a\\n", R"("a\\n")"},
      {std::string("\n\0\x1b", 3), R"("\n\u0000\u001b")"},
      {"größe", R"("größe")"},
  };
  for (const auto& [name, spelled] : names) {
    EXPECT_EQ(Ok(FormatSchema(*arrow::schema({field(name, arrow::int8())}))), spelled + ": int8");
    EXPECT_EQ(Ok(ParseSchema(spelled + ": int8"))->field(0)->name(), name);
  }
  EXPECT_EQ(Ok(ParseSchema(R"(größe: int8, "a""b": int8, "\ud83c\udff9\/": int8)"))->field_names(),
            (std::vector<std::string>{"größe", "a\"b", "🏹/"}));
}

TEST(SchemaText, ReadsFilesAsEditorsSaveThem) {
  const std::string clean = "a: int8,\nb: struct<c: bool>";
  EXPECT_EQ(Normalized("\xEF\xBB\xBF"
                       "a: int8,\r\nb: struct<\r\n\tc: bool,\r\n>,\r\n\r\n"),
            clean);
  EXPECT_EQ(Normalized("a: int8\rb: struct<c: bool>\r"), clean);
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  for (const char c : clean) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  EXPECT_EQ(Normalized(little), clean);
  EXPECT_EQ(Normalized(big), clean);
  EXPECT_TRUE(FailsWith(ParseSchema(little + "x"), "not valid UTF-16"));
  EXPECT_EQ(Ok(ParseSchema(" \n"))->num_fields(), 0);
}

TEST(SchemaText, RandomSchemasRoundTrip) {
  std::mt19937 random(1);
  const std::vector<Spelling> leaves = Spellings();
  const std::vector<std::string> pieces = {"a", "null", "\"", "\\", "\n", ">", ":", ",", "é", "7"};
  const auto make_field = [&](const TypePtr& type) {
    std::string name;
    for (auto n = random() % 4; n > 0; --n) name += pieces[random() % pieces.size()];
    return field(name, type, type->id() == arrow::Type::NA || random() % 2 == 0);
  };
  for (int round = 0; round < 500; ++round) {
    auto inner = make_field(leaves[random() % leaves.size()].type);
    for (auto depth = random() % 4; depth > 0; --depth) {
      const std::vector<TypePtr> wrappers = {arrow::list(inner), arrow::fixed_size_list(inner, 2),
                                             arrow::struct_({inner, field("z", inner->type())}),
                                             arrow::map(arrow::utf8(), inner->WithName("value")),
                                             arrow::dictionary(arrow::int8(), inner->type())};
      inner = make_field(wrappers[random() % wrappers.size()]);
    }
    const auto schema = arrow::schema({inner, field("z", arrow::int8())});
    const std::string text = Ok(FormatSchema(*schema));
    ASSERT_TRUE(Ok(ParseSchema(text))->Equals(*schema, /*check_metadata=*/true)) << text;
  }
}

TEST(SchemaText, ErrorsPointAtThePlace) {
  EXPECT_EQ(ParseSchema("id: int64,\r\n\"名\": strng, x: bool").status().message(),
            "schema, line 2, column 8: unknown type strng. Did you mean string?\n"
            "  \"名\": strng, x: bool\n"
            "        ^");
}

TEST(SchemaText, ErrorsNameTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"a", "column 2: expected `:` and a type, found the end"},
      {"a:\n", "line 1, column 3: expected a type"},
      {"a: bigint", "Did you mean int64?"},
      {"a: date", "Did you mean date32?"},
      {"a: int8 b: int8", "column 9: expected `,`"},
      {"a: int8,, b: int8", "column 9: expected a name"},
      {"a: int8, a: bool", "column 10: the name a is used twice"},
      {R"(s: struct<a: int8, "\u0061": bool>)", "the name a is used twice"},
      {"user-agent: string", "needs double quotes"},
      {"2xx: int8", "needs double quotes"},
      {"\"a: int8", "column 1: this quote is never closed"},
      {R"("a\x": int8)", "column 3: unknown escape"},
      {R"("\ud800": int8)", "lone surrogate"},
      {R"("\u0061\udc00": int8)", "column 8: this escape is a lone surrogate"},
      {R"("a\u00)", "column 3: unknown escape"},
      {R"("a\)", "column 3: unknown escape"},
      {"caf\xE9: int8", "column 4: the text is not valid UTF-8"},
      {"\x1b[H", "found `\\u001b`"},
      {"a: int8 not", "expected `null`"},
      {"a: null not null", "cannot be `not null`"},
      {"a: timestamp", "The form is timestamp[us]"},
      {"a: timestamp[us, tz=]", "expected a time zone"},
      {"a: time32[ns]", "expected the unit s or ms"},
      {"a: time64[ms]", "expected the unit us or ns"},
      {"a: duration[h]", "expected the unit s, ms, us or ns"},
      {"a: decimal128(39, 0)", "a precision from 1 to 38"},
      {"a: decimal128(10, 2.5)", "a scale from -38 to 38"},
      {"a: fixed_size_binary[99999999999]", "expected a size"},
      {"a: list<int8", "expected `>`, found the end"},
      {"a: struct<b: int8", "expected `,` or `>`"},
      {"a: map<null, int8>", "keys cannot be null"},
      {"a: dictionary<values=string, indices=float>", "indices are integers"},
      {"a: run_end_encoded<run_ends: int8, values: bool>", "run ends are int16"},
      {"a: json<binary>", "json is stored as string"},
  };
  for (const auto& [text, words] : cases) {
    const arrow::Status status = ParseSchema(text).status();
    EXPECT_TRUE(FailsWith(status, words)) << text;
    EXPECT_TRUE(IsUsageError(status)) << text;
  }
}

TEST(SchemaText, RefusesDeepNestingBriefly) {
  const auto nested = [](int depth) {
    std::string text = "a: ";
    for (int i = 0; i < depth; ++i) text += "list<";
    return text.append("json").append(depth, '>');
  };
  EXPECT_EQ(Normalized(nested(64)), nested(64));
  EXPECT_TRUE(FailsWith(ParseSchema(nested(65)), "types nest more than 64 deep"));
  const arrow::Status status = ParseSchema(nested(100'000)).status();
  EXPECT_TRUE(FailsWith(status, "types nest more than 64 deep"));
  EXPECT_LT(status.message().size(), 300);
}

TEST(SchemaText, RefusesATypeWhoseValuesAreHuge) {
  EXPECT_TRUE(ParseSchema("a: fixed_size_list<int64>[33554432]").ok());
  EXPECT_TRUE(ParseSchema("a: fixed_size_list<list<fixed_size_binary[65536]>>[65536]").ok());
  for (const std::string type : {
           "fixed_size_list<int64>[33554433]",
           "fixed_size_list<string>[200000000]",
           "list<fixed_size_list<fixed_size_list<bool>[65536]>[65536]>",
           "fixed_size_list<fixed_size_list<struct<>>[65536]>[65536]",
           "fixed_size_list<dictionary<values=fixed_size_binary[65536], indices=int8>>[65536]",
           "struct<a: fixed_size_binary[200000000], b: fixed_size_binary[200000000]>",
       }) {
    const arrow::Status status = ParseSchema("a: " + type).status();
    EXPECT_TRUE(FailsWith(status, "would pass the limit of 256 MiB")) << type;
    EXPECT_TRUE(IsUsageError(status)) << type;
  }
}

TEST(SchemaText, DoesNotWriteWhatItCannotRead) {
  const auto a = field("a", arrow::int8());
  EXPECT_TRUE(FailsWith(FormatSchema(*arrow::schema({a, a})), "used twice"));
  EXPECT_TRUE(FailsWith(FormatSchema(*arrow::schema({field("u", arrow::dense_union({a}))})),
                        "unknown type dense_union"));
}

}  // namespace
}  // namespace broadhead
