#include "io/input.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <optional>
#include <utility>

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>

#include "broadhead/error.h"
#include "broadhead/text.h"

namespace broadhead::io {
namespace {

constexpr std::string_view kStandardInput = "-";

/// A file with no name, so that nothing is left however the process ends.
arrow::Result<std::shared_ptr<Descriptor>> MakeSpool(const std::string& input_name,
                                                     const arrow::StopToken& stop_token) {
  const char* chosen = std::getenv("TMPDIR");
  const std::string folder = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  std::string name = "the copy of " + input_name + " that inference keeps in " + folder;
  std::string path = folder + "/broadhead-XXXXXX";
  const int number = ::mkostemp(path.data(), O_CLOEXEC);
  if (number < 0) return SystemError(errno, "write", name);
  ::unlink(path.c_str());
  return std::make_shared<Descriptor>(number, std::move(name), stop_token);
}

arrow::Status Changed(const std::string& name, std::string_view how) {
  return arrow::Status::IOError(Printable(name), " ", how, " while it was being read");
}

}  // namespace

class Input::Stream final : public arrow::io::InputStream {
 public:
  /// Gives exactly `length` bytes, if that is known. Writes what it reads to `copy`, if any.
  Stream(std::shared_ptr<Descriptor> source, std::optional<int64_t> length,
         std::shared_ptr<Descriptor> copy)
      : source_(std::move(source)), length_(length), copy_(std::move(copy)) {}

  arrow::Result<int64_t> Read(int64_t size, void* out) override {
    if (closed()) return arrow::Status::Invalid("the input is closed");
    if (length_) size = std::min(size, *length_ - position_);
    if (size == 0) return 0;
    ARROW_ASSIGN_OR_RAISE(const int64_t count, source_->ReadSome(out, size));
    if (count == 0 && length_) return Changed(source_->name(), "shrank");
    if (copy_ != nullptr) {
      ARROW_RETURN_NOT_OK(copy_->WriteAll({static_cast<char*>(out), static_cast<size_t>(count)}));
    }
    position_ += count;
    return count;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t size) override {
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::Buffer> buffer, arrow::AllocateBuffer(size));
    ARROW_ASSIGN_OR_RAISE(const int64_t count, Read(size, buffer->mutable_data()));
    return arrow::SliceBuffer(buffer, 0, count);
  }

  arrow::Status Close() override {
    source_ = copy_ = nullptr;
    return arrow::Status::OK();
  }

  bool closed() const override { return source_ == nullptr; }
  arrow::Result<int64_t> Tell() const override { return position_; }
  int64_t position() const { return position_; }

 private:
  std::shared_ptr<Descriptor> source_;
  std::optional<int64_t> length_;
  std::shared_ptr<Descriptor> copy_;
  int64_t position_ = 0;
};

arrow::Result<Input> Input::Find(const std::string& path, arrow::StopToken stop_token) {
  Input input;
  const bool standard = path == kStandardInput;
  input.path_ = path;
  input.name_ = standard ? "standard input" : path;
  input.stop_token_ = std::move(stop_token);
  const bool readable =
      standard ? ::fstat(STDIN_FILENO, &input.status_) == 0
               : ::stat(path.c_str(), &input.status_) == 0 && ::access(path.c_str(), R_OK) == 0;
  if (!readable) return SystemError(errno, "read", input.name_);
  if (S_ISDIR(input.status_.st_mode)) return SystemError(EISDIR, "read", input.name_);
  return input;
}

arrow::Result<std::shared_ptr<arrow::io::InputStream>> Input::Open(Pass pass) {
  if (first_pass_ != nullptr) {
    ARROW_ASSIGN_OR_RAISE(auto source, Reopen());
    ARROW_RETURN_NOT_OK(source->Seek(start_, SEEK_SET));
    if (pass == Pass::kLast) spool_ = nullptr;
    return std::make_shared<Stream>(std::move(source), first_pass_->position(), nullptr);
  }

  ARROW_ASSIGN_OR_RAISE(auto source, OpenSource());
  if (pass == Pass::kLast) return std::make_shared<Stream>(source, std::nullopt, nullptr);
  ARROW_ASSIGN_OR_RAISE(status_, source->Stat());
  if (S_ISREG(status_.st_mode)) {
    ARROW_ASSIGN_OR_RAISE(start_, source->Seek(0, SEEK_CUR));
  } else {
    ARROW_ASSIGN_OR_RAISE(spool_, MakeSpool(name_, stop_token_));
  }
  first_pass_ = std::make_shared<Stream>(std::move(source), std::nullopt, spool_);
  return first_pass_;
}

arrow::Result<std::shared_ptr<Descriptor>> Input::OpenSource() const {
  if (path_ == kStandardInput) return Descriptor::Duplicate(STDIN_FILENO, name_, stop_token_);
  return Descriptor::Open(path_, O_RDONLY, 0, name_, stop_token_);
}

arrow::Result<std::shared_ptr<Descriptor>> Input::Reopen() const {
  if (spool_ != nullptr) return spool_;
  ARROW_ASSIGN_OR_RAISE(auto source, OpenSource());
  ARROW_ASSIGN_OR_RAISE(const struct stat now, source->Stat());
  if (!Is(now)) return Changed(name_, "was replaced");
  return source;
}

arrow::Result<std::vector<Input>> FindInputs(const std::vector<std::string>& paths,
                                             const arrow::StopToken& stop_token) {
  if (paths.empty()) return AsUsageError(arrow::Status::Invalid("there is no input to read"));
  if (std::ranges::count(paths, kStandardInput) > 1) {
    return AsUsageError(arrow::Status::Invalid("standard input (-) can be read only once"));
  }
  std::vector<Input> inputs;
  for (const std::string& path : paths) {
    ARROW_ASSIGN_OR_RAISE(Input input, Input::Find(path, stop_token));
    inputs.push_back(std::move(input));
  }
  return inputs;
}

arrow::Result<PieceReader> PieceReader::Make(arrow::MemoryPool* pool) {
  constexpr int64_t kPieceBytes = 256 << 10;
  ARROW_ASSIGN_OR_RAISE(auto buffer, arrow::AllocateBuffer(kPieceBytes, pool));
  return PieceReader(std::move(buffer));
}

arrow::Result<std::string_view> PieceReader::Next(arrow::io::InputStream& stream) {
  ARROW_ASSIGN_OR_RAISE(const int64_t count, stream.Read(buffer_->size(), buffer_->mutable_data()));
  return std::string_view(buffer_->data_as<char>(), count);
}

}  // namespace broadhead::io
