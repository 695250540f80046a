#include "io/inference.h"

#include <chrono>
#include <optional>
#include <utility>

#include "io/pipeline/pipeline.h"
#include "io/progress.h"
#include "json/internal.h"

namespace broadhead::io {
namespace {

constexpr std::chrono::seconds kPipePatience(1);

/// Takes the bytes that it reads off `size`.
arrow::Status FeedSample(Input input, SampleSize& size, json::Summary& summary,
                         PieceReader& pieces) {
  ARROW_ASSIGN_OR_RAISE(const auto stream, input.Open(Input::Pass::kMoreFollow));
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

}  // namespace

std::vector<Stretch> WholeInputs(std::span<const Input> inputs, Input::Pass pass) {
  std::vector<Stretch> stretches;
  for (const Input& input : inputs) stretches.push_back({input, pass});
  return stretches;
}

arrow::Status Append(std::unique_ptr<json::Summary> later, std::unique_ptr<json::Summary>& whole) {
  if (whole != nullptr) return whole->Merge(*later);
  whole = std::move(later);
  return arrow::Status::OK();
}

arrow::Result<std::unique_ptr<json::Summary>> Summarize(std::vector<Stretch> stretches,
                                                        const ReadOptions& options,
                                                        arrow::MemoryPool* pool) {
  ReadProgress progress = StartProgress(ReadProgress::Phase::kInferring, stretches);
  Pipeline pipeline(std::move(stretches), Summarizers(options.json, pool), options, pool);
  std::unique_ptr<json::Summary> whole;
  while (std::optional<Yield> yield = pipeline.Next()) {
    ARROW_RETURN_NOT_OK(yield->status);
    if (yield->summary != nullptr) ARROW_RETURN_NOT_OK(Append(std::move(yield->summary), whole));
    Advance(progress, *yield, options);
  }
  return whole;
}

arrow::Result<std::unique_ptr<json::Summary>> Sample(std::span<const Input> inputs, SampleSize size,
                                                     const ReadOptions& options,
                                                     arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(PieceReader pieces, PieceReader::Make(pool));
  std::unique_ptr<json::Summary> whole;
  for (const Input& input : inputs) {
    json::Options of_input = options.json;
    of_input.source = input.name();
    ARROW_ASSIGN_OR_RAISE(auto summary, json::MakeSampler(of_input, size.rows, pool));
    const arrow::Status status = FeedSample(input, size, *summary, pieces);
    size.rows -= summary->rows();
    size.enough_rows -= summary->rows();
    // Decoding will meet the bad text again, if it goes that far.
    if (FindDataError(status) == nullptr || size.enough_rows > 0) ARROW_RETURN_NOT_OK(status);
    ARROW_RETURN_NOT_OK(Append(std::move(summary), whole));
    if (!status.ok() || size.rows == 0 || size.bytes == 0) break;
  }
  return whole;
}

}  // namespace broadhead::io
