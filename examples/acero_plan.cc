// Feeds JSON to Acero, Arrow's engine, in a plan that calls array_position.
//
//   acero_plan events.jsonl db
//
// Prints the `id` of each event that has the tag among its `tags`, with the tag's position.

#include <iostream>
#include <memory>
#include <string>

#include <arrow/acero/exec_plan.h>
#include <arrow/acero/options.h>
#include <arrow/compute/expression.h>
#include <arrow/io/stdio.h>
#include <arrow/record_batch.h>

#include <broadhead/functions.h>
#include <broadhead/json/writer.h>
#include <broadhead/reader.h>

namespace {

namespace acero = arrow::acero;
namespace compute = arrow::compute;

arrow::Status PrintPositions(const std::string& path, const std::string& tag) {
  ARROW_RETURN_NOT_OK(broadhead::RegisterFunctions());
  broadhead::ReadOptions options;
  options.fields = {{"id"}, {"tags"}};
  ARROW_ASSIGN_OR_RAISE(const auto events, broadhead::OpenJson({path}, options));

  const compute::Expression position = compute::call(
      "broadhead_array_position", {compute::field_ref("tags"), compute::literal(tag)});
  const auto plan = acero::Declaration::Sequence({
      {"record_batch_reader_source", acero::RecordBatchReaderSourceNodeOptions(events)},
      {"project",
       acero::ProjectNodeOptions({compute::field_ref("id"), position}, {"id", "position"})},
      {"filter", acero::FilterNodeOptions(compute::is_valid(compute::field_ref("position")))},
  });
  ARROW_ASSIGN_OR_RAISE(const auto rows, acero::DeclarationToReader(plan));

  ARROW_ASSIGN_OR_RAISE(const auto writer,
                        broadhead::json::Writer::Make(std::make_shared<arrow::io::StdoutStream>()));
  for (const auto& batch : *rows) {
    ARROW_RETURN_NOT_OK(batch);
    ARROW_RETURN_NOT_OK(writer->Write(**batch));
  }
  return writer->Finish();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: acero_plan EVENTS.jsonl TAG\n";
    return 2;
  }
  const arrow::Status status = PrintPositions(argv[1], argv[2]);
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
