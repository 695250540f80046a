// The decoder: against itself on both paths, on every vector target and cut anywhere; and in strict
// mode against simdjson's verdict and values.

#include <algorithm>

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

  std::vector<std::string_view> messages = LinesOf(given.text);
  if (messages.size() > 1) messages.push_back(given.text);
  OnSomeTarget(random, [&] { CompareWithSimdjson(messages, schema, options); });
  return true;
}

std::string Mutate(const std::string& input, Random& random) {
  return MutateJsonCase(input, random, {"project"});
}

}  // namespace broadhead::fuzz
