// What stands for many files. A word of the case picks one, and its schema line plays no part:
//
//   manifest   The text is a manifest, and its lines are the names in another.
//   partition  The lines are values that name folders, and are read back from them.
//   zip, tar   The lines are the members of an archive, which reads as the files themselves do.

#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include <arrow/array/builder_binary.h>
#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>

#include "broadhead/query.h"
#include "broadhead/write.h"
#include "fs/input/partition.h"
#include "fs/output/manifest.h"
#include "support/archives.h"
#include "support/files.h"
#include "support/json_case.h"

namespace broadhead::fuzz {
namespace {

using Lines = std::vector<std::string_view>;

constexpr size_t kMostFiles = 6;

void CheckManifest(std::string_view text) {
  if (const auto parsed = fs::Manifest::Parse(text)) {
    const std::string printed = parsed->ToString();
    EXPECT_EQ(fs::Manifest::Parse(printed).value_or(fs::Manifest{}).ToString(), printed);
  }
  for (const std::string_view line : LinesOf(text)) {
    const std::string name(line.substr(0, line.find('\0')));  // No path has a NUL.
    fs::Manifest manifest;
    manifest.groups.emplace_back().inputs.push_back({name, name + '\n', ""});
    const std::string printed = manifest.ToString();
    const fs::Manifest back = fs::Manifest::Parse(printed).value_or(fs::Manifest{});
    const fs::Manifest::Source& input = back.groups.at(0).inputs.at(0);
    EXPECT_EQ(std::tie(input.location, input.relative_path, input.version),
              std::make_tuple(name, name + '\n', ""));
    EXPECT_FALSE(fs::Manifest::Parse(printed.substr(0, printed.size() - 1)).has_value());
  }
}

void CheckPartitions(const Lines& values) {
  arrow::StringBuilder builder;
  for (const std::string_view value : values) {
    const arrow::Status parsed = fs::ParsePartition(value, "input").status();
    EXPECT_TRUE(parsed.ok() || parsed.IsInvalid()) << parsed;
    Ok(builder.Append(value));
  }
  const auto column = Ok(builder.Finish());
  if (!column->ValidateFull().ok()) return;

  const test::Folder folder;
  const auto schema =
      arrow::schema({arrow::field("copy", arrow::utf8()), arrow::field("key", arrow::utf8())});
  WriteRowsOptions writing;
  writing.threads = 1;
  writing.output.path = folder.Path("out/");
  writing.output.format = OutputFormat::kJsonLines;
  writing.output.partition_by = {"key"};
  const auto rows = arrow::RecordBatch::Make(schema, column->length(), {column, column});
  const auto written = WriteRows(*Ok(arrow::RecordBatchReader::Make({rows})), writing);
  if (!written.ok()) {
    EXPECT_TRUE(test::FailsWith(written, "cannot make a folder for key"));
    return;
  }
  ReadOptions reading;
  reading.threads = 1;
  reading.schema = schema;
  const auto back = Ok(Ok(ReadJson({writing.output.path}, reading))->CombineChunksToBatch());
  EXPECT_EQ(back->num_rows(), rows->num_rows());
  EXPECT_TRUE(test::Same(*back->column(1), *back->column(0)));
}

arrow::Result<std::string> RecordsOf(std::vector<InputSource> inputs) {
  const auto stream = Ok(arrow::io::BufferOutputStream::Create());
  QueryOptions query;
  query.inputs = std::move(inputs);
  query.read.threads = 1;
  query.output.stream = stream;
  ARROW_RETURN_NOT_OK(Query(query));
  return Ok(stream->Finish())->ToString();
}

void CheckArchive(std::string archive, const Lines& members, Random& random) {
  const test::Folder folder;
  std::vector<InputSource> files;
  files.reserve(members.size());
  for (const std::string_view member : members)
    files.emplace_back(folder.Write(test::MemberName(files.size()), member));
  const auto expected = RecordsOf(files);
  const auto read = [&](std::string_view bytes) { return RecordsOf({folder.Write("all", bytes)}); };
  const auto whole = read(archive);
  if (!expected.ok()) return;
  EXPECT_EQ(Ok(whole), *expected);
  const auto read_as_pipe = [](const std::string& bytes) {
    return RecordsOf({InputSource::FromStream(
        std::make_shared<arrow::io::BufferReader>(arrow::Buffer::FromString(bytes)), "all")});
  };
  EXPECT_EQ(Ok(read_as_pipe(archive)), *expected);

  // One that is cut off is refused, unless it has lost only padding. A few bytes may pass for text.
  constexpr int kLeastBytes = 8;
  const auto cut =
      read(archive.substr(0, kLeastBytes + random.Below(archive.size() - kLeastBytes)));
  EXPECT_EQ(cut.ValueOr(*expected), *expected);

  // Not all damage can be told, but none may do harm.
  for (int edits = 1 + random.Below(3); edits > 0; --edits)
    archive[random.Below(archive.size())] = static_cast<char>(random.Bits());
  std::ignore = read(archive);
  std::ignore = read_as_pipe(archive);
}

}  // namespace

bool Check(std::string_view input, Random& random) {
  const JsonCase given(input);
  Lines lines = LinesOf(given.text);
  lines.resize(std::min(lines.size(), kMostFiles));
  if (given.Says("manifest")) {
    CheckManifest(given.text);
  } else if (given.Says("partition")) {
    CheckPartitions(lines);
  } else {
    CheckArchive(given.Says("zip") ? test::ZipOf(lines) : test::TarOf(lines), lines, random);
  }
  return true;
}

std::string Mutate(const std::string& input, Random& random) {
  return MutateJsonCase(input, random, {"manifest", "partition", "zip"});
}

}  // namespace broadhead::fuzz
