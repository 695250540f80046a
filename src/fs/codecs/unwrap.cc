#include "fs/codecs/unwrap.h"

#include <utility>

#include "broadhead/text.h"
#include "fs/codecs/utf16.h"
#include "fs/codecs/xz.h"

namespace broadhead::fs {
namespace {

using enum Format::Kind;

/// Log services compress what is compressed already. A compressed file can also hold itself,
/// without end.
constexpr int kMostCompressions = 4;

}  // namespace

UnwrappedStream::UnwrappedStream(std::unique_ptr<ByteStream> stored, std::string name,
                                 arrow::StopToken stop_token, Parallelism parallel)
    : stream_(std::make_unique<Lookahead>(std::move(stored), kBytesToIdentify)),
      name_(std::move(name)),
      stop_token_(std::move(stop_token)),
      parallel_(parallel) {}

arrow::Result<std::optional<Format::Kind>> UnwrappedStream::Examine(Deadline deadline) {
  while (!inside_) {
    if (const auto format = Identify(stream_->held(), stream_->ended())) {
      ARROW_RETURN_NOT_OK(Unwrap(*format));
    } else {
      ARROW_ASSIGN_OR_RAISE(const bool extended, stream_->Extend(deadline));
      if (!extended) break;
    }
  }
  return inside_;
}

arrow::Result<std::optional<int64_t>> UnwrappedStream::ReadSome(std::span<char> out,
                                                                Deadline deadline) {
  ARROW_RETURN_NOT_OK(Examine(deadline));
  if (!inside_) return std::nullopt;
  if (IsArchive(*inside_) && !admits_archive_) return MisplacedArchive(name_, *inside_);
  return stream_->ReadSome(out, deadline);
}

arrow::Status UnwrappedStream::Unwrap(const Format& format) {
  if (format.kind == kUnsupported) {
    return arrow::Status::Invalid(Printable(name_), is_verbatim() ? "" : ", once decompressed,",
                                  " is ", format.name, ", which Broadhead does not read; ",
                                  format.advice);
  }
  if (format.is_compressed()) {
    if (wrappers_ == kMostCompressions) {
      return arrow::Status::Invalid(Printable(name_), " is compressed more than ",
                                    kMostCompressions, " times over");
    }
    ReadThrough(format.kind == kXz ? DecompressXz(std::move(stream_), name_, stop_token_)
                                   : Decompress(std::move(stream_), name_, stop_token_, parallel_));
  } else if (format.kind == kUtf16Little || format.kind == kUtf16Big) {
    const auto order = format.kind == kUtf16Little ? std::endian::little : std::endian::big;
    ARROW_ASSIGN_OR_RAISE(auto text, TranscodeUtf16(std::move(stream_), order));
    ReadThrough(std::move(text));
    inside_ = kText;
  } else {
    inside_ = format.kind;
  }
  return arrow::Status::OK();
}

void UnwrappedStream::ReadThrough(std::unique_ptr<ByteStream> codec) {
  stream_ = std::make_unique<Lookahead>(std::move(codec), kBytesToIdentify);
  ++wrappers_;
}

arrow::Status MisplacedArchive(std::string_view name, Format::Kind kind) {
  return arrow::Status::Invalid(Printable(name), " is a ", kind == kZip ? "zip" : "tar",
                                " archive, which is not opened in this place; give it as a file "
                                "of its own, or pipe it in as the first input");
}

}  // namespace broadhead::fs
