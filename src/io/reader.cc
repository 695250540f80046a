#include "broadhead/reader.h"

#include <utility>

#include <arrow/record_batch.h>

#include "io/json_source.h"

namespace broadhead {

arrow::Result<std::shared_ptr<arrow::RecordBatchReader>> OpenJson(
    const std::vector<std::string>& inputs, const ReadOptions& options, arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(auto found, io::FindInputs(inputs, options.stop_token));
  ARROW_ASSIGN_OR_RAISE(auto source, io::JsonSource::Make(std::move(found), options, {}, pool));
  return source.Open(options.fields);
}

arrow::Result<std::shared_ptr<arrow::Table>> ReadJson(const std::vector<std::string>& inputs,
                                                      const ReadOptions& options,
                                                      arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const auto reader, OpenJson(inputs, options, pool));
  return reader->ToTable();
}

arrow::Result<std::shared_ptr<arrow::Schema>> InferJsonSchema(
    const std::vector<std::string>& inputs, const ReadOptions& options, arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(auto found, io::FindInputs(inputs, options.stop_token));
  ARROW_ASSIGN_OR_RAISE(auto inference, io::Infer(found, io::Input::Pass::kLast, options, pool));
  return std::move(inference.schema);
}

}  // namespace broadhead
