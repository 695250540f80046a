#include "scan/columnar/file.h"

#include <algorithm>
#include <span>
#include <string>
#include <utility>

#include <arrow/buffer.h>
#include <arrow/extension_type.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "broadhead/text.h"
#include "scan/columnar/joined.h"
#include "scan/columnar/parquet/parquet_file.h"
#include "scan/columnar/parquet/zip.h"
#include "scan/pipeline/pipeline.h"

namespace broadhead::scan {
namespace {

using BatchResult = arrow::Result<std::shared_ptr<arrow::RecordBatch>>;

/// Arrow takes a short read for the end of the stream.
class FullReads final : public arrow::io::InputStream {
 public:
  FullReads(std::shared_ptr<arrow::io::InputStream> stream, arrow::MemoryPool* pool)
      : stream_(std::move(stream)), pool_(pool) {}

  arrow::Result<int64_t> Read(int64_t size, void* out) override {
    int64_t filled = 0;
    for (int64_t count = 1; count > 0 && filled < size; filled += count) {
      ARROW_ASSIGN_OR_RAISE(count, stream_->Read(size - filled, static_cast<char*>(out) + filled));
    }
    ended_ |= filled < size;
    return filled;
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t size) override {
    ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<arrow::Buffer> buffer,
                          arrow::AllocateBuffer(size, pool_));
    ARROW_ASSIGN_OR_RAISE(const int64_t filled, Read(size, buffer->mutable_data()));
    return arrow::SliceBuffer(buffer, 0, filled);
  }

  arrow::Status Close() override { return stream_->Close(); }
  bool closed() const override { return stream_->closed(); }
  arrow::Result<int64_t> Tell() const override { return stream_->Tell(); }

  /// Whether a read has met the end.
  bool ended() const { return ended_; }

 private:
  std::shared_ptr<arrow::io::InputStream> stream_;
  arrow::MemoryPool* pool_;
  bool ended_ = false;
};

arrow::ipc::IpcReadOptions IpcOptions(arrow::MemoryPool* pool) {
  auto options = arrow::ipc::IpcReadOptions::Defaults();
  options.memory_pool = pool;
  // Arrow's threads would end the process for want of memory.
  options.use_threads = false;
  return options;
}

struct IpcStream {
  /// Arrow stops at the first end marker, whatever follows it.
  BatchResult Next() {
    ARROW_ASSIGN_OR_RAISE(auto batch, batches->Next());
    if (batch != nullptr) return batch;
    if (bytes->ended() && on_notice) {
      on_notice(Printable(name) +
                " lacks the end marker of an Arrow stream, so its writer may have stopped early");
    }
    ARROW_ASSIGN_OR_RAISE(const auto rest, bytes->Read(1));
    if (rest->size() == 0) return nullptr;
    return arrow::Status::Invalid(
        "bytes follow the end of the Arrow stream; give each stream as an input of its own");
  }

  std::shared_ptr<FullReads> bytes;
  std::shared_ptr<arrow::RecordBatchReader> batches;
  std::string name;
  NoticeHandler on_notice = {};
};

arrow::Result<IpcStream> OpenIpcStream(fs::Input& input, fs::Input::Pass pass,
                                       const arrow::ipc::IpcReadOptions& options) {
  ARROW_ASSIGN_OR_RAISE(auto stream, input.Open(pass));
  const auto bytes = std::make_shared<FullReads>(std::move(stream), options.memory_pool);
  ARROW_ASSIGN_OR_RAISE(auto batches, arrow::ipc::RecordBatchStreamReader::Open(bytes, options));
  return IpcStream{bytes, std::move(batches), input.name()};
}

std::vector<int> WantedColumns(const arrow::Schema& stored, const arrow::Schema& wanted) {
  std::vector<int> columns;
  for (int i = 0; i < stored.num_fields(); ++i) {
    if (!wanted.GetAllFieldIndices(stored.field(i)->name()).empty()) columns.push_back(i);
  }
  // To Arrow, none means all.
  if (columns.empty() && stored.num_fields() > 0) columns.push_back(0);
  return columns;
}

bool HasDictionary(const arrow::DataType& type) {
  if (type.id() == arrow::Type::EXTENSION) {
    return HasDictionary(*static_cast<const arrow::ExtensionType&>(type).storage_type());
  }
  return type.id() == arrow::Type::DICTIONARY ||
         std::ranges::any_of(type.fields(),
                             [](const auto& it) { return HasDictionary(*it->type()); });
}

/// Gives each of up to `threads` a run of the `columns` to read and decompress.
arrow::Result<arrow::RecordBatchIterator> ReadIpcFile(fs::Input& input,
                                                      const std::vector<int>& columns, int threads,
                                                      arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const auto file, input.OpenSeekable());
  std::vector<arrow::RecordBatchIterator> parts;
  for (const std::span<const int> run : CutIntoRuns(columns, threads)) {
    arrow::ipc::IpcReadOptions options = IpcOptions(pool);
    options.included_fields.assign(run.begin(), run.end());
    ARROW_ASSIGN_OR_RAISE(const auto reader,
                          arrow::ipc::RecordBatchFileReader::Open(file, options));
    parts.push_back(arrow::MakeFunctionIterator([reader, next = 0]() mutable -> BatchResult {
      if (next == reader->num_record_batches()) return nullptr;
      return reader->ReadRecordBatch(next++);
    }));
  }
  return ZipColumns(std::move(parts), threads);
}

}  // namespace

arrow::Result<std::shared_ptr<arrow::Schema>> ReadStoredSchema(fs::Input& input,
                                                               arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const fs::Content content, input.content());
  if (content == fs::Content::kArrowStream) {
    ARROW_ASSIGN_OR_RAISE(const auto stream,
                          OpenIpcStream(input, fs::Input::Pass::kMoreFollow, IpcOptions(pool)));
    return stream.batches->schema();
  }
  if (content == fs::Content::kArrowFile) {
    ARROW_ASSIGN_OR_RAISE(const auto file, input.OpenSeekable());
    ARROW_ASSIGN_OR_RAISE(const auto reader,
                          arrow::ipc::RecordBatchFileReader::Open(file, IpcOptions(pool)));
    ARROW_RETURN_NOT_OK(RefuseJoinedArrow(*file));
    return reader->schema();
  }
  return ReadParquetSchema(input, pool);
}

arrow::Result<arrow::RecordBatchIterator> ReadStoredBatches(fs::Input& input,
                                                            const arrow::Schema& stored,
                                                            const arrow::Schema& wanted,
                                                            const ReadOptions& options,
                                                            arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const fs::Content content, input.content());
  const int threads = ThreadsOf(options);
  const std::vector<int> columns = WantedColumns(stored, wanted);
  if (content == fs::Content::kParquet) {
    const auto has_dictionary = [&](int i) { return HasDictionary(*stored.field(i)->type()); };
    return ReadParquetBatches(input, wanted,
                              {.threads = threads,
                               .batch_rows = std::max<int64_t>(options.json.batch_rows, 1),
                               .batch_bytes = options.json.batch_bytes,
                               .has_dictionary = std::ranges::any_of(columns, has_dictionary)},
                              pool);
  }
  if (content == fs::Content::kArrowFile) {
    // Each thread's reader would load all dictionaries, and make requests of its own.
    const bool is_shared_out =
        input.object() == nullptr && !HasDictionary(arrow::StructType(stored.fields()));
    return ReadIpcFile(input, columns, is_shared_out ? threads : 1, pool);
  }
  arrow::ipc::IpcReadOptions ipc = IpcOptions(pool);
  ipc.included_fields = columns;
  ARROW_ASSIGN_OR_RAISE(auto stream, OpenIpcStream(input, fs::Input::Pass::kLast, ipc));
  stream.on_notice = options.on_notice;
  return arrow::RecordBatchIterator(std::move(stream));
}

}  // namespace broadhead::scan
