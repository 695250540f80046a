#include "scan/decoding.h"

#include <algorithm>
#include <utility>

#include <arrow/record_batch.h>
#include <arrow/util/thread_pool.h>

#include "base/parallel.h"

namespace broadhead::scan {

Decoding::Decoding(Setup setup, Steps steps, const ReadOptions& options, arrow::MemoryPool* pool)
    : setup_(std::move(setup)),
      steps_(std::move(steps)),
      on_notice_(options.on_notice),
      threads_(ThreadsOf(options)),
      pool_(pool),
      progress_(ReadProgress::Phase::kDecoding, setup_.inputs, options),
      match_{.found = !setup_.must_match},
      room_(setup_.limit),
      pipeline_({setup_.inputs, std::move(steps_.format),
                 [this](ScanBatch& batch) { Process(batch); }, setup_.may_resume},
                options) {}

void Decoding::Resume(Steps steps) {
  current_ = {};
  pipeline_.Rewind();
  steps_ = std::move(steps);
  pipeline_.Resume(std::move(steps_.format));
}

// On a worker.
void Decoding::Process(ScanBatch& batch) const {
  const PassInput& from = setup_.inputs[batch.input];
  auto rows = steps_.columns->Add(batch.followed_file.value_or(from.input),
                                  *std::exchange(batch.rows, nullptr),
                                  /*starts_run=*/!from.run.empty());
  if (!rows.ok()) {
    batch.status = rows.status();
    return;
  }
  batch.output = std::make_unique<BatchOutput>(steps_.stages, from.index, std::move(*rows),
                                               setup_.limit, pool_);
  batch.bytes_held += batch.output->bytes_held();
}

arrow::Result<std::optional<EncodedBatch>> Decoding::Next() {
  while (room_ > 0 && !read_all_) {
    if (current_.output != nullptr) {
      ARROW_ASSIGN_OR_RAISE(std::optional<EncodedBatch> encoded, current_.output->Next());
      if (encoded) {
        room_ -= encoded->num_rows;
        return encoded;
      }
      CountPassedOver();
    }
    // The rows before a bad one have gone out.
    ARROW_RETURN_NOT_OK(current_.status);
    if (std::optional<ScanBatch> batch = pipeline_.Next()) {
      ARROW_RETURN_NOT_OK(Take(std::move(*batch)));
    } else {
      read_all_ = true;
      ARROW_RETURN_NOT_OK(CheckUnchanged());
    }
  }
  return std::nullopt;
}

arrow::Status Decoding::Take(ScanBatch batch) {
  current_ = std::move(batch);
  for (json::Reject& reject : current_.rejects) {
    if (reject.error.is_misfit) reject.error.reason += setup_.misfit_advice;
  }
  if (const DataError* found = FindDataError(current_.status); found && found->is_misfit) {
    DataError error = *found;
    error.reason += setup_.misfit_advice;
    current_.status = error.ToStatus();
  }
  losses_.Add(current_);
  match_.Merge(current_.schema_match);
  // Notices go first, since after an interrupt a reject may fail to be written.
  if (on_notice_) std::ranges::for_each(current_.notices, on_notice_);
  for (const json::Reject& reject : current_.rejects) ARROW_RETURN_NOT_OK(setup_.on_reject(reject));
  progress_.Add(current_);
  if (current_.output != nullptr) current_.output->ApplyLimit(room_);
  return arrow::Status::OK();
}

arrow::Status Decoding::CheckUnchanged() const {
  return ParallelFor(static_cast<int>(setup_.inputs.size()), threads_,
                     *arrow::internal::GetCpuThreadPool(), [this](int index) {
                       const PassInput& one = setup_.inputs[index];
                       for (const fs::Input& file : one.run)
                         ARROW_RETURN_NOT_OK(file.CheckUnchanged());
                       return one.run.empty() ? one.input.CheckUnchanged() : arrow::Status::OK();
                     });
}

void Decoding::CountPassedOver() {
  if (const auto output = std::move(current_.output)) output->CountInto(passed_over_);
}

arrow::Status Decoding::CheckMatch() {
  const bool can_read_on =
      current_.status.ok() &&
      std::ranges::none_of(setup_.inputs, [](const PassInput& one) { return one.input.is_pipe(); });
  // Records with no keys, as `{}`, give rows but show neither a match nor a mismatch.
  const bool has_read_records = match_.mismatch || room_ < setup_.limit;
  while (can_read_on && has_read_records && !match_.found && !read_all_) {
    const std::optional<ScanBatch> batch = pipeline_.Next();
    read_all_ = !batch.has_value();
    if (read_all_) break;
    match_.Merge(batch->schema_match);
    if (!batch->status.ok()) break;
  }
  return read_all_ ? std::exchange(match_, {}).ToStatus() : arrow::Status::OK();
}

void Decoding::Stop() {
  pipeline_.Close();
  CountPassedOver();
}

std::vector<std::string> Decoding::Notices() const {
  std::vector<std::string> notices = passed_over_.Warnings();
  if (match_.mismatch)
    notices.push_back("as far as the input was read, " + match_.mismatch->ToString());
  for (std::string& loss : losses_.Describe()) notices.push_back(std::move(loss));
  return notices;
}

}  // namespace broadhead::scan
