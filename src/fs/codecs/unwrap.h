// Takes compression and UTF-16 off stored bytes, going by their content.

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <arrow/util/cancel.h>

#include "fs/byte_stream.h"
#include "fs/codecs/decompress.h"
#include "fs/codecs/format.h"

namespace broadhead::fs {

class UnwrappedStream final : public ByteStream {
 public:
  /// Reads nothing yet. `name` stands for the source in messages.
  UnwrappedStream(std::unique_ptr<ByteStream> stored, std::string name, arrow::StopToken stop_token,
                  Parallelism parallel = {});

  /// What is inside: text, Parquet, Arrow or an archive. Gives nothing if the deadline passed
  /// first, and refuses other formats by name.
  arrow::Result<std::optional<Format::Kind>> Examine(Deadline deadline);

  /// Once examined: whether the bytes are given as they are stored.
  bool is_verbatim() const { return wrappers_ == 0; }

  /// Lets ReadSome give the bytes of a zip or a tar, which would otherwise pass for bad JSON.
  void AdmitArchive() { admits_archive_ = true; }

  arrow::Result<std::optional<int64_t>> ReadSome(std::span<char> out, Deadline deadline) override;

 private:
  arrow::Status Unwrap(const Format& format);
  void ReadThrough(std::unique_ptr<ByteStream> codec);

  std::unique_ptr<Lookahead> stream_;
  std::string name_;
  arrow::StopToken stop_token_;
  Parallelism parallel_;
  bool admits_archive_ = false;
  int wrappers_ = 0;
  std::optional<Format::Kind> inside_;
};

/// The error for an archive in a place where its members cannot become inputs.
arrow::Status MisplacedArchive(std::string_view name, Format::Kind kind);

}  // namespace broadhead::fs
