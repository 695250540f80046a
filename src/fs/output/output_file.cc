#include "fs/output/output_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <filesystem>
#include <utility>

#include <arrow/util/io_util.h>

#include "broadhead/error.h"
#include "broadhead/text.h"
#include "fs/input/file_names.h"
#include "fs/remote/object.h"

namespace broadhead::fs {
namespace {

namespace stdfs = std::filesystem;

std::optional<int> DescriptorNamedBy(const stdfs::path& path) {
  std::error_code ignored;
  if (!stdfs::equivalent(path.parent_path(), "/dev/fd", ignored)) return std::nullopt;
  const std::string digits = path.filename();
  const char* const end = digits.data() + digits.size();
  int number = 0;
  const auto parsed = std::from_chars(digits.data(), end, number);
  return parsed.ec == std::errc() && parsed.ptr == end ? std::optional(number) : std::nullopt;
}

arrow::Result<OutputPlace> Follow(const std::string& name) {
  if (name == "-") return OutputPlace{"standard output", "", STDOUT_FILENO};
  constexpr int kMaxLinks = 40;
  stdfs::path path = name;
  for (int links = 0; links <= kMaxLinks; ++links) {
    const std::optional<int> number = DescriptorNamedBy(path);
    std::error_code not_a_link;
    const stdfs::path next = stdfs::read_symlink(path, not_a_link);
    if (number || not_a_link) return OutputPlace{name, path, number};
    path = path.parent_path() / next;
  }
  return SystemError(ELOOP, "write", name);
}

/// A terminal, a socket or /dev/null may well serve twice.
bool IsFileOrFifo(const struct stat& file) {
  return S_ISREG(file.st_mode) || S_ISFIFO(file.st_mode);
}

arrow::Status CheckNotAnInput(const OutputPlace& output, std::span<const Input> inputs) {
  if (!output.remote && !output.existing) return arrow::Status::OK();
  const auto same = std::ranges::find_if(inputs, [&](const Input& input) {
    if (output.remote)
      return input.object() != nullptr && input.object()->location().MayBe(*output.remote);
    return output.existing && IsFileOrFifo(*output.existing) && input.Is(*output.existing);
  });
  if (same == inputs.end()) return arrow::Status::OK();
  return AsUsageError(arrow::Status::Invalid("cannot write ", Printable(output.name),
                                             ": it is also an input (", Printable(same->name()),
                                             "). Choose another output"));
}

arrow::Result<OutputPlace> FindLocal(const std::string& path) {
  ARROW_ASSIGN_OR_RAISE(OutputPlace place, Follow(path));
  struct stat file = {};
  if ((place.inherited ? ::fstat(*place.inherited, &file) : ::stat(path.c_str(), &file)) == 0) {
    place.existing = file;
  } else if (errno != ENOENT) {
    return SystemError(errno, "write", place.name);
  }
  return place;
}

arrow::Result<OutputPlace> FindRemote(const Uri& uri) {
  if (uri.key.empty() || uri.key.ends_with('/')) return SystemError(EISDIR, "write", uri.name());
  ARROW_ASSIGN_OR_RAISE(Location location, Location::Open(uri, "write"));
  return OutputPlace{.name = uri.name(), .remote = std::move(location)};
}

}  // namespace

arrow::Status SyncFolder(const std::string& folder) {
  const std::string path = folder.empty() ? "." : folder;
  // It is too late for a stop.
  const auto opened = Descriptor::Open(path, O_RDONLY | O_DIRECTORY, 0, "the folder " + path, {});
  // A user may have the right to write to a folder but not to open it.
  if (arrow::internal::ErrnoFromStatus(opened.status()) == EACCES) return arrow::Status::OK();
  const arrow::Status status = opened.ok() ? (*opened)->Sync() : opened.status();
  if (status.ok()) return arrow::Status::OK();
  return status.WithMessage(status.message(),
                            ". The new file is in place, but may not survive a power cut");
}

// Hidden, so that a reader of the folder passes over it; short, so that any name has room.
std::string StagingPathFor(const std::string& path, const std::string& name) {
  if (!name.empty()) return FolderOf(path) + name;
  const auto random = static_cast<uint64_t>(arrow::internal::GetRandomSeed());
  return FolderOf(path) + ".broadhead-" + std::to_string(random) + ".part";
}

arrow::Result<OutputPlace> OutputPlace::Find(const std::string& path,
                                             std::span<const Input> inputs) {
  if (path.empty()) return AsUsageError(arrow::Status::Invalid("an output's name is empty"));
  const std::string plain = WithoutFileScheme(path);
  const std::optional<Uri> uri = Uri::Parse(plain);
  ARROW_ASSIGN_OR_RAISE(OutputPlace place, uri ? FindRemote(*uri) : FindLocal(plain));
  ARROW_RETURN_NOT_OK(CheckNotAnInput(place, inputs));
  return place;
}

bool OutputPlace::Collides(const OutputPlace& other) const {
  if (stream != nullptr || other.stream != nullptr) return stream == other.stream;
  if (remote || other.remote) return remote && other.remote && remote->MayBe(*other.remote);
  if (existing && other.existing) {
    return IsFileOrFifo(*existing) && SameFile(*existing, *other.existing);
  }
  std::error_code ignored;
  const auto resolved = [&](const std::string& text) {
    return stdfs::weakly_canonical(stdfs::absolute(text, ignored), ignored);
  };
  return !existing && !other.existing && resolved(path) == resolved(other.path);
}

arrow::Status OutputFile::Write(const void* data, int64_t size) {
  if (closed()) return arrow::Status::Invalid("the output is closed");
  position_ += size;
  return Append({static_cast<const char*>(data), static_cast<size_t>(size)});
}

}  // namespace broadhead::fs
