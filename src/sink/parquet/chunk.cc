#include "sink/parquet/chunk.h"

#include <utility>

#include <arrow/io/memory.h>
#include <parquet/column_page.h>
#include <parquet/column_writer.h>

#include "sink/parquet/pages/dictionary.h"
#include "sink/parquet/pages/page.h"

namespace broadhead::sink {
namespace {

/// Keeps what is written to it, and large pages without a copy. It may throw.
class ChunkStream final : public arrow::io::OutputStream {
 public:
  explicit ChunkStream(arrow::MemoryPool* pool) : pool_(pool), copied_(pool) {}

  /// Parquet's page writer passes on only the address of a page, so the stream is told its owner.
  void Expect(std::shared_ptr<arrow::Buffer> page) { page_ = std::move(page); }

  using OutputStream::Write;
  arrow::Status Write(const void* bytes, int64_t size) override {
    constexpr int64_t kLeastSharedBytes = 32 << 10;
    if (size >= kLeastSharedBytes && page_ != nullptr && bytes == page_->data() &&
        size == page_->size()) {
      EndCopy();
      buffers_.push_back(page_);
    } else {
      copied_.Append(BytesOf(static_cast<const uint8_t*>(bytes), size));
    }
    position_ += size;
    return arrow::Status::OK();
  }

  arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }

  arrow::BufferVector Finish() {
    EndCopy();
    return std::move(buffers_);
  }

 private:
  void EndCopy() {
    if (!copied_.empty()) buffers_.push_back(CopyToBuffer(copied_.span(), pool_));
    copied_.Clear();
  }

  arrow::MemoryPool* pool_;
  arrow::BufferVector buffers_;
  ByteVector copied_;
  std::shared_ptr<arrow::Buffer> page_;
  int64_t position_ = 0;
};

/// Gathers pieces into pages, and the pages into a chunk.
class ChunkBuilder {
 public:
  ChunkBuilder(const ParquetLayout& layout, int leaf)
      : layout_(layout),
        leaf_(layout.leaves()[leaf]),
        dictionary_(has_strings(), layout.pool()),
        page_builder_(layout) {}

  EncodedChunk Build(std::span<const ShreddedSlice::Leaf> parts) {
    const size_t num_indexed = FillDictionary(parts);
    indices_ = num_indexed > 0 ? dictionary_.indices() : std::span<const uint32_t>();
    for (const auto& part : parts.first(num_indexed)) Add(part.piece);
    if (num_indexed > 0) EndPage();
    for (const auto& part : parts.subspan(num_indexed)) {
      if (part.page == nullptr) {
        Add(part.piece);
      } else {
        EndPage();
        pages_.push_back(*part.page);
      }
    }
    EndPage();
    return Assemble(/*has_dictionary=*/num_indexed > 0);
  }

 private:
  /// Of the pieces that wait for the end of their page.
  struct Totals {
    int64_t rows = 0;
    int64_t levels = 0;
    int64_t values = 0;
    int64_t bytes = 0;
  };

  bool has_strings() const { return leaf_.width == 0; }

  /// Returns how many of the first `parts` are to be written as indices.
  size_t FillDictionary(std::span<const ShreddedSlice::Leaf> parts) {
    if (leaf_.is_boolean()) return 0;
    std::vector<ValueSpan> pieces;
    for (const auto& part : parts) {
      if (part.page != nullptr) break;
      pieces.push_back(part.piece.values);
    }
    size_t count = 0;
    for (bool repeat_later = false; count < pieces.size() && !dictionary_.is_full(); ++count) {
      if (!repeat_later && dictionary_.has_few_repeats()) {
        if (AreTooVariedForDictionary(pieces, layout_.pool())) break;
        repeat_later = true;
      }
      dictionary_.Add(pieces[count]);
    }
    return dictionary_.pays() ? count : 0;
  }

  /// A page has Arrow's limits, but a sparse one may pass the limit on rows, lest it be tiny.
  bool HasRoomFor(const ColumnPiece& piece) const {
    constexpr int64_t kLeastValues = 4096;
    constexpr int64_t kMostLevels = 1 << 22;
    const int64_t bytes = indices_.empty() ? waiting_.bytes + piece.values.plain_size()
                                           : waiting_.values + piece.values.count;
    if (bytes > parquet::kDefaultDataPageSize || waiting_.levels > kMostLevels) return false;
    return waiting_.rows + piece.num_rows <= parquet::kDefaultMaxRowsPerPage ||
           waiting_.values < kLeastValues;
  }

  void Add(const ColumnPiece& piece) {
    if (!HasRoomFor(piece)) EndPage();
    pieces_.push_back(piece);
    waiting_.rows += piece.num_rows;
    waiting_.levels += piece.num_levels;
    waiting_.values += piece.values.count;
    waiting_.bytes += piece.values.plain_size();
  }

  void EndPage() {
    if (pieces_.empty()) return;
    if (indices_.empty() || waiting_.values == 0) {
      pages_.push_back(page_builder_.Build(leaf_, pieces_));
    } else {
      pages_.push_back(
          page_builder_.Build(leaf_, pieces_, dictionary_, indices_.first(waiting_.values)));
      indices_ = indices_.subspan(waiting_.values);
    }
    pieces_.clear();
    waiting_ = {};
  }

  parquet::SizeStatistics SizeStatisticsOf(int64_t value_bytes) const {
    parquet::SizeStatistics sizes;
    if (has_strings()) sizes.unencoded_byte_array_data_bytes = value_bytes;
    return sizes;
  }

  /// Has Parquet's page writer put a header before each page.
  EncodedChunk Assemble(bool has_dictionary) const {
    const auto stream = std::make_shared<ChunkStream>(layout_.pool());
    const parquet::ColumnDescriptor* const column = leaf_.descriptor;
    const auto metadata = parquet::ColumnChunkMetaDataBuilder::Make(layout_.properties(), column);
    const auto writer = parquet::PageWriter::Open(
        stream, layout_.compressor().choice().type, metadata.get(), /*row_group_ordinal=*/-1,
        /*column_chunk_ordinal=*/-1, layout_.pool(), /*buffered_row_group=*/false,
        /*header_encryptor=*/nullptr, /*data_encryptor=*/nullptr,
        /*page_write_checksum_enabled=*/false, /*column_index_builder=*/nullptr,
        /*offset_index_builder=*/nullptr,
        arrow::util::CodecOptions(layout_.compressor().choice().level));

    EncodedChunk chunk;
    chunk.offset_index = parquet::OffsetIndexBuilder::Make();
    int64_t offset = 0;
    if (has_dictionary) {
      const ByteSpan entries = dictionary_.page();
      writer->WriteDictionaryPage({arrow::Buffer::Wrap(entries.data(), entries.size()),
                                   static_cast<int32_t>(dictionary_.size()),
                                   parquet::Encoding::PLAIN});
      PARQUET_ASSIGN_OR_THROW(offset, stream->Tell());
    }
    int64_t row = 0;
    int64_t value_bytes = 0;
    for (const EncodedPage& page : pages_) {
      stream->Expect(page.body);
      writer->WriteDataPage(parquet::DataPageV1(page.body, static_cast<int32_t>(page.num_levels),
                                                page.encoding, parquet::Encoding::RLE,
                                                parquet::Encoding::RLE, page.uncompressed_size));
      PARQUET_ASSIGN_OR_THROW(const int64_t end, stream->Tell());
      CheckFitsInPage(end - offset);
      chunk.offset_index->AddPage({offset, static_cast<int32_t>(end - offset), row},
                                  SizeStatisticsOf(page.value_bytes));
      offset = end;
      row += page.num_rows;
      value_bytes += page.value_bytes;
    }
    writer->Close(has_dictionary, /*fallback=*/false);
    chunk.bytes = stream->Finish();
    chunk.summary =
        ChunkSummary::Of(*parquet::ColumnChunkMetaData::Make(metadata->contents(), column), 0);
    chunk.summary.size_statistics = SizeStatisticsOf(value_bytes);
    if (column->sort_order() != parquet::SortOrder::UNKNOWN) AddStatistics(chunk);
    return chunk;
  }

  void AddStatistics(EncodedChunk& chunk) const {
    const auto index = parquet::ColumnIndexBuilder::Make(leaf_.descriptor);
    ValueBounds bounds(leaf_.order);
    int64_t null_count = 0;
    for (const EncodedPage& page : pages_) {
      const int64_t nulls = page.num_levels - page.num_values;
      index->AddPage(page.bounds.ForPage(nulls, has_strings()), {});
      bounds.Add(page.bounds);
      null_count += nulls;
    }
    chunk.summary.statistics = bounds.ForChunk(null_count);
    index->Finish();
    PARQUET_ASSIGN_OR_THROW(const auto stream,
                            arrow::io::BufferOutputStream::Create(256, layout_.pool()));
    index->WriteTo(stream.get());
    PARQUET_ASSIGN_OR_THROW(chunk.column_index, stream->Finish());
  }

  const ParquetLayout& layout_;
  const LeafColumn& leaf_;
  ChunkDictionary dictionary_;
  /// Those that are in no page yet.
  std::span<const uint32_t> indices_;
  PageBuilder page_builder_;
  std::vector<ColumnPiece> pieces_;
  Totals waiting_;
  std::vector<EncodedPage> pages_;
};

}  // namespace

ChunkSummary ChunkSummary::Of(const parquet::ColumnChunkMetaData& chunk, int64_t start) {
  ChunkSummary summary;
  summary.num_levels = chunk.num_values();
  summary.size = chunk.total_compressed_size();
  summary.uncompressed_size = chunk.total_uncompressed_size();
  summary.dictionary_size = chunk.data_page_offset() - start;
  summary.page_counts = chunk.encoding_stats();
  return summary;
}

EncodedChunk EncodeChunk(const ParquetLayout& layout, int leaf, SliceSpan slices) {
  std::vector<ShreddedSlice::Leaf> parts;
  parts.reserve(slices.size());
  for (const auto& slice : slices) parts.push_back(slice->Find(leaf));
  return ChunkBuilder(layout, leaf).Build(parts);
}

EncodedChunk EncodeNullChunk(const ParquetLayout& layout, int leaf, int64_t num_rows) {
  const ShreddedSlice::Leaf nulls = {.piece = {.num_rows = num_rows, .num_levels = num_rows}};
  return ChunkBuilder(layout, leaf).Build({&nulls, 1});
}

}  // namespace broadhead::sink
