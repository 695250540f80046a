// The options and the push decoder of the C interface.

#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include <arrow/type.h>

#include "base/concat.h"
#include "broadhead/schema_text.h"
#include "c/calls.h"

namespace broadhead::test {
namespace {

CDecoder NewDecoder(Settings settings) { return Ok(DecoderOf(Ok(OptionsOf(settings)))); }

const BroadheadError* Feed(const CDecoder& decoder, std::string_view text) {
  size_t used = 0;
  return broadhead_decoder_feed(decoder.get(), text.data(), text.size(), &used);
}

testing::AssertionResult Flushes(const CDecoder& decoder, std::string_view schema,
                                 std::string_view rows) {
  CArray batch;
  Ok(Called(broadhead_decoder_flush(decoder.get(), &batch.type, &batch.array)));
  return Same(*batch.ImportBatch(), *BatchOf(Ok(ParseSchema(schema)), rows));
}

TEST(CDecoder, StopsAtAFullBatchAndKeepsAPartialRecord) {
  const CDecoder decoder = NewDecoder({{"schema", "n: int8"}, {"batch_rows", "2"}});
  const std::string_view text = R"({"n":1} {"n":2,"m":0} {"n":3)";
  size_t used = 0;
  Ok(Called(broadhead_decoder_feed(decoder.get(), text.data(), text.size(), &used)));
  EXPECT_TRUE(broadhead_decoder_is_full(decoder.get()));
  EXPECT_TRUE(Flushes(decoder, "n: int8", R"([{"n":1}, {"n":2}])"));
  Ok(Called(Feed(decoder, text.substr(used))));
  EXPECT_FALSE(broadhead_decoder_is_between_records(decoder.get()));
  EXPECT_TRUE(Flushes(decoder, "n: int8", "[]"));
  Ok(Called(Feed(decoder, {})));
  Ok(Called(Feed(decoder, "4}")));
  Ok(Called(broadhead_decoder_finish(decoder.get())));
  EXPECT_TRUE(Flushes(decoder, "n: int8", R"([{"n":34}])"));
  EXPECT_EQ(broadhead_decoder_statistics(decoder.get())->rows, 3);
  EXPECT_EQ(broadhead_decoder_statistics(decoder.get())->ignored_keys, 1);
}

TEST(CDecoder, CountsTheNulBytesThatItPassesOver) {
  const CDecoder decoder = NewDecoder({{"schema", "n: int8"}});
  Ok(Called(Feed(decoder, "{}\n" + std::string(3, '\0') + "{}\n")));
  Ok(Called(broadhead_decoder_finish(decoder.get())));
  EXPECT_EQ(broadhead_decoder_statistics(decoder.get())->nul_bytes, 3);
}

TEST(CDecoder, OnlyReadsItsSchemaAndItsBatchesOutliveIt) {
  const auto schema = Ok(ParseSchema("j: json, l: list<string>"));
  Owned<ArrowSchema> exported;
  Ok(arrow::ExportSchema(*schema, &exported));
  CArray batch;
  {
    const COptions options = Ok(OptionsOf({}));
    Ok(Called(broadhead_options_set_schema(options.get(), &exported)));
    const CDecoder decoder = Ok(DecoderOf(options));
    Ok(Called(Feed(decoder, R"({"j":[1],"l":["a"]})")));
    Ok(Called(broadhead_decoder_flush(decoder.get(), nullptr, &batch.array)));
  }
  const auto rows = Ok(arrow::ImportRecordBatch(&batch.array, &exported));
  EXPECT_TRUE(rows->schema()->Equals(*schema));
  EXPECT_TRUE(Same(*rows->column(1), *ArrayOf(schema->field(1)->type(), R"([["a"]])")));
}

TEST(CDecoder, AnErrorHasItsPlaceAndStaysUntilAReset) {
  const CDecoder decoder = NewDecoder({{"schema", "l: list<int8>"}});
  const CError error(Feed(decoder, "{\"l\":[1]}\n{\"l\":[2,300]}\n"));
  ASSERT_NE(error, nullptr);
  EXPECT_EQ(std::tuple(error->line, error->column, error->offset), std::tuple(2, 9, 18));
  EXPECT_STREQ(error->field, "l[1]");
  EXPECT_STREQ(error->source, "");
  EXPECT_TRUE(IsError(Feed(decoder, "{}"), BROADHEAD_ERROR_DATA, error->message));
  Ok(Called(broadhead_decoder_reset(decoder.get())));
  Ok(Called(Feed(decoder, "{} {")));
  EXPECT_TRUE(IsError(broadhead_decoder_finish(decoder.get()), BROADHEAD_ERROR_DATA, "line 1"));
  EXPECT_TRUE(Flushes(decoder, "l: list<int8>", R"([{"l":[1]}, {}])"));
}

TEST(CDecoder, TellsOfASchemaThatMatchesNothing) {
  const CDecoder decoder = NewDecoder({{"schema", "n: int8"}});
  Ok(Called(Feed(decoder, R"({"data":[{"n":1}]})")));
  EXPECT_TRUE(IsError(broadhead_decoder_check_schema(decoder.get()), BROADHEAD_ERROR_DATA,
                      "`records` = \"data\""));
}

TEST(CDecoder, ReportsTheRejectsOfMessages) {
  const COptions options = Ok(OptionsOf({{"schema", "n: int8"}, {"on_bad_row", "null"}}));
  std::vector<std::string> heard;
  const auto hear = [](void* context, const BroadheadReject* reject) {
    static_cast<std::vector<std::string>*>(context)->push_back(
        Concat(std::to_string(reject->message_index), reject->row_kept ? " kept " : " dropped ",
               std::string_view(reject->bytes, reject->size), reject->error->field));
  };
  broadhead_options_on_reject(options.get(), hear, &heard);
  const CDecoder decoder = Ok(DecoderOf(options));
  for (const std::string_view message : {R"({"n":1})", R"({"n":)", R"({"n":[]})"}) {
    Ok(Called(broadhead_decoder_feed_message(decoder.get(), message.data(), message.size())));
  }
  EXPECT_TRUE(Flushes(decoder, "n: int8", R"([{"n":1}, {}])"));
  EXPECT_EQ(heard, (std::vector<std::string>{R"(1 dropped {"n":)", R"(2 kept {"n":[]}n)"}));
}

TEST(CDecoder, CatchesWhatAHandlerThrowsAndGivesNoRowsAfterTheLostOnes) {
  for (const BroadheadRejectHandler handler :
       {+[](void*, const BroadheadReject*) { throw std::runtime_error("an exception"); },
        // NOLINTNEXTLINE(bugprone-std-exception-baseclass): a caller may throw anything.
        +[](void*, const BroadheadReject*) { throw 1; }}) {
    const COptions options = Ok(OptionsOf({{"schema", "n: int8"}, {"on_bad_row", "skip"}}));
    broadhead_options_on_reject(options.get(), handler, nullptr);
    const CDecoder decoder = Ok(DecoderOf(options));
    Ok(Called(Feed(decoder, R"({"n":1} {"n":[]})")));
    CArray batch;
    EXPECT_TRUE(IsError(broadhead_decoder_flush(decoder.get(), &batch.type, &batch.array),
                        BROADHEAD_ERROR_OTHER, "an exception"));
    EXPECT_TRUE(batch.type.release == nullptr && batch.array.release == nullptr);
    EXPECT_TRUE(IsError(Feed(decoder, "{}"), BROADHEAD_ERROR_USAGE, "lost rows"));
  }
}

TEST(CDecoder, WithoutASchemaWidensOneAndTellsOfFieldsLeftAsText) {
  const COptions options = Ok(OptionsOf({{"mixed", "string"}}));
  std::string heard;
  const auto hear = [](void* context, const char* notice) {
    static_cast<std::string*>(context)->append(notice);
  };
  broadhead_options_on_notice(options.get(), hear, &heard);
  const CDecoder decoder = Ok(DecoderOf(options));
  Ok(Called(Feed(decoder, "{\"size\":1}\n")));
  EXPECT_TRUE(Flushes(decoder, "size: int64", R"([{"size":1}])"));
  EXPECT_EQ(heard, "");
  Ok(Called(Feed(decoder, "{\"size\":\"big\",\"b\":true}\n")));
  EXPECT_TRUE(Flushes(decoder, "size: string, b: bool", R"([{"size":"big","b":true}])"));
  EXPECT_NE(heard.find("size"), std::string::npos);
}

TEST(COptions, EachReachesTheDecoder) {
  const auto decodes = [](Settings settings, std::string_view text, std::string_view schema,
                          std::string_view rows) {
    const CDecoder decoder = NewDecoder(settings);
    Ok(Called(Feed(decoder, text)));
    Ok(Called(broadhead_decoder_finish(decoder.get())));
    return Flushes(decoder, schema, rows);
  };
  EXPECT_TRUE(decodes({{"records", "a.b"}, {"null_values", "-,?"}},
                      R"({"a":{"b":[{"n":"?"},{"n":1}]}})", "n: int64", R"([{}, {"n":1}])"));
  EXPECT_TRUE(decodes({{"framing", "array"}}, "[1]", "value: int64", R"([{"value":1}])"));
  EXPECT_TRUE(decodes({{"framing", "keyed"}}, R"({"a":{"n":1}})", "key: string, n: int64",
                      R"([{"key":"a","n":1}])"));
  EXPECT_TRUE(decodes({{"framing", "events"}}, "data: {\"n\":1}\n", "n: int64", R"([{"n":1}])"));
  EXPECT_TRUE(decodes({{"schema", "b: binary"}, {"binary", "hex"}}, R"({"b":"4142"})", "b: binary",
                      R"([{"b":"AB"}])"));
  EXPECT_TRUE(decodes({{"invalid_text", "replace"}}, "{\"s\":\"\xFF\"}", "s: string",
                      R"([{"s":"\ufffd"}])"));
  EXPECT_TRUE(decodes({{"infer_timestamps", "false"}}, R"({"t":"2030-01-02T03:04:05"})",
                      "t: string", R"([{"t":"2030-01-02T03:04:05"}])"));

  const auto refuses = [](const char* name, const char* value, std::string_view text) {
    const CDecoder decoder = NewDecoder({{"schema", "x: double"}, {name, value}});
    return IsError(Feed(decoder, text), BROADHEAD_ERROR_DATA, "line 1");
  };
  EXPECT_TRUE(refuses("strict", "true", "{\"x\":NaN}\n"));
  EXPECT_TRUE(refuses("unknown", "error", "{\"y\":1}\n"));
  EXPECT_TRUE(refuses("max_depth", "2", "{\"y\":[[]]}\n"));
  EXPECT_TRUE(refuses("max_record_bytes", "5", "{\"x\":1}\n"));
}

TEST(COptions, ABadOneIsRefusedByName) {
  const COptions options = Ok(OptionsOf({}));
  const auto refuses = [&](const char* name, const char* value, std::string_view words) {
    return IsError(broadhead_options_set(options.get(), name, value), BROADHEAD_ERROR_USAGE, words);
  };
  EXPECT_TRUE(refuses("colour", "red", "there is no option `colour`"));
  EXPECT_TRUE(refuses("binary", "HEX", R"(`binary` takes "base64" or "hex", not "HEX")"));
  for (const char* const count : {"", "0", "1x", "4294967297", "99999999999999999999"}) {
    EXPECT_TRUE(refuses("max_depth", count, "an integer from 1 to 2147483647"));
  }
  EXPECT_TRUE(refuses("limit", "-1", "an integer from 0 up"));
  EXPECT_TRUE(refuses("schema", "n: int7", "int7"));
  EXPECT_TRUE(refuses("where", nullptr, "`value` must not be NULL"));
  const ArrowSchema released{};
  EXPECT_TRUE(IsError(broadhead_options_set_schema(options.get(), &released), BROADHEAD_ERROR_USAGE,
                      "released"));
  Ok(DecoderOf(options));

  EXPECT_TRUE(
      FailsWith(DecoderOf(Ok(OptionsOf({{"limit", "1"}}))), "`limit` is only for the file"));
  EXPECT_TRUE(FailsWith(DecoderOf(Ok(OptionsOf({{"unknown", "infer"}}))), "only for the file"));
}

}  // namespace
}  // namespace broadhead::test
