#include "io/columnar/file.h"

#include <algorithm>
#include <utility>

#include <arrow/buffer.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/thread_pool.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/exception.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>

#include "io/columnar/joined.h"

namespace broadhead::io {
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

 private:
  std::shared_ptr<arrow::io::InputStream> stream_;
  arrow::MemoryPool* pool_;
};

/// Arrow's readers wait for tasks in its CPU pool, which a task of that pool must not do.
bool MayWaitForPool(const ReadOptions& options) {
  return options.threads != 1 && !arrow::internal::GetCpuThreadPool()->OwnsThisThread();
}

arrow::ipc::IpcReadOptions IpcOptions(arrow::MemoryPool* pool) {
  auto options = arrow::ipc::IpcReadOptions::Defaults();
  options.memory_pool = pool;
  return options;
}

struct IpcStream {
  /// Arrow stops at the first end marker, whatever follows it.
  BatchResult Next() {
    ARROW_ASSIGN_OR_RAISE(auto batch, batches->Next());
    if (batch != nullptr) return batch;
    ARROW_ASSIGN_OR_RAISE(const auto rest, bytes->Read(1));
    if (rest->size() == 0) return nullptr;
    return arrow::Status::Invalid(
        "bytes follow the end of the Arrow stream; give each stream as an input of its own");
  }

  std::shared_ptr<FullReads> bytes;
  std::shared_ptr<arrow::RecordBatchReader> batches;
};

arrow::Result<IpcStream> OpenIpcStream(Input& input, Input::Pass pass,
                                       const arrow::ipc::IpcReadOptions& options) {
  ARROW_ASSIGN_OR_RAISE(auto stream, input.Open(pass));
  const auto bytes = std::make_shared<FullReads>(std::move(stream), options.memory_pool);
  ARROW_ASSIGN_OR_RAISE(auto batches, arrow::ipc::RecordBatchStreamReader::Open(bytes, options));
  return IpcStream{bytes, std::move(batches)};
}

arrow::Result<std::shared_ptr<arrow::ipc::RecordBatchFileReader>> OpenIpcFile(
    Input& input, const arrow::ipc::IpcReadOptions& options) {
  ARROW_ASSIGN_OR_RAISE(const auto file, input.OpenSeekable());
  ARROW_ASSIGN_OR_RAISE(auto reader, arrow::ipc::RecordBatchFileReader::Open(file, options));
  ARROW_RETURN_NOT_OK(RefuseJoinedArrow(*file));
  return reader;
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

arrow::Result<std::unique_ptr<parquet::arrow::FileReader>> OpenParquet(Input& input,
                                                                       arrow::MemoryPool* pool) {
  // By default Arrow reads a row group's column chunks whole. That is worth its memory only where
  // each page would be a request.
  const bool whole_chunks = input.object() != nullptr;
  parquet::ReaderProperties pages(pool);
  if (!whole_chunks) pages.enable_buffered_stream();
  pages.set_page_checksum_verification(true);
  parquet::ArrowReaderProperties columns;
  columns.set_pre_buffer(whole_chunks);
  columns.set_arrow_extensions_enabled(true);

  ARROW_ASSIGN_OR_RAISE(const auto file, input.OpenSeekable());
  parquet::arrow::FileReaderBuilder builder;
  ARROW_RETURN_NOT_OK(builder.Open(file, pages));
  BEGIN_PARQUET_CATCH_EXCEPTIONS
  ARROW_RETURN_NOT_OK(RefuseJoinedParquet(*file, *builder.raw_reader()->metadata()));
  return builder.memory_pool(pool)->properties(columns)->Build();
  END_PARQUET_CATCH_EXCEPTIONS
}

void CollectLeaves(const parquet::arrow::SchemaField& field, std::vector<int>* leaves) {
  if (field.is_leaf()) leaves->push_back(field.column_index);
  for (const auto& child : field.children) CollectLeaves(child, leaves);
}

void CollectWantedLeaves(const std::vector<parquet::arrow::SchemaField>& fields,
                         const arrow::StructType& wanted, std::vector<int>* leaves) {
  for (const auto& field : fields) {
    const arrow::FieldVector matches = wanted.GetAllFieldsByName(field.field->name());
    if (matches.empty()) continue;
    const arrow::DataType& type = *matches[0]->type();
    const size_t before = leaves->size();
    if (matches.size() == 1 && type.id() == arrow::Type::STRUCT) {
      CollectWantedLeaves(field.children, static_cast<const arrow::StructType&>(type), leaves);
    }
    if (leaves->size() == before) CollectLeaves(field, leaves);
  }
}

/// Reads each row group by itself, since Arrow cannot join nested dictionaries across two.
class ParquetBatches {
 public:
  ParquetBatches(std::unique_ptr<parquet::arrow::FileReader> file, const arrow::Schema& wanted,
                 const ReadOptions& options)
      : file_(std::move(file)),
        batch_rows_(std::max<int64_t>(options.json.batch_rows, 1)),
        batch_bytes_(options.json.batch_bytes) {
    file_->set_use_threads(MayWaitForPool(options));
    CollectWantedLeaves(file_->manifest().schema_fields, arrow::StructType(wanted.fields()),
                        &leaves_);
  }

  BatchResult Next() {
    BEGIN_PARQUET_CATCH_EXCEPTIONS
    while (true) {
      if (group_ != nullptr) {
        ARROW_ASSIGN_OR_RAISE(auto batch, group_->Next());
        if (batch != nullptr) return batch;
      }
      if (next_group_ == file_->num_row_groups()) return nullptr;
      file_->set_batch_size(BatchRowsOf(next_group_));
      ARROW_ASSIGN_OR_RAISE(group_, file_->GetRecordBatchReader({next_group_++}, leaves_));
    }
    END_PARQUET_CATCH_EXCEPTIONS
  }

 private:
  int64_t BatchRowsOf(int index) const {
    const auto group = file_->parquet_reader()->metadata()->RowGroup(index);
    const int64_t row_bytes = group->total_byte_size() / std::max<int64_t>(group->num_rows(), 1);
    return std::clamp<int64_t>(batch_bytes_ / std::max<int64_t>(row_bytes, 1), 1, batch_rows_);
  }

  std::unique_ptr<parquet::arrow::FileReader> file_;
  int64_t batch_rows_;
  int64_t batch_bytes_;
  std::vector<int> leaves_;
  int next_group_ = 0;
  std::unique_ptr<arrow::RecordBatchReader> group_;
};

}  // namespace

arrow::Result<std::shared_ptr<arrow::Schema>> ReadStoredSchema(Input& input,
                                                               arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const Content content, input.content());
  if (content == Content::kArrowStream) {
    ARROW_ASSIGN_OR_RAISE(const auto stream,
                          OpenIpcStream(input, Input::Pass::kMoreFollow, IpcOptions(pool)));
    return stream.batches->schema();
  }
  if (content == Content::kArrowFile) {
    ARROW_ASSIGN_OR_RAISE(const auto file, OpenIpcFile(input, IpcOptions(pool)));
    return file->schema();
  }
  ARROW_ASSIGN_OR_RAISE(const auto file, OpenParquet(input, pool));
  std::shared_ptr<arrow::Schema> schema;
  ARROW_RETURN_NOT_OK(file->GetSchema(&schema));
  return schema;
}

arrow::Result<arrow::RecordBatchIterator> ReadStoredBatches(Input& input,
                                                            const arrow::Schema& stored,
                                                            const arrow::Schema& wanted,
                                                            const ReadOptions& options,
                                                            arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const Content content, input.content());
  if (content == Content::kParquet) {
    ARROW_ASSIGN_OR_RAISE(auto file, OpenParquet(input, pool));
    return arrow::RecordBatchIterator(ParquetBatches(std::move(file), wanted, options));
  }

  arrow::ipc::IpcReadOptions ipc = IpcOptions(pool);
  ipc.use_threads = MayWaitForPool(options);
  ipc.included_fields = WantedColumns(stored, wanted);
  if (content == Content::kArrowStream) {
    ARROW_ASSIGN_OR_RAISE(auto stream, OpenIpcStream(input, Input::Pass::kLast, ipc));
    return arrow::RecordBatchIterator(std::move(stream));
  }
  ARROW_ASSIGN_OR_RAISE(const auto file, OpenIpcFile(input, ipc));
  return arrow::MakeFunctionIterator([file, next = 0]() mutable -> BatchResult {
    if (next == file->num_record_batches()) return nullptr;
    return file->ReadRecordBatch(next++);
  });
}

}  // namespace broadhead::io
