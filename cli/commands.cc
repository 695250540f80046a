#include "commands.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <utility>

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <arrow/type.h>
#include <arrow/util/io_util.h>
#include <arrow/util/thread_pool.h>

#include "broadhead/error.h"
#include "broadhead/expression.h"
#include "broadhead/json/writer.h"
#include "broadhead/profile.h"
#include "broadhead/schema_text.h"
#include "broadhead/text.h"
#include "broadhead/version.h"
#include "broadhead/write.h"
#include "function_pages.h"
#include "interrupt.h"
#include "reporter.h"

namespace broadhead::cli {
namespace {

arrow::Status PrintLine(const std::string& text) {
  if (std::puts(text.c_str()) >= 0 && std::fflush(stdout) == 0) return arrow::Status::OK();
  const int number = errno;
  return arrow::internal::IOErrorFromErrno(number,
                                           "cannot write standard output: ", std::strerror(number));
}

/// The library passes over a target that it cannot use. Whoever sets one should hear of that.
arrow::Status CheckSimdPin() {
  const char* pin = std::getenv("BROADHEAD_SIMD");
  if (pin == nullptr || *pin == '\0') return arrow::Status::OK();
  const arrow::Status pinned = PinSimdTarget(pin);
  if (pinned.ok()) return arrow::Status::OK();
  return AsUsageError(pinned.WithMessage("BROADHEAD_SIMD: ", Printable(pinned.message())));
}

/// Whether the output is a terminal, or a pipe or device whose reader may print to one.
bool RowsMayReachTerminal(const std::string& path) {
  struct stat file = {};
  const int failed = path == "-" ? ::fstat(STDOUT_FILENO, &file) : ::stat(path.c_str(), &file);
  return failed == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode);
}

arrow::Status RunQuery(QueryOptions options, Reporter& reporter) {
  const bool named_output = options.output.path != "-";
  options.read.stop_token = CatchInterrupts();
  const bool streams = RowsMayReachTerminal(options.output.path);
  if (streams) options.before_write = [&] { reporter.EndBar(); };
  ARROW_ASSIGN_OR_RAISE(const int64_t rows, Query(options));
  reporter.Close(rows, named_output && !streams ? WithoutSecrets(options.output.path) : "");
  return arrow::Status::OK();
}

arrow::Status PrintCount(QueryOptions options, Reporter& reporter) {
  options.read.stop_token = CatchInterrupts();
  ARROW_ASSIGN_OR_RAISE(const int64_t rows, CountQuery(options));
  reporter.Close(rows, "");
  return PrintLine(std::to_string(rows));
}

arrow::Status PrintSchema(const QueryOptions& options, Reporter& reporter) {
  ARROW_ASSIGN_OR_RAISE(const auto schema, InputSchema(options.inputs, options.read));
  reporter.EndBar();
  if (const auto text = FormatSchema(*schema, SchemaLayout::kIndented); text.ok()) {
    return text->empty() ? arrow::Status::OK() : PrintLine(*text);
  }
  reporter.Warn("--schema cannot express this schema, so it is given in Arrow's own words");
  for (const auto& field : schema->fields()) {
    ARROW_RETURN_NOT_OK(PrintLine(Printable(field->ToString())));
  }
  return arrow::Status::OK();
}

arrow::Status PrintProfile(const QueryOptions& options, Reporter& reporter) {
  ARROW_ASSIGN_OR_RAISE(const Profile profile, ProfileJson(options.inputs, options.read));
  reporter.EndBar();
  if (options.output.format.value_or(OutputFormat::kTable) == OutputFormat::kTable)
    return PrintLine(profile.ToString());
  ARROW_ASSIGN_OR_RAISE(const auto table, profile.ToTable());
  arrow::TableBatchReader rows(table);
  WriteRowsOptions writing;
  writing.output = options.output;
  return WriteRows(rows, writing).status();
}

arrow::Status ReadInputs(Arguments arguments) {
  ReadOptions& read = arguments.query.read;
  if (arguments.schema) {
    const std::string& text = *arguments.schema;
    ARROW_ASSIGN_OR_RAISE(read.schema,
                          text.starts_with('@') ? LoadSchema(text.substr(1)) : ParseSchema(text));
  }
  if (read.threads > 0) ARROW_RETURN_NOT_OK(arrow::SetCpuThreadPoolCapacity(read.threads));
  Reporter reporter(arguments.quiet);
  read.on_notice = [&](const std::string& notice) { reporter.Warn(notice); };
  read.on_progress = [&](const ReadProgress& progress) { reporter.Show(progress); };
  if (arguments.count) return PrintCount(std::move(arguments.query), reporter);
  if (arguments.command == Command::kProfile) return PrintProfile(arguments.query, reporter);
  return arguments.command == Command::kSchema ? PrintSchema(arguments.query, reporter)
                                               : RunQuery(std::move(arguments.query), reporter);
}

arrow::Status PrintValue(const std::string& text) {
  const auto one_row =
      arrow::RecordBatch::Make(arrow::schema(arrow::FieldVector()), 1, arrow::ArrayVector());
  ARROW_ASSIGN_OR_RAISE(const Expression expression, ParseExpression(text));
  ARROW_ASSIGN_OR_RAISE(const BoundExpression bound, expression.Bind(*one_row->schema()));
  ARROW_ASSIGN_OR_RAISE(const auto value, bound.Evaluate(*one_row));
  ARROW_ASSIGN_OR_RAISE(const auto json, json::ToJson(*value));
  return PrintLine(Printable(json->GetView(0)));
}

arrow::Status PrintFunctions(const Arguments& arguments) {
  if (arguments.markdown) return PrintLine(FunctionsAsMarkdown());
  if (arguments.text.empty()) return PrintLine(FunctionListing());
  ARROW_ASSIGN_OR_RAISE(const Function* function, FindFunction(arguments.text));
  return PrintLine(FunctionPage(*function));
}

}  // namespace

arrow::Status Run(Arguments arguments) {
  if (arguments.command == Command::kHelp) return PrintLine(arguments.text);
  ARROW_RETURN_NOT_OK(CheckSimdPin());
  switch (arguments.command) {
    case Command::kQuery:
    case Command::kSchema:
    case Command::kProfile:
      return ReadInputs(std::move(arguments));
    case Command::kEval:
      return PrintValue(arguments.text);
    case Command::kFunctions:
      return PrintFunctions(arguments);
    default:
      return PrintLine("broadhead " + std::string(Version()) + " (" + std::string(SimdTarget()) +
                       ")");
  }
}

}  // namespace broadhead::cli
