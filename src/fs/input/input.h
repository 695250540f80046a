// A source of bytes that can be read twice, for inference and then for decoding, whatever it is.

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <arrow/io/interfaces.h>
#include <arrow/result.h>
#include <arrow/util/cancel.h>

#include "broadhead/reader.h"
#include "fs/byte_stream.h"
#include "fs/input/partition.h"
#include "fs/local/descriptor.h"

namespace broadhead::fs {

class Follower;
class Member;
class Object;
class RawInput;

enum class Content { kJson, kParquet, kArrowFile, kArrowStream };

/// A copy stands for the same input. One thread at a time may open it, and a pipe has one pass at
/// a time; any thread may ask for its name, its size and its progress.
class Input {
 public:
  enum class Pass {
    /// A pipe gives what earlier passes read, then goes on without keeping anything.
    kLast,
    /// It may stop anywhere, as a sample does, and the next pass starts over. A pipe's bytes are
    /// kept for that, the first few megabytes in memory and the rest in a temporary file.
    kMoreFollow,
  };

  class Stream;

  /// Checks that a path can be read, but does not hold it open: there may be many thousands.
  static arrow::Result<Input> Find(const InputSource& source, arrow::StopToken stop_token,
                                   arrow::MemoryPool* pool = arrow::default_memory_pool());

  Input(std::shared_ptr<RawInput> raw, arrow::MemoryPool* pool);
  Input(const std::shared_ptr<Follower>& lines, arrow::MemoryPool* pool);

  /// For messages.
  const std::string& name() const;

  /// What another process can find it by, secrets included; empty if there is no such thing.
  const std::string& address() const;

  /// Its path below the folder or pattern that found it; otherwise its last name.
  const std::string& relative_path() const;
  void set_relative_path(std::string path);

  /// The key=value folders of that path.
  const Partition& partition() const;
  void set_partition(Partition partition);

  /// Of a local file or pipe, when it was found.
  const std::optional<struct stat>& status() const;
  bool Is(const struct stat& file) const;

  /// For Require, in another process. What a file gains after this call is not read.
  arrow::Result<std::string> Version();

  /// Before any reading: fails unless the file has that version, or has only grown since. What it
  /// has gained is then left out.
  arrow::Status Require(const std::string& version);

  /// After the last reading: fails if a local file has been rewritten in place. Each read has made
  /// the same check, but may have run far ahead of the work.
  arrow::Status CheckUnchanged() const;

  /// Null unless it is in an object store, or another place where each read is a request.
  Object* object() const;

  /// Null unless it is in an archive.
  Member* member() const;

  /// Null unless it is the lines of all the files that are followed.
  Follower* follower() const;

  /// The same input under another name, for the rows that came from one followed file.
  Input WithName(std::string other) const;

  /// Whether it comes once and in order, so that a read may have to wait for its writer.
  bool is_pipe() const { return !stored_size(); }

  /// Whether it is a pipe whose end no pass has reached. Its writer may be the one that will fill a
  /// later pipe, so a wait for that one could last for ever. For the thread that reads it.
  bool may_have_writer() const;

  /// Whether it should be read only after the inputs before it, as a pipe or a member of a tar.
  bool must_wait_its_turn() const;

  /// Before decompression; unknown for a pipe.
  std::optional<int64_t> stored_size() const;

  /// How many stored bytes have been read since the input was last opened, in whichever way.
  int64_t stored_bytes_read() const;

  /// What is there once any compression is off. It waits for a pipe's first bytes, and loses none.
  arrow::Result<Content> content();

  /// Whether it is a zip or a tar, which has members in place of content. It waits as `content`
  /// does.
  arrow::Result<bool> IsArchive();

  /// For an archive: visits each member but folders. See VisitZip and VisitTar.
  arrow::Status VisitMembers(
      const std::function<arrow::Status(const std::shared_ptr<Member>&)>& visit);

  /// The bytes from the start, decompressed, and as UTF-8 if they are UTF-16. Once a pass has
  /// reached the end of a file, later ones leave out what the file has gained.
  arrow::Result<std::shared_ptr<Stream>> Open(Pass pass, int threads = 1);

  /// The same bytes, if they are stored just so, are not empty and are no pipe; else null.
  /// ReadAt is thread-safe. The first call fixes the size, for passes too.
  arrow::Result<std::shared_ptr<arrow::io::RandomAccessFile>> OpenRandomAccess();

  /// Some of those bytes of an object, in order, by large requests that run ahead of the reader.
  std::shared_ptr<Stream> OpenRange(int64_t begin, int64_t end);

  /// As OpenRandomAccess for any input, from a temporary copy if need be. For a pipe it can be
  /// called again, but no pass can follow.
  arrow::Result<std::shared_ptr<arrow::io::RandomAccessFile>> OpenSeekable();

 private:
  struct State;

  std::shared_ptr<State> state_;
};

/// Unlike Arrow's own streams, a read returns as soon as there is any byte. It returns with none
/// only at the end.
class Input::Stream final : public arrow::io::InputStream {
 public:
  Stream(std::unique_ptr<ByteStream> source, arrow::MemoryPool* pool)
      : source_(std::move(source)), pool_(pool) {}

  /// Gives nothing if the deadline passed before a byte came. The read can then be tried again.
  arrow::Result<std::optional<int64_t>> ReadSome(std::span<char> out, Deadline deadline);

  arrow::Result<int64_t> Read(int64_t size, void* out) override;
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t size) override;
  arrow::Status Close() override;
  bool closed() const override { return source_ == nullptr; }
  arrow::Result<int64_t> Tell() const override { return position_; }

 private:
  std::unique_ptr<ByteStream> source_;
  arrow::MemoryPool* pool_;
  int64_t position_ = 0;
};

/// Expands globs, folders and archives. Fails on the first path that cannot be read or yields no
/// file. It waits for the first bytes of a pipe that is the first input, which may be an archive.
/// The files that are to be followed make one input.
///
/// The options' `on_notice` hears of files in a folder that are left out although they might hold
/// data. Without it such a file is an error, since none may be dropped in silence. A table of Delta
/// Lake, Iceberg or Hudi is an error.
arrow::Result<std::vector<Input>> FindInputs(
    const std::vector<InputSource>& sources, const ReadOptions& options,
    arrow::MemoryPool* pool = arrow::default_memory_pool());

/// Asks many objects at once for their content, which each reader would ask of them one by one. A
/// failure is left for the reader to meet again, in order.
void ExamineObjects(std::span<const Input> inputs);

/// Reads a stream in pieces that stay in the cache until they are decoded.
class PieceReader {
 public:
  static arrow::Result<PieceReader> Make(arrow::MemoryPool* pool);

  /// Empty at the end. The piece lasts until the next call.
  arrow::Result<std::string_view> Next(arrow::io::InputStream& stream);

  /// The same, or nothing if the deadline passed before a byte came.
  arrow::Result<std::optional<std::string_view>> Next(Input::Stream& stream, Deadline deadline);

 private:
  explicit PieceReader(std::shared_ptr<arrow::Buffer> buffer) : buffer_(std::move(buffer)) {}

  std::shared_ptr<arrow::Buffer> buffer_;
};

}  // namespace broadhead::fs
