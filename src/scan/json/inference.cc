#include "scan/json/inference.h"

#include <chrono>
#include <optional>
#include <utility>

#include "broadhead/text.h"
#include "fs/follow/follower.h"
#include "json/stream/record_stream.h"
#include "scan/json/summarize_text.h"
#include "scan/pipeline/pipeline.h"
#include "scan/report.h"

namespace broadhead::scan {
namespace {

constexpr std::chrono::seconds kPipePatience(1);

/// Takes the bytes that it reads off `size`.
arrow::Status FeedSample(fs::Input input, SampleSize& size, json::Summary& summary,
                         fs::PieceReader& pieces) {
  ARROW_ASSIGN_OR_RAISE(const auto stream, input.Open(fs::Input::Pass::kMoreFollow));
  std::optional<Deadline> deadline;
  if (size.enough_rows <= 0) deadline = std::chrono::steady_clock::now() + kPipePatience;
  while (summary.rows() < size.rows && size.bytes > 0) {
    const bool may_stop = input.is_pipe() && summary.rows() >= size.enough_rows;
    ARROW_ASSIGN_OR_RAISE(
        auto piece, pieces.Next(*stream, may_stop ? deadline.value_or(kNoDeadline) : kNoDeadline));
    if (!piece.has_value()) {
      size.bytes = 0;
      break;
    }
    if (piece->empty()) return summary.Finish();
    if (!deadline.has_value()) deadline = std::chrono::steady_clock::now() + kPipePatience;
    piece = piece->substr(0, size.bytes);
    size.bytes -= std::ssize(*piece);
    ARROW_RETURN_NOT_OK(summary.Feed(*piece));
  }
  return arrow::Status::OK();
}

// A sample waits for the first row of a pipe, which a broken line may hold back.
void TellOfHeldLines(json::RecordStream& stream, const fs::Input& input,
                     const ReadOptions& options) {
  if (!input.is_pipe() || !options.on_notice) return;
  std::optional<DataError> held = stream.Abandon();
  if (!held.has_value()) return;
  if (fs::Follower* follower = input.follower()) follower->origins().Locate(held->place);
  options.on_notice(held->ToString());
}

}  // namespace

arrow::Result<std::unique_ptr<json::Summary>> Summarize(std::vector<PassInput> inputs,
                                                        const ReadOptions& options,
                                                        arrow::MemoryPool* pool) {
  ProgressCounter progress(ReadProgress::Phase::kInferring, inputs, options);
  Pipeline pipeline({std::move(inputs), SummarizeText(options, pool), {}}, options);
  std::unique_ptr<json::Summary> whole;
  while (std::optional<ScanBatch> batch = pipeline.Next()) {
    ARROW_RETURN_NOT_OK(batch->status);
    if (batch->summary != nullptr) ARROW_RETURN_NOT_OK(Append(std::move(batch->summary), whole));
    progress.Add(*batch);
  }
  return whole;
}

arrow::Result<std::unique_ptr<json::Summary>> Sample(std::span<const fs::Input> inputs,
                                                     SampleSize size, const ReadOptions& options,
                                                     arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(fs::PieceReader pieces, fs::PieceReader::Make(pool));
  std::unique_ptr<json::Summary> whole;
  for (const fs::Input& input : inputs) {
    json::Options of_input = options.json;
    of_input.source = input.name();
    ARROW_ASSIGN_OR_RAISE(auto summary, json::MakeSampler(of_input, size.rows, pool));
    json::RecordStream& stream = json::StreamOf(*summary);
    if (whole == nullptr && of_input.framing == json::Framing::kAuto) stream.WatchFirstRecord();
    if (input.follower() != nullptr) stream.ExpectLines();
    arrow::Status status = FeedSample(input, size, *summary, pieces);
    if (status.IsCancelled()) TellOfHeldLines(stream, input, options);
    if (fs::Follower* follower = input.follower()) status = follower->origins().Locate(status);
    size.rows -= summary->rows();
    size.enough_rows -= summary->rows();
    // Decoding will meet the bad text again, if it goes that far.
    if (FindDataError(status) == nullptr || size.enough_rows > 0) ARROW_RETURN_NOT_OK(status);
    ARROW_RETURN_NOT_OK(Append(std::move(summary), whole));
    if (!status.ok() || size.rows == 0 || size.bytes == 0) break;
  }
  return whole;
}

std::optional<std::string> OneRowNotice(const json::RecordStream& stream, const std::string& name) {
  if (stream.rows_suggestion().empty() || !stream.between_records()) return std::nullopt;
  return Printable(name) + " gives only one row; " + std::string(stream.rows_suggestion());
}

std::optional<std::string> OneRowNotice(json::Summary& summary, std::span<const fs::Input> inputs) {
  if (summary.rows() > std::ssize(inputs)) return std::nullopt;
  return OneRowNotice(json::StreamOf(summary), inputs[0].name());
}

}  // namespace broadhead::scan
