#include "fs/codecs/decompress.h"

#include <algorithm>
#include <deque>
#include <utility>

#include <arrow/buffer.h>
#include <arrow/util/compression.h>

#include "broadhead/text.h"
#include "fs/codecs/format.h"
#include "fs/codecs/gzip.h"
#include "fs/codecs/parallel_frames.h"

namespace broadhead::fs {
namespace {

using arrow::util::Decompressor;
using enum Format::Kind;

constexpr size_t kInputBytes = 128 << 10;

// The stored bytes of a frame that is still worth decompressing beside others, and of all of those.
constexpr size_t kMostParallelFrameBytes = 2 << 20;
constexpr size_t kMostParallelBytes = 8 << 20;

const uint8_t* Unsigned(std::string_view bytes) {
  return reinterpret_cast<const uint8_t*>(bytes.data());
}

/// Passes over a skippable frame: four bytes of magic, four of length, and that many more.
class FrameSkipper final : public Decompressor {
 public:
  arrow::Result<DecompressResult> Decompress(int64_t input_size, const uint8_t* input,
                                             int64_t /*output_size*/,
                                             uint8_t* /*output*/) override {
    const int64_t start = position_;
    for (; position_ < kHeaderBytes && position_ - start < input_size; ++position_) {
      if (position_ >= 4) end_ += int64_t{input[position_ - start]} << (8 * (position_ - 4));
    }
    position_ = std::min(start + input_size, end_);
    return DecompressResult{position_ - start, 0, false};
  }

  bool IsFinished() override { return position_ == end_; }

  arrow::Status Reset() override {
    position_ = 0;
    end_ = kHeaderBytes;
    return arrow::Status::OK();
  }

 private:
  static constexpr int64_t kHeaderBytes = 8;

  int64_t position_ = 0;
  int64_t end_ = kHeaderBytes;
};

arrow::Result<std::shared_ptr<Decompressor>> MakeDecompressor(Format::Kind kind) {
  if (kind == kGzip) return MakeGzipDecompressor();
  if (kind == kSkippableFrame) return std::make_shared<FrameSkipper>();
  const auto compression = kind == kZstd    ? arrow::Compression::ZSTD
                           : kind == kBzip2 ? arrow::Compression::BZ2
                                            : arrow::Compression::LZ4_FRAME;
  ARROW_ASSIGN_OR_RAISE(const auto codec, arrow::util::Codec::Create(compression));
  return codec->MakeDecompressor();
}

class DecompressingStream final : public ByteStream {
 public:
  DecompressingStream(std::unique_ptr<ByteStream> source, std::string name,
                      arrow::StopToken stop_token, Parallelism parallel)
      : input_(std::move(source), kInputBytes),
        name_(std::move(name)),
        stop_token_(std::move(stop_token)),
        parallel_(parallel) {}

  arrow::Result<std::optional<int64_t>> ReadSome(std::span<char> out, Deadline deadline) override {
    std::span<char> room = out;
    while (failure_.ok() && !room.empty() && !ended()) {
      const bool has_output = room.size() < out.size();
      const arrow::Result<bool> advanced = Advance(room, has_output ? kNoWaiting : deadline);
      failure_ = advanced.status();
      if (advanced.ok() && !*advanced) break;
    }
    if (room.size() < out.size()) return std::ssize(out) - std::ssize(room);
    ARROW_RETURN_NOT_OK(failure_);
    return ended() ? std::optional<int64_t>(0) : std::nullopt;
  }

 private:
  bool ended() const {
    return ready_.empty() && !in_frame_ && input_.ended() && input_.held().empty();
  }

  /// Takes one step, and cuts what it writes from `room`. Returns false if the deadline passed.
  arrow::Result<bool> Advance(std::span<char>& room, Deadline deadline) {
    // A few stored bytes can stand for hours of work.
    ARROW_RETURN_NOT_OK(stop_token_.Poll());
    if (!ready_.empty()) return GiveReady(room);
    if (!in_frame_) return StartFrame(deadline);
    const std::string_view held = input_.held();
    if (held.empty() && !holds_output_) {
      if (input_.ended()) return Fault("is truncated: its ", format_.name, " data ends too soon");
      return input_.Extend(deadline);
    }
    const auto step = decompressor_->Decompress(std::ssize(held), Unsigned(held), std::ssize(room),
                                                reinterpret_cast<uint8_t*>(room.data()));
    if (!step.ok()) return Undecodable(step.status());
    Take(step->bytes_read);
    room = room.subspan(step->bytes_written);
    holds_output_ = step->bytes_written > 0;
    in_frame_ = !decompressor_->IsFinished();
    return true;
  }

  arrow::Result<bool> StartFrame(Deadline deadline) {
    Take(std::min(input_.held().find_first_not_of('\0'), input_.held().size()));
    if (ended()) return true;
    const std::optional<Format> format = Identify(input_.held(), input_.ended());
    if (!format) return input_.Extend(deadline);
    if (!format->is_frame()) {
      return Fault("is damaged: its ", format_.name, " data ends after ", taken_,
                   " bytes, and something else follows");
    }
    const size_t last_frame_bytes = taken_ - std::exchange(frame_start_, taken_);
    if (format->kind == format_.kind && format->kind != kSkippableFrame && parallel_.threads > 1 &&
        last_frame_bytes <= kMostParallelFrameBytes && taken_ >= parallel_from_) {
      return DecompressInParallel();
    }
    if (format->kind == format_.kind) {
      ARROW_RETURN_NOT_OK(decompressor_->Reset());
    } else {
      auto made = MakeDecompressor(format->kind);
      if (!made.ok()) return Fault("cannot be decompressed: ", made.status().message());
      decompressor_ = *std::move(made);
    }
    format_ = *format;
    in_frame_ = true;
    holds_output_ = false;
    return true;
  }

  arrow::Result<bool> DecompressInParallel() {
    const size_t window = std::min(2 * parallel_.threads * kFrameStretchBytes, kMostParallelBytes) +
                          kMostParallelFrameBytes;
    if (!std::exchange(has_window_, true))
      input_ = Lookahead(std::make_unique<Lookahead>(std::move(input_)), window);
    while (input_.held().size() < window && !input_.ended())
      ARROW_RETURN_NOT_OK(input_.Extend(kNoDeadline));
    ARROW_ASSIGN_OR_RAISE(DecompressedFrames frames,
                          DecompressFrames(
                              input_.held(), [this] { return MakeDecompressor(format_.kind); },
                              parallel_.threads, parallel_.pool));
    Take(frames.stored_bytes);
    frame_start_ = taken_;
    ready_.assign(frames.text.begin(), frames.text.end());
    // A magic number by chance, a large frame or a fault is for one thread to get past.
    if (frames.stored_bytes == 0) parallel_from_ = taken_ + window;
    return true;
  }

  bool GiveReady(std::span<char>& room) {
    const size_t count = std::string_view(*ready_.front()).copy(room.data(), room.size());
    room = room.subspan(count);
    ready_.front() = arrow::SliceBuffer(ready_.front(), static_cast<int64_t>(count));
    if (ready_.front()->size() == 0) ready_.pop_front();
    return true;
  }

  void Take(size_t count) {
    input_.Take(count);
    taken_ += count;
  }

  arrow::Status Undecodable(const arrow::Status& failure) const {
    const std::string_view reason = failure.message();
    const auto says = [&](std::string_view words) { return reason.find(words) != reason.npos; };
    // Arrow has no code for it with zstd and lz4.
    if (failure.IsOutOfMemory() || says("not enough memory") || says("allocation_failed")) {
      return arrow::Status::OutOfMemory("out of memory while decompressing ", Printable(name_));
    }
    // Arrow gives no way to raise zstd's limit, nor a code for having met it.
    if (format_.kind == kZstd && says("too much memory")) {
      return Fault("needs a zstd window over 128 MiB; pipe it through `zstd -dc --long=31`");
    }
    return Fault("is damaged: its ", format_.name, " data cannot be decompressed (", reason, ")");
  }

  template <typename... Words>
  arrow::Status Fault(const Words&... words) const {
    return arrow::Status::IOError(Printable(name_), " ", words...);
  }

  Lookahead input_;
  std::string name_;
  arrow::StopToken stop_token_;
  Parallelism parallel_;
  size_t taken_ = 0;

  size_t frame_start_ = 0;
  /// A sample of the start of the text should not pay for a whole window.
  size_t parallel_from_ = kFrameStretchBytes;
  bool has_window_ = false;
  /// The text of frames that were decompressed in parallel.
  std::deque<std::shared_ptr<arrow::Buffer>> ready_;

  /// Of the current frame or, between two, of the last.
  Format format_ = {kText, "compressed"};
  std::shared_ptr<Decompressor> decompressor_;
  bool in_frame_ = false;
  /// Whether the decompressor may have more to give without more input.
  bool holds_output_ = false;
  arrow::Status failure_;
};

}  // namespace

std::unique_ptr<ByteStream> Decompress(std::unique_ptr<ByteStream> source, std::string name,
                                       arrow::StopToken stop_token, Parallelism parallel) {
  return std::make_unique<DecompressingStream>(std::move(source), std::move(name),
                                               std::move(stop_token), parallel);
}

}  // namespace broadhead::fs
