// Tells a local file that only grew from one that was rewritten.
//
// Every write moves a file's modification time, so one fstat proves that nothing happened. A new
// time at the same size is a rewrite. A new time at a larger size may be an append or a rewrite,
// and a checksum of a sample of the old bytes decides. A checksum of all would slow every read.

#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <string>

#include <arrow/result.h>

#include "fs/local/descriptor.h"

namespace broadhead::fs {

/// In nanoseconds.
int64_t ModificationTime(const struct stat& status);

/// Differs after any write or replacement, even if the modification time was set back.
std::string InodeStamp(const struct stat& status);

class FileVersion {
 public:
  /// It has no sample yet, so it is not current until it has been renewed.
  explicit FileVersion(const struct stat& status);

  /// For another process. Parse gives nothing for any other text.
  std::string ToString() const;
  static std::optional<FileVersion> Parse(const std::string& text);

  int64_t size() const { return size_; }

  bool IsCurrent(const struct stat& status) const;

  /// Becomes the version that `file` has now. Fails if its old bytes have changed.
  arrow::Status Renew(const Descriptor& file);

 private:
  FileVersion() = default;

  int64_t size_ = 0;
  /// In nanoseconds. The second is the inode's, which moves even if the first is set back.
  int64_t modified_ = 0;
  int64_t changed_ = 0;
  std::optional<uint32_t> checksum_;
};

}  // namespace broadhead::fs
