#include "scan/source.h"

#include <tuple>

#include <arrow/util/thread_pool.h>

#include "base/options.h"
#include "base/parallel.h"
#include "broadhead/text.h"
#include "scan/pipeline/pipeline.h"

namespace broadhead::scan {

// A pipe that is not the first input is taken on trust: its writer may be waiting for the inputs
// before it to be read.
arrow::Result<bool> AreJson(const fs::Dataset& dataset, const ReadOptions& options) {
  ARROW_RETURN_NOT_OK(ValidateParallelism(options));
  // If all inputs are skipped, one of them still gives the result its columns.
  std::vector<fs::Input> inputs = dataset.WithSkipped(dataset.inputs.empty() ? 1 : 0);
  fs::ExamineObjects(inputs);
  // An input keeps the answer. Any failure comes again below, in order.
  std::ignore =
      ParallelFor(static_cast<int>(inputs.size()), ThreadsOf(options),
                  *arrow::internal::GetCpuThreadPool(), [&](int index) {
                    fs::Input& input = inputs[index];
                    return input.is_pipe() ? arrow::Status::OK() : input.content().status();
                  });
  const fs::Input* json = nullptr;
  const fs::Input* columnar = nullptr;
  for (fs::Input& input : inputs) {
    if (input.is_pipe() && &input != inputs.data()) continue;
    ARROW_ASSIGN_OR_RAISE(const fs::Content content, input.content());
    (content == fs::Content::kJson ? json : columnar) = &input;
    if (json == nullptr || columnar == nullptr) continue;
    return AsUsageError(arrow::Status::Invalid(
        "cannot read JSON (", Printable(json->name()), ") together with Parquet or Arrow (",
        Printable(columnar->name()), "). Convert the JSON first"));
  }
  return columnar == nullptr;
}

arrow::Result<std::unique_ptr<Source>> MakeSource(const fs::Dataset& dataset,
                                                  const ReadOptions& options, bool reads_only_json,
                                                  arrow::MemoryPool* pool) {
  if (options.infer_rows.value_or(1) < 1)
    return AsUsageError(arrow::Status::Invalid(Mention(Option::kInferRows), " must be at least 1"));
  if (reads_only_json) {
    ARROW_RETURN_NOT_OK(ValidateParallelism(options));
    fs::ExamineObjects(dataset.inputs);
    return MakeJsonSource(options, pool);
  }
  ARROW_ASSIGN_OR_RAISE(const bool are_json, AreJson(dataset, options));
  return are_json ? MakeJsonSource(options, pool) : MakeColumnarSource(options, pool);
}

}  // namespace broadhead::scan
