#include "fs/output/runs.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <ctime>
#include <functional>
#include <random>
#include <tuple>
#include <utility>

#include "base/ascii.h"
#include "base/concat.h"
#include "base/os/system.h"
#include "base/parallel.h"
#include "fs/input/file_names.h"
#include "fs/output/output_file.h"

namespace broadhead::fs {
namespace {

constexpr std::string_view kRunPrefix = ".broadhead-";

/// A 0 stands for any digit, and an f for any hex digit.
constexpr std::string_view kRunIdPattern = "00000000T000000000000Z-ffffffffffffffff";

/// In an object store, only its age tells that a run is over.
constexpr std::chrono::hours kLongestRun(7 * 24);

std::string RunIdAt(std::chrono::system_clock::time_point time, uint64_t random) {
  const int64_t micros =
      std::chrono::duration_cast<std::chrono::microseconds>(time.time_since_epoch()).count();
  const std::time_t seconds = micros / 1'000'000;
  std::tm parts = {};
  ::gmtime_r(&seconds, &parts);
  std::array<char, 64> text = {};
  const size_t size = std::strftime(text.data(), text.size(), "%Y%m%dT%H%M%S", &parts);
  std::ignore = std::snprintf(text.data() + size, text.size() - size, "%06" PRId64 "Z-%016" PRIx64,
                              micros % 1'000'000, random);
  return text.data();
}

bool IsOver(const Folder& folder, const std::string& run) {
  if (folder.is_remote()) return run < RunIdAt(std::chrono::system_clock::now() - kLongestRun, 0);
  return LockFile::IsAbandoned(folder.PathOf(RunFileName(run, kRunningEnding)));
}

/// Requests overlap. On a disk, threads would only wait for each other.
arrow::Status ForEachFile(const Folder& folder, size_t count,
                          const std::function<arrow::Status(size_t)>& call) {
  if (folder.is_remote()) return ForEachAtOnce(count, call);
  for (size_t i = 0; i < count; ++i) ARROW_RETURN_NOT_OK(call(i));
  return arrow::Status::OK();
}

arrow::Status DeleteStagingFiles(const Folder& folder, const std::string& run) {
  ARROW_ASSIGN_OR_RAISE(auto names, folder.ListDeep([](std::string_view name) {
    return !IsBookkeepingFolder(name);
  }));
  const std::string start = RunFileName(run, "-");
  std::erase_if(names, [&](std::string_view name) { return !LastName(name).starts_with(start); });
  ARROW_RETURN_NOT_OK(
      ForEachFile(folder, names.size(), [&](size_t i) { return folder.Remove(names[i]); }));
  return folder.Remove(RunFileName(run, kRunningEnding));
}

arrow::Status FinishRun(const Folder& folder, const std::string& run, const Manifest& manifest) {
  ARROW_RETURN_NOT_OK(MoveFiles(folder, manifest));
  ARROW_RETURN_NOT_OK(SyncNames(folder, manifest));
  return Settle(folder, run, manifest);
}

}  // namespace

std::string NewRunId() {
  // Unlike a seeded generator, it does not repeat itself in the children of a fork.
  std::random_device device;
  const uint64_t random = std::uniform_int_distribution<uint64_t>()(device);
  return RunIdAt(std::chrono::system_clock::now(), random);
}

bool IsRunId(std::string_view text) {
  return std::ranges::equal(text, kRunIdPattern, [](char c, char wanted) {
    if (wanted == 'f') return IsDigit(c) || (c >= 'a' && c <= 'f');
    return wanted == '0' ? IsDigit(c) : c == wanted;
  });
}

std::string RunFileName(std::string_view run, std::string_view ending) {
  return Concat(kRunPrefix, run, ending);
}

std::string StagingName(std::string_view run, std::string_view label) {
  return RunFileName(run, Concat("-", label, ".part"));
}

std::vector<std::string> RunsWith(std::string_view ending, const std::vector<std::string>& names) {
  std::vector<std::string> runs;
  for (const std::string& name : names) {
    if (!name.starts_with(kRunPrefix)) continue;
    std::string run = name.substr(kRunPrefix.size(), kRunIdPattern.size());
    if (IsRunId(run) && name == RunFileName(run, ending)) runs.push_back(std::move(run));
  }
  std::ranges::sort(runs);
  return runs;
}

arrow::Result<std::optional<Manifest>> ReadManifest(const Folder& folder, const std::string& name) {
  ARROW_ASSIGN_OR_RAISE(const std::optional<std::string> text, folder.Read(name));
  if (!text) return std::nullopt;
  std::optional<Manifest> manifest = Manifest::Parse(*text);
  if (manifest) return manifest;
  return arrow::Status::IOError("cannot read ", folder.NameOf(name),
                                ": it is damaged. Restore it, or delete it with the files that it "
                                "lists");
}

arrow::Result<std::unique_ptr<LockFile>> LockFolder(const Folder& folder) {
  if (folder.is_remote()) return nullptr;
  return LockFile::Acquire(folder.PathOf(".broadhead.lock"), folder.stop_token());
}

arrow::Status SyncNames(const Folder& folder, const Manifest& manifest,
                        std::vector<std::string> other_folders) {
  if (folder.is_remote()) return arrow::Status::OK();
  std::vector<std::string> paths = std::move(other_folders);
  for (const Manifest::Group& group : manifest.groups) {
    for (const Manifest::File& file : group.files)
      paths.push_back(FolderOf(folder.PathOf(file.name)));
  }
  std::ranges::sort(paths);
  paths.erase(std::ranges::unique(paths).begin(), paths.end());
  if (paths.size() > kMostSingleSyncs) return SyncFileSystem(folder);
  return ForEachAtOnce(paths.size(), [&](size_t i) { return SyncFolder(paths[i]); });
}

arrow::Status SyncFileSystem(const Folder& folder) {
  const std::string path = folder.PathOf("");
  ARROW_ASSIGN_OR_RAISE(const auto root, Descriptor::Open(path, O_RDONLY, 0, path, {}));
  if (os::SyncFileSystem(root->number()) != 0) return SystemError(errno, "write", path);
  return root->Sync();
}

arrow::Status MoveFiles(const Folder& folder, const Manifest& manifest) {
  std::vector<const Manifest::File*> files;
  for (const Manifest::Group& group : manifest.groups) {
    for (const Manifest::File& file : group.files) files.push_back(&file);
  }
  ARROW_RETURN_NOT_OK(ForEachFile(folder, files.size(), [&](size_t i) {
    return folder.Rename(files[i]->staging_name, files[i]->name);
  }));
  return ForEachFile(folder, manifest.stale.size(),
                     [&](size_t i) { return folder.Remove(manifest.stale[i]); });
}

arrow::Status Settle(const Folder& folder, const std::string& run, const Manifest& manifest) {
  const std::string pending = RunFileName(run, kPendingEnding);
  return manifest.is_kept ? folder.Rename(pending, RunFileName(run, kManifestEnding))
                          : folder.Remove(pending);
}

arrow::Result<int64_t> RecoverRuns(const Folder& folder, const std::string& own_run) {
  ARROW_ASSIGN_OR_RAISE(const auto names, folder.List(std::array{std::string()}));
  int64_t finished = 0;
  for (const std::string& run : RunsWith(kPendingEnding, names)) {
    const std::string pending = RunFileName(run, kPendingEnding);
    ARROW_ASSIGN_OR_RAISE(const auto manifest, ReadManifest(folder, pending));
    if (!manifest) continue;
    if (const arrow::Status status = FinishRun(folder, run, *manifest); !status.ok()) {
      return status.WithMessage("cannot finish an interrupted run: ", status.message(),
                                ". To give that run up, delete ", folder.NameOf(pending),
                                " and the files that it lists");
    }
    std::ignore = folder.Remove(RunFileName(run, kRunningEnding));
    ++finished;
  }
  for (const std::string& run : RunsWith(kRunningEnding, names)) {
    // Staging files that stay do no harm, and the next run tries again.
    if (run != own_run && IsOver(folder, run)) std::ignore = DeleteStagingFiles(folder, run);
  }
  return finished;
}

}  // namespace broadhead::fs
