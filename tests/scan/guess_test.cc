// A schema guessed from the first block is a shortcut: it must end as that of all rows.

#include <filesystem>
#include <fstream>
#include <random>

#include "read_outcome.h"
#include "scan/json/validation_cache.h"
#include "support/files.h"

namespace broadhead::test {
namespace {

using json::OnBadRow;

class Guess : public testing::Test {
 protected:
  /// A letter for each pass that reading `text` to a table takes: 'd' decodes and 'i' infers.
  std::string Passes(const std::string& text) {
    std::string phases;
    int64_t bytes = INT64_MAX;
    ReadOptions options;
    options.on_progress = [&](const ReadProgress& progress) {
      const char phase = progress.phase == ReadProgress::Phase::kInferring ? 'i' : 'd';
      if (std::exchange(bytes, progress.json_bytes) > progress.json_bytes ||
          !phases.ends_with(phase))
        phases += phase;
    };
    Ok(ReadJson({folder.Write("in", text)}, options));
    return phases;
  }

  Folder folder;
};

TEST_F(Guess, NeverChangesTheResult) {
  const Strings late = {R"({"n":1,"late":1})",
                        R"({"n":1.5})",
                        R"({"n":"x"})",
                        R"({"n":"7"})",
                        R"({"n":18446744073709551615})",
                        R"({"n":[1]})",
                        "5",
                        R"({"n":)"};
  // Past the first block, with a warning and a reject inside that.
  const std::string start = "{\"m\":1}\n{\"m\":[]}\n{\"n\":1}\n" + std::string(1 << 20, ' ');
  Strings texts;
  std::string every_block;
  for (const std::string& record : late) {
    texts.push_back(
        (start + Numbered(0, 100)).append(record).append("\n").append(Numbered(0, 100)));
    if (record != "5") every_block += record + "\n" + Numbered(0, 100);
  }
  texts.push_back(start + every_block);
  texts.push_back(start + Numbered(0, 100));
  for (const std::string& text : texts) {
    for (const OnBadRow on_bad_row : {OnBadRow::kFail, OnBadRow::kSkip, OnBadRow::kNull}) {
      const std::string path =
          folder.Write("in", (on_bad_row == OnBadRow::kFail ? "" : "oops\n") + text);
      SCOPED_TRACE(text.substr(start.size()));
      ReadOptions options;
      options.json.on_bad_row = on_bad_row;
      options.split_bytes = 100'000;
      const Outcome expected = Stream({path}, options);
      const Outcome actual = ToTable({path}, options);
      EXPECT_EQ(actual.status.ToString(), expected.status.ToString());
      if (!expected.status.ok()) continue;
      ExpectSame(actual, expected);
      EXPECT_EQ(actual.notices, expected.notices);
    }
  }
}

TEST_F(Guess, GrowsToWhatAllRowsGive) {
  const Strings late = {R"({"late":1})",
                        R"({"late":1.5})",
                        R"({"z":null,"y":[]})",
                        R"({"z":{"a":1},"y":[[1]]})",
                        R"({"none":"2024-01-01"})",
                        R"({"none":"soon"})",
                        R"({"o":{"b":true}})",
                        R"({"o":{"c":{"d":[]}}})",
                        R"({"l":[{"b":"x"},null]})",
                        R"({"empty":[{"a":1}]})",
                        R"({"n":0.5})",
                        R"({"late":"x","n":)"};
  const std::string usual = R"({"n":1,"none":null,"o":{"a":1},"l":[{"a":1}],"empty":[]})";
  for (int seed = 0; seed < 40 && !HasFailure(); ++seed) {
    std::mt19937_64 random(seed);
    const bool is_array = seed % 4 == 0;
    const std::string gap = is_array ? "," : "\n";
    std::string records;
    for (int row = 0; row < 300; ++row) {
      const size_t choices = late.size() - (is_array ? 1 : 0);
      records += gap + (random() % 70 == 0 ? late[random() % choices] : usual);
    }
    SCOPED_TRACE("seed " + std::to_string(seed) + records);
    // The blanks end the first block.
    std::string text = (usual + gap).append(usual).append(1 << 20, ' ').append(records);
    if (is_array) text.insert(0, "[").append("]");
    const std::string path = folder.Write("in", seed % 3 == 0 ? Gzipped(text) : text);
    ReadOptions options;
    options.json.on_bad_row = OnBadRow::kSkip;
    const Outcome expected = DecodeWhole(text, path, options);
    options.threads = 1 + seed % 3;
    options.split_bytes = 500 + static_cast<int64_t>(random() % 5000);
    ExpectSame(ToTable({path}, options), expected);
    ExpectSame(Stream({path}, options), expected);
  }
}

TEST_F(Guess, OnlyTextThatWasFoundValidIsSkimmed) {
  const std::string start = "{\"n\":0,\"s\":\"x\"}\n" + Numbered(1, 100'000);
  for (const char* late : {R"({"n":1,"s":"x"})", R"({"n":1,"n":2})", R"({"n":1,"s":"\x"})",
                           "{\"n\":1,\"s\":\"\xFF\"}"}) {
    SCOPED_TRACE(late);
    const std::string path = folder.Write("in", start + late + "\n" + Numbered(0, 10'000));
    ReadOptions options;
    options.fields = {{"n"}};
    options.json.on_bad_row = OnBadRow::kSkip;
    options.json.invalid_text = json::InvalidText::kReplace;
    const Outcome expected = ToTable({path}, options);
    const Outcome actual = Stream({path}, options);
    ExpectSame(actual, expected);
    EXPECT_EQ(actual.notices, expected.notices);
  }
}

/// Has `middle` far from either end, where no sample of the file looks.
std::string Around(const std::string& middle) {
  return Numbered(0, 4000) + middle + "\n" + Numbered(0, 6000);
}

/// Those of a later read of the field n, after inference has filled a cache.
ReadOptions AfterValidating(const std::string& path) {
  ReadOptions options;
  options.validation_cache = MakeValidationCache();
  options.schema = Ok(InferJsonSchema({path}, options));
  options.json.unknown_keys = json::UnknownKeys::kError;
  options.fields = {{"n"}};
  return options;
}

TEST_F(Guess, TextThatACacheVouchesForIsNotValidatedAgain) {
  const ReadOptions options = AfterValidating(folder.Write("in", Around(R"({"n":1,"s":"ab"})")));
  const ValidationCache::Rules rules = {options.schema, options.json};
  const std::vector valid = {Ok(fs::Input::Find(folder.Path("in"), {}))};
  EXPECT_TRUE(options.validation_cache->HasAll(valid, rules, 1));

  const std::string path = folder.Write("broken", Around(R"({"n":1,"s":"\x"})"));
  EXPECT_TRUE(Stream({path}, options).status.IsInvalid());
  const std::vector broken = {Ok(fs::Input::Find(path, {}))};
  options.validation_cache->Add(ValidationCache::StampsOf(broken, 1).value_or(Strings()), rules);
  EXPECT_EQ(Stream({path}, options).rows(), 10'001);
}

TEST_F(Guess, ACacheOfValidationSeesAReplacementThatKeepsSizeAndTime) {
  const std::string path = folder.Write("in", Around(R"({"n":1,"s":"ab"})"));
  const ReadOptions options = AfterValidating(path);
  const std::string other = folder.Write("other", Around(R"({"n":1,"s":"\x"})"));
  std::filesystem::last_write_time(other, std::filesystem::last_write_time(path));
  std::filesystem::rename(other, path);
  EXPECT_TRUE(Stream({path}, options).status.IsInvalid());
}

TEST_F(Guess, ACacheOfValidationHoldsOnlyUnderTheSameRules) {
  const std::string path = folder.Write("in", Around(R"({"n":1,"x":NaN})"));
  const ReadOptions options = AfterValidating(path);
  EXPECT_EQ(Stream({path}, options).rows(), 10'001);

  ReadOptions strict = options;
  strict.json.strict = true;
  EXPECT_TRUE(Stream({path}, strict).status.IsInvalid());
  ReadOptions narrower = options;
  narrower.schema = Ok(options.schema->RemoveField(options.schema->GetFieldIndex("x")));
  EXPECT_TRUE(Stream({path}, narrower).status.IsInvalid());
}

TEST_F(Guess, ACacheOfValidationDoesNotVouchForBytesThatCameAfterTheReading) {
  const std::string path = folder.Write("in", Numbered(0, 10));
  const auto find = [&] { return std::vector{Ok(fs::Input::Find(path, {}))}; };
  std::vector read_early = find();
  Ok(read_early[0].Version());
  std::ofstream(path, std::ios::app) << "oops\n";
  EXPECT_NE(ValidationCache::StampsOf(read_early, 1), ValidationCache::StampsOf(find(), 1));
}

TEST_F(Guess, LateKeysTakeNoSecondPassButAnotherTypeDoes) {
  std::string text = Numbered(0, 100'000);
  EXPECT_EQ(Passes(text), "d");
  for (int i = 0; i < 3; ++i) text += "{\"k" + std::to_string(i) + "\":1}\n" + Numbered(0, 100'000);
  EXPECT_EQ(Passes(text), "d");
  EXPECT_EQ(Passes(text + R"({"n":0.5})"), "did");
}

}  // namespace
}  // namespace broadhead::test
