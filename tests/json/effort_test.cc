// A check and a skim spare work, and must agree with a full decoding.

#include "json/cases.h"
#include "json/internal.h"
#include "json/random_text.h"

namespace broadhead::test {
namespace {

TEST(Effort, OnRandomText) {
  int skimmed = 0;
  for (int seed = 0; seed < 200 && !HasFailure(); ++seed) {
    RandomText random(seed);
    random.noise = seed % 4 == 0 ? 25 : 0;
    random.spacing = random.Below(3);
    const auto row = random.RowType(3);
    const bool in_array = random.OneIn(5);
    std::string text = in_array ? "[{}" : "";
    for (int count = 0; count < 15; ++count) {
      const std::string record = random.Value(*row);
      if (record[0] != '{') continue;
      text += in_array ? "," : random.Pick({"\n", "\n", "\n", "\r\n", "\r", " ", ""});
      text += random.noise > 0 && random.OneIn(5) ? random.Mutate(record) : record;
    }
    json::Options options{.unknown_keys = json::UnknownKeys::kError,
                          .on_bad_row = OnBadRow::kSkip,
                          .projection = SchemaOf("")};
    if (!random.OneIn(6))
      options.projection = arrow::schema({row->field(random.Below(row->num_fields()))});
    skimmed += ExpectEffortsAgree(text + (in_array ? "]" : ""), arrow::schema(row->fields()),
                                  options, random.Bits());
  }
  EXPECT_GT(skimmed, 100);
}

TEST(Effort, SkimmingIsNotMisledByWhatStringsHold) {
  const SchemaPtr schema = SchemaOf("before: json, n: int64, after: json");
  const json::Options options{.unknown_keys = json::UnknownKeys::kError,
                              .projection = SchemaOf("n: int64")};
  const Texts values = {R"("}")",          R"("}\n{")",    R"("\"}")",
                        R"("\\")",         R"("\\\"]{")",  R"("} {")",
                        R"([{},{"":[]}])", "{\"a\":{}\n}", "[{}\r\n,\r{}]"};
  for (const std::string& value : values) {
    for (const char* gap : {"\n", "\r\n", "\r", " ", "", "\n\n"}) {
      // Each byte of the value comes to lie at the edge of a block.
      std::string text;
      for (int n = 0; n < 70; ++n) {
        const std::string padded =
            "[\"" + std::string(n, n % 2 == 0 ? '\\' : 'x') + "\"," + value + "]";
        text.append("{\"before\":" + padded).append(",\"n\":" + std::to_string(n));
        text.append(",\"after\":" + padded).append("}").append(n % 3 == 0 ? gap : "\n");
      }
      EXPECT_TRUE(ExpectEffortsAgree(text, schema, options, text.size())) << text;
    }
  }
}

TEST(Effort, ACheckCountsTheRowsThatItDrops) {
  std::string text;
  for (int n = 0; n < 1000; ++n)
    text += R"({"s":"x","l":[{"s":"y"}],"m":{"k":"z"}})"
            "\n";
  const SchemaPtr schema =
      SchemaOf("s: string, l: list<struct<s: string>>, m: map<string, string>");
  const auto checker =
      Ok(json::MakeDecoder(schema, {.conversions = false}, {.effort = json::Effort::kCheck}));
  const arrow::Status status = checker->Feed(text + R"({"l":[{"s":1}]})").status();
  EXPECT_EQ(checker->statistics().rows, 1000);
  EXPECT_EQ(Ok(checker->Flush()).rows->num_rows(), 0);
  ASSERT_NE(FindDataError(status), nullptr);
  EXPECT_EQ(FindDataError(status)->place.line, 1001);
  EXPECT_EQ(FindDataError(status)->path, "l[0].s");
}

}  // namespace
}  // namespace broadhead::test
