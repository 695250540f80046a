#include "options.h"

#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "broadhead/option_names.h"
#include "convert.h"
#include "errors.h"
#include "streams.h"

namespace broadhead::python {
namespace {

bool Is(nb::handle value, std::string_view word) {
  return !value.is_none() && ToString(value) == word;
}

/// Nothing for None. The package has refused any word that is not among `choices`.
template <typename Enum, size_t kCount>
std::optional<Enum> Choose(nb::handle value, const Choice<Enum> (&choices)[kCount]) {
  for (const Choice<Enum>& choice : choices) {
    if (Is(value, choice.word)) return choice.value;
  }
  return std::nullopt;
}

nb::object Given(const nb::dict& keywords, const char* name) {
  return keywords.get(name, nb::none());
}

bool IsSet(const nb::dict& keywords, const char* name) {
  return Given(keywords, name).is(nb::handle(Py_True));
}

std::optional<std::string> TextOf(const nb::dict& keywords, const char* name) {
  const nb::object text = Given(keywords, name);
  return text.is_none() ? std::nullopt : std::optional(ToString(text));
}

template <typename Integer>
std::optional<Integer> CountOf(const nb::dict& keywords, const char* name) {
  const nb::object count = Given(keywords, name);
  return count.is_none() ? std::nullopt : std::optional(nb::cast<Integer>(count));
}

std::vector<std::string> ToStrings(nb::handle texts) {
  std::vector<std::string> strings;
  if (texts.is_none()) return strings;
  for (const nb::handle text : texts) strings.push_back(ToString(text));
  return strings;
}

nb::object ToProgress(const ReadProgress& progress) {
  const auto& total = progress.total_stored_bytes;
  return nb::module_::import_("broadhead._progress")
      .attr("Progress")(progress.phase == ReadProgress::Phase::kInferring ? "inferring" : "reading",
                        progress.stored_bytes, total ? nb::cast(*total) : nb::none(), progress.rows,
                        progress.rejected_rows, progress.ignored_keys);
}

}  // namespace

json::Options ToJsonOptions(const nb::dict& keywords) {
  json::Options options;
  options.framing = Choose(keywords["framing"], kFramingChoices).value_or(options.framing);
  options.records_path = ToStrings(keywords["records"]);
  options.on_bad_row =
      Choose(keywords["on_bad_row"], kOnBadRowChoices).value_or(options.on_bad_row);
  if (Is(Given(keywords, "unknown"), "error")) options.unknown_keys = json::UnknownKeys::kError;
  options.invalid_text =
      Choose(keywords["invalid_text"], kInvalidTextChoices).value_or(options.invalid_text);
  options.mixed = Choose(keywords["mixed"], kMixedChoices).value_or(options.mixed);
  options.binary = Choose(keywords["binary"], kBinaryChoices).value_or(options.binary);
  options.null_values = ToStrings(keywords["null_values"]);
  options.strict = nb::cast<bool>(keywords["strict"]);
  options.infer_timestamps = !nb::cast<bool>(keywords["no_timestamps"]);
  options.conversions = !IsSet(keywords, "schema_was_inferred");
  options.max_depth = nb::cast<int32_t>(keywords["max_depth"]);
  options.max_record_bytes = nb::cast<int64_t>(keywords["max_record_bytes"]);
  options.max_columns = nb::cast<int32_t>(keywords["max_columns"]);
  return options;
}

ReadOptions ToReadOptions(const nb::dict& keywords, const std::shared_ptr<Session>& session) {
  ReadOptions options;
  options.json = ToJsonOptions(keywords);
  options.schema = ToSchema(Given(keywords, "schema"));
  options.schema_is_partial = Is(Given(keywords, "unknown"), "infer");
  options.infer_rows = CountOf<int64_t>(keywords, "infer_rows");
  options.filename_column = TextOf(keywords, "filename_column").value_or("");
  options.follow = IsSet(keywords, "follow");
  options.threads = CountOf<int>(keywords, "threads").value_or(0);
  if (const nb::object handle = Given(keywords, "validation_cache"); !handle.is_none())
    options.validation_cache = nb::cast<const ValidationCacheHandle&>(handle).cache;

  options.stop_token = session->stop_token();
  options.on_notice = Warnings(session);
  if (const nb::object handler = keywords["on_reject"]; !handler.is_none()) {
    options.on_reject = [session, callback = SharedObject(handler)](const json::Reject& reject) {
      return session->Call([&] { callback.get()(ToPython(reject)); });
    };
  }
  const nb::object meter = keywords["progress"];
  options.on_progress = [session, shown = !meter.is_none(),
                         callback = SharedObject(meter)](const ReadProgress& progress) {
    if (session->Poll().ok() && shown) {
      std::ignore = session->Call([&] { callback.get()(ToProgress(progress)); });
    }
  };
  return options;
}

QueryOptions ToQueryOptions(nb::handle inputs, const nb::dict& keywords,
                            const std::shared_ptr<Session>& session) {
  QueryOptions options;
  options.inputs = ToInputs(inputs, session);
  options.read = ToReadOptions(keywords, session);
  options.select = TextOf(keywords, "select");
  options.where = TextOf(keywords, "where");
  options.limit = CountOf<int64_t>(keywords, "limit");
  options.flatten = IsSet(keywords, "flatten");
  options.typed = IsSet(keywords, "typed");
  options.rejects = TextOf(keywords, "rejects");
  return options;
}

OutputOptions ToOutputOptions(nb::handle destination, const nb::dict& keywords,
                              const std::shared_ptr<Session>& session) {
  OutputOptions options;
  options.path = ToString(destination.attr("name"));
  if (const nb::object write = destination.attr("write"); !write.is_none())
    options.stream = ToOutputStream(write, session);
  options.format = Choose(keywords["format"], kFormatChoices);
  if (const nb::object codec = Given(keywords, "compression"); !codec.is_none()) {
    options.compression = Choose(codec[0], kCompressionChoices);
    if (const nb::object level = codec[1]; !level.is_none())
      options.compression_level = nb::cast<int>(level);
  }
  options.row_group_bytes =
      CountOf<int64_t>(keywords, "row_group_bytes").value_or(options.row_group_bytes);
  options.binary = Choose(keywords["binary"], kBinaryChoices).value_or(options.binary);
  options.omit_nulls = IsSet(keywords, "omit_nulls");
  options.raw_csv = IsSet(keywords, "raw_csv");
  options.partition_by = ToStrings(Given(keywords, "partition_by"));
  options.max_file_bytes = CountOf<int64_t>(keywords, "max_file_bytes");
  options.overwrite = IsSet(keywords, "overwrite");
  options.append = IsSet(keywords, "append");
  options.skip_existing = IsSet(keywords, "skip_existing");
  return options;
}

NoticeHandler Warnings(const std::shared_ptr<Session>& session) {
  return [session](const std::string& notice) {
    std::ignore = session->Call([&] {
      nb::module_::import_("broadhead._errors").attr("warn")(ToText(WithKeywords(notice)));
    });
  };
}

}  // namespace broadhead::python
