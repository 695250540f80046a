#include "io/json_source.h"

#include <utility>

#include <arrow/io/interfaces.h>
#include <arrow/type.h>

#include "io/projection.h"
#include "io/serial_reader.h"

namespace broadhead::io {
namespace {

arrow::Result<std::unique_ptr<json::Summary>> Summarise(Input& input, Input::Pass pass,
                                                        json::Options options, PieceReader& pieces,
                                                        arrow::MemoryPool* pool) {
  options.source = input.name();
  ARROW_ASSIGN_OR_RAISE(auto summary, json::Summary::Make(options, pool));
  ARROW_ASSIGN_OR_RAISE(const auto stream, input.Open(pass));
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const std::string_view piece, pieces.Next(*stream));
    if (piece.empty()) break;
    ARROW_RETURN_NOT_OK(summary->Feed(piece));
  }
  ARROW_RETURN_NOT_OK(summary->Finish());
  ARROW_RETURN_NOT_OK(stream->Close());
  return summary;
}

}  // namespace

arrow::Result<json::Inference> Infer(std::vector<Input>& inputs, Input::Pass pass,
                                     const ReadOptions& options, arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(PieceReader pieces, PieceReader::Make(pool));
  std::unique_ptr<json::Summary> whole;
  for (Input& input : inputs) {
    ARROW_ASSIGN_OR_RAISE(auto summary, Summarise(input, pass, options.json, pieces, pool));
    if (whole == nullptr) {
      whole = std::move(summary);
    } else {
      ARROW_RETURN_NOT_OK(whole->Merge(*summary));
    }
  }
  ARROW_ASSIGN_OR_RAISE(json::Inference inference, whole->Infer());
  if (options.on_notice) {
    for (const std::string& warning : inference.warnings) options.on_notice(warning);
  }
  return inference;
}

arrow::Result<JsonSource> JsonSource::Make(std::vector<Input> inputs, ReadOptions options,
                                           const Consumer& /*consumer*/, arrow::MemoryPool* pool) {
  if (options.schema == nullptr) {
    ARROW_ASSIGN_OR_RAISE(auto inference, Infer(inputs, Input::Pass::kMoreFollow, options, pool));
    options.schema = inference.schema;
    options.json = inference.ForDecoding(options.json);
  }
  return JsonSource(std::move(inputs), std::move(options), pool);
}

JsonSource::JsonSource(std::vector<Input> inputs, ReadOptions options, arrow::MemoryPool* pool)
    : inputs_(std::move(inputs)), options_(std::move(options)), pool_(pool) {}

arrow::Result<std::shared_ptr<arrow::RecordBatchReader>> JsonSource::Open(
    const std::vector<FieldPath>& fields, std::optional<size_t> only_input) {
  ARROW_ASSIGN_OR_RAISE(options_.json.projection, Prune(*schema(), fields));
  if (only_input) return OpenSerialReader({inputs_[*only_input]}, options_, pool_);
  return OpenSerialReader(inputs_, options_, pool_);
}

bool IsWrongGuess(const arrow::Status& /*status*/) { return false; }

}  // namespace broadhead::io
