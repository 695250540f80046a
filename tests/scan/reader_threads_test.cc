// Threads, splits and guesses are shortcuts: each must give what one decoder gives for the whole.

#include <random>

#include <arrow/array/array_binary.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <arrow/util/thread_pool.h>

#include "broadhead/json/writer.h"
#include "broadhead/reader.h"
#include "broadhead/schema_text.h"
#include "broadhead/split.h"
#include "read_outcome.h"
#include "support/check.h"
#include "support/files.h"
#include "support/warnings.h"

namespace broadhead::test {
namespace {

using json::OnBadRow;

enum class Layout { kLines, kPretty, kUnindented, kArray, kArrayALine, kEnvelope, kValues };
constexpr int kLayouts = 7;

struct Document {
  std::string text;
  int64_t records = 0;
  Layout layout = Layout::kLines;
};

class RandomDocuments {
 public:
  explicit RandomDocuments(uint64_t seed) : random_(seed) {}

  int Below(int limit) { return static_cast<int>(random_() % limit); }

  template <typename T>
  T OneOf(std::initializer_list<T> choices) {
    return choices.begin()[Below(static_cast<int>(choices.size()))];
  }

  Document Make(Layout layout, bool dirty) {
    Document document{
        .text = Below(8) == 0 ? "\n\n\n" : "", .records = Below(60), .layout = layout};
    std::string& text = document.text;
    const std::string end = OneOf({"\n", "\n", "\r\n"});
    const bool in_array = layout == Layout::kArray || layout == Layout::kEnvelope;
    if (layout == Layout::kEnvelope) text += "{\"items\":" + end;
    if (in_array) text += "[" + end;
    for (int id = 0; id < document.records; ++id) {
      std::string record = Record(id, layout, end);
      if (dirty && id > 0 && Below(8) == 0)
        record.resize(1 + Below(std::max<int>(record.size() - 1, 1)));
      if (layout == Layout::kArrayALine) record.insert(0, "[").append("]");
      text.append(record).append(in_array && id + 1 < document.records ? "," : "").append(end);
      if (Below(10) == 0) text += end;
    }
    if (in_array) text += layout == Layout::kEnvelope ? "]}" : "]";
    if (text.ends_with('\n') && Below(3) == 0) text.pop_back();
    return document;
  }

 private:
  // Where lines break inside it, one of them would pass for a record.
  std::string Record(int id, Layout layout, const std::string& end) {
    if (layout == Layout::kValues && Below(2) == 0) return "[" + std::to_string(id) + "]";
    std::string gap;
    if (layout == Layout::kPretty) gap = end + "  ";
    if (layout == Layout::kUnindented) gap = end;
    const std::string value = Below(12) > 0 ? "7" : OneOf({"\"x\"", "2.5", "null", "300"});
    return "{" + gap + "\"id\":" + std::to_string(id) + ",\"v\":" + value +
           (Below(20) == 0 ? ",\"v\":1,\"rare\":true" : "") + ",\"o\":" + gap + "{\"id\":-1}" +
           (gap.empty() ? "" : end) + "}";
  }

  std::mt19937_64 random_;
};

class ReaderThreads : public testing::Test {
 protected:
  ReaderThreads() { Ok(arrow::SetCpuThreadPoolCapacity(4)); }
  ~ReaderThreads() override { EXPECT_TRUE(arrow::SetCpuThreadPoolCapacity(capacity_).ok()); }

  static ReadOptions RandomOptions(RandomDocuments& random, Layout layout) {
    ReadOptions options;
    options.json.on_bad_row = random.OneOf({OnBadRow::kFail, OnBadRow::kSkip, OnBadRow::kNull});
    if (layout == Layout::kEnvelope) options.json.records_path = {"items"};
    if (random.Below(2) == 0) {
      options.schema =
          Ok(ParseSchema(layout == Layout::kValues ? "value: json" : "id: int64, v: int8"));
    }
    return options;
  }

  Folder folder;

 private:
  int capacity_ = arrow::GetCpuThreadPoolCapacity();
};

TEST_F(ReaderThreads, AnyThreadsSplitsAndBatchesGiveWhatOneDecoderGives) {
  for (int seed = 0; seed < 500 && !HasFailure(); ++seed) {
    RandomDocuments random(seed);
    const Document document = random.Make(Layout{seed % kLayouts}, /*dirty=*/random.Below(2) == 0);
    const std::string path =
        folder.Write("in", seed % 3 == 0 ? Gzipped(document.text) : document.text);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + document.text);
    ReadOptions options = RandomOptions(random, document.layout);
    const Outcome expected = DecodeWhole(document.text, path, options);
    const Strings notices = Stream({path}, options).notices;
    for (const std::string& warning : expected.notices)
      EXPECT_EQ(std::ranges::count(notices, warning), 1);

    for (const int threads : {1, 2, 4}) {
      options.threads = threads;
      options.split_bytes = random.OneOf({7, 40, 100, 400});
      options.json.batch_rows = random.OneOf({1, 3, 1000});
      const Outcome actual = Stream({path}, options);
      ExpectSame(actual, expected);
      EXPECT_EQ(actual.notices, notices);
    }
    if (expected.status.ok()) {
      const Outcome table = ToTable({path}, options);
      ExpectSame(table, expected);
      EXPECT_EQ(table.notices, notices);
    } else {
      EXPECT_EQ(ToTable({path}, options).status.ToString(), expected.status.ToString());
    }
  }
}

TEST_F(ReaderThreads, EachRecordIsARowOrAReject) {
  for (int seed = 0; seed < 50; ++seed) {
    RandomDocuments random(seed);
    ReadOptions options = RandomOptions(random, Layout::kLines);
    options.json.on_bad_row = OnBadRow::kSkip;
    options.split_bytes = 1 + random.Below(300);
    Strings paths;
    int64_t records = 0;
    for (int file = 0; file < 5; ++file) {
      const Document document = random.Make(Layout::kLines, /*dirty=*/true);
      records += document.records;
      paths.push_back(folder.Write(std::to_string(file),
                                   random.Below(2) == 0 ? Gzipped(document.text) : document.text));
    }
    ReadProgress last;
    options.on_progress = [&](const ReadProgress& progress) { last = progress; };
    const Outcome outcome = Stream(paths, options);
    Ok(outcome.status);
    EXPECT_EQ(outcome.rows() + outcome.dropped_rows, records) << seed;
    EXPECT_EQ(last.rows, outcome.rows());
    EXPECT_EQ(last.rejected_rows, outcome.dropped_rows);
    EXPECT_EQ(last.stored_bytes, last.total_stored_bytes);
    options.threads = 1;
    ExpectSame(outcome, Stream(paths, options));
  }
}

TEST_F(ReaderThreads, AnArrayOnOneLineIsSplitLikeLines) {
  for (int seed = 0; seed < 300 && !HasFailure(); ++seed) {
    RandomDocuments random(seed);
    const Layout layout = seed % 2 == 0 ? Layout::kArray : Layout::kEnvelope;
    std::string text = random.Make(layout, /*dirty=*/random.Below(3) == 0).text;
    std::erase_if(text, [](char byte) { return byte == '\n' || byte == '\r'; });
    // Text and nested items that look like a place between records.
    for (size_t at = 0; (at = text.find("-1}", at)) != std::string::npos; at += 3) {
      if (random.Below(3) == 0)
        text.insert(at + 2,
                    random.OneOf({R"(,"s":"},{\"id\":1},{")", R"(,"l":[{"id":1},{"id":2}])"}));
    }
    if (layout == Layout::kArray && random.Below(6) == 0) text += "\n" + std::string(text);
    const std::string path = folder.Write("in", seed % 3 == 0 ? Gzipped(text) : text);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + text);
    ReadOptions options = RandomOptions(random, layout);
    const Outcome expected = DecodeWhole(text, path, options);
    for (const int threads : {1, 2, 4}) {
      options.threads = threads;
      options.split_bytes = random.OneOf({7, 40, 100, 400});
      const Outcome actual = Stream({path}, options);
      if (actual.status.ok() || !actual.batches.empty()) ExpectSame(actual, expected);
      EXPECT_EQ(actual.status.ToString(), expected.status.ToString());
    }
  }
}

TEST_F(ReaderThreads, SmallFilesShareBatchesAndKeepTheirOwnRejects) {
  for (int seed = 0; seed < 30 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomDocuments random(seed);
    ReadOptions options;
    options.schema = Ok(ParseSchema("id: int64, v: int8"));
    options.json.on_bad_row = random.OneOf({OnBadRow::kSkip, OnBadRow::kNull});
    Strings paths;
    Outcome expected;
    for (int file = 0; file < 20; ++file) {
      const Layout layout = random.OneOf({Layout::kLines, Layout::kLines, Layout::kPretty});
      const bool dirty = layout == Layout::kLines && random.Below(4) == 0;
      const std::string text = random.Make(layout, dirty).text;
      paths.push_back(folder.Write(std::to_string(file), file % 3 == 0 ? Gzipped(text) : text));
      const Outcome alone = DecodeWhole(text, paths.back(), options);
      expected.batches.push_back(alone.batches[0]);
      std::ranges::copy(alone.rejects, std::back_inserter(expected.rejects));
      std::ranges::copy(alone.rejected_bytes, std::back_inserter(expected.rejected_bytes));
    }
    options.split_bytes = random.OneOf({20'000, 1'000'000});
    options.json.batch_rows = random.OneOf({7, 1000});
    ExpectSame(Stream(paths, options), expected);
  }

  Strings paths;
  for (int file = 0; file < 50; ++file)
    paths.push_back(folder.Write(std::to_string(file), Numbered(file, file + 1)));
  const Outcome clean = Stream(paths, {});
  ASSERT_EQ(clean.batches.size(), 1);
  EXPECT_EQ(clean.rows(), 50);
}

TEST_F(ReaderThreads, NeedsNoFreeThreadInThePool) {
  Ok(arrow::SetCpuThreadPoolCapacity(1));
  const std::string text = Numbered(0, 5000);
  const Strings paths = {folder.Write("a", text), folder.Write("b", Gzipped(text))};
  ReadOptions options;
  options.threads = 4;
  options.split_bytes = 1000;
  const auto read = [&] { return ReadJson({paths.begin(), paths.end()}, options); };
  EXPECT_EQ(Ok(read())->num_rows(), 10'000);
  EXPECT_EQ(Ok(Ok(arrow::internal::GetCpuThreadPool()->Submit(read)).result())->num_rows(), 10'000);
}

TEST_F(ReaderThreads, AReaderThatIsDroppedEarlyLeavesNoMemoryInUse) {
  const std::string text = Numbered(0, 50'000);
  const Strings paths = {folder.Write("a", Gzipped(text)), folder.Write("b", text)};
  ReadOptions options;
  options.split_bytes = 10'000;
  arrow::ProxyMemoryPool pool(arrow::default_memory_pool());
  EXPECT_NE(Ok(Ok(OpenJson({paths.begin(), paths.end()}, options, &pool))->Next()), nullptr);
  EXPECT_EQ(pool.bytes_allocated(), 0);
}

TEST_F(ReaderThreads, LittleTextUnderManyColumnsStaysInBoundedMemory) {
  arrow::FieldVector fields;
  for (int i = 0; i < 500; ++i) fields.push_back(arrow::field(std::to_string(i), arrow::int64()));
  ReadOptions options;
  fields[0] = fields[0]->WithName("n");
  options.schema = arrow::schema(fields);
  options.threads = 2;
  options.split_bytes = 400'000;
  arrow::ProxyMemoryPool pool(arrow::default_memory_pool());
  const auto reader = Ok(OpenJson({folder.Write("in", Numbered(0, 120'000))}, options, &pool));
  int64_t rows = 0;
  while (const auto batch = Ok(reader->Next())) rows += batch->num_rows();
  EXPECT_EQ(rows, 120'000);
  EXPECT_LT(pool.max_memory(), rows * 500 * 8 * 2 / 3);
}

using Splits = ReaderThreads;

TEST_F(Splits, HoldEachRecordOnceWhereverTheyFall) {
  size_t most_splits = 0;
  for (int seed = 0; seed < 300 && !HasFailure(); ++seed) {
    RandomDocuments random(seed);
    const Document document = random.Make(Layout{seed % kLayouts}, /*dirty=*/random.Below(2) == 0);
    const std::string path =
        folder.Write("in", seed % 10 == 0 ? Gzipped(document.text) : document.text);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + document.text);
    ReadOptions options = RandomOptions(random, document.layout);
    Outcome expected = DecodeWhole(document.text, path, options);
    const auto splits = Ok(PlanSplits({path}, 1 + random.Below(200), options));
    most_splits = std::max(most_splits, splits.size());
    options.split_bytes = random.OneOf({30, 1000});

    if (options.schema == nullptr) {
      if (!expected.status.ok()) continue;
      const auto summary = Ok(SummarizeSplit(splits[0], options));
      for (size_t i = 1; i < splits.size(); ++i)
        Ok(summary->Merge(*Ok(SummarizeSplit(splits[i], options))));
      const json::Inference inference = Ok(summary->Infer());
      EXPECT_EQ(WarningsOf(inference), expected.notices);
      options.schema = inference.schema;
      options.json = inference.ForDecoding(options.json);
    }
    Outcome actual;
    for (const Split& split : splits) {
      if (actual.status.ok()) actual.Drain(OpenSplit(split, actual.Listening(options)));
    }
    for (DataError& error : expected.rejects) error.place.line = error.place.column = 0;
    if (const DataError* found = FindDataError(expected.status)) {
      DataError error = *found;
      error.place.line = error.place.column = 0;
      expected.status = error.ToStatus();
    }
    ExpectSame(actual, expected);
  }
  EXPECT_GT(most_splits, 3);
}

TEST_F(Splits, DoNotEndWhileLinesMayStillBelongToABrokenRecord) {
  ReadOptions options;
  options.schema = Ok(ParseSchema("n: int8"));
  options.json.on_bad_row = OnBadRow::kSkip;
  for (const char* like_an_inside : {" {}\n", "\"a\"\n", "{\r\"n\":3}\n"}) {
    std::string text = "{\"n\":1}\n{\n\"n\": [oops\n";
    for (int i = 0; i < 20; ++i) text += i == 10 ? like_an_inside : "{}\n";
    const std::string path = folder.Write("in", text + "]}\n{\"n\":2}\n");
    int64_t rows = 0;
    for (const Split& split : Ok(PlanSplits({path}, 1, options)))
      rows += Ok(Ok(OpenSplit(split, options))->ToTable())->num_rows();
    EXPECT_EQ(rows, 2) << like_an_inside;
  }
}

TEST_F(Splits, AllHaveTheRowShapeThatOneReaderWouldFind) {
  ReadOptions typed;
  typed.schema = Ok(ParseSchema("value: json"));
  const auto values_of = [&](const Strings& texts, const ReadOptions& planning) {
    std::vector<InputSource> inputs;
    for (const std::string& text : texts)
      inputs.emplace_back(folder.Write(std::to_string(inputs.size()), text));
    std::string values;
    for (const Split& split : Ok(PlanSplits(inputs, 4, planning))) {
      for (const auto& batch : Ok(Ok(OpenSplit(split, typed))->ToRecordBatches())) {
        const auto rows = Ok(json::ToJson(*batch->column(0)));
        for (const auto text : *rows) values.append(*text) += ' ';
      }
    }
    return values;
  };
  for (const ReadOptions& planning : {ReadOptions(), typed}) {
    EXPECT_EQ(values_of({"", "7", R"({"a":1})"}, planning), R"(7 {"a":1} )");
    EXPECT_EQ(values_of({R"({"value":1})", "[2]"}, planning), "1 2 ");
  }
  EXPECT_EQ(values_of({"{}\n{}\n{}\n{}\n{}\n{}\n"}, typed), "{} {} {} {} {} {} ");
  EXPECT_EQ(values_of({"{}", R"({"value":1})"}, typed), "null 1 ");
}

TEST_F(Splits, OneThatIsWrongFailsAndNamesTheWayOut) {
  const std::string path = folder.Write("in", "{\n\"n\":\n{\"n\":1}\n  }\n{\"n\":2}\n");
  ReadOptions options;
  options.schema = Ok(ParseSchema("n: json"));
  options.json.on_bad_row = OnBadRow::kSkip;
  const auto read = [&](const Split& split) { return Ok(OpenSplit(split, options))->ToTable(); };
  EXPECT_TRUE(
      FailsWith(read({path, 0, 7}),
                "byte 7: the split does not end between records; plan with split_bytes = 0"));
  EXPECT_TRUE(FailsWith(SummarizeSplit({path, 0, 7}, options), "does not end between records"));
  EXPECT_TRUE(FailsWith(read({path, 3}), "byte 3: the split does not start between records"));
  EXPECT_TRUE(FailsWith(read({path, 15}), "does not start between records"));
  EXPECT_TRUE(FailsWith(read({path, 19, 99}), "is not the file that the split was planned for"));
  EXPECT_EQ(Ok(read({path, 19}))->num_rows(), 1);
  EXPECT_EQ(Ok(PlanSplits({path}, 0)), std::vector<Split>{{path}});
  EXPECT_TRUE(IsUsageError(OpenSplit({path}, {}).status()));
  EXPECT_TRUE(IsUsageError(OpenSplit({path, 5, 2}, options).status()));
  EXPECT_TRUE(IsUsageError(PlanSplits({"-"}, 1).status()));
}

}  // namespace
}  // namespace broadhead::test
