#include "query/lake_drift.h"

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "base/concat.h"
#include "base/options.h"
#include "fs/input/file_names.h"
#include "fs/input/input.h"
#include "scan/scan.h"
#include "sink/lake/file_names.h"

namespace broadhead::query {
namespace {

constexpr size_t kMostRunsCompared = 16;

/// The files of a run have one name in all partitions, which sorts by its time, and one schema.
arrow::Result<std::vector<fs::Input>> FileOfEachRun(const std::string& folder,
                                                    const ReadOptions& options,
                                                    arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const auto all, fs::FindInputs({folder}, options, pool));
  std::map<std::string, fs::Input> by_run;
  for (const fs::Input& file : all) {
    const std::string name(fs::LastName(file.name()));
    by_run.try_emplace(name.substr(0, name.find(sink::kPartMark)), file);
    if (by_run.size() > kMostRunsCompared) by_run.erase(by_run.begin());
  }
  std::vector<fs::Input> files;
  files.reserve(by_run.size());
  for (const auto& [run, file] : by_run) files.push_back(file);
  return files;
}

}  // namespace

void WarnOfLakeDrift(const QueryOptions& options, arrow::MemoryPool* pool) {
  ReadOptions quiet;
  quiet.stop_token = options.read.stop_token;
  quiet.on_notice = [](const std::string& /*notice*/) {};
  auto files = FileOfEachRun(options.output.path, quiet, pool);
  // The rows are in place, so a failure to look at them is no failure of the query.
  if (!files.ok() || files->size() < 2) return;
  const arrow::Status read =
      scan::Scan::FindSchema(std::move(*files), quiet, /*reads_only_json=*/false, pool).status();
  if (!read.IsInvalid()) return;
  options.read.on_notice(Concat("the files of the lake no longer fit together: ", read.message(),
                                ". ", Mention(Option::kSchema),
                                " holds all runs to the same types"));
}

}  // namespace broadhead::query
