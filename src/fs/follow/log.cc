#include "fs/follow/log.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "json/scan/delimiters.h"
#include "json/stream/marks.h"
#include "simd/text/lines.h"

namespace broadhead::fs {
namespace {

constexpr size_t kFingerprintBytes = 1 << 10;
constexpr size_t kLogPieceBytes = 256 << 10;

bool OpensContainer(std::string_view text) {
  return !text.empty() && json::IsOpeningBracket(text[0]);
}

/// Whether a line that has no end yet holds only objects or arrays, and ends with the last of them.
bool IsWholeRecord(std::string_view line) {
  // This spares most long lines a scan each time that they grow.
  if (line.empty() || !json::IsClosingBracket(line.back())) return false;
  while (OpensContainer(line)) {
    line.remove_prefix(1);
    const size_t closing = json::FindClosingBracket(line);
    if (closing == line.npos) return false;
    if (closing + 1 == line.size()) return true;
    line.remove_prefix(line.find_first_not_of(json::kWhitespace, closing + 1));
  }
  return false;
}

}  // namespace

arrow::Result<Head> Head::Of(GrowingFile& file) {
  Head head;
  for (size_t size = kFingerprintBytes;; size = kLogPieceBytes) {
    std::string piece(size, '\0');
    ARROW_ASSIGN_OR_RAISE(const int64_t count, file.ReadAt(head.offset, piece));
    const auto padding = static_cast<int64_t>(std::min(piece.find_first_not_of('\0'), size));
    head.offset += std::min(padding, count);
    if (piece.starts_with(json::kByteOrderMark)) head.offset += std::ssize(json::kByteOrderMark);
    if (count == 0) return head;
    if (padding < count) break;
  }
  ARROW_ASSIGN_OR_RAISE(head.bytes, file.Peek(head.offset, kFingerprintBytes));
  return head;
}

bool Head::is_full() const { return bytes.size() == kFingerprintBytes; }

Log::Log(Head head, int64_t most_held)
    : head_(std::move(head)), most_held_(most_held), offset_(head_.offset) {}

arrow::Result<bool> Log::IsIn(GrowingFile& file) {
  ARROW_ASSIGN_OR_RAISE(std::string head, file.Peek(head_.offset, kFingerprintBytes));
  if (!head.starts_with(head_.bytes)) return false;
  // In a compressed file the tail costs as much as all that lies before it.
  if (file.is_plain()) {
    ARROW_ASSIGN_OR_RAISE(const std::string tail,
                          file.Peek(offset_ - std::ssize(tail_), tail_.size()));
    if (tail != tail_) return false;
  }
  head_.bytes = std::move(head);
  return true;
}

arrow::Result<Log::Likeness> Log::Compare(GrowingFile& file) {
  std::string tail(tail_.size(), '\0');
  ARROW_ASSIGN_OR_RAISE(const int64_t count, file.ReadAt(offset_ - std::ssize(tail_), tail));
  if (count < std::ssize(tail)) return Likeness::kShorter;
  ARROW_ASSIGN_OR_RAISE(const bool has_head, IsIn(file));
  return has_head && tail == tail_ ? Likeness::kContinues : Likeness::kOther;
}

arrow::Result<Log::Progress> Log::Read(GrowingFile& file, Lines& lines) {
  std::string piece(kLogPieceBytes, '\0');
  ARROW_ASSIGN_OR_RAISE(const int64_t count, file.ReadAt(offset_, piece));
  piece.resize(count);
  // Asked after the read, so that a truncation just before it cannot pass unseen.
  if (count > 0 && file.is_plain()) {
    ARROW_ASSIGN_OR_RAISE(const bool is_intact, IsIn(file));
    if (!is_intact) return Progress::kTruncated;
  }
  offset_ += count;
  tail_.append(piece, piece.size() - std::min(piece.size(), kFingerprintBytes));
  tail_.erase(0, tail_.size() - std::min(tail_.size(), kFingerprintBytes));

  const size_t last_end = piece.rfind('\n');
  size_t whole = last_end != piece.npos ? unfinished_.size() + last_end + 1 : 0;
  unfinished_ += piece;
  const bool is_at_end = piece.size() < kLogPieceBytes;
  const std::string_view rest = std::string_view(unfinished_).substr(whole);
  if (std::ssize(rest) > most_held_ || (is_at_end && IsWholeRecord(rest))) whole += rest.size();
  lines = Release(whole);
  return is_at_end ? Progress::kAtEnd : Progress::kMoreFollows;
}

Lines Log::Succeed(Log& earlier) {
  if (OpensContainer(head_.bytes)) return earlier.Finish();
  unfinished_ = std::exchange(earlier.unfinished_, {});
  return {};
}

Lines Log::Finish() { return Release(unfinished_.size()); }

Lines Log::Release(size_t count) {
  if (count == 0) return {};
  Lines lines = {.text = std::move(unfinished_), .line_ends_before = line_ends_};
  lines.offset = std::max<int64_t>(offset_ - std::ssize(lines.text), 0);
  unfinished_ = lines.text.substr(count);
  lines.text.resize(count);
  line_ends_ += simd::CountLineEnds(lines.text, /*after_cr=*/false);
  lines.line_ends = line_ends_ - lines.line_ends_before;
  // The lines of another file may come next.
  if (!lines.text.ends_with('\n')) {
    lines.line_ends += !lines.text.ends_with('\r');
    lines.text += '\n';
  }
  return lines;
}

}  // namespace broadhead::fs
