#include "fs/input/input.h"

#include <utility>

#include <arrow/buffer.h>

#include "broadhead/text.h"
#include "fs/archive/tar.h"
#include "fs/archive/zip.h"
#include "fs/codecs/unwrap.h"
#include "fs/file_range.h"
#include "fs/follow/follower.h"
#include "fs/input/file_names.h"
#include "fs/input/raw_input.h"
#include "fs/remote/object.h"

namespace broadhead::fs {
namespace {

Content ContentOf(Format::Kind kind) {
  switch (kind) {
    case Format::Kind::kParquet:
      return Content::kParquet;
    case Format::Kind::kArrowFile:
      return Content::kArrowFile;
    case Format::Kind::kArrowStream:
      return Content::kArrowStream;
    default:
      return Content::kJson;
  }
}

}  // namespace

struct Input::State {
  arrow::Result<std::unique_ptr<UnwrappedStream>> Open(Pass pass, ByteCounter counter,
                                                       int threads = 1) const {
    ARROW_RETURN_NOT_OK(first_look);
    ARROW_ASSIGN_OR_RAISE(auto stored, raw->Open(pass == Pass::kMoreFollow, std::move(counter)));
    const RawInput::Origin& origin = raw->origin();
    return std::make_unique<UnwrappedStream>(std::move(stored), origin.name, origin.stop_token,
                                             Parallelism{threads, pool});
  }

  arrow::Result<Format::Kind> Examine() {
    if (kind) return *kind;
    ARROW_ASSIGN_OR_RAISE(const auto stream, Open(Pass::kMoreFollow, NewCounter()));
    ARROW_ASSIGN_OR_RAISE(const auto inside, stream->Examine(kNoDeadline));
    is_verbatim = stream->is_verbatim();
    return kind.emplace(inside.value_or(Format::Kind::kText));
  }

  ByteCounter RestartProgress() const {
    *progress = 0;
    return progress;
  }

  std::shared_ptr<RawInput> raw;
  arrow::MemoryPool* pool = nullptr;
  ByteCounter progress = NewCounter();
  std::shared_ptr<Follower> follower;
  std::string name;
  std::string relative_path;
  Partition partition;

  std::optional<Format::Kind> kind;
  bool is_verbatim = false;
  /// A failure of IsArchive is repeated, since an archive would otherwise be read as a plain file.
  arrow::Status first_look;
  /// What OpenSeekable read from a pipe.
  std::shared_ptr<Descriptor> copy;
};

arrow::Result<Input> Input::Find(const InputSource& source, arrow::StopToken stop_token,
                                 arrow::MemoryPool* pool) {
  std::shared_ptr<RawInput> raw;
  if (std::optional<Uri> uri = Uri::Parse(source.path());
      uri && source.kind() == InputSource::Kind::kPath) {
    ARROW_ASSIGN_OR_RAISE(const Location location, Location::Open(std::move(*uri), "read"));
    ARROW_ASSIGN_OR_RAISE(raw, Object::Find(location, std::move(stop_token), pool));
  } else {
    ARROW_ASSIGN_OR_RAISE(raw, RawInput::Find(source, std::move(stop_token)));
  }
  return Input(std::move(raw), pool);
}

Input::Input(std::shared_ptr<RawInput> raw, arrow::MemoryPool* pool)
    : state_(std::make_shared<State>()) {
  state_->raw = std::move(raw);
  state_->pool = pool;
  state_->name = state_->raw->origin().name;
  state_->relative_path = LastName(name());
}

Input::Input(const std::shared_ptr<Follower>& lines, arrow::MemoryPool* pool)
    : Input(RawInput::FromStream({.name = lines->name(), .stop_token = lines->stop_token()}, lines),
            pool) {
  state_->follower = lines;
  state_->kind = Format::Kind::kText;
}

const std::string& Input::name() const { return state_->name; }

Follower* Input::follower() const { return state_->follower.get(); }

Input Input::WithName(std::string other) const {
  Input renamed(state_->raw, state_->pool);
  renamed.state_->name = std::move(other);
  return renamed;
}

const std::string& Input::address() const { return state_->raw->origin().address; }

const std::string& Input::relative_path() const { return state_->relative_path; }

void Input::set_relative_path(std::string path) { state_->relative_path = std::move(path); }

const Partition& Input::partition() const { return state_->partition; }

void Input::set_partition(Partition partition) { state_->partition = std::move(partition); }

const std::optional<struct stat>& Input::status() const { return state_->raw->origin().status; }

bool Input::Is(const struct stat& file) const {
  if (follower() != nullptr) return follower()->Follows(file);
  const std::optional<struct stat>& status = state_->raw->origin().status;
  return status && SameFile(*status, file);
}

arrow::Result<std::string> Input::Version() { return state_->raw->Version(); }

arrow::Status Input::Require(const std::string& version) { return state_->raw->Require(version); }

arrow::Status Input::CheckUnchanged() const { return state_->raw->CheckUnchanged(); }

Member* Input::member() const { return dynamic_cast<Member*>(state_->raw.get()); }

Object* Input::object() const { return dynamic_cast<Object*>(state_->raw.get()); }

std::optional<int64_t> Input::stored_size() const { return state_->raw->size(); }

bool Input::may_have_writer() const { return state_->raw->may_have_writer(); }

bool Input::must_wait_its_turn() const { return state_->raw->must_wait_its_turn(); }

int64_t Input::stored_bytes_read() const { return *state_->progress; }

arrow::Result<Content> Input::content() {
  ARROW_ASSIGN_OR_RAISE(const Format::Kind kind, state_->Examine());
  if (fs::IsArchive(kind)) return MisplacedArchive(name(), kind);
  return ContentOf(kind);
}

arrow::Result<bool> Input::IsArchive() {
  arrow::Result<bool> is_archive = state_->Examine().Map(fs::IsArchive);
  state_->first_look = is_archive.status();
  return is_archive;
}

arrow::Status Input::VisitMembers(const MemberVisitor& visit) {
  ARROW_ASSIGN_OR_RAISE(const Format::Kind kind, state_->Examine());
  const bool is_compressed = !state_->is_verbatim;
  if (kind == Format::Kind::kTar) return VisitTar(state_->raw, is_compressed, visit, state_->pool);
  if (!is_compressed) return VisitZip(state_->raw, visit, state_->pool);
  return arrow::Status::Invalid(Printable(name()),
                                " is a zip archive that was compressed again; decompress it first");
}

arrow::Result<std::shared_ptr<Input::Stream>> Input::Open(Pass pass, int threads) {
  ARROW_ASSIGN_OR_RAISE(auto source,
                        state_->Open(pass, state_->RestartProgress(), is_pipe() ? 1 : threads));
  return std::make_shared<Stream>(std::move(source), state_->pool);
}

arrow::Result<std::shared_ptr<arrow::io::RandomAccessFile>> Input::OpenRandomAccess() {
  if (is_pipe()) return nullptr;
  ARROW_RETURN_NOT_OK(content());
  if (!state_->is_verbatim) return nullptr;
  return state_->raw->OpenRandomAccess(state_->RestartProgress(), state_->pool);
}

std::shared_ptr<Input::Stream> Input::OpenRange(int64_t begin, int64_t end) {
  return std::make_shared<Stream>(
      object()->OpenRange(begin, end, ReadExtent::kAll, state_->RestartProgress()), state_->pool);
}

arrow::Result<std::shared_ptr<arrow::io::RandomAccessFile>> Input::OpenSeekable() {
  ARROW_ASSIGN_OR_RAISE(auto file, OpenRandomAccess());
  if (file != nullptr) return file;

  std::shared_ptr<Descriptor> copy = state_->copy;
  if (copy == nullptr) {
    ARROW_RETURN_NOT_OK(content());
    ARROW_ASSIGN_OR_RAISE(copy, Descriptor::MakeSpool(name(), state_->raw->origin().stop_token));
    ARROW_ASSIGN_OR_RAISE(PieceReader pieces, PieceReader::Make(state_->pool));
    ARROW_ASSIGN_OR_RAISE(const auto stream, Open(Pass::kLast));
    while (true) {
      ARROW_ASSIGN_OR_RAISE(const std::string_view piece, pieces.Next(*stream));
      if (piece.empty()) break;
      ARROW_RETURN_NOT_OK(copy->WriteAll(piece));
    }
    if (is_pipe()) state_->copy = copy;
  }
  ARROW_ASSIGN_OR_RAISE(const struct stat status, copy->Stat());
  const auto fill = [copy](int64_t position, std::span<char> out) {
    return copy->ReadAt(position, out).status();
  };
  return OpenFileRange(copy->name(), status.st_size, fill, NewCounter(), state_->pool,
                       Locality::kLocal);
}

arrow::Result<std::optional<int64_t>> Input::Stream::ReadSome(std::span<char> out,
                                                              Deadline deadline) {
  if (closed()) return arrow::Status::Invalid("the input is closed");
  if (out.empty()) return 0;
  ARROW_ASSIGN_OR_RAISE(const auto count, source_->ReadSome(out, deadline));
  position_ += count.value_or(0);
  return count;
}

arrow::Result<int64_t> Input::Stream::Read(int64_t size, void* out) {
  ARROW_ASSIGN_OR_RAISE(const auto count,
                        ReadSome(std::span(static_cast<char*>(out), size), kNoDeadline));
  return count.value_or(0);
}

arrow::Result<std::shared_ptr<arrow::Buffer>> Input::Stream::Read(int64_t size) {
  ARROW_ASSIGN_OR_RAISE(std::shared_ptr<arrow::Buffer> buffer, arrow::AllocateBuffer(size, pool_));
  ARROW_ASSIGN_OR_RAISE(const int64_t count, Read(size, buffer->mutable_data()));
  return arrow::SliceBuffer(buffer, 0, count);
}

arrow::Status Input::Stream::Close() {
  source_ = nullptr;
  return arrow::Status::OK();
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

arrow::Result<std::optional<std::string_view>> PieceReader::Next(Input::Stream& stream,
                                                                 Deadline deadline) {
  ARROW_ASSIGN_OR_RAISE(const auto count,
                        stream.ReadSome(buffer_->mutable_span_as<char>(), deadline));
  if (!count) return std::nullopt;
  return std::string_view(buffer_->data_as<char>(), *count);
}

}  // namespace broadhead::fs
