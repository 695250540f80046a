// The decoder: against itself on both paths, on every vector target and cut anywhere; and in strict
// mode against simdjson's verdict and values. With the word "framed", the lines are also put into
// each other framing, which must give the same rows.

#include <algorithm>

#include <arrow/table.h>

#include "broadhead/json/decoder.h"
#include "json/every_way.h"
#include "support/json_case.h"
#include "support/oracle.h"

namespace broadhead::fuzz {
namespace {

/// Leaves out some columns and struct fields.
arrow::FieldVector Project(const arrow::FieldVector& fields, Random& random) {
  arrow::FieldVector kept;
  for (const auto& field : fields) {
    if (random.OneIn(3)) continue;
    const bool is_struct = field->type()->id() == arrow::Type::STRUCT;
    kept.push_back(is_struct
                       ? field->WithType(arrow::struct_(Project(field->type()->fields(), random)))
                       : field);
  }
  return kept;
}

void CompareWithSimdjson(const std::vector<std::string_view>& messages,
                         const test::SchemaPtr& schema, const json::Options& given) {
  const json::Options options{.framing = json::Framing::kRecords,
                              .row_shape = given.row_shape,
                              .strict = true,
                              .binary = given.binary,
                              .on_bad_row = json::OnBadRow::kSkip,
                              .conversions = given.conversions};
  const auto decoder = Ok(json::Decoder::Make(schema, options));
  for (const std::string_view message : messages) Ok(decoder->FeedMessage(message));
  const json::Batch batch = Ok(decoder->Flush());
  const std::vector<int64_t>& rows = batch.message_indices;

  for (int64_t i = 0; i < std::ssize(messages); ++i) {
    // The decoder passes over byte order marks, and simdjson does not.
    if (messages[i].find("\xEF\xBB\xBF") != std::string_view::npos) continue;
    int64_t records = std::ranges::count(rows, i);
    bool is_broken = false;
    for (const json::Reject& reject : batch.rejects) {
      if (reject.message_index != i) continue;
      ++records;
      is_broken |= !reject.error.is_misfit;
    }
    EXPECT_EQ(records == 1 && !is_broken, IsJson(messages[i])) << messages[i];
    ExpectSameTokens(messages[i]);
    if (const auto row = std::ranges::find(rows, i); row != rows.end()) {
      ExpectRowOf(messages[i], *batch.rows, row - rows.begin(), decoder->row_shape());
    }
  }
}

void CompareFramings(std::string_view text, const test::SchemaPtr& schema, Random& random) {
  // A keyed object fills these columns itself.
  if (!schema->GetAllFieldIndices("key").empty() || !schema->GetAllFieldIndices("value").empty())
    return;
  std::string lines, events, sequence, keyed;
  for (const std::string_view line : LinesOf(text)) {
    const bool is_object = IsJson(line) && line[line.find_first_not_of(' ')] == '{';
    // A record with a "key" of its own is nested, and an escape can spell that name.
    if (!is_object || line.find_first_of("\r\\") != line.npos || line.find("key") != line.npos)
      continue;
    const std::string record(line);
    lines += record + '\n';
    events += random.Pick({"", ": comment\n", "event: {\nid: 1\n"}) +
              random.Pick({"data:", "data: "}) + record + random.Pick({"\n\n", "\r\n\r\n"});
    sequence += '\x1E' + record + '\n';
    keyed += (keyed.empty() ? "{\"" : ",\"") + std::to_string(keyed.size()) + "\":" + record;
  }
  if (lines.empty()) return;

  const auto decode = [&](const std::string& framed, json::Framing framing) {
    const auto decoder = Ok(json::Decoder::Make(schema, {.framing = framing,
                                                         .row_shape = json::RowShape::kMembers,
                                                         .on_bad_row = json::OnBadRow::kSkip}));
    for (std::string_view rest = framed; !rest.empty();)
      rest.remove_prefix(Ok(decoder->Feed(rest.substr(0, 1 + random.Below(200)))));
    Ok(decoder->Finish());
    return Ok(decoder->Flush()).rows;
  };
  const auto expected = decode(lines, json::Framing::kRecords);
  EXPECT_TRUE(test::Same(*decode(events + "data: [DONE]\n", json::Framing::kAuto), *expected));
  EXPECT_TRUE(test::Same(*decode(sequence, json::Framing::kAuto), *expected));
  EXPECT_TRUE(test::Same(*decode(keyed + '}', json::Framing::kKeyed), *expected));
}

}  // namespace

bool Check(std::string_view input, Random& random) {
  const JsonCase given(input);
  const test::SchemaPtr schema = given.Schema();
  if (schema == nullptr || !CanCompareBatches(*schema)) {
    return false;
  }
  json::Options options = given.Options();
  if (given.Says("project")) options.projection = arrow::schema(Project(schema->fields(), random));
  test::ReadSomeWays(given.text, schema, options, random.Bits());
  if (options.projection != nullptr)
    test::ExpectEffortsAgree(given.text, schema, options, random.Bits());

  std::vector<std::string_view> messages = LinesOf(given.text);
  if (messages.size() > 1) messages.push_back(given.text);
  OnSomeTarget(random, [&] { CompareWithSimdjson(messages, schema, options); });
  if (given.Says("framed")) CompareFramings(given.text, schema, random);
  return true;
}

std::string Mutate(const std::string& input, Random& random) {
  return MutateJsonCase(input, random, {"project", "framed"});
}

}  // namespace broadhead::fuzz
