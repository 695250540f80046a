// One pass that decodes, and its ordered step: the limit, the rejects and the counts. All else has
// run on the workers.

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scan/columns/input_columns.h"
#include "scan/pipeline/pipeline.h"
#include "scan/report.h"

namespace broadhead::scan {

class Decoding {
 public:
  /// All that depends on the schema.
  struct Steps {
    std::unique_ptr<PartFormat> format;
    std::shared_ptr<const InputColumns> columns;
    Stages stages;
  };

  struct Setup {
    std::vector<PassInput> inputs;
    bool may_resume;
    int64_t limit;
    /// Whether it is an error if no record has a key of the schema.
    bool must_match;
    std::string misfit_advice;
    std::function<arrow::Status(const json::Reject&)> on_reject;
  };

  Decoding(Setup setup, Steps steps, const ReadOptions& options, arrow::MemoryPool* pool);

  /// Nothing at the end of the inputs, or at the limit. May throw what a worker threw.
  arrow::Result<std::optional<EncodedBatch>> Next();

  /// The index of the input that the last rows came from.
  size_t input() const { return setup_.inputs[current_.input].index; }

  const ReadProgress& progress() const { return progress_.progress(); }

  /// After a failure: the part that the pass can resume with under a wider schema, or null.
  const MisfitPart* misfit_part() const { return current_.misfit_part.get(); }
  void Resume(Steps steps);

  /// Fails if no record has matched the schema. A limit must not hide that all rows are null, so
  /// files are read on until one does. The rest of a pipe may never come, so that gives a notice.
  arrow::Status CheckMatch();

  /// Waits for the workers, and frees their memory.
  void Stop();

  /// Of all that was dropped, changed or passed over so far.
  std::vector<std::string> Notices() const;

 private:
  void Process(ScanBatch& batch) const;
  arrow::Status Take(ScanBatch batch);
  arrow::Status CheckUnchanged() const;
  void CountPassedOver();

  Setup setup_;
  Steps steps_;
  const NoticeHandler on_notice_;
  const int threads_;
  arrow::MemoryPool* const pool_;

  ProgressCounter progress_;
  Losses losses_;
  PassedOver passed_over_;
  json::SchemaMatch match_;
  int64_t room_;
  bool read_all_ = false;
  ScanBatch current_;
  /// Last, so that the workers stop before anything that they use goes away.
  Pipeline pipeline_;
};

}  // namespace broadhead::scan
