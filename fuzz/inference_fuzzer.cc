// Inference: what it infers decodes to simdjson's values, parts merge into the whole, and a damaged
// summary does no harm. An evolving decoder comes to the same schema and rows. With the word
// "profile", a profile of the lines counts the values that simdjson finds. The schema line of a
// case plays no part.

#include <algorithm>

#include <arrow/buffer.h>
#include <arrow/table.h>
#include <arrow/util/crc32.h>

#include "broadhead/json/evolving_decoder.h"
#include "broadhead/json/infer.h"
#include "broadhead/profile.h"
#include "broadhead/schema_text.h"
#include "broadhead/text.h"
#include "json/every_way.h"
#include "json/internal.h"
#include "support/json_case.h"
#include "support/oracle.h"

namespace broadhead::fuzz {
namespace {

using json::Inference;
using json::Summary;

/// Puts objects with many keys in place of each "@", to reach the rules for maps.
std::string WithManyKeys(std::string_view text, Random& random) {
  std::string wide;
  int key = 0;
  for (const char c : text) {
    if (c != '@' || key > 400) {
      wide += c;
      continue;
    }
    for (int objects = 1 + random.Below(24); objects > 0; --objects) {
      wide += '{';
      for (int keys = 12; keys > 0; --keys) {
        wide += '"' + std::to_string(key++) + (keys > 1 ? "\":1," : "\":null}");
      }
      if (objects > 1) wide += ',';
    }
  }
  return wide;
}

void ExpectSame(const arrow::Result<Inference>& actual, const arrow::Result<Inference>& expected) {
  ASSERT_EQ(actual.status().ToString(), expected.status().ToString());
  if (!expected.ok()) return;
  EXPECT_TRUE(test::Same(*actual, *expected));
  EXPECT_EQ(actual->stable, expected->stable);
}

arrow::Result<Inference> InferInPieces(std::string_view text, const json::Options& options,
                                       Random& random) {
  const auto summary = Ok(Summary::Make(options));
  for (const int longest = random.OneIn(2) ? 8 : 200; !text.empty();) {
    const std::string_view piece = text.substr(0, 1 + random.Below(longest));
    ARROW_RETURN_NOT_OK(summary->Feed(piece));
    text.remove_prefix(piece.size());
  }
  ARROW_RETURN_NOT_OK(summary->Finish());
  return summary->Infer();
}

/// Cuts at some of the line ends between records, and sends each part through its bytes.
std::unique_ptr<Summary> MergeParts(std::string_view text, json::Options options, Random& random) {
  std::unique_ptr<Summary> whole;
  auto part = Ok(Summary::Make(options));
  const auto end_part = [&] {
    Ok(part->Finish());
    auto carried = Ok(Summary::Deserialize(part->Serialize(), options));
    if (whole != nullptr) return Ok(whole->Merge(*carried));
    whole = std::move(carried);
  };
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    end = std::min(text.find('\n', begin), text.size() - 1) + 1;
    Ok(part->Feed(text.substr(begin, end - begin)));
    if (part->rows() == 0 || !part->between_records() || random.OneIn(3)) continue;
    end_part();
    json::Options later = options;
    later.start_offset = static_cast<int64_t>(end);
    later.framing = part->framing();
    later.row_shape = part->row_shape();
    part = Ok(Summary::Make(later));
  }
  end_part();
  return whole;
}

void ExpectEveryRowFits(std::string_view text, const Inference& inference, json::Options options) {
  options = inference.ForDecoding(options);
  const auto decoder = Ok(json::Decoder::Make(inference.schema, options));
  arrow::Status status = decoder->Feed(text).status();
  if (status.ok()) status = decoder->Finish();
  const json::Batch batch = Ok(decoder->Flush());
  Ok(batch.rows->ValidateFull());

  // The first record settles that rows are objects, and so no schema fits a later one that is not.
  const auto expect_no_misfit = [&](const DataError& error) {
    if (!error.is_misfit) return;
    EXPECT_TRUE(inference.row_shape == json::RowShape::kMembers && error.path.empty() &&
                text[error.place.offset] != '{')
        << error.ToString();
  };
  for (const json::Reject& reject : batch.rejects) expect_no_misfit(reject.error);
  if (!status.ok()) {
    ASSERT_TRUE(FindDataError(status) != nullptr && FindDataError(status)->is_misfit) << status;
    return expect_no_misfit(*FindDataError(status));
  }

  std::vector<std::string_view> lines = LinesOf(text);
  std::erase(lines, "");
  if (decoder->framing() == json::Framing::kRecords && options.records_path.empty() &&
      options.null_values.empty() && batch.rejects.empty() && std::ranges::all_of(lines, IsJson)) {
    ASSERT_EQ(batch.rows->num_rows(), lines.size());
    for (size_t i = 0; i < lines.size(); ++i) {
      ExpectRowOf(lines[i], *batch.rows, static_cast<int64_t>(i), inference.row_shape);
    }
  }
}

bool IsMap(const arrow::DataType& type) { return type.id() == arrow::Type::MAP; }

/// With `is_late`, a long record first takes the decoder past the start that it always summarizes.
void CompareWithEvolving(std::string_view text, const Inference& inference, json::Options options,
                         bool is_late, Random& random) {
  options.batch_rows = INT64_MAX;
  const auto fixed = Ok(json::Decoder::Make(inference.schema, inference.ForDecoding(options)));
  const auto expected = json::Decode(text, *fixed);
  if (!expected.ok() || (*expected)->num_rows() == 0) return;

  options.batch_rows = 1 + random.Below(4);
  options.max_columns = json::Options().max_columns;
  options.row_shape = inference.row_shape;
  const auto decoder = Ok(json::EvolvingDecoder::Make(options));
  if (is_late) {
    std::ignore = decoder->FeedMessage(std::string("{").append(1 << 20, ' ').append("}"));
    Ok(decoder->Flush());
    decoder->Reset();
  }
  std::string records;
  bool had_map = false;
  for (bool finished = false; !finished;) {
    text.remove_prefix(Ok(decoder->Feed(text.substr(0, 1 + random.Below(200)))));
    finished = text.empty() && !decoder->full();
    if (finished) Ok(decoder->Finish());
    if (!finished && !decoder->full()) continue;
    const std::string pending(decoder->pending_records());
    const json::Batch batch = Ok(decoder->Flush());
    if (batch.rows->num_rows() == 0) continue;
    EXPECT_TRUE(test::Same(*batch.rows, *Ok(decoder->DecodeAgain(pending))));
    records.append(pending).push_back('\n');
    had_map = had_map || HasType(arrow::StructType(decoder->schema()->fields()), IsMap);
  }
  // The last schema holds all rows.
  const auto rows = Ok(decoder->DecodeAgain(records));
  EXPECT_EQ(rows->num_rows(), (*expected)->num_rows());
  // A map stays one, and late rows are known only by their columns, so the schema may be wider.
  if (is_late || had_map) return;
  EXPECT_TRUE(test::Same(*rows, *Ok((*expected)->CombineChunksToBatch())));
}

/// The checksum must catch damage. With the checksum mended, the damage must still do no harm.
void Damage(const std::string& bytes, const json::Options& options, Random& random) {
  const size_t checksum = bytes.find('\n') + 1;
  size_t start = checksum;
  while (static_cast<uint8_t>(bytes[start++]) >= 0x80) continue;
  std::string body = bytes.substr(start);
  for (int edits = 1 + random.Below(3); edits > 0 && !body.empty(); --edits) {
    std::string number(random.OneIn(3) ? random.Below(9) : 0, '\xFF');
    number += static_cast<char>(random.OneIn(2) ? random.Below(3) : random.Below(128));
    body.replace(random.Below(body.size()), 1, number);
  }
  if (body != bytes.substr(start)) {
    EXPECT_FALSE(Summary::Deserialize(bytes.substr(0, start) + body, options).ok());
  }

  std::string mended = bytes.substr(0, checksum);
  uint32_t sum = arrow::internal::crc32(0, body.data(), body.size());
  for (; sum >= 0x80; sum >>= 7) mended += static_cast<char>(sum | 0x80);
  mended.append(1, static_cast<char>(sum)).append(body);
  const auto summary = Summary::Deserialize(mended, options);
  if (!summary.ok()) return;
  const auto again = Ok(Summary::Deserialize((*summary)->Serialize(), options));
  ExpectSame(again->Infer(), (*summary)->Infer());
  if (again->Merge(**summary).ok()) std::ignore = again->Infer();
}

void CheckProfile(std::string_view text, Random& random) {
  // A summary does not look into what lies very deep.
  constexpr int kMostArraysAndObjects = 60;
  std::string records;
  ValueCounts expected;
  for (const std::string_view line : LinesOf(text)) {
    if (line.starts_with('{') &&
        std::ranges::count(line, '[') + std::ranges::count(line, '{') <= kMostArraysAndObjects &&
        CountValuesWithin(line, expected)) {
      records.append(line).push_back('\n');
    }
  }
  ReadOptions options;
  options.threads = 1;
  options.split_bytes = 1 + random.Below(300);
  options.json.framing = json::Framing::kRecords;
  const Profile profile = Ok(
      ProfileJson({InputSource::FromBuffer(arrow::Buffer::FromString(records), "input")}, options));
  EXPECT_EQ(profile.records, std::ranges::count(records, '\n'));

  ValueCounts actual;
  for (const PathProfile& path : profile.paths) {
    EXPECT_GE(path.absent, 0) << path.path;
    if (path.nulls != 0) actual["null"] += path.nulls;
    for (const TypeProfile& type : path.types)
      actual[type.type == "timestamp" ? "string" : type.type] += type.count;
  }
  EXPECT_EQ(actual, expected);
  Ok(Ok(profile.ToTable())->ValidateFull());
  const std::string shown = profile.ToString();
  for (const std::string_view line : LinesOf(shown)) EXPECT_EQ(Printable(line), line);
}

}  // namespace

bool Check(std::string_view input, Random& random) {
  const JsonCase given(input);
  const json::Options options = given.Options();
  const std::string text =
      given.Says("keys") ? WithManyKeys(given.text, random) : std::string(given.text);
  if (given.Says("profile")) CheckProfile(text, random);
  const arrow::Result<Inference> whole = json::InferSchema(text, options);
  OnSomeTarget(random, [&] { ExpectSame(InferInPieces(text, options, random), whole); });
  if (!whole.ok()) {
    EXPECT_NE(FindDataError(whole.status()), nullptr) << whole.status();
    return true;
  }
  ExpectEveryRowFits(text, *whole, options);
  CompareWithEvolving(text, *whole, options, given.Says("late"), random);
  EXPECT_TRUE(Ok(ParseSchema(Ok(FormatSchema(*whole->schema))))->Equals(whole->schema));
  const auto merged = MergeParts(text, options, random);
  ExpectSame(merged->Infer(), whole);
  Damage(merged->Serialize(), options, random);
  return true;
}

std::string Mutate(const std::string& input, Random& random) {
  return MutateJsonCase(input, random, {"keys", "late", "profile"});
}

}  // namespace broadhead::fuzz
