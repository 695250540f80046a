#include "io/file_range.h"

#include <algorithm>
#include <utility>

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>

#include "broadhead/text.h"

namespace broadhead::io {
namespace {

class FileRange final : public arrow::io::RandomAccessFile {
 public:
  using Bytes = std::shared_ptr<arrow::Buffer>;

  FileRange(std::shared_ptr<Descriptor> file, int64_t start, int64_t size, ByteCounter counter,
            arrow::MemoryPool* pool)
      : file_(std::move(file)),
        start_(start),
        size_(size),
        counter_(std::move(counter)),
        pool_(pool) {}

  arrow::Result<int64_t> ReadAt(int64_t position, int64_t size, bool allow_short_read,
                                void* out) override {
    ARROW_ASSIGN_OR_RAISE(size, Available(position, size, allow_short_read));
    const std::span target(static_cast<char*>(out), size);
    ARROW_ASSIGN_OR_RAISE(const int64_t count, file_->ReadAt(start_ + position, target));
    if (count < size) return FileChanged(file_->name(), "shrank");
    *counter_ += count;
    return count;
  }

  arrow::Result<Bytes> ReadAt(int64_t position, int64_t size, bool allow_short_read) override {
    ARROW_ASSIGN_OR_RAISE(size, Available(position, size, allow_short_read));
    ARROW_ASSIGN_OR_RAISE(Bytes bytes, arrow::AllocateBuffer(size, pool_));
    ARROW_RETURN_NOT_OK(ReadAt(position, size, allow_short_read, bytes->mutable_data()));
    return bytes;
  }

  arrow::Result<int64_t> ReadAt(int64_t position, int64_t size, void* out) override {
    return ReadAt(position, size, /*allow_short_read=*/true, out);
  }

  arrow::Result<Bytes> ReadAt(int64_t position, int64_t size) override {
    return ReadAt(position, size, /*allow_short_read=*/true);
  }

  arrow::Result<int64_t> Read(int64_t size, void* out) override {
    ARROW_ASSIGN_OR_RAISE(const int64_t count, ReadAt(position_, size, out));
    position_ += count;
    return count;
  }

  arrow::Result<Bytes> Read(int64_t size) override {
    ARROW_ASSIGN_OR_RAISE(Bytes bytes, ReadAt(position_, size));
    position_ += bytes->size();
    return bytes;
  }

  arrow::Status Seek(int64_t position) override {
    position_ = position;
    return arrow::Status::OK();
  }

  arrow::Status Close() override {
    file_ = nullptr;
    return arrow::Status::OK();
  }

  bool closed() const override { return file_ == nullptr; }
  arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Result<int64_t> GetSize() override { return size_; }

 private:
  arrow::Result<int64_t> Available(int64_t position, int64_t size, bool allow_short_read) const {
    if (closed()) return arrow::Status::Invalid("the input is closed");
    if (position < 0 || size < 0 || (!allow_short_read && size > size_ - position)) {
      return arrow::Status::IOError(Printable(file_->name()), " has no ", size, " bytes at offset ",
                                    position);
    }
    return std::clamp<int64_t>(size_ - position, 0, size);
  }

  std::shared_ptr<Descriptor> file_;
  int64_t start_;
  int64_t size_;
  ByteCounter counter_;
  arrow::MemoryPool* pool_;
  int64_t position_ = 0;
};

}  // namespace

std::shared_ptr<arrow::io::RandomAccessFile> OpenFileRange(std::shared_ptr<Descriptor> file,
                                                           int64_t start, int64_t size,
                                                           ByteCounter counter,
                                                           arrow::MemoryPool* pool) {
  return std::make_shared<FileRange>(std::move(file), start, size, std::move(counter), pool);
}

arrow::Status FileChanged(std::string_view name, std::string_view how) {
  return arrow::Status::IOError(Printable(name), " ", how, " while it was being read");
}

}  // namespace broadhead::io
