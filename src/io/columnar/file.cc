#include "io/columnar/file.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include <arrow/buffer.h>
#include <arrow/device.h>
#include <arrow/extension_type.h>
#include <arrow/ipc/reader.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/key_value_metadata.h>
#include <arrow/util/thread_pool.h>
#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>
#include <parquet/column_reader.h>
#include <parquet/exception.h>
#include <parquet/file_reader.h>
#include <parquet/metadata.h>

#include "core/throwing_pool.h"
#include "io/columnar/joined.h"
#include "simd/unaligned.h"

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

/// INT96 timestamps hold more than any one unit. Spark's are microseconds, and reach the year 9999.
arrow::TimeUnit::type Int96Unit(const parquet::FileMetaData& footer) {
  const auto& notes = footer.key_value_metadata();
  const bool is_spark =
      notes != nullptr && notes->Contains("org.apache.spark.sql.parquet.row.metadata");
  return is_spark ? arrow::TimeUnit::MICRO : arrow::TimeUnit::NANO;
}

/// Arrow would cut or wrap a value that `unit` cannot hold.
arrow::Status CheckInt96(parquet::Int96Reader& column, arrow::TimeUnit::type unit) {
  constexpr int kStep = 1024;
  const int tick = unit == arrow::TimeUnit::MICRO ? 1000 : 1;
  std::array<parquet::Int96, kStep> values;
  std::array<int16_t, kStep> definitions;
  std::array<int16_t, kStep> repetitions;
  for (int64_t count = 0; column.ReadBatch(kStep, definitions.data(), repetitions.data(),
                                           values.data(), &count) > 0;) {
    for (const parquet::Int96& value : std::span(values).first(count)) {
      const __int128_t days = int64_t{value.value[2]} - parquet::kJulianToUnixEpochDays;
      const __int128_t nanos = days * parquet::kNanosecondsPerDay + simd::LoadWord<int64_t>(&value);
      if (nanos % tick == 0 && nanos / tick == static_cast<int64_t>(nanos / tick)) continue;
      return arrow::Status::Invalid("column ", column.descr()->path()->ToDotString(),
                                    " has an INT96 timestamp that ", *arrow::timestamp(unit),
                                    " cannot hold; leave it out with --select");
    }
  }
  return arrow::Status::OK();
}

arrow::Result<std::unique_ptr<parquet::arrow::FileReader>> OpenParquet(
    Input& input, arrow::MemoryPool* pool, arrow::MemoryPool* pool_for_arrays) {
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
  const auto footer = builder.raw_reader()->metadata();
  ARROW_RETURN_NOT_OK(RefuseJoinedParquet(*file, *footer));
  columns.set_coerce_int96_timestamp_unit(Int96Unit(*footer));
  return builder.memory_pool(pool_for_arrays)->properties(columns)->Build();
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

bool HasDictionary(const arrow::DataType& type) {
  if (type.id() == arrow::Type::EXTENSION) {
    return HasDictionary(*static_cast<const arrow::ExtensionType&>(type).storage_type());
  }
  return type.id() == arrow::Type::DICTIONARY ||
         std::ranges::any_of(type.fields(),
                             [](const auto& it) { return HasDictionary(*it->type()); });
}

/// Reads each row group by itself, since Arrow cannot join nested dictionaries across two.
class ParquetBatches {
 public:
  static arrow::Result<ParquetBatches> Open(Input& input, const arrow::Schema& stored,
                                            const arrow::Schema& wanted, const ReadOptions& options,
                                            arrow::MemoryPool* pool) {
    bool has_dictionary = false;
    bool is_flat = true;
    for (const int column : WantedColumns(stored, wanted)) {
      const arrow::DataType& type = *stored.field(column)->type();
      has_dictionary |= HasDictionary(type);
      is_flat &= !arrow::is_nested(type.storage_id());
    }
    ParquetBatches batches(options, pool);
    if (has_dictionary) {
      batches.throwing_ = std::make_unique<ThrowingPool>(pool, [](const arrow::Status& refusal) {
        throw parquet::ParquetStatusException(refusal);
      });
    }
    ARROW_ASSIGN_OR_RAISE(
        batches.file_, OpenParquet(input, pool, has_dictionary ? batches.throwing_.get() : pool));
    // Arrow's threads catch nothing while they put a nested column together.
    batches.file_->set_use_threads(MayWaitForPool(options) && (is_flat || !has_dictionary));
    CollectWantedLeaves(batches.file_->manifest().schema_fields, arrow::StructType(wanted.fields()),
                        &batches.leaves_);
    return batches;
  }

  BatchResult Next() {
    BEGIN_PARQUET_CATCH_EXCEPTIONS
    while (true) {
      if (group_ != nullptr) {
        ARROW_ASSIGN_OR_RAISE(auto batch, group_->Next());
        // The batch may outlive a pool of ours.
        if (batch != nullptr) {
          return throwing_ ? batch->CopyTo(arrow::CPUDevice::memory_manager(pool_)) : batch;
        }
      }
      if (next_group_ == file_->num_row_groups()) return nullptr;
      ARROW_RETURN_NOT_OK(CheckTimestampsOf(next_group_));
      file_->set_batch_size(BatchRowsOf(next_group_));
      ARROW_ASSIGN_OR_RAISE(group_, file_->GetRecordBatchReader({next_group_++}, leaves_));
    }
    END_PARQUET_CATCH_EXCEPTIONS
  }

 private:
  ParquetBatches(const ReadOptions& options, arrow::MemoryPool* pool)
      : pool_(pool),
        batch_rows_(std::max<int64_t>(options.json.batch_rows, 1)),
        batch_bytes_(options.json.batch_bytes) {}

  arrow::Status CheckTimestampsOf(int index) const {
    parquet::ParquetFileReader& file = *file_->parquet_reader();
    for (const int leaf : leaves_) {
      if (file.metadata()->schema()->Column(leaf)->physical_type() != parquet::Type::INT96)
        continue;
      const auto column = file.RowGroup(index)->Column(leaf);
      ARROW_RETURN_NOT_OK(
          CheckInt96(static_cast<parquet::Int96Reader&>(*column), Int96Unit(*file.metadata())));
    }
    return arrow::Status::OK();
  }

  int64_t BatchRowsOf(int index) const {
    const auto group = file_->parquet_reader()->metadata()->RowGroup(index);
    const int64_t row_bytes = group->total_byte_size() / std::max<int64_t>(group->num_rows(), 1);
    return std::clamp<int64_t>(batch_bytes_ / std::max<int64_t>(row_bytes, 1), 1, batch_rows_);
  }

  arrow::MemoryPool* pool_;
  /// Null unless a dictionary is read.
  std::unique_ptr<ThrowingPool> throwing_;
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
  ARROW_ASSIGN_OR_RAISE(const auto file, OpenParquet(input, pool, pool));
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
    ARROW_ASSIGN_OR_RAISE(auto batches, ParquetBatches::Open(input, stored, wanted, options, pool));
    return arrow::RecordBatchIterator(std::move(batches));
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
