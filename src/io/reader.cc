#include "broadhead/reader.h"

#include <utility>

#include <arrow/record_batch.h>

#include "io/json_source.h"

namespace broadhead {

arrow::Result<std::shared_ptr<arrow::RecordBatchReader>> OpenJson(
    const std::vector<std::string>& inputs, const ReadOptions& options, arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(auto found, io::FindInputs(inputs, options.stop_token, pool));
  ARROW_ASSIGN_OR_RAISE(auto source, io::JsonSource::Make(std::move(found), options, {}, pool));
  return source.Open(options.fields);
}

arrow::Result<std::shared_ptr<arrow::Table>> ReadJson(const std::vector<std::string>& inputs,
                                                      const ReadOptions& options,
                                                      arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(auto found, io::FindInputs(inputs, options.stop_token, pool));
  // A reject cannot be taken back, so those of a guess wait until it has stood.
  std::vector<json::Reject> held;
  ReadOptions holding = options;
  bool is_guess = false;
  if (options.on_reject) {
    holding.on_reject = [&](const json::Reject& reject) {
      if (!is_guess) return options.on_reject(reject);
      held.push_back(reject);
      return arrow::Status::OK();
    };
  }
  io::Consumer consumer;
  consumer.can_restart = true;
  ARROW_ASSIGN_OR_RAISE(auto source, io::JsonSource::Make(std::move(found), holding, consumer, pool));
  is_guess = source.is_guess();
  if (is_guess) {
    auto reader = source.Open(options.fields);
    if (reader.ok()) {
      auto table = (*reader)->ToTable();
      if (table.ok()) {
        for (const json::Reject& reject : held) ARROW_RETURN_NOT_OK(options.on_reject(reject));
      }
      if (!io::IsWrongGuess(table.status())) return table;
    }
    held.clear();
    is_guess = false;
    ARROW_RETURN_NOT_OK(source.Settle());
  }
  ARROW_ASSIGN_OR_RAISE(const auto reader, source.Open(options.fields));
  return reader->ToTable();
}

arrow::Result<std::shared_ptr<arrow::Schema>> InferJsonSchema(
    const std::vector<std::string>& inputs, const ReadOptions& options, arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(auto found, io::FindInputs(inputs, options.stop_token, pool));
  ARROW_ASSIGN_OR_RAISE(auto inference, io::Infer(found, io::Input::Pass::kLast, options, pool));
  return std::move(inference.schema);
}

}  // namespace broadhead
