#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/base64.h>
#include <arrow/util/byte_size.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/schema.h>
#include <parquet/arrow/writer.h>
#include <parquet/exception.h>

#include "io/sinks/adapter.h"
#include "io/sinks/sink.h"

namespace broadhead::io {
namespace {

/// Arrow's reader stops at 100 levels of Parquet schema, of which the root and the leaf take two.
bool IsTooDeep(const arrow::DataType& type, Nesting nesting) {
  constexpr int kMaxGroups = 98;
  const arrow::Type::type id = type.id();
  const int own_groups = id == arrow::Type::MAP      ? 3
                         : id == arrow::Type::STRUCT ? 1
                                                     : 2 * int{arrow::is_nested(id)};
  return nesting.levels + nesting.lists + own_groups > kMaxGroups;
}

bool HasNoParquetType(const arrow::DataType& type) {
  if (arrow::is_decimal(type.id())) {
    const auto& decimal = static_cast<const arrow::DecimalType&>(type);
    return decimal.scale() < 0 || decimal.scale() > decimal.precision();
  }
  switch (type.id()) {
    case arrow::Type::STRUCT:
      return type.num_fields() == 0;
    case arrow::Type::FIXED_SIZE_LIST:
      return static_cast<const arrow::FixedSizeListType&>(type).list_size() == 0;
    case arrow::Type::FIXED_SIZE_BINARY:
      return type.byte_width() == 0;
    default:
      return arrow::is_union(type.id()) || arrow::is_interval(type.id());
  }
}

Adaptation AdaptationFor(const arrow::DataType& type, Nesting nesting) {
  if (type.id() == arrow::Type::RUN_END_ENCODED) return Adaptation::kValues;
  if (type.id() == arrow::Type::DICTIONARY) {
    const auto& values = *static_cast<const arrow::DictionaryType&>(type).value_type();
    return arrow::is_binary_like(values.id()) ? Adaptation::kNone : Adaptation::kValues;
  }
  if (arrow::is_binary_view_like(type.id()) && nesting.levels > 0) return Adaptation::kOffsets;
  if (HasNoParquetType(type) || IsTooDeep(type, nesting)) return Adaptation::kJsonText;
  return Adaptation::kNone;
}

constexpr FormatRules kRules = {
    .name = "Parquet", .choose = AdaptationFor, .allows_hidden_nulls = false};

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

/// In the order of Parquet's columns.
void CollectLeaves(const arrow::ArrayDataVector& arrays, arrow::ArrayDataVector* leaves) {
  for (const auto& array : arrays) {
    if (array->child_data.empty()) leaves->push_back(array);
    CollectLeaves(array->child_data, leaves);
  }
}

/// Whether a dictionary would only cost time, to judge by the first values of `leaf`.
bool IsNearlyAllDistinct(const arrow::ArrayData& leaf) {
  const arrow::Type::type id = leaf.type->storage_id();
  const int64_t width = id == arrow::Type::DICTIONARY ? 0 : leaf.type->byte_width();
  if (width <= 0 && !arrow::is_binary_like(id)) return false;
  const auto bytes_at = [&](int64_t i) -> std::string_view {
    if (width > 0) return {leaf.GetValues<char>(1, (leaf.offset + i) * width), size_t(width)};
    const auto* offsets = leaf.GetValues<int32_t>(1) + i;
    return {leaf.GetValues<char>(2, offsets[0]), size_t(offsets[1] - offsets[0])};
  };

  constexpr int64_t kLeastSample = 256;
  constexpr int64_t kMostSample = 8192;
  std::vector<bool> seen(32 * kMostSample);  // Sparse enough that few hashes collide.
  int64_t sampled = 0;
  int64_t distinct = 0;
  for (int64_t i = 0; i < std::min(leaf.length, kMostSample); ++i) {
    if (leaf.IsNull(i)) continue;
    const size_t slot = std::hash<std::string_view>()(bytes_at(i)) % seen.size();
    ++sampled;
    distinct += int{!seen[slot]};
    seen[slot] = true;
  }
  return sampled >= kLeastSample && distinct > sampled * 9 / 10;
}

class ParquetSink final : public Sink {
 public:
  ParquetSink(SinkSetup setup, Adapter adapter)
      : setup_(std::move(setup)), adapter_(std::move(adapter)) {}

  arrow::Status Write(const arrow::RecordBatch& batch) override {
    if (batch.num_rows() == 0) return arrow::Status::OK();
    if (batch.num_columns() == 0) {
      return arrow::Status::Invalid("Parquet cannot hold rows that have no columns");
    }
    ARROW_ASSIGN_OR_RAISE(const auto adapted, adapter_.Adapt(batch));
    for (const auto& column : adapted->column_data()) {
      has_null_fixed_size_list_ |= HasNullFixedSizeList(*column, /*under_null=*/false);
    }

    BEGIN_PARQUET_CATCH_EXCEPTIONS
    if (writer_ == nullptr) ARROW_RETURN_NOT_OK(Begin(adapted->column_data()));
    if (group_bytes_ >= setup_.options.row_group_bytes) {
      ARROW_RETURN_NOT_OK(writer_->NewBufferedRowGroup());
      group_bytes_ = 0;
    }
    group_bytes_ += arrow::util::TotalBufferSize(*adapted);
    return writer_->WriteRecordBatch(*adapted);
    END_PARQUET_CATCH_EXCEPTIONS
  }

  arrow::Status Finish() override {
    BEGIN_PARQUET_CATCH_EXCEPTIONS
    if (writer_ == nullptr) ARROW_RETURN_NOT_OK(Begin({}));
    if (has_null_fixed_size_list_) ARROW_RETURN_NOT_OK(StoreSchemaWithPlainLists());
    return writer_->Close();
    END_PARQUET_CATCH_EXCEPTIONS
  }

 private:
  /// Opens the writer, with encodings that suit the first batch.
  arrow::Status Begin(const arrow::ArrayDataVector& sample) {
    const arrow::Schema& schema = *adapter_.schema();
    const auto arrow_properties = parquet::ArrowWriterProperties::Builder().store_schema()->build();
    parquet::WriterProperties::Builder properties;
    properties.memory_pool(setup_.pool)
        ->compression(arrow::Compression::ZSTD)
        ->compression_level(1);

    std::shared_ptr<parquet::SchemaDescriptor> columns;
    ARROW_RETURN_NOT_OK(
        parquet::arrow::ToParquetSchema(&schema, *properties.build(), *arrow_properties, &columns));
    arrow::ArrayDataVector leaves;
    CollectLeaves(sample, &leaves);
    for (int i = 0; i < std::ssize(leaves); ++i) {
      if (IsNearlyAllDistinct(*leaves[i]))
        properties.disable_dictionary(columns->Column(i)->path());
    }
    return parquet::arrow::FileWriter::Open(schema, setup_.pool, setup_.stream, properties.build(),
                                            arrow_properties)
        .Value(&writer_);
  }

  /// Arrow 25 cannot read a null fixed-size list back. Parquet stores all lists alike, so it is
  /// enough to call them plain lists in the footer, once it is known that there was a null.
  arrow::Status StoreSchemaWithPlainLists() {
    const arrow::Schema& written = *adapter_.schema();
    const arrow::Schema stored(WithPlainLists(written.fields()), written.metadata());
    ARROW_ASSIGN_OR_RAISE(const auto bytes, arrow::ipc::SerializeSchema(stored, setup_.pool));
    if (setup_.on_notice) {
      setup_.on_notice(
          "fixed-size lists are written as plain lists, since some are null and not every Parquet "
          "reader could read those back");
    }
    return writer_->AddKeyValueMetadata(arrow::key_value_metadata(
        {"ARROW:schema"}, {arrow::util::base64_encode(std::string_view(*bytes))}));
  }

  SinkSetup setup_;
  Adapter adapter_;
  std::unique_ptr<parquet::arrow::FileWriter> writer_;
  int64_t group_bytes_ = 0;
  bool has_null_fixed_size_list_ = false;
};

}  // namespace

SinkResult MakeParquetSink(const SinkSetup& setup) {
  ARROW_ASSIGN_OR_RAISE(Adapter adapter, Adapter::Make(kRules, setup));
  return std::make_unique<ParquetSink>(setup, std::move(adapter));
}

}  // namespace broadhead::io
