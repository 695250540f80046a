#include "streams.h"

#include <cstring>
#include <utility>

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>

#include "convert.h"

// Unlike those of libarrow_python, these streams go through the session. So an exception comes back
// as itself whatever the library makes of the failure, and no thread enters an exiting interpreter.

namespace broadhead::python {
namespace {

template <typename Interface>
class CallbackStream : public Interface {
 public:
  CallbackStream(nb::handle callback, std::shared_ptr<Session> session)
      : callback_(callback), session_(std::move(session)) {}

  arrow::Result<int64_t> Tell() const override { return position_; }
  bool closed() const override { return closed_; }

  /// The file object is its owner's to close.
  arrow::Status Close() override {
    closed_ = true;
    return arrow::Status::OK();
  }

 protected:
  SharedObject callback_;
  std::shared_ptr<Session> session_;
  int64_t position_ = 0;
  bool closed_ = false;
};

class ReadingStream final : public CallbackStream<arrow::io::InputStream> {
 public:
  using CallbackStream::CallbackStream;

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t size) override {
    std::shared_ptr<arrow::Buffer> bytes;
    ARROW_RETURN_NOT_OK(Receive(size, [&](auto received) { bytes = std::move(received); }));
    return bytes;
  }

  arrow::Result<int64_t> Read(int64_t size, void* out) override {
    const int64_t start = position_;
    ARROW_RETURN_NOT_OK(Receive(size, [&](const auto& bytes) {
      if (bytes->size() > 0) std::memcpy(out, bytes->data(), bytes->size());
    }));
    return position_ - start;
  }

 private:
  /// `take` runs with the GIL, which dropping the bytes would otherwise have to take again.
  template <typename Take>
  arrow::Status Receive(int64_t size, Take take) {
    return session_->Call([&] {
      std::shared_ptr<arrow::Buffer> bytes = ToBuffer(callback_.get()(size));
      if (bytes->size() > size) {
        OrRaise(arrow::Status::IOError("read(", size, ") gave ", bytes->size(), " bytes"));
      }
      position_ += bytes->size();
      take(std::move(bytes));
    });
  }
};

class WritingStream final : public CallbackStream<arrow::io::OutputStream> {
 public:
  using CallbackStream::CallbackStream;
  using OutputStream::Write;

  arrow::Status Write(const void* data, int64_t size) override {
    position_ += size;
    return session_->Call([&] { callback_.get()(nb::bytes(data, size)); });
  }
};

}  // namespace

std::vector<InputSource> ToInputs(nb::handle inputs, const std::shared_ptr<Session>& session) {
  std::vector<InputSource> sources;
  for (const nb::handle input : inputs) {
    std::string name = ToString(input.attr("name"));
    const nb::object content = input.attr("content");
    if (content.is_none()) {
      sources.emplace_back(std::move(name));
    } else if (PyCallable_Check(content.ptr()) != 0) {
      sources.push_back(InputSource::FromStream(std::make_shared<ReadingStream>(content, session),
                                                std::move(name)));
    } else {
      sources.push_back(InputSource::FromBuffer(ToBuffer(content), std::move(name)));
    }
  }
  return sources;
}

std::shared_ptr<arrow::io::OutputStream> ToOutputStream(nb::handle write,
                                                        const std::shared_ptr<Session>& session) {
  return std::make_shared<WritingStream>(write, session);
}

}  // namespace broadhead::python
