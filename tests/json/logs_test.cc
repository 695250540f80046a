// Text as streams and logs leave it: events, separators, padding, plain lines and sudden ends.

#include "broadhead/json/tape.h"
#include "json/cases.h"

namespace broadhead::test {
namespace {

using namespace std::string_literals;

const json::Options kSkipping{.on_bad_row = OnBadRow::kSkip};
constexpr std::string_view kFirstTwo = R"([{"n": 1}, {"n": 2}])";

Texts BytesOfRejects(const Reading& reading) {
  Texts bytes;
  for (const json::Reject& reject : reading.rejects) bytes.push_back(reject.bytes);
  return bytes;
}

TEST(Events, ReadLikeTheirData) {
  for (const char* text :
       {"data: {\"n\":1}\n\ndata: {\"n\":2}\n\ndata: [DONE]\n\n",
        "\xEF\xBB\xBF: hello\r\nretry: 5\r\n\r\nevent: a\r\nid: {\r\ndata:{\"n\":1}\r\n\r\n"
        "data:\r\n:\r\ndata: {\"n\":2}",
        "\ndata: {\rdata:  \"n\": 1\rdata: }\r\rdata:[DONE]\r\xEF\xBB\xBF"
        "data: {\"n\":2}\rdata: [DONE]"}) {
    ExpectRows(text, "n: int8", kFirstTwo);
  }
  ExpectRows("data: 1", "value: int8", R"([{"value": 1}])");
  ExpectRows("data: [{\"n\":1}]\n", "value: json", R"([{"value": "[{\"n\":1}]"}])");
  ExpectRows("data: {\"c\":[{\"n\":1}]}\n\ndata: {\"c\":[{\"n\":2}]}\n", "n: int8", kFirstTwo,
             {.records_path = {"c"}});
}

TEST(Events, FaultsHaveTheirPlacesInTheInput) {
  const Reading reading = Read(
      "HTTP/1.1 200 OK\n\ndata: {\"n\":1}\n\nevent: ping\ndata: ping\n\ndata: {\"n\":\n\n[WARN] x\n"
      "data: {\"n\":300}\n\ndata: {\"n\":2}\n",
      "n: int8", kSkipping);
  EXPECT_TRUE(HasRows(reading, kFirstTwo));
  ASSERT_GE(reading.rejects.size(), 4);
  EXPECT_EQ(Rejections(reading)[1], "line 6, column 7: expected a value, found 'ping'");
  EXPECT_EQ(Rejections(reading).back(),
            "line 11, column 12: field n: expected int8, found 300, which is out of range");
}

TEST(Events, RecordsThatComeAtOnceKeepToTheBatchSize) {
  const auto decoder = Ok(json::Decoder::Make(SchemaOf("n: int8"), {.batch_rows = 2}));
  std::vector<int64_t> sizes;
  for (std::string_view rest = "data: {} {} {} {} {} {} {}\n\n"; !rest.empty();) {
    rest.remove_prefix(Ok(decoder->Feed(rest)));
    if (decoder->full()) sizes.push_back(Ok(decoder->Flush()).rows->num_rows());
  }
  Ok(decoder->Finish());
  sizes.push_back(Ok(decoder->Flush()).rows->num_rows());
  EXPECT_EQ(sizes, (std::vector<int64_t>{2, 2, 2, 1}));
}

TEST(Events, TheirFieldsAreBadLinesInOtherText) {
  const Reading reading = Read("id: 7\n{\"n\":1}\nevent: x\n{\"n\":2}\n", "n: int8", kSkipping);
  EXPECT_TRUE(HasRows(reading, kFirstTwo));
  EXPECT_EQ(BytesOfRejects(reading), (Texts{"id: 7", "event: x"}));
}

TEST(RecordSeparators, OpenRecords) {
  for (const char* text : {"\036{\"n\":1}\n\036{\"n\":2}\n",
                           "\xEF\xBB\xBF\036{\r\n\"n\":1\r\n}\r\n\r\n\036\036{\"n\":2}"}) {
    ExpectRows(text, "n: int8", kFirstTwo);
  }
  ExpectRows("\036[{}]\n\036[{}]\n", "value: json", R"([{"value": "[{}]"}, {"value": "[{}]"}])");
}

TEST(RecordSeparators, EndABrokenRecord) {
  const Reading reading =
      Read("\036{\"n\":\"a\036{\"n\":1}\n\036{\n\"l\":[\n{\"n\":5}\n\036{\"n\":2}", "n: int8",
           kSkipping);
  EXPECT_TRUE(HasRows(reading, kFirstTwo));
  EXPECT_EQ(BytesOfRejects(reading), (Texts{"{\"n\":\"a", "{\n\"l\":[\n{\"n\":5}"}));
}

TEST(NulPadding, IsPassedOverAndCounted) {
  for (const std::string& text :
       {"\0\0\0{\"n\":1}\n\0{\"n\":2}\0\n\0"s, "\0[{\"n\":1},{\"n\":2}]\0\0\0\0\0"s}) {
    const Reading reading = Read(text, "n: int8");
    EXPECT_TRUE(HasRows(reading, kFirstTwo));
    EXPECT_EQ(reading.statistics.nul_bytes, 6);
  }
}

TEST(NulPadding, IsNoJsonInAMessageOrATape) {
  for (const std::string& text : {"\0{}"s, "\036{}"s, "data: {}"s}) {
    EXPECT_TRUE(FailsWith(json::Tape::Parse(text), "expected a value"));
    EXPECT_TRUE(FailsWith(Ok(json::Decoder::Make(SchemaOf("n: int8")))->FeedMessage(text),
                          "expected a value"));
  }
}

TEST(NullRows, StandAmongObjects) {
  ExpectRows(R"([] [ null , null,{"n":1},null][null])", "n: int8", R"([{}, {}, {"n": 1}, {}, {}])");
  ExpectRows(R"([null,{"value":1}])", "value: int8", R"([{}, {"value": 1}])");
  EXPECT_TRUE(InferEveryWay(R"({"r":[null,{"n":1}]})", {.records_path = {"r"}})
                  .schema->Equals(SchemaOf("n: int64")));
  ExpectRows("[null,null,1,{},null]", "value: json",
             R"([{}, {}, {"value": "1"}, {"value": "{}"}, {}])",
             {.framing = json::Framing::kArray});
}

TEST(PlainText, IsSkippedWhateverItOpens) {
  for (const std::string text :
       {"[ERROR] failed:", "[ERROR] failed:\n\tat a.b(\"c\n\tat d[",
        "{worker-1} got:", "[WARN] items [\n  first,\n  second:", "bad input: [", "usage: run {a,",
        "\x1b[31mERROR\x1b[0m in\n  File \"a.py\", line 3:", "[42] started", "12 [main] - INFO",
        "200 \"GET /\" ok", "Traceback:\n  File \"a.py\"\n    {\"n\":9}",
        "ERROR body:\n  {\n    \"n\": 9\n  }",
        "empty:", "[2024-05-01 08:00] it's {\n'quoted' text"}) {
    const std::string log = Lines({text, R"({"n":1})", text, R"({"n":2})"}) + text;
    const Reading reading = ReadSomeWays(log, SchemaOf("n: int8"), kSkipping, log.size());
    EXPECT_TRUE(HasRows(reading, kFirstTwo)) << text;
    EXPECT_EQ(BytesOfRejects(reading), Texts(3, text));
    EXPECT_TRUE(Ok(json::InferSchema(log, kSkipping)).schema->Equals(SchemaOf("n: int64"))) << text;
  }
}

TEST(PlainText, DoesNotDecideTheFraming) {
  const Reading reading = Read("Orders\n[{\"n\":1},\n{\"n\":2}]\n2 rows\n", "n: int8", kSkipping);
  EXPECT_TRUE(HasRows(reading, kFirstTwo));
  EXPECT_EQ(BytesOfRejects(reading), (Texts{"Orders", "2 rows"}));
}

TEST(PlainText, GetsAMessageWithTheWayOut) {
  ExpectError("{}\n[INFO] done\n", "n: int8",
              "line 2, column 2: expected a value or ']', found 'INFO'; "
              "`json::Options::on_bad_row = kSkip` passes over lines that are not JSON");
  ExpectError("web-1 | {\"n\":1}\n", "n: int8",
              "line 1, column 1: expected a value, found 'web-1'; the line has text before its "
              "JSON. Cut that off, as `sed 's/^[^{]*//'` does, since "
              "`json::Options::on_bad_row = kSkip` drops the whole line");
}

TEST(CutOffArrays, KeepTheirWholeElementsWhereverTheyEnd) {
  const std::string first = "{\"r\":[{\"n\":1},\n {\"n\":2}";
  const std::string rest = R"( , {"s":"a\u00e9","l":[true,{"n":5}],"n":12)";
  json::Options options = kSkipping;
  options.records_path = {"r"};
  for (size_t length = 0; length <= rest.size(); ++length) {
    for (const std::string& end : {""s, "\r\n"s, "\0\0"s}) {
      const std::string text = first + rest.substr(0, length) + end;
      const Reading reading = ReadSomeWays(text, SchemaOf("n: int8"), options, length);
      EXPECT_TRUE(HasRows(reading, kFirstTwo)) << text;
      EXPECT_FALSE(reading.error.has_value()) << text;
      EXPECT_EQ(reading.statistics.rejected_rows, 1) << text;
    }
  }
}

TEST(CutOffArrays, GiveNoNumberThatMayHaveLostDigits) {
  const Reading reading = Read("[1,23", "value: int8",
                               {.framing = json::Framing::kArray, .on_bad_row = OnBadRow::kSkip});
  EXPECT_TRUE(HasRows(reading, R"([{"value": 1}])"));
  EXPECT_EQ(BytesOfRejects(reading), Texts{"23"});
}

}  // namespace
}  // namespace broadhead::test
