#include "c/options.h"

#include <charconv>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <arrow/util/string.h>

#include "base/concat.h"
#include "broadhead/schema_text.h"
#include "broadhead/text.h"
#include "c/error.h"
#include "c/import.h"

namespace broadhead::c {
namespace {

/// The text given for an option. Each method converts it, or fails and leaves `out` alone.
struct OptionValue {
  std::string_view name;
  std::string_view text;

  arrow::Status Refused(std::string_view expected) const {
    return Misuse("the option `", name, "` takes ", expected, ", not \"", Printable(text), "\"");
  }

  template <typename T>
  arrow::Status Choose(T& out,
                       std::initializer_list<std::pair<std::string_view, T>> choices) const {
    std::string words;
    for (const auto& [word, choice] : choices) {
      if (word == text) {
        out = choice;
        return arrow::Status::OK();
      }
      words += Concat(words.empty() ? "\"" : " or \"", word, "\"");
    }
    return Refused(words);
  }

  arrow::Status Flag(bool& out) const { return Choose(out, {{"true", true}, {"false", false}}); }

  template <typename Out>
  arrow::Status Count(Out& out, int64_t least, int64_t most = INT64_MAX) const {
    int64_t count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    if (error != std::errc() || end != text.data() + text.size() || count < least || count > most) {
      return Refused(Concat("an integer from ", std::to_string(least),
                            most < INT64_MAX ? " to " + std::to_string(most) : " up"));
    }
    out = count;
    return arrow::Status::OK();
  }

  template <typename Out>
  arrow::Status Text(Out& out) const {
    out = std::string(text);
    return arrow::Status::OK();
  }

  arrow::Status List(std::vector<std::string>& out, char separator) const {
    const std::vector<std::string_view> items = arrow::internal::SplitString(text, separator);
    out = std::vector<std::string>(items.begin(), items.end());
    return arrow::Status::OK();
  }
};

constexpr int64_t kMostThreads = 1024;

/// Gives nothing if the option is not one that decoders and readers share.
std::optional<arrow::Status> SetShared(const OptionValue& value, ReadOptions& read) {
  using namespace json;
  const std::string_view name = value.name;
  Options& options = read.json;
  if (name == "schema") return ParseSchema(value.text).Value(&read.schema);
  if (name == "batch_rows") return value.Count(options.batch_rows, 1);
  if (name == "batch_bytes") return value.Count(options.batch_bytes, 1);
  if (name == "max_columns") return value.Count(options.max_columns, 1, INT32_MAX);
  if (name == "max_depth") return value.Count(options.max_depth, 1, INT32_MAX);
  if (name == "max_record_bytes") return value.Count(options.max_record_bytes, 1);
  if (name == "records") return value.List(options.records_path, '.');
  if (name == "null_values") return value.List(options.null_values, ',');
  if (name == "strict") return value.Flag(options.strict);
  if (name == "infer_timestamps") return value.Flag(options.infer_timestamps);
  if (name == "framing") {
    return value.Choose(options.framing, {{"auto", Framing::kAuto},
                                          {"records", Framing::kRecords},
                                          {"array", Framing::kArray},
                                          {"keyed", Framing::kKeyed},
                                          {"events", Framing::kEvents}});
  }
  if (name == "on_bad_row") {
    return value.Choose(
        options.on_bad_row,
        {{"fail", OnBadRow::kFail}, {"skip", OnBadRow::kSkip}, {"null", OnBadRow::kNull}});
  }
  if (name == "invalid_text") {
    return value.Choose(options.invalid_text,
                        {{"error", InvalidText::kError}, {"replace", InvalidText::kReplace}});
  }
  if (name == "binary") {
    return value.Choose(options.binary,
                        {{"base64", BinaryEncoding::kBase64}, {"hex", BinaryEncoding::kHex}});
  }
  if (name == "mixed") {
    return value.Choose(options.mixed,
                        {{"json", MixedType::kJson}, {"string", MixedType::kString}});
  }
  if (name == "unknown") {
    ARROW_RETURN_NOT_OK(value.Choose(options.unknown_keys, {{"ignore", UnknownKeys::kIgnore},
                                                            {"error", UnknownKeys::kError},
                                                            {"infer", UnknownKeys::kIgnore}}));
    read.schema_is_partial = value.text == "infer";
    return arrow::Status::OK();
  }
  return std::nullopt;
}

/// Gives nothing if the option is not one of readers alone.
std::optional<arrow::Status> SetForReaders(const OptionValue& value, QueryOptions& query) {
  const std::string_view name = value.name;
  if (name == "select") return value.Text(query.select);
  if (name == "where") return value.Text(query.where);
  if (name == "limit") return value.Count(query.limit, 0);
  if (name == "flatten") return value.Flag(query.flatten);
  if (name == "filename_column") return value.Text(query.read.filename_column);
  if (name == "infer_rows") return value.Count(query.read.infer_rows, 1);
  if (name == "threads") return value.Count(query.read.threads, 0, kMostThreads);
  return std::nullopt;
}

arrow::Status SetOption(const OptionValue& value, BroadheadOptions& options) {
  if (const auto status = SetShared(value, options.query.read)) return *status;
  if (const auto status = SetForReaders(value, options.query)) {
    if (status->ok()) options.for_readers_only = value.name;
    return *status;
  }
  return Misuse("there is no option `", Printable(value.name), "`");
}

}  // namespace
}  // namespace broadhead::c

namespace c = broadhead::c;

const BroadheadError* broadhead_options_new(BroadheadOptions** options) {
  return c::Guarded([&] {
    ARROW_RETURN_NOT_OK(c::RequireArguments({{"options", options}}));
    *options = nullptr;
    *options = new BroadheadOptions();
    return arrow::Status::OK();
  });
}

void broadhead_options_free(BroadheadOptions* options) { delete options; }

const BroadheadError* broadhead_options_set(BroadheadOptions* options, const char* name,
                                            const char* value) {
  return c::Guarded([&] {
    ARROW_RETURN_NOT_OK(
        c::RequireArguments({{"options", options}, {"name", name}, {"value", value}}));
    return c::SetOption({name, value}, *options);
  });
}

const BroadheadError* broadhead_options_set_schema(BroadheadOptions* options,
                                                   const ArrowSchema* schema) {
  return c::Guarded([&] {
    ARROW_RETURN_NOT_OK(c::RequireArguments({{"options", options}, {"schema", schema}}));
    return c::CopySchema(*schema).Value(&options->query.read.schema);
  });
}

void broadhead_options_on_reject(BroadheadOptions* options, BroadheadRejectHandler handler,
                                 void* context) {
  options->handlers.on_reject = handler;
  options->handlers.reject_context = context;
}

void broadhead_options_on_notice(BroadheadOptions* options, BroadheadNoticeHandler handler,
                                 void* context) {
  options->handlers.on_notice = handler;
  options->handlers.notice_context = context;
}
