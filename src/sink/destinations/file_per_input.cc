// A folder with a file, or a series of files, for each input.

#include <map>
#include <utility>

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>

#include "base/options.h"
#include "broadhead/error.h"
#include "broadhead/text.h"
#include "sink/destinations/destination.h"
#include "sink/lake/lake.h"
#include "sink/lake/rolling.h"

namespace broadhead::sink {
namespace {

/// The columns that a file keeps: all but those whose values its folders carry.
std::vector<int> ColumnsKept(const arrow::Schema& schema, const fs::Partition& partition) {
  std::vector<int> kept;
  for (int i = 0; i < schema.num_fields(); ++i) {
    // Parquet needs a column to have rows.
    const bool is_last_chance = kept.empty() && i + 1 == schema.num_fields();
    if (is_last_chance || fs::FindValue(partition, schema.field(i)->name()) == nullptr)
      kept.push_back(i);
  }
  return kept;
}

/// Fails if a row has another value than the folder of its file carries.
arrow::Status CheckCarried(const arrow::RecordBatch& rows, const PartitionValue& folder,
                           const std::string& file, arrow::MemoryPool* pool) {
  const auto column = rows.GetColumnByName(folder.key);
  if (column == nullptr) return arrow::Status::OK();
  arrow::Status status =
      folder.value && column->ComputeLogicalNullCount() > 0
          ? arrow::Status::Invalid("a row has null for ", Printable(folder.key),
                                   ", but lies in a folder that has a value for it")
          : fs::CheckAgreement(*column, folder, *rows.schema()->GetFieldByName(folder.key), pool);
  if (!status.IsInvalid()) return status;
  return AsUsageError(status.WithMessage("cannot write ", Printable(file), ": ", status.message(),
                                         ". Give the column another name in ",
                                         Mention(Option::kSelect)));
}

/// All that a worker needs to encode the rows of one input.
struct InputEncoder {
  arrow::Result<EncodedBatch> Encode(std::shared_ptr<arrow::RecordBatch> rows,
                                     std::optional<int64_t> max_file_bytes,
                                     arrow::MemoryPool* pool) const {
    for (const PartitionValue& folder : partition)
      ARROW_RETURN_NOT_OK(CheckCarried(*rows, folder, file, pool));
    const std::vector<int> kept = ColumnsKept(*rows->schema(), partition);
    if (std::ssize(kept) < rows->num_columns()) {
      ARROW_ASSIGN_OR_RAISE(rows, rows->SelectColumns(kept));
    }
    ARROW_ASSIGN_OR_RAISE(EncodedPieces pieces, EncodeInPieces(*encoder, rows, max_file_bytes));
    EncodedBatch batch = {.num_rows = rows->num_rows()};
    for (const EncodedBatch& piece : pieces) batch.size += piece.size;
    batch.prepared = std::make_shared<EncodedPieces>(std::move(pieces));
    return batch;
  }

  std::string file;
  /// The key=value folders that the file lies in.
  fs::Partition partition;
  /// Shared by the inputs that keep the same columns.
  std::shared_ptr<const Encoder> encoder = nullptr;
};

class FilePerInput final : public Destination {
 public:
  FilePerInput(std::unique_ptr<Lake> lake, const std::vector<fs::Input>& inputs)
      : lake_(std::move(lake)) {
    places_ = lake_->places();
    for (size_t i = 0; i < places_.size(); ++i)
      inputs_.push_back(
          {places_[i].name, inputs.empty() ? fs::Partition() : inputs[i].partition()});
  }

  EncodeResult Begin(const Format& format, const SinkSetup& setup) override {
    Abandon();
    return Adopt(format, setup);
  }

  EncodeResult Extend(const Format& format, const SinkSetup& setup) override {
    // The files share one schema, and those that are closed cannot gain columns.
    if (input_ > 0) return scan::Stages::Encode();
    if (writer_ == nullptr) return Adopt(format, setup);
    const fs::Partition& partition = inputs_[0].partition;
    if (writer_->has_rolled() || !CanAddColumns(format, *SchemaOfFile(schema_, partition),
                                                *SchemaOfFile(setup.schema, partition))) {
      return scan::Stages::Encode();
    }
    ARROW_ASSIGN_OR_RAISE(scan::Stages::Encode encode, Adopt(format, setup));
    ARROW_RETURN_NOT_OK(writer_->AddColumns(inputs_[0].encoder));
    return encode;
  }

  arrow::Status Write(size_t input, const EncodedBatch& batch) override {
    ARROW_RETURN_NOT_OK(MoveOnTo(input));
    return writer().Write(*static_cast<const EncodedPieces*>(batch.prepared.get()));
  }

  arrow::Status Finish() override {
    ARROW_RETURN_NOT_OK(MoveOnTo(inputs_.size()));
    for (const InputEncoder& input : inputs_) input.encoder->ReportCounts();
    return arrow::Status::OK();
  }

  void Abandon() override {
    writer_ = nullptr;
    input_ = 0;
    lake_->Discard();
  }

  arrow::Status Commit() override { return lake_->Commit(); }

 private:
  static std::shared_ptr<arrow::Schema> SchemaOfFile(const std::shared_ptr<arrow::Schema>& schema,
                                                     const fs::Partition& partition) {
    arrow::FieldVector fields;
    for (const int column : ColumnsKept(*schema, partition))
      fields.push_back(schema->field(column));
    // Verbatim rows are told by the identity of their schema.
    return fields == schema->fields() ? schema
                                      : arrow::schema(std::move(fields), schema->metadata());
  }

  EncodeResult Adopt(const Format& format, SinkSetup setup) {
    schema_ = setup.schema;
    std::map<std::vector<int>, std::shared_ptr<const Encoder>> by_columns;
    for (InputEncoder& input : inputs_) {
      std::shared_ptr<const Encoder>& shared = by_columns[ColumnsKept(*schema_, input.partition)];
      if (shared == nullptr) {
        setup.schema = SchemaOfFile(schema_, input.partition);
        ARROW_ASSIGN_OR_RAISE(shared, MakeEncoder(format, setup));
      }
      input.encoder = shared;
    }
    return [inputs = std::make_shared<const std::vector<InputEncoder>>(inputs_),
            max_file_bytes = lake_->max_file_bytes(),
            pool = setup.pool](size_t input, std::shared_ptr<arrow::RecordBatch> rows) {
      return (*inputs)[input].Encode(std::move(rows), max_file_bytes, pool);
    };
  }

  RollingWriter& writer() {
    if (writer_ == nullptr) {
      writer_ = std::make_unique<RollingWriter>(lake_.get(), lake_->stems()[input_],
                                                inputs_[input_].encoder);
    }
    return *writer_;
  }

  /// Ends the files of the inputs before `input`.
  arrow::Status MoveOnTo(size_t input) {
    for (; input_ < input; ++input_) {
      ARROW_RETURN_NOT_OK(writer().Finish());
      writer_ = nullptr;
    }
    return arrow::Status::OK();
  }

  std::unique_ptr<Lake> lake_;
  std::vector<InputEncoder> inputs_;
  std::shared_ptr<arrow::Schema> schema_;
  /// The input that is being written, and its writer once that has begun.
  size_t input_ = 0;
  std::unique_ptr<RollingWriter> writer_;
};

}  // namespace

DestinationResult OpenFilePerInput(const OutputOptions& options, const std::string& ending,
                                   fs::Dataset& dataset, const ReadOptions& read) {
  ARROW_ASSIGN_OR_RAISE(auto lake, Lake::Open(options, ending, dataset, read));
  return std::make_unique<FilePerInput>(std::move(lake), dataset.inputs);
}

}  // namespace broadhead::sink
