#include "broadhead/reader.h"

#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <thread>

#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>

#include "broadhead/error.h"
#include "broadhead/schema_text.h"
#include "query/plan.h"
#include "read_outcome.h"
#include "scan/adapters.h"
#include "scan/scan.h"
#include "support/check.h"
#include "support/files.h"

namespace broadhead::test {
namespace {

testing::AssertionResult Holds(const std::shared_ptr<arrow::Table>& table, std::string_view schema,
                               std::string_view rows) {
  return Same(*Ok(table->CombineChunksToBatch()), *BatchOf(Ok(ParseSchema(schema)), rows));
}

class Reader : public testing::Test {
 protected:
  Reader() {
    options.on_notice = [this](const std::string& notice) { notices.push_back(notice); };
  }

  Folder folder;
  ReadOptions options;
  Strings notices;
};

TEST_F(Reader, OneSchemaFitsAllInputsAndRowsKeepTheirOrder) {
  const std::vector<InputSource> inputs = {folder.Write("a", R"({"n":1})"),
                                           folder.Write("empty", ""),
                                           folder.Write("b", R"([{"late":"x","n":2.5}, {"n":3}])")};
  EXPECT_TRUE(Holds(Ok(ReadJson(inputs, options)), "n: double, late: string",
                    R"([{"n":1}, {"n":2.5,"late":"x"}, {"n":3}])"));
  EXPECT_TRUE(Ok(InferJsonSchema(inputs))->Equals(Ok(ParseSchema("n: double, late: string"))));
  EXPECT_EQ(notices, Strings());
}

TEST_F(Reader, RowsDoNotDependOnBatchSize) {
  const std::string input = folder.Write("in", Numbered(0, 50'000));
  const auto whole = Ok(ReadJson({input}));
  ASSERT_EQ(whole->num_rows(), 50'000);
  for (const int64_t rows : {7, 25'000, 1'000'000}) {
    options.json.batch_rows = rows;
    const auto batches = Ok(Ok(OpenJson({input}, options))->ToRecordBatches());
    EXPECT_EQ(std::ssize(batches), (50'000 + rows - 1) / rows);
    EXPECT_TRUE(Ok(arrow::Table::FromRecordBatches(batches))->Equals(*whole));
  }
}

TEST_F(Reader, MemoryDoesNotGrowWithTheInput) {
  options.threads = 2;
  options.split_bytes = 50'000;
  const std::string lines = Numbered(0, 1'000'000);
  std::string array = "[" + lines + "{}]";
  std::ranges::replace(array, '\n', ',');
  for (const std::string& text : {lines, array}) {
    arrow::ProxyMemoryPool pool(arrow::default_memory_pool());
    const auto reader = Ok(OpenJson({folder.Write("in", text)}, options, &pool));
    while (Ok(reader->Next()) != nullptr) continue;
    EXPECT_LT(pool.max_memory(), 3'000'000);
  }
}

TEST_F(Reader, APipeGivesWhatTheSameFileWould) {
  const std::string text = Numbered(0, 20'000) + R"({"late":true})";
  const std::string pipe = folder.Path("pipe");
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  std::thread feeder([&] { folder.Write("pipe", text); });
  const auto piped = ReadJson({pipe});
  feeder.join();
  EXPECT_TRUE(Ok(piped)->Equals(*Ok(ReadJson({folder.Write("file", text)}))));
}

TEST_F(Reader, RowsAddedAfterInferenceAreNotReadUnderASchemaThatLacksTheirKeys) {
  const std::string input = folder.Write("log", Numbered(0, 1));
  const auto reader = Ok(OpenJson({input}));
  std::ofstream(input, std::ios::app) << R"({"n":1,"late":true})";
  EXPECT_TRUE(Holds(Ok(reader->ToTable()), "n: int64", R"([{"n":0}])"));
}

TEST_F(Reader, AFileThatShrinksOrIsReplacedAfterInferenceIsAnError) {
  auto reader = Ok(OpenJson({folder.Write("log", Numbered(0, 2))}));
  folder.Write("log", Numbered(0, 1));
  EXPECT_TRUE(FailsWith(reader->ToTable(), "log shrank while it was being read"));

  reader = Ok(OpenJson({folder.Path("log")}));
  std::filesystem::rename(folder.Write("new", Numbered(0, 3)), folder.Path("log"));
  EXPECT_TRUE(FailsWith(reader->ToTable(), "log was replaced while it was being read"));
}

TEST_F(Reader, FieldsKeepTheirOrderAndNesting) {
  const std::string input =
      folder.Write("in", R"({"a":1,"u":{"x":2,"y":3,"z":{"p":4,"q":5}},"l":[{"k":6,"m":7}],"b":8})"
                         R"({"u":null})");
  options.fields = {{"l", "k"}, {"u", "z", "q"}, {"u", "x"}, {"u", "z"}, {"a"}};
  for (const auto unknown_keys : {json::UnknownKeys::kIgnore, json::UnknownKeys::kError}) {
    options.json.unknown_keys = unknown_keys;
    EXPECT_TRUE(Holds(Ok(ReadJson({input}, options)),
                      "a: int64, u: struct<x: int64, z: struct<p: int64, q: int64>>,"
                      "l: list<struct<k: int64, m: int64>>",
                      R"([{"a":1,"u":{"x":2,"z":{"p":4,"q":5}},"l":[{"k":6,"m":7}]}, {}])"));
  }
}

TEST_F(Reader, NoFieldsStillCountRows) {
  options.fields.clear();
  for (const char* text : {"{\"n\":1}\n{\"n\":2}", "1\n2"}) {
    const auto table = Ok(ReadJson({folder.Write("in", text)}, options));
    EXPECT_EQ(table->num_columns(), 0);
    EXPECT_EQ(table->num_rows(), 2);
  }
}

TEST_F(Reader, PruningToAColumnNamedValueDoesNotChangeWhatARowIs) {
  options.schema = Ok(ParseSchema("value: int64, unit: string"));
  options.fields = {{"value"}};
  EXPECT_TRUE(FailsWith(ReadJson({folder.Write("in", "7")}, options), "line 1"));
}

TEST_F(Reader, FieldsLeftOutNeedNotFitButMustBeJson) {
  options.schema = Ok(ParseSchema("a: int8, b: int8"));
  options.fields = {{"a"}};
  EXPECT_TRUE(Holds(Ok(ReadJson({folder.Write("in", R"({"a":1,"b":"x"})")}, options)), "a: int8",
                    R"([{"a":1}])"));
  EXPECT_TRUE(FailsWith(ReadJson({folder.Write("in", R"({"a":1,"b":tru})")}, options), "line 1"));
}

TEST_F(Reader, RowsBeforeABadOneComeBeforeItsError) {
  options.schema = Ok(ParseSchema("n: int8"));
  const auto reader = Ok(
      OpenJson({folder.Write("a", Numbered(0, 2)), folder.Write("b", Numbered(0, 200))}, options));
  EXPECT_EQ(Ok(reader->Next())->num_rows(), 2 + 128);
  for (int again = 0; again < 2; ++again) {
    const arrow::Status status = reader->Next().status();
    const DataError* error = FindDataError(status);
    ASSERT_NE(error, nullptr);
    EXPECT_EQ(error->place.source, folder.Path("b"));
    EXPECT_EQ(error->place.line, 129);
  }
}

TEST_F(Reader, WarningsAndCountsArriveOnceAsNotices) {
  options.json.on_bad_row = json::OnBadRow::kSkip;
  const std::string input = folder.Write("in", "{\"v\":1}\n{\"v\":\"a\",\"k\":1,\"k\":2}\noops\n");
  const auto reader = Ok(OpenJson({input, input}, options));
  ASSERT_EQ(notices.size(), 1);
  EXPECT_NE(notices[0].find("line 2"), std::string::npos) << notices[0];

  EXPECT_EQ(Ok(reader->ToTable())->num_rows(), 4);
  Ok(reader->Close());
  ASSERT_EQ(notices.size(), 3);
  EXPECT_TRUE(notices[1].starts_with("skipped 2 bad rows; the first is at " + input + ", line 3"))
      << notices[1];
  EXPECT_EQ(notices[2], "found 2 duplicate keys; the last value of each is kept");
}

TEST_F(Reader, BadRequestsFailAtOnce) {
  const std::string good = folder.Write("good", R"({"u":{"x":1}})");
  EXPECT_TRUE(FailsWith(OpenJson({good, folder.Path("gone\x1B")}), "gone\\u001b: No such file"));
  EXPECT_TRUE(IsUsageError(OpenJson({}).status()));
  EXPECT_TRUE(IsUsageError(OpenJson({"-", "-"}).status()));
  options.fields = {{"u", "y"}};
  EXPECT_TRUE(FailsWith(OpenJson({good}, options), "no field u.y"));
}

TEST_F(Reader, AStopEndsAWaitForInput) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  arrow::StopSource stop;
  options.stop_token = stop.token();
  std::thread stopper([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    stop.RequestStop();
  });
  EXPECT_TRUE(ReadJson({"/dev/fd/" + std::to_string(ends[0])}, options).status().IsCancelled());
  stopper.join();
  close(ends[0]);
  close(ends[1]);
}

TEST_F(Reader, OnlyFieldsThatAreReadAreWarnedOf) {
  const std::string input = folder.Write("in", R"({"a":1,"u":{"x":1,"y":[{"z":1}]}})"
                                               R"({"a":"","u":{"x":1,"y":[{"z":""}]}})");
  options.fields = {{"u", "x"}};
  Ok(ReadJson({input}, options));
  EXPECT_EQ(notices, Strings());
  options.fields = {{"u", "y"}};
  Ok(ReadJson({input}, options));
  ASSERT_EQ(notices.size(), 1);
  EXPECT_NE(notices[0].find("u.y[].z"), std::string::npos) << notices[0];
}

TEST_F(Reader, TheFilenameColumnComesLastAndCanBeReadAlone) {
  const std::vector<InputSource> inputs = {folder.Write("a", Numbered(0, 1)),
                                           folder.Write("b", Numbered(0, 2))};
  const std::string a = R"("file":")" + inputs[0].path() + "\"}";
  const std::string b = R"("file":")" + inputs[1].path() + "\"}";
  options.filename_column = "file";
  EXPECT_TRUE(Holds(Ok(ReadJson(inputs, options)), "n: int64, file: string",
                    R"([{"n":0,)" + a + R"(,{"n":0,)" + b + R"(,{"n":1,)" + b + "]"));
  options.fields = {{"file"}};
  EXPECT_TRUE(
      Holds(Ok(ReadJson(inputs, options)), "file: string", "[{" + a + ",{" + b + ",{" + b + "]"));
  options.filename_column = "n";
  EXPECT_TRUE(FailsWith(ReadJson(inputs, options), "already have a column n"));
}

TEST_F(Reader, AfterASampleALateKeyOrTypeIsABadRow) {
  const std::vector<InputSource> inputs = {
      folder.Write("a", Numbered(0, 2)),
      folder.Write("b", Numbered(0, 1) + R"({"n":1,"late":1} {"n":"2"} {"n":3})")};
  options.infer_rows = 3;
  EXPECT_TRUE(FailsWith(ReadJson(inputs, options), "b, line 2"));
  EXPECT_TRUE(FailsWith(ReadJson(inputs, options),
                        "sample of 3 rows, so raise or drop `ReadOptions::infer_rows`"));
  options.json.on_bad_row = json::OnBadRow::kSkip;
  EXPECT_EQ(Ok(ReadJson(inputs, options))->num_rows(), 4);
  ASSERT_EQ(notices.size(), 1);
  EXPECT_TRUE(notices[0].starts_with("skipped 2 bad rows")) << notices[0];
  EXPECT_NE(notices[0].find("sample of 3 rows"), std::string::npos) << notices[0];
  options.infer_rows = 4;
  EXPECT_EQ(Ok(InferJsonSchema(inputs, options))->field_names(), (Strings{"n", "late"}));
}

TEST_F(Reader, AFailureInTheRejectHandlerEndsTheReading) {
  options.json.on_bad_row = json::OnBadRow::kSkip;
  options.on_reject = [](const json::Reject& reject) {
    return arrow::Status::IOError(reject.bytes);
  };
  EXPECT_TRUE(FailsWith(ReadJson({folder.Write("in", "{}\noops\n")}, options), "oops"));
  EXPECT_TRUE(
      FailsWith(ReadJson({folder.Write("in", Numbered(0, 1) + "oops\n")}, options), "oops"));
}

std::unique_ptr<scan::Scan> OpenScan(const std::vector<InputSource>& inputs,
                                     const ReadOptions& options, const scan::Consumer& consumer) {
  return Ok(scan::Scan::Open(Ok(fs::FindInputs(inputs, {})), options, consumer,
                             arrow::default_memory_pool()));
}

TEST_F(Reader, AWishForFewRowsGrowsTheSampleOnlyAsFarAsItMust) {
  const std::string input = folder.Write(
      "in", Numbered(0, 2000) + R"({"a":1})" + Numbered(0, 40'000) + R"({"b":1})" + Numbered(0, 1));
  options.json.on_bad_row = json::OnBadRow::kNull;
  scan::Consumer consumer = query::ReadingFields(options.fields);
  consumer.restart = scan::Consumer::Restart::kAnyTime;
  consumer.limit = 10;
  consumer.drops_rows = true;
  consumer.bind = [bind = consumer.bind](const auto& schema, bool) {
    scan::Stages stages = Ok(bind(schema, false));
    stages.filter = Ok(Ok(ParseExpression("FALSE")).BindCondition(*schema));
    return stages;
  };
  int64_t rows_read = 0;
  options.on_progress = [&](const ReadProgress& progress) {
    if (progress.phase == ReadProgress::Phase::kDecoding) rows_read = progress.rows;
  };
  const auto rows = OpenScan({input}, options, consumer);
  for (const int64_t rows_that_fit : {2000, 42'001}) {
    EXPECT_TRUE(std::holds_alternative<scan::SchemaChange>(Ok(rows->Next())));
    EXPECT_EQ(rows_read, rows_that_fit);
  }
  EXPECT_TRUE(std::holds_alternative<scan::EndOfScan>(Ok(rows->Next())));
  EXPECT_EQ(rows->schema()->field_names(), (Strings{"n", "a", "b"}));
  EXPECT_EQ(notices, Strings());
}

TEST_F(Reader, InputsShareTheSchemaAndTheNoticesAndKeepTheirRowsApart) {
  options.json.on_bad_row = json::OnBadRow::kSkip;
  scan::Consumer consumer = query::ReadingFields(options.fields);
  consumer.keeps_inputs_apart = true;
  const auto rows = OpenScan({folder.Write("a", "{\"a\":1}\nx"), folder.Write("b", "{\"b\":2}\nx")},
                             options, consumer);
  for (size_t input = 0; const char* expected : {R"([{"a":1}])", R"([{"b":2}])"}) {
    const auto step = std::get<scan::Rows>(Ok(rows->Next()));
    EXPECT_EQ(step.input, input++);
    EXPECT_TRUE(Holds(Ok(arrow::Table::FromRecordBatches({step.encoded.rows})),
                      "a: int64, b: int64", expected));
  }
  EXPECT_TRUE(std::holds_alternative<scan::EndOfScan>(Ok(rows->Next())));
  ASSERT_EQ(notices.size(), 1);
  EXPECT_TRUE(notices[0].starts_with("skipped 2 bad rows")) << notices[0];
}

TEST_F(Reader, ALivePipeGivesRowsWhileItIsOpen) {
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  const auto send = [&](std::string_view text) {
    ASSERT_EQ(write(ends[1], text.data(), text.size()), std::ssize(text));
  };
  send(Numbered(0, 2));
  scan::Consumer consumer = query::ReadingFields(options.fields);
  consumer.is_live = true;
  const auto reader =
      scan::ToReader(OpenScan({"/dev/fd/" + std::to_string(ends[0])}, options, consumer));
  EXPECT_EQ(Ok(reader->Next())->num_rows(), 2);
  send(Numbered(0, 3) + R"({"n":)");
  EXPECT_EQ(Ok(reader->Next())->num_rows(), 3);
  send("1}\n{\"late\":1}\n");
  EXPECT_EQ(Ok(reader->Next())->num_rows(), 1);
  EXPECT_TRUE(FailsWith(reader->Next(), "line 7"));
  EXPECT_TRUE(FailsWith(reader->Next(), "sample of 2 rows, so give `ReadOptions::schema`"));
  close(ends[0]);
  close(ends[1]);
}

}  // namespace
}  // namespace broadhead::test
