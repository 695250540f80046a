#include "query/rejects.h"

#include <algorithm>
#include <cerrno>

#include <arrow/util/io_util.h>

#include "base/options.h"
#include "broadhead/error.h"
#include "broadhead/text.h"

namespace broadhead::query {
namespace {

/// EPIPE stands for a reader of the output that has all it wants. One of the rejects that leaves
/// cuts the output short, and must not pass for that.
arrow::Status OfRejects(const arrow::Status& status) {
  return arrow::internal::ErrnoFromStatus(status) == EPIPE ? status.WithDetail(nullptr) : status;
}

}  // namespace

arrow::Status Rejects::Attach(const fs::Dataset& dataset, std::span<const fs::OutputPlace> outputs,
                              ReadOptions& read, scan::Consumer& consumer) {
  if (!options_.rejects) return arrow::Status::OK();
  if (read.json.on_bad_row == json::OnBadRow::kFail) {
    return AsUsageError(arrow::Status::Invalid(
        Mention(Option::kRejects), " keeps the bad rows that are let pass, so it needs ",
        Mention(Option::kOnBadRow, "skip"), " or ", Mention(Option::kOnBadRow, "null")));
  }
  ARROW_ASSIGN_OR_RAISE(place_, fs::OutputPlace::Find(*options_.rejects, dataset.WithAllSkipped()));
  if (std::ranges::any_of(outputs, [&](const auto& output) { return place_.Collides(output); })) {
    return AsUsageError(arrow::Status::Invalid("cannot write the rejects to ",
                                               Printable(place_.name),
                                               ": it is also the output. Choose another file"));
  }

  outlasts_stop_ = dataset.is_endless() && place_.is_staged();
  const auto add = [this](const json::Reject& reject) { return OfRejects(file_->Add(reject)); };
  if (place_.is_staged()) {
    consumer.keep_reject = add;
  } else {
    // What went down a pipe cannot be taken back, any more than what the caller has heard.
    read.on_reject = [add, also = read.on_reject](const json::Reject& reject) {
      ARROW_RETURN_NOT_OK(add(reject));
      return also ? also(reject) : arrow::Status::OK();
    };
  }
  return Open();
}

arrow::Status Rejects::Restart() {
  return file_ != nullptr && place_.is_staged() ? Open() : arrow::Status::OK();
}

arrow::Status Rejects::Commit() {
  return file_ != nullptr ? OfRejects(file_->Commit()) : arrow::Status::OK();
}

arrow::Status Rejects::Open() {
  const arrow::StopToken stop_token =
      outlasts_stop_ ? arrow::StopToken() : options_.read.stop_token;
  // The inputs of earlier runs are not read again, so nothing else has their bad rows.
  const bool appends = options_.output.append || options_.output.skip_existing;
  return sink::RejectsFile::Open(place_, appends, stop_token, pool_).Value(&file_);
}

}  // namespace broadhead::query
