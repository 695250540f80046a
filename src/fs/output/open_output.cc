// Opens an output as a local file, the caller's stream or an upload, and implements the first two.

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <tuple>
#include <utility>

#include "broadhead/text.h"
#include "fs/input/file_names.h"
#include "fs/output/output_file.h"
#include "fs/remote/upload.h"

namespace broadhead::fs {
namespace {

/// As far as the user may, and the file system can.
void CopyOwnerAndMode(const struct stat& original, int descriptor) {
  if (::fchown(descriptor, original.st_uid, original.st_gid) != 0) {
    std::ignore = ::fchown(descriptor, static_cast<uid_t>(-1), original.st_gid);
  }
  std::ignore = ::fchmod(descriptor, original.st_mode & 0777);
}

std::optional<int> TerminalWidth(int descriptor) {
  if (::isatty(descriptor) == 0) return std::nullopt;
  constexpr int kUsualWidth = 80;
  winsize size = {};
  return ::ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : kUsualWidth;
}

/// Printable's escapes are JSON's, so JSON keeps its meaning. Line ends and tabs are layout: each
/// format has escaped those in users' text.
std::string PrintableLines(std::string_view text) {
  std::string printable;
  for (size_t end = 0; (end = text.find_first_of("\n\t")) != std::string_view::npos;) {
    printable.append(Printable(text.substr(0, end))).push_back(text[end]);
    text.remove_prefix(end + 1);
  }
  return printable + Printable(text);
}

/// The hidden file that takes the bytes, and is renamed to its destination once it is whole.
struct StagingFile {
  std::string path;
  std::string destination;
  /// If so, it gets its path only once it is whole, so that even `kill -9` leaves no part of it.
  bool is_nameless = false;
  /// If so, a Transaction syncs it.
  bool is_one_of_many = false;
  bool is_synced = false;
};

class LocalFile final : public OutputFile {
 public:
  /// Without a staging file, the output is written in place.
  LocalFile(std::shared_ptr<Descriptor> descriptor, std::optional<StagingFile> staging,
            arrow::StopToken stop_token)
      : descriptor_(std::move(descriptor)),
        staging_(std::move(staging)),
        stop_token_(std::move(stop_token)),
        terminal_width_(TerminalWidth(descriptor_->number())) {}

  ~LocalFile() override { RemoveStagingFile(); }

  std::optional<int> terminal_width() const override { return terminal_width_; }

  arrow::Status Sync() override {
    if (!staging_ || staging_->is_synced) return arrow::Status::OK();
    ARROW_ASSIGN_OR_RAISE(const auto file, Descriptor::Open(staging_->path, O_RDONLY, 0,
                                                            descriptor_->name(), stop_token_));
    ARROW_RETURN_NOT_OK(file->Sync());
    staging_->is_synced = true;
    return arrow::Status::OK();
  }

  bool ReleaseStagingFile() override { return std::exchange(staging_, std::nullopt).has_value(); }

  arrow::Status Commit() override {
    ARROW_RETURN_NOT_OK(Close());
    if (!staging_) return arrow::Status::OK();
    const StagingFile staging = *staging_;
    ARROW_RETURN_NOT_OK(Sync());
    // Ctrl-C also ends the program that feeds a pipe, which looks just like the end of the input.
    ARROW_RETURN_NOT_OK(stop_token_.Poll());
    if (std::rename(staging.path.c_str(), staging.destination.c_str()) != 0) {
      return SystemError(errno, "write", descriptor_->name());
    }
    staging_.reset();
    return SyncFolder(FolderOf(staging.destination));
  }

  arrow::Status Abort() override {
    RemoveStagingFile();
    return descriptor_->Close();
  }

  arrow::Status Close() override {
    if (!staging_ || closed()) return descriptor_->Close();
    if (staging_->is_one_of_many) {
      // To wait here would take a commit of the file system's journal for each file.
      descriptor_->StartWriteBack(written_back_, 0);
    } else {
      ARROW_RETURN_NOT_OK(descriptor_->Sync());
      staging_->is_synced = true;
    }
    if (staging_->is_nameless) ARROW_RETURN_NOT_OK(descriptor_->Link(staging_->path));
    return descriptor_->Close();
  }

  bool closed() const override { return descriptor_->number() < 0; }

 private:
  arrow::Status Append(std::string_view bytes) override {
    ARROW_RETURN_NOT_OK(descriptor_->WriteAll(terminal_width_ ? PrintableLines(bytes) : bytes));
    size_ += std::ssize(bytes);
    // Whole steps only, since a write to a page that is on its way to the disk may have to wait.
    constexpr int64_t kStepBytes = 2 << 20;
    const int64_t end = size_ / kStepBytes * kStepBytes;
    if (staging_ && end > written_back_) {
      descriptor_->StartWriteBack(written_back_, end - written_back_);
      written_back_ = end;
    }
    return arrow::Status::OK();
  }

  // A Commit after this finds nothing to rename, and fails.
  void RemoveStagingFile() const {
    if (staging_) ::unlink(staging_->path.c_str());
  }

  std::shared_ptr<Descriptor> descriptor_;
  std::optional<StagingFile> staging_;
  arrow::StopToken stop_token_;
  std::optional<int> terminal_width_;
  int64_t size_ = 0;
  /// The bytes before this offset are on their way to the disk.
  int64_t written_back_ = 0;
};

/// Lets go of the caller's stream where another output would be closed.
class BorrowedStream final : public OutputFile {
 public:
  BorrowedStream(std::shared_ptr<arrow::io::OutputStream> stream, arrow::StopToken stop_token)
      : stream_(std::move(stream)), stop_token_(std::move(stop_token)) {}

  arrow::Status Commit() override { return Close(); }

  arrow::Status Abort() override {
    stream_ = nullptr;
    return arrow::Status::OK();
  }

  arrow::Status Close() override {
    return closed() ? arrow::Status::OK() : std::exchange(stream_, nullptr)->Flush();
  }

  bool closed() const override { return stream_ == nullptr; }

 private:
  arrow::Status Append(std::string_view bytes) override {
    ARROW_RETURN_NOT_OK(stop_token_.Poll());
    return stream_->Write(bytes);
  }

  std::shared_ptr<arrow::io::OutputStream> stream_;
  arrow::StopToken stop_token_;
};

}  // namespace

arrow::Result<std::shared_ptr<OutputFile>> OutputFile::Open(const OutputPlace& place,
                                                            const arrow::StopToken& stop_token) {
  const auto& [name, path, inherited, existing, stream, remote, staging_name] = place;
  if (remote) return OpenUpload(*remote, staging_name, stop_token);
  if (stream != nullptr) return std::make_shared<BorrowedStream>(stream, stop_token);
  if (!place.is_staged()) {
    ARROW_ASSIGN_OR_RAISE(auto descriptor,
                          inherited ? Descriptor::Duplicate(*inherited, name, stop_token)
                                    : Descriptor::Open(path, O_WRONLY, 0, name, stop_token));
    return std::make_shared<LocalFile>(std::move(descriptor), std::nullopt, stop_token);
  }

  // A rename would replace even a file that is protected against writing.
  if (existing && ::access(path.c_str(), W_OK) != 0) return SystemError(errno, "write", name);
  const mode_t mode = existing ? 0600 : 0666;
  auto descriptor = Descriptor::MakeNameless(FolderOf(path) + ".", mode, name, stop_token);
  StagingFile staging = {StagingPathFor(path, staging_name), path,
                         /*is_nameless=*/descriptor != nullptr,
                         /*is_one_of_many=*/!staging_name.empty()};
  if (!staging.is_nameless) {
    ARROW_ASSIGN_OR_RAISE(descriptor, Descriptor::Open(staging.path, O_WRONLY | O_CREAT | O_EXCL,
                                                       mode, name, stop_token));
  }
  if (existing) CopyOwnerAndMode(*existing, descriptor->number());
  return std::make_shared<LocalFile>(std::move(descriptor), std::move(staging), stop_token);
}

}  // namespace broadhead::fs
