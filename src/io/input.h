// A source of bytes that can be read twice, for inference and then for decoding, whatever it is.

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <arrow/io/type_fwd.h>
#include <arrow/result.h>
#include <arrow/util/cancel.h>

#include "io/descriptor.h"

namespace broadhead::io {

class Input {
 public:
  enum class Pass {
    kLast,
    /// It is read to its end, and the next pass then gives the same bytes: it leaves out what a
    /// file has gained meanwhile, and reads a pipe's bytes from a copy.
    kMoreFollow,
  };

  /// Checks that `path` can be read, but does not hold it open: there may be many thousands.
  static arrow::Result<Input> Find(const std::string& path, arrow::StopToken stop_token);

  /// For messages.
  const std::string& name() const { return name_; }

  bool Is(const struct stat& file) const { return SameFile(status_, file); }

  /// A read of the stream returns as soon as there is any byte, and with none only at the end.
  arrow::Result<std::shared_ptr<arrow::io::InputStream>> Open(Pass pass);

 private:
  class Stream;

  Input() = default;

  arrow::Result<std::shared_ptr<Descriptor>> OpenSource() const;
  arrow::Result<std::shared_ptr<Descriptor>> Reopen() const;

  std::string path_;
  std::string name_;
  struct stat status_ = {};
  arrow::StopToken stop_token_;

  std::shared_ptr<Stream> first_pass_;
  /// Where the first pass began; standard input may be a file that is partly read.
  int64_t start_ = 0;
  std::shared_ptr<Descriptor> spool_;
};

/// Fails on the first path that cannot be read.
arrow::Result<std::vector<Input>> FindInputs(const std::vector<std::string>& paths,
                                             const arrow::StopToken& stop_token);

/// Reads a stream in pieces that stay in the cache until they are decoded.
class PieceReader {
 public:
  static arrow::Result<PieceReader> Make(arrow::MemoryPool* pool);

  /// Empty at the end. The piece lasts until the next call.
  arrow::Result<std::string_view> Next(arrow::io::InputStream& stream);

 private:
  explicit PieceReader(std::shared_ptr<arrow::Buffer> buffer) : buffer_(std::move(buffer)) {}

  std::shared_ptr<arrow::Buffer> buffer_;
};

}  // namespace broadhead::io
