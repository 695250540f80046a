#include "fs/local/file_version.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <span>
#include <sstream>
#include <thread>

#include <isa-l/crc.h>

#include "base/os/system.h"
#include "fs/file_range.h"

namespace broadhead::fs {
namespace {

constexpr int64_t kSampledPieceBytes = 16 << 10;

int64_t Nanoseconds(const timespec& time) {
  // Unsigned, since a time past the year 2262 wraps. Times are only tested for equality.
  return static_cast<int64_t>(static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec);
}

/// Of evenly spread pieces of the first `size` bytes, among them the first piece and the last.
arrow::Result<uint32_t> ChecksumOfSample(const Descriptor& file, int64_t size) {
  constexpr int64_t kBytesPerPiece = 4 << 20;
  const int64_t length = std::min(size, kSampledPieceBytes);
  const int64_t gaps = size > length ? std::clamp<int64_t>(size / kBytesPerPiece, 1, 15) : 0;
  std::array<char, kSampledPieceBytes> piece;
  uint32_t checksum = 0;
  for (int64_t i = 0; i <= gaps; ++i) {
    const int64_t offset = i == gaps ? size - length : (size - length) / gaps * i;
    ARROW_ASSIGN_OR_RAISE(const int64_t count, file.ReadAt(offset, std::span(piece).first(length)));
    if (count < length) return FileChanged(file.name(), "shrank");
    checksum = crc32_gzip_refl(checksum, reinterpret_cast<unsigned char*>(piece.data()), length);
  }
  return checksum;
}

/// An append moves the time before the size, so for a moment it looks like a rewrite.
arrow::Result<bool> GrowsSoon(const Descriptor& file, int64_t size) {
  for (int milliseconds = 1; milliseconds <= 256; milliseconds *= 2) {
    std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
    ARROW_ASSIGN_OR_RAISE(const struct stat status, file.Stat());
    if (status.st_size != size) return status.st_size > size;
  }
  return false;
}

}  // namespace

int64_t ModificationTime(const struct stat& status) {
  return Nanoseconds(os::ModificationTime(status));
}

std::string InodeStamp(const struct stat& status) {
  return std::to_string(status.st_dev) + " " + std::to_string(status.st_ino) + " " +
         std::to_string(Nanoseconds(os::StatusChangeTime(status)));
}

FileVersion::FileVersion(const struct stat& status)
    : size_(status.st_size),
      modified_(ModificationTime(status)),
      changed_(Nanoseconds(os::StatusChangeTime(status))) {}

std::string FileVersion::ToString() const {
  return std::to_string(size_) + " " + std::to_string(modified_) + " " +
         std::to_string(checksum_.value_or(0));
}

std::optional<FileVersion> FileVersion::Parse(const std::string& text) {
  FileVersion version;
  std::istringstream(text) >> version.size_ >> version.modified_ >> version.checksum_.emplace();
  return version.size_ >= 0 && version.ToString() == text ? std::optional(version) : std::nullopt;
}

bool FileVersion::IsCurrent(const struct stat& status) const {
  const FileVersion now(status);
  return checksum_ && now.size_ == size_ && now.modified_ == modified_ && now.changed_ == changed_;
}

arrow::Status FileVersion::Renew(const Descriptor& file) {
  ARROW_ASSIGN_OR_RAISE(const struct stat status, file.Stat());
  FileVersion now(status);
  if (now.size_ < size_) return FileChanged(file.name(), "shrank");
  ARROW_ASSIGN_OR_RAISE(now.checksum_, ChecksumOfSample(file, now.size_));
  if (checksum_) {
    ARROW_ASSIGN_OR_RAISE(const uint32_t of_old_bytes, ChecksumOfSample(file, size_));
    if (of_old_bytes != checksum_) return FileChanged(file.name(), "was rewritten");
  }
  const bool sample_is_all = size_ == 0 || (checksum_ && size_ <= 2 * kSampledPieceBytes);
  if (now.size_ == size_ && now.modified_ != modified_ && !sample_is_all) {
    ARROW_ASSIGN_OR_RAISE(const bool grows, GrowsSoon(file, size_));
    return grows ? Renew(file) : FileChanged(file.name(), "was rewritten");
  }
  *this = now;
  return arrow::Status::OK();
}

}  // namespace broadhead::fs
