#include <algorithm>
#include <memory>
#include <thread>
#include <utility>
#include <vector>

#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/util/base64.h>
#include <arrow/util/byte_size.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/properties.h>

#include "sink/adapter.h"
#include "sink/codec.h"
#include "sink/parquet/guarded.h"
#include "sink/parquet/layout.h"
#include "sink/parquet/row_groups.h"
#include "sink/parquet/rules.h"
#include "sink/parquet/slice.h"
#include "sink/sink.h"
#include "types/traits.h"

namespace broadhead::sink {
namespace {

/// Readers share a file out by row groups, so narrow rows should make several too.
constexpr int64_t kMostGroupRows = parquet::DEFAULT_MAX_ROW_GROUP_LENGTH;

/// A group's pieces wait in memory, where even one of a single row takes some 70 bytes.
constexpr int64_t kMostGroupPieces = 1 << 19;

bool HasNullFixedSizeList(const arrow::ArrayData& data, bool under_null) {
  const arrow::Type::type id = data.type->id();
  const bool has_null = under_null || data.GetNullCount() > 0;
  if (id == arrow::Type::FIXED_SIZE_LIST && has_null) return true;
  return std::ranges::any_of(data.child_data, [&](const auto& child) {
    return HasNullFixedSizeList(*child, id == arrow::Type::STRUCT && has_null);
  });
}

arrow::FieldVector WithPlainLists(arrow::FieldVector fields) {
  for (auto& field : fields) {
    const arrow::DataType& type = *field->type();
    if (type.num_fields() == 0) continue;
    const arrow::FieldVector inner = WithPlainLists(type.fields());
    const bool fixed = type.id() == arrow::Type::FIXED_SIZE_LIST;
    field = field->WithType(fixed ? arrow::list(inner[0]) : WithFields(type, inner));
  }
  return fields;
}

/// What Encode hands to the writer.
struct SlicedBatch {
  std::vector<RowSlice> slices;
  bool has_null_fixed_size_list = false;
};

class ParquetEncoder final : public Encoder {
 public:
  ParquetEncoder(Adapter adapter, std::shared_ptr<const ParquetLayout> layout)
      : adapter_(std::move(adapter)), layout_(std::move(layout)) {}

  const std::shared_ptr<const ParquetLayout>& layout() const { return layout_; }

  arrow::Result<EncodedBatch> Encode(std::shared_ptr<arrow::RecordBatch> rows) const override {
    ARROW_ASSIGN_OR_RAISE(rows, adapter_.Adapt(*rows));
    ARROW_RETURN_NOT_OK(CheckParquetHolds(*rows));
    return Guarded([&]() -> arrow::Result<EncodedBatch> { return Slice(rows); });
  }

  int64_t BytesOf(const EncodedBatch& batch) const override {
    int64_t bytes = 0;
    for (const RowSlice& slice : static_cast<const SlicedBatch*>(batch.prepared.get())->slices)
      bytes += slice.bytes;
    return bytes;
  }

  arrow::Result<std::unique_ptr<Writer>> Open(
      std::shared_ptr<arrow::io::OutputStream> stream) const override;

 private:
  /// Pages and row groups end only between slices, so a slice is small beside them. Rows are taken
  /// to be all of one size.
  EncodedBatch Slice(const std::shared_ptr<arrow::RecordBatch>& rows) const {
    constexpr int64_t kMostSliceBytes = 4 << 20;
    const int64_t num_rows = rows->num_rows();
    const int64_t bytes = PresentBytes(*layout_, *rows);
    const int64_t most_bytes =
        std::clamp<int64_t>(layout_->setup().options.row_group_bytes / 8, 1, kMostSliceBytes);
    const int64_t wanted =
        1 + std::max(bytes / most_bytes, (num_rows - 1) / parquet::kDefaultMaxRowsPerPage);
    const int64_t step = (num_rows + wanted - 1) / wanted;
    const bool is_deferred = DefersShredding(*rows, bytes);

    const auto sliced = std::make_shared<SlicedBatch>();
    int64_t held = is_deferred ? bytes : 0;
    for (int64_t first = 0; first < num_rows; first += step) {
      const int64_t count = std::min(step, num_rows - first);
      RowSlice slice = {layout_, rows, first, count, bytes * count / num_rows + 1, nullptr};
      if (!is_deferred) held += slice.Shred()->bytes_held();
      sliced->slices.push_back(std::move(slice));
    }
    sliced->has_null_fixed_size_list = std::ranges::any_of(rows->column_data(), [](const auto& it) {
      return HasNullFixedSizeList(*it, /*under_null=*/false);
    });
    const bool holds_arrays = std::ranges::any_of(layout_->fields(), &FieldNode::is_rare);
    return {.num_rows = num_rows, .size = holds_arrays ? bytes : held, .prepared = sliced};
  }

  /// Whether to leave the shredding to the writer's threads. The thread that made the encoder also
  /// does the ordered step, so it sheds large batches, unless they are too sparse to keep whole.
  bool DefersShredding(const arrow::RecordBatch& rows, int64_t present_bytes) const {
    constexpr int64_t kLeastBytes = 128 << 10;
    return layout_->setup().threads > 1 && std::this_thread::get_id() == maker_ &&
           present_bytes >= kLeastBytes &&
           arrow::util::ReferencedBufferSize(rows).ValueOr(INT64_MAX) <= 4 * present_bytes;
  }

  Adapter adapter_;
  std::shared_ptr<const ParquetLayout> layout_;
  std::thread::id maker_ = std::this_thread::get_id();
};

/// Gathers slices into row groups.
class ParquetWriter final : public Writer {
 public:
  ParquetWriter(std::shared_ptr<const ParquetLayout> layout,
                std::shared_ptr<arrow::io::OutputStream> stream)
      : layout_(std::move(layout)), groups_(layout_->setup(), std::move(stream)) {}

  arrow::Status Begin() { return groups_.Begin(); }

  arrow::Status Write(const EncodedBatch& batch) override {
    const auto& sliced = *static_cast<const SlicedBatch*>(batch.prepared.get());
    has_null_fixed_size_list_ |= sliced.has_null_fixed_size_list;
    for (const RowSlice& slice : sliced.slices) {
      if (!HasRoomFor(slice)) ARROW_RETURN_NOT_OK(EndGroup());
      group_.push_back(slice);
      group_rows_ += slice.num_rows;
      group_bytes_ += slice.bytes;
      fewest_fields_ = std::min(fewest_fields_, slice.layout->fields().size());
    }
    return arrow::Status::OK();
  }

  arrow::Status AddColumns(const Encoder& wider) override {
    const auto* encoder = dynamic_cast<const ParquetEncoder*>(&wider);
    if (encoder == nullptr || !AddsNullableFields(layout_->schema(), encoder->layout()->schema())) {
      return arrow::Status::Invalid("a Parquet file can gain only nullable columns, at its end");
    }
    layout_ = encoder->layout();
    return arrow::Status::OK();
  }

  arrow::Result<int64_t> Flush() override {
    // What the footer and the page indexes usually say of a chunk, and the schemas of a column.
    constexpr int64_t kBytesPerEntry = 160;
    ARROW_RETURN_NOT_OK(EndGroup());
    ARROW_ASSIGN_OR_RAISE(const int64_t groups, groups_.Drain());
    return (groups + 1) * std::ssize(layout_->leaves()) * kBytesPerEntry;
  }

  arrow::Status Finish() override {
    // Only now, since a file that was begun under a guessed schema may be given up.
    NoticeNanoseconds(layout_->schema(), layout_->setup().on_notice);
    ARROW_ASSIGN_OR_RAISE(const auto metadata, FooterMetadata());
    return groups_.Finish(layout_, std::exchange(group_, {}), metadata);
  }

 private:
  arrow::Status EndGroup() {
    if (group_.empty()) return arrow::Status::OK();
    group_bytes_ = group_rows_ = 0;
    return groups_.Add(layout_, std::exchange(group_, {}));
  }

  bool HasRoomFor(const RowSlice& slice) const {
    return slice.bytes <= layout_->setup().options.row_group_bytes - group_bytes_ &&
           slice.num_rows <= kMostGroupRows - group_rows_ &&
           std::ssize(group_) * std::ssize(layout_->leaves()) < kMostGroupPieces;
  }

  /// The schema's own keys, and the schema itself as Arrow's writer stores it.
  arrow::Result<std::shared_ptr<arrow::KeyValueMetadata>> FooterMetadata() const {
    const arrow::Schema& schema = layout_->schema();
    const arrow::Schema stored(StoredFields(), schema.metadata());
    ARROW_ASSIGN_OR_RAISE(const auto bytes, arrow::ipc::SerializeSchema(stored, layout_->pool()));
    auto metadata = schema.HasMetadata() ? schema.metadata()->Copy()
                                         : std::make_shared<arrow::KeyValueMetadata>();
    ARROW_RETURN_NOT_OK(
        metadata->Set("ARROW:schema", arrow::util::base64_encode(std::string_view(*bytes))));
    return metadata;
  }

  /// Arrow 25 cannot read a null fixed-size list back. Parquet stores all lists alike, so it is
  /// enough to call them plain lists in the footer, once it is known that there was a null.
  arrow::FieldVector StoredFields() const {
    const arrow::FieldVector& fields = layout_->schema().fields();
    bool has_null = has_null_fixed_size_list_;
    for (size_t i = fewest_fields_; i < fields.size(); ++i) {
      has_null |= IsFixedSizeListOrStructOfOne(layout_->fields()[i]);
    }
    if (!has_null) return fields;
    if (const NoticeHandler& on_notice = layout_->setup().on_notice) {
      on_notice(
          "fixed-size lists are written as plain lists, since some are null and not every Parquet "
          "reader could read those back");
    }
    return WithPlainLists(fields);
  }

  static bool IsFixedSizeListOrStructOfOne(const FieldNode& node) {
    return node.type->id() == arrow::Type::FIXED_SIZE_LIST ||
           (node.type->id() == arrow::Type::STRUCT &&
            std::ranges::any_of(node.children, IsFixedSizeListOrStructOfOne));
  }

  std::shared_ptr<const ParquetLayout> layout_;
  RowGroupWriter groups_;
  std::vector<RowSlice> group_;
  int64_t group_bytes_ = 0;
  int64_t group_rows_ = 0;
  /// The fields from this one on came late, and so are null in some rows.
  size_t fewest_fields_ = SIZE_MAX;
  bool has_null_fixed_size_list_ = false;
};

arrow::Result<std::unique_ptr<Writer>> ParquetEncoder::Open(
    std::shared_ptr<arrow::io::OutputStream> stream) const {
  auto writer = std::make_unique<ParquetWriter>(layout_, std::move(stream));
  ARROW_RETURN_NOT_OK(writer->Begin());
  return writer;
}

}  // namespace

EncoderResult MakeParquetEncoder(const SinkSetup& setup) {
  ARROW_ASSIGN_OR_RAISE(Adapter adapter, Adapter::Make(ParquetRules(), setup));
  ARROW_ASSIGN_OR_RAISE(const CodecChoice codec,
                        ChooseCodec(OutputFormat::kParquet, setup.options));
  SinkSetup adapted = setup;
  adapted.schema = adapter.schema();
  return Guarded([&]() -> EncoderResult {
    return std::make_unique<ParquetEncoder>(
        std::move(adapter), std::make_shared<ParquetLayout>(std::move(adapted), codec));
  });
}

}  // namespace broadhead::sink
