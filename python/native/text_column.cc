#include "text_column.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include <arrow/array/array_binary.h>
#include <arrow/chunked_array.h>
#include <arrow/type.h>

#include "broadhead/json/infer.h"

namespace broadhead::python {
namespace {

constexpr int64_t kTextsBetweenPolls = 1024;

/// The text from its first value on. Empty if it is blank.
std::string_view Content(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  while (true) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    if (!text.starts_with(kByteOrderMark)) return text;
    text.remove_prefix(kByteOrderMark.size());
  }
}

/// A null is visited as an empty text.
template <typename Visit>
arrow::Status ForEachText(const arrow::ChunkedArray& texts, Session& session, Visit visit) {
  for (const auto& chunk : texts.chunks()) {
    const auto& values = static_cast<const arrow::LargeBinaryArray&>(*chunk);
    for (int64_t i = 0; i < values.length(); ++i) {
      if (i % kTextsBetweenPolls == 0) ARROW_RETURN_NOT_OK(session.Poll());
      ARROW_RETURN_NOT_OK(visit(values.IsValid(i) ? values.GetView(i) : ""));
    }
  }
  return arrow::Status::OK();
}

/// What stands before the fault in a broken text, as in `5 apples`, must not shape the schema. So a
/// decoder with no columns vets each text first, and leaves those that fail for decoding to skip.
arrow::Result<json::Inference> Infer(const arrow::ChunkedArray& texts, const json::Options& options,
                                     Session& session) {
  json::Options vetting = options;
  vetting.on_bad_row = json::OnBadRow::kFail;
  vetting.row_shape = json::RowShape::kValue;
  vetting.projection = arrow::schema(arrow::FieldVector());
  const auto any_value = arrow::schema({arrow::field("value", arrow::utf8())});
  ARROW_ASSIGN_OR_RAISE(const auto vetter, json::Decoder::Make(any_value, vetting));

  json::Options summarizing = options;
  summarizing.on_bad_row = json::OnBadRow::kSkip;
  ARROW_ASSIGN_OR_RAISE(const auto summary, json::Summary::Make(summarizing));
  ARROW_RETURN_NOT_OK(ForEachText(texts, session, [&](std::string_view text) {
    if (vetter->full()) ARROW_RETURN_NOT_OK(vetter->Flush());
    const arrow::Status vetted = vetter->FeedMessage(text);
    // Decoding would blame the record before the fault, for not fitting a schema made without it.
    if (options.on_bad_row == json::OnBadRow::kFail) ARROW_RETURN_NOT_OK(vetted);
    return summary->FeedMessage(vetted.ok() ? text : "");
  }));
  return summary->Infer();
}

/// What the decoder would make of the first record, had it no stand-in before it.
arrow::Result<json::RowShape> ShapeFor(const arrow::Schema& schema,
                                       const arrow::ChunkedArray& texts, Session& session) {
  if (schema.num_fields() != 1 || schema.field(0)->name() != "value") {
    return json::RowShape::kMembers;
  }
  std::string_view first;
  ARROW_RETURN_NOT_OK(ForEachText(texts, session, [&](std::string_view text) {
    if (first.empty()) first = Content(text);
    return arrow::Status::OK();
  }));
  return first.starts_with('{') ? json::RowShape::kMembers : json::RowShape::kValue;
}

}  // namespace

arrow::Result<Collector> DecodeTexts(const arrow::ChunkedArray& texts,
                                     std::shared_ptr<arrow::Schema> schema, json::Options options,
                                     const NoticeHandler& on_notice, Session& session) {
  if (texts.type()->id() != arrow::Type::LARGE_BINARY) {
    return arrow::Status::TypeError("expected large_binary, found ", *texts.type());
  }
  const bool row_a_text =
      options.framing <= json::Framing::kRecords && options.records_path.empty();
  if (row_a_text) options.framing = json::Framing::kRecords;

  if (schema == nullptr) {
    ARROW_ASSIGN_OR_RAISE(const json::Inference inference, Infer(texts, options, session));
    for (const auto& warning : inference.warnings) on_notice(warning.message);
    schema = inference.schema;
    options = inference.ForDecoding(std::move(options));
  } else if (row_a_text) {
    ARROW_ASSIGN_OR_RAISE(options.row_shape, ShapeFor(*schema, texts, session));
  }

  ARROW_ASSIGN_OR_RAISE(auto decoder, json::Decoder::Make(schema, options));
  Collector collector(std::move(decoder));
  const std::string_view no_values = options.row_shape == json::RowShape::kValue ? "null" : "{}";
  ARROW_RETURN_NOT_OK(ForEachText(texts, session, [&](std::string_view text) {
    return collector.FeedMessage(row_a_text && Content(text).empty() ? no_values : text);
  }));
  ARROW_RETURN_NOT_OK(collector.decoder().schema_match().ToStatus());
  return collector;
}

}  // namespace broadhead::python
