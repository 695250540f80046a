// The bytes of a file or a pipe as they are stored, the same each time that they are read.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "io/byte_stream.h"
#include "io/descriptor.h"
#include "io/file_range.h"

namespace broadhead::io {

/// The path that stands for standard input.
inline constexpr std::string_view kStandardInput = "-";

class Store : public std::enable_shared_from_this<Store> {
 public:
  /// Checks that `path` can be read, but does not open it.
  static arrow::Result<std::shared_ptr<Store>> Find(const std::string& path,
                                                    arrow::StopToken stop_token);

  /// Where the bytes are, and what was there when they were found.
  struct Origin {
    std::string path;
    std::string name;
    struct stat status;
    arrow::StopToken stop_token;
  };

  explicit Store(Origin origin) : origin_(std::move(origin)) {}
  virtual ~Store() = default;

  const Origin& origin() const { return origin_; }

  /// Unknown for a pipe.
  virtual std::optional<int64_t> size() const = 0;

  /// From the first byte. Unless `read_again` is set, a pipe forgets what it gives.
  virtual arrow::Result<std::unique_ptr<ByteStream>> Open(bool read_again, ByteCounter counter) = 0;

  /// Null for a pipe.
  virtual arrow::Result<std::shared_ptr<arrow::io::RandomAccessFile>> OpenRandomAccess(
      ByteCounter counter, arrow::MemoryPool* pool) = 0;

 protected:
  arrow::Result<std::shared_ptr<Descriptor>> OpenDescriptor() const;

 private:
  Origin origin_;
};

}  // namespace broadhead::io
