#include "io/store.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <functional>
#include <utility>

#include "broadhead/text.h"

namespace broadhead::io {
namespace {

using Count = arrow::Result<std::optional<int64_t>>;

/// One reading of a store, which is asked for the bytes at each position in turn.
class Cursor final : public ByteStream {
 public:
  using ReadAt = std::function<Count(int64_t position, std::span<char> out, Deadline deadline)>;

  Cursor(ByteCounter counter, ReadAt read_at)
      : counter_(std::move(counter)), read_at_(std::move(read_at)) {}

  Count ReadSome(std::span<char> out, Deadline deadline) override {
    ARROW_ASSIGN_OR_RAISE(const auto count, read_at_(position_, out, deadline));
    position_ += count.value_or(0);
    *counter_ = position_;
    return count;
  }

 private:
  ByteCounter counter_;
  ReadAt read_at_;
  int64_t position_ = 0;
};

/// Opened anew for each reading, since there may be more files than descriptors.
class FileStore final : public Store {
 public:
  FileStore(Origin origin, int64_t start) : Store(std::move(origin)), start_(start) {}

  std::optional<int64_t> size() const override {
    const int64_t length = length_;
    return length != kOpenEnded ? length : std::max<int64_t>(origin().status.st_size - start_, 0);
  }

  arrow::Result<std::unique_ptr<ByteStream>> Open(bool /*read_again*/,
                                                  ByteCounter counter) override {
    ARROW_ASSIGN_OR_RAISE(auto file, Reopen());
    return std::make_unique<Cursor>(
        std::move(counter),
        [this, alive = shared_from_this(), file](int64_t position, std::span<char> out, Deadline) {
          return ReadAt(*file, position, out);
        });
  }

  arrow::Result<std::shared_ptr<arrow::io::RandomAccessFile>> OpenRandomAccess(
      ByteCounter counter, arrow::MemoryPool* pool) override {
    ARROW_ASSIGN_OR_RAISE(auto file, Reopen());
    ARROW_ASSIGN_OR_RAISE(const struct stat now, file->Stat());
    // The files of /proc and its like claim to be empty, and are not.
    if (now.st_size <= start_) return nullptr;
    FixLength(now.st_size - start_);
    return OpenFileRange(std::move(file), start_, length_, std::move(counter), pool);
  }

 private:
  static constexpr int64_t kOpenEnded = -1;

  arrow::Result<std::shared_ptr<Descriptor>> Reopen() const {
    ARROW_ASSIGN_OR_RAISE(auto file, OpenDescriptor());
    ARROW_ASSIGN_OR_RAISE(const struct stat now, file->Stat());
    if (!SameFile(origin().status, now)) return FileChanged(origin().name, "was replaced");
    return file;
  }

  Count ReadAt(const Descriptor& file, int64_t position, std::span<char> out) {
    const int64_t length = length_;
    if (length != kOpenEnded) {
      out = out.first(std::clamp<int64_t>(length - position, 0, std::ssize(out)));
    }
    ARROW_ASSIGN_OR_RAISE(const int64_t count, file.ReadAt(start_ + position, out));
    if (count > 0 || out.empty()) return count;
    if (length != kOpenEnded) return FileChanged(origin().name, "shrank");
    FixLength(position);
    return 0;
  }

  void FixLength(int64_t length) {
    int64_t expected = kOpenEnded;
    length_.compare_exchange_strong(expected, length);
  }

  /// Standard input may be a file that is partly read.
  int64_t start_;
  /// Fixed by the first reading that needs it, so that none sees rows that inference did not.
  std::atomic<int64_t> length_ = kOpenEnded;
};

/// Keeps what must be given again: the first bytes in memory, and the rest in a temporary file.
class PipeStore final : public Store {
 public:
  using Store::Store;

  std::optional<int64_t> size() const override { return std::nullopt; }

  arrow::Result<std::unique_ptr<ByteStream>> Open(bool read_again, ByteCounter counter) override {
    if (!keeps_) {
      return arrow::Status::Invalid(Printable(origin().name), " can be read only once");
    }
    if (pipe_ == nullptr) {
      ARROW_ASSIGN_OR_RAISE(pipe_, OpenDescriptor());
    }
    keeps_ = read_again;
    return std::make_unique<Cursor>(
        std::move(counter), [this, alive = shared_from_this()](
                                int64_t position, std::span<char> out, Deadline deadline) {
          return position < kept_ ? Replay(position, out) : Receive(out, deadline);
        });
  }

  arrow::Result<std::shared_ptr<arrow::io::RandomAccessFile>> OpenRandomAccess(
      ByteCounter /*counter*/, arrow::MemoryPool* /*pool*/) override {
    return nullptr;
  }

 private:
  /// Enough for a sample, so that a pipe into a pipe seldom needs a disk.
  static constexpr size_t kMostInMemory = size_t{4} << 20;

  Count Replay(int64_t position, std::span<char> out) const {
    if (position >= std::ssize(head_)) return spool_->ReadAt(position - std::ssize(head_), out);
    return static_cast<int64_t>(head_.copy(out.data(), out.size(), position));
  }

  Count Receive(std::span<char> out, Deadline deadline) {
    if (!keeps_) spool_ = nullptr;
    ARROW_RETURN_NOT_OK(loss_);
    // A terminal or a named pipe may go on after an end.
    if (ended_) return 0;
    ARROW_ASSIGN_OR_RAISE(const auto count, pipe_->ReadSome(out, deadline));
    ended_ = count == 0;
    if (keeps_ && count) loss_ = Keep({out.data(), static_cast<size_t>(*count)});
    ARROW_RETURN_NOT_OK(loss_);
    return count;
  }

  arrow::Status Keep(std::string_view bytes) {
    if (spool_ == nullptr && head_.size() + bytes.size() > kMostInMemory) {
      ARROW_ASSIGN_OR_RAISE(spool_, Descriptor::MakeSpool(origin().name, origin().stop_token));
    }
    if (spool_ == nullptr) {
      head_ += bytes;
    } else {
      ARROW_RETURN_NOT_OK(spool_->WriteAll(bytes));
    }
    kept_ += std::ssize(bytes);
    return arrow::Status::OK();
  }

  std::shared_ptr<Descriptor> pipe_;
  bool ended_ = false;
  bool keeps_ = true;
  int64_t kept_ = 0;
  std::string head_;
  std::shared_ptr<Descriptor> spool_;
  /// Why bytes that left the pipe were not kept. No later reading may pass over the gap.
  arrow::Status loss_;
};

}  // namespace

arrow::Result<std::shared_ptr<Store>> Store::Find(const std::string& path,
                                                  arrow::StopToken stop_token) {
  const bool standard = path == kStandardInput;
  Origin origin = {.path = path,
                   .name = standard ? "standard input" : path,
                   .status = {},
                   .stop_token = std::move(stop_token)};
  const bool readable =
      standard ? ::fstat(STDIN_FILENO, &origin.status) == 0
               : ::stat(path.c_str(), &origin.status) == 0 && ::access(path.c_str(), R_OK) == 0;
  if (!readable) return SystemError(errno, "read", origin.name);
  if (S_ISDIR(origin.status.st_mode)) return SystemError(EISDIR, "read", origin.name);
  if (!S_ISREG(origin.status.st_mode)) return std::make_shared<PipeStore>(std::move(origin));

  const int64_t start = standard ? ::lseek(STDIN_FILENO, 0, SEEK_CUR) : 0;
  if (start < 0) return SystemError(errno, "seek in", origin.name);
  return std::make_shared<FileStore>(std::move(origin), start);
}

arrow::Result<std::shared_ptr<Descriptor>> Store::OpenDescriptor() const {
  if (origin_.path == kStandardInput) {
    return Descriptor::Duplicate(STDIN_FILENO, origin_.name, origin_.stop_token);
  }
  return Descriptor::Open(origin_.path, O_RDONLY, 0, origin_.name, origin_.stop_token);
}

}  // namespace broadhead::io
