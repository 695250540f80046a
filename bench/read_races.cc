#include "read_races.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string_view>

#include <arrow/table.h>
#include <arrow/util/thread_pool.h>

#include "broadhead/json/decoder.h"
#include "broadhead/json/infer.h"
#include "broadhead/reader.h"
#include "broadhead/schema_text.h"
#include "data_sets.h"

namespace broadhead::bench {
namespace {

// A file is several copies of a text that is larger than any cache.
constexpr int64_t kTextBytes = 32'000'000;
constexpr int kCopies = 4;

constexpr int kBadRowEvery = 100;

using Table = std::shared_ptr<arrow::Table>;

class TemporaryFile {
 public:
  explicit TemporaryFile(std::string_view text)
      : path_(std::filesystem::temp_directory_path() / "broadhead-bench-XXXXXX") {
    const int descriptor = ::mkstemp(path_.data());
    if (descriptor < 0) throw std::runtime_error("cannot make " + path_);
    std::ofstream file(path_, std::ios::binary);
    for (int i = 0; i < kCopies; ++i) file << text;
    // Else the system would write it out during the race.
    const bool written = file.flush() && ::fsync(descriptor) == 0;
    ::close(descriptor);
    if (written) return;
    ::unlink(path_.c_str());
    throw std::runtime_error("cannot write " + path_);
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { ::unlink(path_.c_str()); }

  Table Read(const ReadOptions& options) const { return Ok(ReadJson({path_}, options)); }

  Contender Reading(std::string name, const ReadOptions& options) const {
    return {std::move(name), [this, options] { Keep(Read(options)); }};
  }

 private:
  std::string path_;
};

ReadOptions Reading(std::shared_ptr<arrow::Schema> schema, int threads) {
  ReadOptions options;
  options.schema = std::move(schema);
  options.threads = threads;
  return options;
}

// What one decoder makes of a TemporaryFile of `text`.
Table Expected(std::string_view text, const std::shared_ptr<arrow::Schema>& schema) {
  return Ok(arrow::ConcatenateTables(std::vector(kCopies, Ok(json::Decode(text, schema)))));
}

struct Spoiled {
  std::string text;
  std::string good_lines;
};

// The bad lines are in turn cut off halfway, and whole but with `misfit` for a last member.
Spoiled Spoil(std::string_view text, const std::string& misfit) {
  Spoiled spoiled;
  for (int64_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n') + 1);
    text.remove_prefix(line.size());
    if (number % kBadRowEvery != 0) {
      spoiled.text += line;
      spoiled.good_lines += line;
    } else if (number / kBadRowEvery % 2 == 0) {
      spoiled.text.append(line.substr(0, line.size() / 2)).append("\n");
    } else {
      spoiled.text.append(line.substr(0, line.rfind('}'))).append("," + misfit + "}\n");
    }
  }
  return spoiled;
}

std::string WithNumbersQuoted(std::string_view text) {
  std::string quoted;
  for (size_t at = 0, end = 1; at < text.size(); at = end++) {
    const bool is_number = text[at] == '-' || (text[at] >= '0' && text[at] <= '9');
    if (is_number) end = text.find_first_not_of("0123456789+-.eE", at);
    if (text[at] == '"') {
      for (; text.at(end) != '"'; ++end) end += text[end] == '\\' ? 1 : 0;
      ++end;
    }
    const std::string_view quote = is_number ? "\"" : "";
    quoted.append(quote).append(text.substr(at, end - at)).append(quote);
  }
  return quoted;
}

void RaceThreadsAndInference(Track& track, const std::string& name, const std::string& text,
                             const TemporaryFile& file) {
  const auto schema = Ok(json::InferSchema(text)).schema;
  {
    const Table expected = Expected(text, schema);
    RequireAgreement(file.Read(Reading(schema, 1))->Equals(*expected), name + ", on one thread");
    RequireAgreement(file.Read(Reading(schema, 2))->Equals(*expected), name + ", on two");
    RequireAgreement(file.Read(Reading(nullptr, 2))->Equals(*expected), name + ", inferred");
  }
  const bool has_two_cores = arrow::GetCpuThreadPoolCapacity() >= 2;
  track.Run(
      {.name = name,
       .contenders = {file.Reading("one thread", Reading(schema, 1)),
                      file.Reading("two threads", Reading(schema, 2)),
                      file.Reading("two, inferring", Reading(nullptr, 2))},
       .ratios = {{"two threads", "one thread", has_two_cores ? std::optional(1.7) : std::nullopt},
                  {"two, inferring", "two threads", 1 / 1.3}},
       .bytes = kCopies * std::ssize(text)});
}

void RaceUncleanText(Track& track, const std::string& name, const std::string& text,
                     const TemporaryFile& file, const std::shared_ptr<arrow::Schema>& schema) {
  ReadOptions options = Reading(schema, 1);
  options.json.on_bad_row = json::OnBadRow::kSkip;
  // A string would take any value, but nothing else takes a word.
  const auto column = std::ranges::find_if(schema->fields(), [](const auto& field) {
    return field->type()->id() != arrow::Type::STRING;
  });
  if (column == schema->fields().end()) return;
  const Spoiled spoiled = Spoil(text, "\"" + (*column)->name() + "\":\"oops\"");
  const TemporaryFile bad(spoiled.text);
  const TemporaryFile quoted(WithNumbersQuoted(text));
  RequireAgreement(bad.Read(options)->Equals(*Expected(spoiled.good_lines, schema)),
                   name + ", the rows that are good");
  RequireAgreement(quoted.Read(options)->Equals(*Expected(text, schema)), name + ", quoted");
  track.Run({.name = name,
             .contenders = {file.Reading("clean", options), bad.Reading("1% bad rows", options),
                            quoted.Reading("quoted numbers", options)},
             .ratios = {{"1% bad rows", "clean", 1 / 1.5}, {"quoted numbers", "clean", 1 / 1.5}},
             .bytes = kCopies * std::ssize(text)});
}

void RaceReading(Track& track, const DataSet& set) {
  const std::string whole = "read file " + set.name;
  const std::string unclean = "read unclean " + set.name;
  if (!set.name.ends_with("compact") || !(track.Wants(whole) || track.Wants(unclean))) return;
  const std::string text = set.text();
  const TemporaryFile file(text);
  if (track.Wants(whole)) RaceThreadsAndInference(track, whole, text, file);
  if (track.Wants(unclean))
    RaceUncleanText(track, unclean, text, file, Ok(ParseSchema(set.schema)));
}

}  // namespace

void RunReadRaces(Track& track, const std::string& corpus) {
  if (!corpus.empty()) {
    for (const DataSet& set : FolderDataSets(corpus, kTextBytes)) RaceReading(track, set);
  }
  for (const DataSet& set : GeneratedDataSets(kTextBytes)) RaceReading(track, set);
}

}  // namespace broadhead::bench
