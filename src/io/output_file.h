// The bytes of an output. A file is written under another name beside its place, and moved there
// once it is whole.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include <arrow/io/interfaces.h>

#include "io/descriptor.h"
#include "io/input.h"

namespace broadhead::io {

/// Where an output's path leads.
struct OutputPlace {
  /// `path` is as in OutputOptions. It is a usage error if it is one of `inputs`, by any name.
  static arrow::Result<OutputPlace> Find(const std::string& path, std::span<const Input> inputs);

  /// Whether the bytes go to a draft first, so that they can be taken back.
  bool is_drafted() const { return !inherited && (!existing || S_ISREG(existing->st_mode)); }

  /// Whether bytes for the two would overwrite or interleave with each other.
  bool Collides(const OutputPlace& other) const;

  /// For messages.
  std::string name;
  /// Not a symbolic link, but it need not exist.
  std::string path;
  /// Set if it names a descriptor, as /dev/stdout does. To open that anew, or to rename over it,
  /// would undo a shell's >>.
  std::optional<int> inherited;
  std::optional<struct stat> existing;
};

class OutputFile final : public arrow::io::OutputStream {
 public:
  static arrow::Result<std::shared_ptr<OutputFile>> Open(const OutputPlace& place,
                                                         const arrow::StopToken& stop_token);

  /// `draft` is the file that `descriptor` writes, and `destination` its place. Both are empty for
  /// an output that is written in place.
  OutputFile(std::shared_ptr<Descriptor> descriptor, std::string draft, std::string destination,
             arrow::StopToken stop_token);
  ~OutputFile() override;

  /// In characters, if the output is a terminal.
  std::optional<int> terminal_width() const { return terminal_width_; }

  /// Nothing is held back, so a pipe's reader gets each batch at once. For a terminal, the bytes
  /// must end on a whole character, and control characters but for line ends are escaped.
  arrow::Status Write(const void* data, int64_t size) override;
  using arrow::io::OutputStream::Write;

  /// Puts the file in its place. Nothing else does, so no writer can do it by accident.
  arrow::Status Commit();

  /// Removes the draft, and refuses further writes.
  arrow::Status Abort() override;

  arrow::Status Close() override;
  bool closed() const override { return descriptor_->number() < 0; }
  arrow::Result<int64_t> Tell() const override { return position_; }

 private:
  void RemoveDraft();

  std::shared_ptr<Descriptor> descriptor_;
  std::string draft_;
  std::string destination_;
  arrow::StopToken stop_token_;
  std::optional<int> terminal_width_;
  int64_t position_ = 0;
};

}  // namespace broadhead::io
