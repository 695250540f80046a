// An output file, which appears whole or not at all wherever the file system allows that.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include <arrow/io/interfaces.h>

#include "fs/input/input.h"
#include "fs/local/descriptor.h"
#include "fs/remote/location.h"

namespace broadhead::fs {

/// Where an output's path leads.
struct OutputPlace {
  /// `path` is as in OutputOptions. It is a usage error if it is one of `inputs`, by any name.
  static arrow::Result<OutputPlace> Find(const std::string& path, std::span<const Input> inputs);

  /// Whether the bytes go to a staging file first, so that they can be taken back.
  bool is_staged() const {
    return !stream && !inherited && (!existing || S_ISREG(existing->st_mode));
  }

  /// Whether bytes for the two would overwrite or interleave with each other.
  bool Collides(const OutputPlace& other) const;

  /// For messages.
  std::string name;
  /// Not a symbolic link, but it need not exist.
  std::string path = {};
  /// Set if it names a descriptor, as /dev/stdout does. To open that anew, or to rename over it,
  /// would undo a shell's >>.
  std::optional<int> inherited = {};
  std::optional<struct stat> existing = {};
  /// The caller's stream, instead of a path.
  std::shared_ptr<arrow::io::OutputStream> stream = {};
  /// Set for a URI, instead of a path.
  std::optional<Location> remote = {};
  /// Set for a file of a Transaction, which syncs and moves all of its staging files at once.
  std::string staging_name = {};
};

/// A path in the same folder, at which a file is written before it is renamed to `path`. Its last
/// name is `name`, or a random one if that is empty.
std::string StagingPathFor(const std::string& path, const std::string& name);

/// Makes the names in a local folder survive a power cut. An empty path is the current folder.
arrow::Status SyncFolder(const std::string& folder);

/// Close ends the writing, and Abort takes it back as far as it can. Both refuse further writes.
class OutputFile : public arrow::io::OutputStream {
 public:
  static arrow::Result<std::shared_ptr<OutputFile>> Open(const OutputPlace& place,
                                                         const arrow::StopToken& stop_token);

  /// In characters, if the output is a terminal.
  virtual std::optional<int> terminal_width() const { return std::nullopt; }

  /// Waits until a closed staging file is on the disk. Commit does so too, if need be.
  virtual arrow::Status Sync() { return arrow::Status::OK(); }

  /// Hands a closed staging file over to the caller, who must move or delete it. False if there is
  /// none, so that it is still for Commit to finish the file.
  virtual bool ReleaseStagingFile() { return false; }

  /// Puts the file in its place. Nothing else does, so no writer can do it by accident.
  virtual arrow::Status Commit() = 0;

  /// Nothing is held back from a pipe, so its reader gets each batch at once. For a terminal, the
  /// bytes must end on a whole character, and control characters but for line ends are escaped.
  arrow::Status Write(const void* data, int64_t size) final;
  using arrow::io::OutputStream::Write;

  arrow::Result<int64_t> Tell() const final { return position_; }

 private:
  virtual arrow::Status Append(std::string_view bytes) = 0;

  int64_t position_ = 0;
};

}  // namespace broadhead::fs
