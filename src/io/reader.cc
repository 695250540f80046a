#include "broadhead/reader.h"

#include <utility>

#include <arrow/record_batch.h>

#include "io/json_source.h"

namespace broadhead {
namespace {

arrow::Result<std::shared_ptr<arrow::Table>> ReadTable(io::JsonSource& source,
                                                       const std::vector<FieldPath>& fields) {
  ARROW_ASSIGN_OR_RAISE(const auto reader, source.Open(fields));
  return reader->ToTable();
}

}  // namespace

arrow::Result<std::shared_ptr<arrow::RecordBatchReader>> OpenJson(
    const std::vector<InputSource>& inputs, const ReadOptions& options, arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(auto found, io::FindInputs(inputs, options, pool));
  ARROW_ASSIGN_OR_RAISE(auto source, io::JsonSource::Make(std::move(found), options, {}, pool));
  return source.Open(options.fields);
}

arrow::Result<std::shared_ptr<arrow::Table>> ReadJson(const std::vector<InputSource>& inputs,
                                                      const ReadOptions& options,
                                                      arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(auto found, io::FindInputs(inputs, options, pool));
  // A reject cannot be taken back, so those under a guess wait until it has stood.
  std::optional<std::vector<json::Reject>> held;
  ReadOptions holding = options;
  if (options.on_reject) {
    holding.on_reject = [&](const json::Reject& reject) {
      if (!held.has_value()) return options.on_reject(reject);
      held->push_back(reject);
      return arrow::Status::OK();
    };
  }
  io::Consumer consumer;
  consumer.can_restart = true;
  ARROW_ASSIGN_OR_RAISE(auto source,
                        io::JsonSource::Make(std::move(found), holding, consumer, pool));
  if (source.is_guess()) {
    const std::vector<json::Reject>& rejects = held.emplace();
    auto table = ReadTable(source, options.fields);
    if (table.ok()) {
      for (const json::Reject& reject : rejects) ARROW_RETURN_NOT_OK(options.on_reject(reject));
    }
    // A field that the guess lacks may yet come.
    if (!io::IsWrongGuess(table.status()) && !IsUsageError(table.status())) return table;
    held.reset();
    ARROW_RETURN_NOT_OK(source.Settle());
  }
  return ReadTable(source, options.fields);
}

arrow::Result<std::shared_ptr<arrow::Schema>> InferJsonSchema(
    const std::vector<InputSource>& inputs, const ReadOptions& options, arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(auto found, io::FindInputs(inputs, options, pool));
  ARROW_ASSIGN_OR_RAISE(auto inference, io::Infer(found, io::Input::Pass::kLast, options, pool));
  return std::move(inference.schema);
}

}  // namespace broadhead
