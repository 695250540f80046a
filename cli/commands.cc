#include "commands.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <utility>

#include <arrow/array/array_binary.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/io_util.h>

#include "broadhead/error.h"
#include "broadhead/expression.h"
#include "broadhead/json/writer.h"
#include "broadhead/schema_text.h"
#include "broadhead/text.h"
#include "broadhead/version.h"
#include "interrupt.h"

namespace broadhead::cli {
namespace {

arrow::Status SystemError(const std::string& action) {
  const int number = errno;
  return arrow::internal::IOErrorFromErrno(number, "cannot ", Printable(action), ": ",
                                           std::strerror(number));
}

arrow::Status PrintLine(const std::string& text) {
  if (std::puts(text.c_str()) >= 0 && std::fflush(stdout) == 0) return arrow::Status::OK();
  return SystemError("write standard output");
}

void Warn(const std::string& notice) {
  std::fprintf(stderr, "broadhead: warning: %s\n", notice.c_str());
}

/// The library passes over a target that it cannot use. Whoever sets one should hear of that.
arrow::Status CheckSimdPin() {
  const char* pin = std::getenv("BROADHEAD_SIMD");
  if (pin == nullptr || *pin == '\0') return arrow::Status::OK();
  const arrow::Status pinned = PinSimdTarget(pin);
  if (pinned.ok()) return arrow::Status::OK();
  return AsUsageError(pinned.WithMessage("BROADHEAD_SIMD: ", Printable(pinned.message())));
}

arrow::Result<std::string> ReadSchemaFile(const std::string& path) {
  constexpr size_t kMaxBytes = size_t{16} << 20;
  const std::string action = "read the schema file " + path;
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (file == nullptr) return SystemError(action);

  std::string text;
  char piece[4096];
  for (size_t count = sizeof piece; count == sizeof piece; text.append(piece, count)) {
    if (text.size() > kMaxBytes) {
      return AsUsageError(arrow::Status::Invalid(Printable(path), " is over ", kMaxBytes >> 20,
                                                 " MiB, too large to be a schema"));
    }
    count = std::fread(piece, 1, sizeof piece, file.get());
  }
  if (std::ferror(file.get()) != 0) return SystemError(action);
  return text;
}

arrow::Result<std::shared_ptr<arrow::Schema>> LoadSchema(const std::string& argument) {
  if (!argument.starts_with('@')) return ParseSchema(argument);
  const std::string path = argument.substr(1);
  ARROW_ASSIGN_OR_RAISE(const std::string text, ReadSchemaFile(path));
  auto schema = ParseSchema(text);
  if (schema.ok()) return schema;
  return schema.status().WithMessage(Printable(path), ": ", schema.status().message());
}

arrow::Status RunQuery(QueryOptions options, const std::optional<std::string>& schema) {
  if (schema) {
    ARROW_ASSIGN_OR_RAISE(options.read.schema, LoadSchema(*schema));
  }
  // Standard output leaves nothing to clear away, so there a signal may end the process at once.
  if (options.output.path != "-") options.read.stop_token = CatchInterrupts();
  return Query(options).status();
}

arrow::Status PrintSchema(const QueryOptions& options) {
  ARROW_ASSIGN_OR_RAISE(const auto schema, InferJsonSchema(options.inputs, options.read));
  ARROW_ASSIGN_OR_RAISE(const std::string text, FormatSchema(*schema));
  return text.empty() ? arrow::Status::OK() : PrintLine(text);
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

}  // namespace

arrow::Status Run(Arguments arguments) {
  if (arguments.command == Command::kHelp) return PrintLine(arguments.text);
  ARROW_RETURN_NOT_OK(CheckSimdPin());
  arguments.query.read.on_notice = Warn;
  switch (arguments.command) {
    case Command::kQuery:
      return RunQuery(std::move(arguments.query), arguments.schema);
    case Command::kSchema:
      return PrintSchema(arguments.query);
    case Command::kEval:
      return PrintValue(arguments.text);
    default:
      return PrintLine("broadhead " + std::string(Version()) + " (" + std::string(SimdTarget()) +
                       ")");
  }
}

}  // namespace broadhead::cli
