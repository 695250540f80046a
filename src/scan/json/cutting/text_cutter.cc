#include "scan/json/cutting/text_cutter.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

#include "broadhead/error.h"
#include "broadhead/text.h"
#include "scan/json/cutting/cuts.h"
#include "scan/pipeline/pipeline.h"

namespace broadhead::scan {
namespace {

constexpr int64_t kPieceBytes = 256 << 10;

// Holds the start of a usual line.
constexpr int64_t kProbeBytes = 8 << 10;

// Holds the start of a usual item, and enough after it to tell that from an item of an inner list.
constexpr int64_t kItemProbeBytes = 32 << 10;

// The longest that a row waits in a pipe's part for the rest of it to fill.
constexpr std::chrono::milliseconds kCutterPatience(50);

// The file itself fails if it has shrunk.
arrow::Result<std::string_view> ReadAt(arrow::io::RandomAccessFile& file, int64_t offset,
                                       int64_t size, char* out) {
  ARROW_ASSIGN_OR_RAISE(const int64_t count, file.ReadAt(offset, size, out));
  return std::string_view(out, count);
}

}  // namespace

arrow::Result<std::string_view> ReadPiece(const Part& part, int64_t from,
                                          std::unique_ptr<arrow::Buffer>& scratch,
                                          arrow::MemoryPool* pool) {
  const int64_t length = std::min(part.size - from, kPieceBytes);
  if (part.file == nullptr) return std::string_view(*part.text).substr(from, length);
  if (part.file->supports_zero_copy()) {
    // The piece is a slice of what the file keeps alive.
    ARROW_ASSIGN_OR_RAISE(const auto piece, part.file->ReadAt(part.offset + from, length));
    return std::string_view(*piece);
  }
  if (scratch == nullptr || scratch->size() < length) {
    ARROW_ASSIGN_OR_RAISE(scratch, arrow::AllocateBuffer(length, pool));
  }
  return ReadAt(*part.file, part.offset + from, length, scratch->mutable_data_as<char>());
}

arrow::Status WrongSplit(const std::string& source, int64_t offset, std::string_view side) {
  const Place place{.source = source, .offset = offset};
  return DataError{place, "",
                   "the split does not " + std::string(side) +
                       " between records; plan with split_bytes = 0 to read each file whole",
                   ""}
      .ToStatus();
}

TextCutter::TextCutter(PassInput input, bool has_envelope, const ReadOptions& options,
                       arrow::MemoryPool* pool)
    : source_(std::move(input)),
      part_bytes_(options.split_bytes),
      threads_(ThreadsOf(options)),
      pool_(pool),
      line_reach_(std::max(part_bytes_, kProbeBytes)),
      item_reach_(line_reach_) {
  if (has_envelope) first_key_.emplace();
  if (source_.range.has_value()) offset_ = source_.range->begin;
}

Part TextCutter::Next() {
  Part part;
  part.offset = offset_;
  part.cut = cut_;
  if (!source_.run.empty()) {
    part.files = std::move(source_.run);
    for (const fs::Input& file : part.files) part.stored_bytes += file.stored_size().value_or(0);
    part.size = part.stored_bytes;
    part.ending = Part::Ending::kEndOfInput;
    return part;
  }
  if (file_ == nullptr && stream_ == nullptr) part.failure = Open();
  if (part.failure.ok()) part.failure = file_ != nullptr ? CutFile(part) : CutStream(part);
  if (!part.failure.ok()) part.ending = Part::Ending::kFailure;
  if (part.ending != Part::Ending::kMoreFollows) {
    file_ = nullptr;
    stream_ = nullptr;
  }
  offset_ += part.size;
  return part;
}

arrow::Status TextCutter::Open() {
  const ByteRange range = source_.range.value_or(ByteRange());
  ARROW_ASSIGN_OR_RAISE(file_, source_.input.OpenRandomAccess());
  if (file_ == nullptr && range.begin == 0 && !range.end.has_value()) {
    return source_.input.Open(source_.pass, threads_).Value(&stream_);
  }
  int64_t size = 0;
  if (file_ != nullptr) {
    ARROW_ASSIGN_OR_RAISE(size, file_->GetSize());
  }
  end_ = range.end.value_or(size);
  if (file_ == nullptr || std::max(range.begin, end_) > size) {
    return arrow::Status::IOError(Printable(source_.input.name()),
                                  " is not the file that the split was planned for: it is shorter, "
                                  "compressed or not in UTF-8");
  }
  ARROW_RETURN_NOT_OK(CheckStartOfSplit());
  // Probes and pieces would each be a request.
  if (source_.input.object() != nullptr) {
    file_ = nullptr;
    stream_ = source_.input.OpenRange(offset_, end_);
  }
  return arrow::Status::OK();
}

Part::Ending TextCutter::LastEnding() const {
  const bool ends_early = source_.range.has_value() && source_.range->end.has_value();
  return ends_early ? Part::Ending::kEndOfSplit : Part::Ending::kEndOfInput;
}

arrow::Status TextCutter::CheckStartOfSplit() const {
  if (offset_ == 0 || offset_ == end_) return arrow::Status::OK();
  std::array<char, 2> around;
  ARROW_ASSIGN_OR_RAISE(const auto text, ReadAt(*file_, offset_ - 1, 2, around.data()));
  if (FirstLineCut(text, /*among_items=*/false).has_value()) return arrow::Status::OK();
  return WrongSplit(source_.input.name(), offset_, "start");
}

arrow::Status TextCutter::CutFile(Part& part) {
  part.file = file_;
  int64_t end = end_;
  if (end_ - offset_ > part_bytes_) {
    if (offset_ == 0) {
      std::array<char, kProbeBytes> probe;
      ARROW_ASSIGN_OR_RAISE(const auto opening,
                            ReadAt(*file_, 0, std::min(kProbeBytes, end_), probe.data()));
      LookAtOpening(opening);
    }
    ARROW_ASSIGN_OR_RAISE(auto cut, FindLineCutInFile(offset_ + part_bytes_));
    const bool is_line = cut.has_value();
    if (!is_line && first_key_) {
      ARROW_ASSIGN_OR_RAISE(cut, FindItemCutInFile(offset_ + part_bytes_));
    }
    NoteSearch(is_line ? Cut::kBeforeRecord : cut ? Cut::kBeforeItem : Cut::kNone);
    end = cut.value_or(offset_ + part_bytes_);
  } else {
    part.ending = LastEnding();
  }
  part.size = part.stored_bytes = end - offset_;
  return arrow::Status::OK();
}

arrow::Result<std::optional<int64_t>> TextCutter::FindLineCutInFile(int64_t from) const {
  std::array<char, kProbeBytes> probe;
  // Probes overlap by a byte, since a cut shows in two.
  for (int64_t at = from - 1; at < std::min(from + line_reach_, end_) - 1; at += kProbeBytes - 1) {
    ARROW_ASSIGN_OR_RAISE(const auto text,
                          ReadAt(*file_, at, std::min(kProbeBytes, end_ - at), probe.data()));
    if (const auto cut = FirstLineCut(text, first_key_.has_value())) return at + *cut;
  }
  return std::nullopt;
}

arrow::Result<std::optional<int64_t>> TextCutter::FindItemCutInFile(int64_t from) const {
  ARROW_ASSIGN_OR_RAISE(const auto probe, arrow::AllocateBuffer(kItemProbeBytes, pool_));
  for (int64_t at = from; at < std::min(from + item_reach_, end_); at += kItemProbeBytes) {
    ARROW_ASSIGN_OR_RAISE(const auto text, ReadAt(*file_, at, std::min(kItemProbeBytes, end_ - at),
                                                  probe->mutable_data_as<char>()));
    if (const auto cut = FindItemCut(text, first_key_.value_or(""))) return at + *cut;
  }
  return std::nullopt;
}

void TextCutter::LookAtOpening(std::string_view text) {
  if (const auto key = FirstKeyOfItems(text)) first_key_ = std::string(*key);
}

arrow::Status TextCutter::CutStream(Part& part) {
  const int64_t kept = tail_ != nullptr ? tail_->size() : 0;
  ARROW_ASSIGN_OR_RAISE(part.text, arrow::AllocateBuffer(kept + part_bytes_, pool_));
  const std::span<char> room = part.text->mutable_span_as<char>();
  if (kept > 0) std::ranges::copy(std::string_view(*tail_), room.begin());
  tail_ = nullptr;
  cut_ = Cut::kNone;
  part.size = kept;
  ARROW_RETURN_NOT_OK(FillFromStream(room, part));
  const int64_t stored_bytes = source_.input.stored_bytes_read();
  part.stored_bytes = stored_bytes - std::exchange(stored_bytes_, stored_bytes);
  const std::string_view text = std::string_view(*part.text).substr(0, part.size);
  if (offset_ == 0) LookAtOpening(text);
  if (part.size < std::ssize(room)) return arrow::Status::OK();

  int64_t from = std::max<int64_t>(part.size - line_reach_, 0);
  std::optional<int64_t> cut = LastLineCut(text.substr(from), first_key_.has_value());
  const bool is_line = cut.has_value();
  // What follows the cut is copied to the next part, so the search starts near the end.
  for (int64_t back = kItemProbeBytes; !cut && first_key_; back *= 4) {
    from = std::max<int64_t>(part.size - back, 0);
    cut = FindItemCut(text.substr(from), *first_key_);
    if (back >= item_reach_) break;
  }
  NoteSearch(is_line ? Cut::kBeforeRecord : cut ? Cut::kBeforeItem : Cut::kNone);
  if (cut.has_value()) {
    part.size = from + *cut;
    tail_ = arrow::SliceBuffer(part.text, part.size);
  }
  return arrow::Status::OK();
}

arrow::Status TextCutter::FillFromStream(std::span<char> room, Part& part) {
  const auto soon = [this] {
    return source_.input.is_pipe() ? std::chrono::steady_clock::now() + kCutterPatience
                                   : kNoDeadline;
  };
  Deadline deadline = is_silent_ ? kNoDeadline : soon();
  while (part.size < std::ssize(room)) {
    ARROW_ASSIGN_OR_RAISE(const auto count, stream_->ReadSome(room.subspan(part.size), deadline));
    if (std::exchange(is_silent_, !count.has_value())) deadline = soon();
    part.fell_silent = is_silent_;
    if (!count.has_value()) break;
    if (*count == 0) {
      part.ending = LastEnding();
      break;
    }
    part.size += *count;
  }
  return arrow::Status::OK();
}

// Text with no cuts of a kind should not be read twice in search of them.
void TextCutter::NoteSearch(Cut found) {
  cut_ = found;
  const int64_t far = std::max(part_bytes_, kProbeBytes);
  line_reach_ = found == Cut::kBeforeRecord ? far : kProbeBytes;
  item_reach_ = found != Cut::kNone ? far : kItemProbeBytes;
  if (found == Cut::kNone && first_key_) first_key_->clear();
}

}  // namespace broadhead::scan
