// Races for Broadhead and Arrow C++, and for the limits that memory sets to both.

#include <cstring>
#include <memory>
#include <span>
#include <string_view>

#include <arrow/array.h>
#include <arrow/compute/exec.h>
#include <arrow/compute/initialize.h>
#include <arrow/io/file.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/reader.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>

#include "broadhead/compare.h"
#include "broadhead/expression.h"
#include "broadhead/json/writer.h"
#include "broadhead/list.h"
#include "broadhead/select.h"
#include "decoders.h"
#include "race.h"
#include "read_values.h"
#include "serve.h"

namespace broadhead::bench {
namespace {

using Arrays = arrow::ArrayVector;
using Batches = arrow::RecordBatchVector;
using Paths = std::span<const std::string>;

std::shared_ptr<arrow::Buffer> ReadBytes(const std::string& path) {
  const auto file = Ok(arrow::io::ReadableFile::Open(path));
  return Ok(file->Read(Ok(file->GetSize())));
}

std::shared_ptr<arrow::RecordBatchReader> OpenBatches(const std::string& path) {
  return Ok(arrow::ipc::RecordBatchStreamReader::Open(Ok(arrow::io::ReadableFile::Open(path))));
}

void WriteBatches(const std::string& path, const Batches& batches) {
  const auto file = Ok(arrow::io::FileOutputStream::Open(path));
  const auto writer = Ok(arrow::ipc::MakeStreamWriter(file, batches.at(0)->schema()));
  for (const auto& batch : batches) Ok(writer->WriteRecordBatch(*batch));
  Ok(writer->Close());
  Ok(file->Close());
}

// Names the columns a, b and so on.
std::shared_ptr<arrow::RecordBatch> BatchOf(const Arrays& columns) {
  arrow::FieldVector fields;
  for (const auto& column : columns) {
    fields.push_back(arrow::field({static_cast<char>('a' + fields.size())}, column->type()));
  }
  return arrow::RecordBatch::Make(arrow::schema(fields), columns.at(0)->length(), columns);
}

// The arguments of each call. A file holds the values that one argument takes in turn.
std::vector<Arrays> ReadCalls(Paths paths) {
  std::vector<Batches> files;
  size_t count = 0;
  for (const std::string& path : paths) {
    files.push_back(Ok(OpenBatches(path)->ToRecordBatches()));
    count = std::max(count, files.back().size());
  }
  std::vector<Arrays> calls(count);
  for (size_t i = 0; i < count; ++i) {
    for (const Batches& file : files) calls[i].push_back(file[i % file.size()]->column(0));
  }
  return calls;
}

// Makes the next of `calls` at each run.
template <typename Call, typename Kernel>
Task Rotating(const std::vector<Call>& calls, const Kernel& kernel) {
  return {[=, next = size_t{0}]() mutable {
            Keep(Ok(kernel(calls[next])));
            next = next + 1 == calls.size() ? 0 : next + 1;
          },
          [=](const std::string& path) {
            Batches results;
            for (const Call& call : calls) {
              results.push_back(BatchOf({arrow::Datum(Ok(kernel(call))).make_array()}));
            }
            WriteBatches(path, results);
          }};
}

Task Decoding(const Words& words) {
  const bool by_arrow = words[0] == "decode by arrow";
  const auto text = ReadBytes(words.at(1));
  const auto schema = OpenBatches(words.at(2))->schema();
  json::Options options;
  options.batch_rows = std::stoll(words.at(3));
  const json::DecoderMode mode{.force_tape = words[0] == "decode by tape"};
  const auto decode = [=](const BatchConsumer& consume) {
    const std::string_view view(*text);
    by_arrow ? DecodeWithArrow(view, schema, consume)
             : DecodeWithBroadhead(view, schema, options, mode, consume);
  };
  return {[=] { decode(DropBatch); },
          [=](const std::string& path) {
            Batches batches;
            decode([&](const auto& batch) { batches.push_back(batch); });
            WriteBatches(path, batches);
          }};
}

Task Writing(const std::string& table) {
  const auto write = [batches = Ok(OpenBatches(table)->ToRecordBatches())](
                         const std::shared_ptr<arrow::io::OutputStream>& sink) {
    const auto writer = Ok(json::Writer::Make(sink));
    for (const auto& batch : batches) Ok(writer->Write(*batch));
    Ok(writer->Finish());
    Ok(sink->Close());
  };
  return {[=] { write(std::make_shared<arrow::io::MockOutputStream>()); },
          [=](const std::string& path) { write(Ok(arrow::io::FileOutputStream::Open(path))); }};
}

Task Calling(const std::string& name, const std::vector<Arrays>& calls) {
  if (name == "take") return Rotating(calls, [](auto& call) { return Take(*call[0], *call[1]); });
  if (name == "filter")
    return Rotating(calls, [](auto& call) { return Filter(*call[0], *call[1]); });
  if (name == "not_distinct")
    return Rotating(calls, [](auto& call) { return NotDistinct(call[0], call[1]); });
  if (name == "array_position") {
    return Rotating(calls,
                    [](auto& call) { return ArrayPosition(call[0], Ok(call[1]->GetScalar(0))); });
  }
  throw std::runtime_error("unknown function: " + name);
}

Task CallingArrow(const std::string& name, const std::vector<Arrays>& calls) {
  return Rotating(
      calls, [=](auto& call) { return arrow::compute::CallFunction(name, {call[0], call[1]}); });
}

Task Evaluating(const std::string& text, const std::vector<Arrays>& calls) {
  Batches batches;
  for (const Arrays& call : calls) batches.push_back(BatchOf(call));
  const auto expression = Ok(Ok(ParseExpression(text)).Bind(*batches.at(0)->schema()));
  return Rotating(batches, [=](auto& batch) { return expression.Evaluate(*batch); });
}

Task Copying(const std::string& path) {
  const auto text = ReadBytes(path);
  const std::shared_ptr copy = Ok(arrow::AllocateBuffer(text->size()));
  return {[=] { Keep(std::memcpy(copy->mutable_data(), text->data(), text->size())); }};
}

Task ReadingElements(const std::string& lists) {
  return {[batches = Ok(OpenBatches(lists)->ToRecordBatches()), next = size_t{0}]() mutable {
    const arrow::ArrayData& elements =
        *batches[next++ % batches.size()]->column_data(0)->child_data[0];
    Keep(ReadEveryValue(elements.GetValues<uint64_t>(1), elements.length));
  }};
}

Task Prepare(const Words& words) {
  const std::string& task = words.at(0);
  if (task.starts_with("decode")) return Decoding(words);
  if (task == "write") return Writing(words.at(1));
  if (task == "copy") return Copying(words.at(1));
  if (task == "read elements") return ReadingElements(words.at(1));
  const std::string& function = words.at(1);
  const std::vector<Arrays> calls = ReadCalls(Paths(words).subspan(2));
  if (task == "call") return Calling(function, calls);
  if (task == "call arrow") return CallingArrow(function, calls);
  if (task == "evaluate") return Evaluating(function, calls);
  throw std::runtime_error("unknown task: " + task);
}

}  // namespace
}  // namespace broadhead::bench

int main() {
  if (!arrow::compute::Initialize().ok()) return 1;
  broadhead::bench::Serve(broadhead::bench::Prepare);
}
