#include "broadhead/json/decoder.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include <arrow/array/array_binary.h>
#include <arrow/array/data.h>
#include <arrow/extension_type.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <arrow/type.h>

#include "base/exceptions.h"
#include "json/columns/make_column.h"
#include "json/columns/slot_meter.h"
#include "json/direct/direct_path.h"
#include "json/internal.h"
#include "json/key_hints.h"
#include "json/message_place.h"
#include "json/stream_decoder.h"
#include "json/tape/tape_path.h"
#include "json/value_column.h"

namespace broadhead::json {
namespace {

// Spares the first batch the smallest steps of its growth.
constexpr int64_t kFirstRows = 16;

// How much text shows well enough what the rest of a batch will need.
constexpr int64_t kSampleBytes = 64 << 10;

// A check empties its columns after this many rows, so that they stay in the cache.
constexpr int64_t kRowsOfCheck = 256;

class BatchDecoder final : public StreamDecoder<> {
 public:
  /// The columns add to `counts`.
  BatchDecoder(const std::shared_ptr<arrow::Schema>& schema, Options options, DecoderMode mode,
               std::unique_ptr<ValueCounts> counts, std::unique_ptr<StructColumn> columns,
               arrow::MemoryPool* pool)
      : StreamDecoder(std::move(options), pool),
        mode_(std::move(mode)),
        schema_(options_.projection != nullptr ? options_.projection : schema),
        pool_(pool),
        counts_(std::move(counts)),
        columns_(std::move(columns)),
        meter_(*columns_),
        tape_path_(options_, *counts_, pool) {
    match_.found = options_.unknown_keys == UnknownKeys::kError;
  }

  RowShape row_shape() const override { return row_shape_; }
  const std::shared_ptr<arrow::Schema>& schema() const override { return schema_; }

 private:
  arrow::Result<std::shared_ptr<arrow::RecordBatch>> FinishRows() override {
    if (mode_.effort == Effort::kCheck) {
      DropRows();
      return arrow::RecordBatch::Make(arrow::schema(arrow::FieldVector()), 0, arrow::ArrayVector());
    }
    ARROW_ASSIGN_OR_RAISE(const auto row, columns_->Finish(rows_));
    slot_bytes_ = 0;
    sized_ = sized_ || rows_ > 0;
    return arrow::RecordBatch::Make(schema_, std::exchange(rows_, 0), std::move(row->child_data));
  }

  void DropRows() {
    columns_->Erase(0, std::exchange(rows_, 0));
    slot_bytes_ = 0;
  }

  bool IsFull(int64_t end_offset) const override {
    // A reject can take a hundred times the memory of its text.
    return std::max<int64_t>(rows_, std::ssize(rejects_)) >= options_.batch_rows ||
           std::max(end_offset - batch_start_, slot_bytes_) >= options_.batch_bytes;
  }

  // An inferred schema must not overrule the framing that it was inferred under.
  bool ExpectsKey(std::string_view key) const override {
    const auto has = [&](std::string_view name) {
      return columns_->names().Find(Key::Anywhere(name)) != KeyTable::kAbsent;
    };
    return options_.conversions &&
           (options_.row_shape == RowShape::kValue || (!has(kKeyColumn) && has(key)));
  }

  // Only a valid record may decide the row shape, and it takes the tape to know one.
  bool TriesDirectPath() const {
    return !mode_.force_tape && (direct_path_ != nullptr || !FirstRecordDecidesShape());
  }

  bool FirstRecordDecidesShape() const {
    return options_.row_shape == RowShape::kAuto && HasOnlyValueColumn(columns_->names());
  }

  arrow::Result<DirectRun> TakeDirectly(Cursor& cursor, bool in_array) override {
    if (!TriesDirectPath()) return DirectRun{};
    ARROW_RETURN_NOT_OK(PrepareRow(cursor));
    const int64_t rows_before = rows_;
    const int64_t objects_before = direct_path_->objects;
    const DirectRun run = direct_path_->Run(cursor.rest(), in_array, DirectLimits(cursor), &rows_);
    CountRows(rows_ - rows_before);
    if (match_.found || run.bytes == 0) return run;

    if (root_ != columns_.get() || direct_path_->SawKeySince(objects_before)) {
      match_ = {.found = true};
    } else if (!match_.mismatch && statistics_.ignored_keys > 0) {
      Tokenizer tokenizer(options_, pool_);
      const std::string_view text = cursor.rest().substr(0, run.bytes);
      ARROW_RETURN_NOT_OK(tokenizer.Continue(text, /*is_last=*/false));
      ARROW_RETURN_NOT_OK(NoteMatch(tokenizer.record(text), cursor));
    }
    return run;
  }

  // The run ends with the record that fills the batch, or sooner, so where batches end depends on
  // the records alone. Until the schema has matched, each record is looked at.
  DirectPath::Limits DirectLimits(const Cursor& cursor) const {
    return {.bytes = std::min(batch_start_ + options_.batch_bytes - cursor.offset(),
                              meter_.TextThatTakesUnder(options_.batch_bytes - slot_bytes_)),
            .end_row = match_.found
                           ? std::clamp(options_.batch_rows, rows_ + 1, columns_->capacity())
                           : rows_ + 1};
  }

  void CountRows(int64_t rows) {
    statistics_.rows += rows;
    statistics_.ignored_keys = counts_->ignored_keys;
    statistics_.converted_offsets = counts_->converted_offsets;
    slot_bytes_ = meter_.Bytes(rows_);
  }

  arrow::Status NoteMatch(const Record& record, Cursor& cursor) {
    StringReader strings(pool_);
    const Token& root = record.root();
    bool matches = root_ != columns_.get() || root.kind == TokenKind::kArray;
    if (!matches && root.kind == TokenKind::kObject) {
      ARROW_ASSIGN_OR_RAISE(matches, HasAnyKey(record, root, columns_->names(), strings));
    }
    if (matches) {
      match_ = {.found = true};
    } else if (!match_.mismatch && root.extent > 1) {
      DataError error;
      error.place = cursor.PlaceAt(0, options_.source);
      ARROW_ASSIGN_OR_RAISE(error.reason,
                            DescribeMismatch(record, columns_->names(), options_, strings));
      match_.mismatch =
          message_index_ >= 0 ? InMessage(std::move(error), message_index_) : std::move(error);
    }
    return arrow::Status::OK();
  }

  arrow::Status Take(const Record& record, Cursor& cursor, bool was_cut) override {
    if (!was_cut && TriesDirectPath()) ++statistics_.handovers;
    ARROW_RETURN_NOT_OK(PrepareRow(cursor));
    if (!match_.found) ARROW_RETURN_NOT_OK(NoteMatch(record, cursor));
    RowReport report;
    if (root_ != nullptr) {
      ARROW_ASSIGN_OR_RAISE(report, tape_path_.Write(record, *root_, rows_));
    }
    if (report.misfit != nullptr) {
      const std::string_view bytes = record.Source(record.root());
      DataError error{cursor.PlaceAt(report.misfit->offset, options_.source),
                      std::move(report.misfit->path), std::move(report.misfit->reason),
                      Excerpt(bytes, report.misfit->offset), /*is_misfit=*/true};
      if (options_.on_bad_row == OnBadRow::kFail || mode_.misfit_is_fatal) return error.ToStatus();
      AddReject(std::move(error), bytes, !report.rejected);
    }
    if (report.rejected) return arrow::Status::OK();
    ++rows_;
    CountRows(1);
    statistics_ += {.nulled_values = report.nulled_values,
                    .duplicate_keys = report.duplicate_keys,
                    .replaced_characters = record.invalid_characters,
                    .quoted_numbers = report.quoted_numbers};
    return arrow::Status::OK();
  }

  // Makes room for a row, whose record is at the cursor.
  arrow::Status PrepareRow(const Cursor& cursor) {
    if (direct_path_ == nullptr) {
      const bool is_value = options_.row_shape == RowShape::kValue ||
                            (FirstRecordDecidesShape() && cursor.rest()[0] != '{');
      row_shape_ = is_value ? RowShape::kValue : RowShape::kMembers;
      root_ = is_value ? columns_->member(0) : columns_.get();
      direct_path_ = std::make_unique<DirectPath>(root_, options_, *counts_, pool_, mode_.effort);
    }
    if (mode_.effort == Effort::kCheck && rows_ >= kRowsOfCheck) DropRows();
    if (!sized_ && rows_ > 0 && cursor.offset() - batch_start_ >= kSampleBytes)
      ARROW_RETURN_NOT_OK(SizeFirstBatch(cursor));
    const int64_t rows_that_fit = options_.batch_bytes / std::max<int64_t>(meter_.row_bytes(), 1);
    return columns_->Reserve(
        std::max(rows_ + 1, std::min({kFirstRows, options_.batch_rows, rows_that_fit})));
  }

  // Later batches are sized by the one before. The first is sized by its own start, as far as the
  // text at hand reaches, since doubling its way up would copy it and touch thrice the memory.
  arrow::Status SizeFirstBatch(const Cursor& cursor) {
    sized_ = true;
    const int64_t sample = cursor.offset() - batch_start_;
    const int64_t bytes = std::min(sample + std::ssize(cursor.rest()), options_.batch_bytes);
    const auto ratio = [](int64_t most, int64_t so_far) {
      return static_cast<double>(most) / static_cast<double>(std::max<int64_t>(so_far, 1));
    };
    const double factor = std::min({ratio(bytes, sample), ratio(options_.batch_rows, rows_),
                                    ratio(options_.batch_bytes, slot_bytes_)});
    return columns_->ReserveScaled(rows_, factor * 1.125);
  }

  const DecoderMode mode_;
  const std::shared_ptr<arrow::Schema> schema_;
  arrow::MemoryPool* const pool_;
  const std::unique_ptr<ValueCounts> counts_;
  const std::unique_ptr<StructColumn> columns_;
  const SlotMeter meter_;
  RowShape row_shape_ = options_.row_shape;
  /// What a record is decoded into, which the first record decides. Null if it is not wanted.
  Column* root_ = nullptr;
  std::unique_ptr<DirectPath> direct_path_;
  TapePath tape_path_;

  int64_t rows_ = 0;
  int64_t slot_bytes_ = 0;
  /// The first batch has its size. The few rows of a check need none.
  bool sized_ = mode_.effort == Effort::kCheck;
};

template <typename Messages>
arrow::Result<int64_t> FeedEach(Decoder& decoder, const arrow::Array& array) {
  const auto& messages = static_cast<const Messages&>(array);
  int64_t used = 0;
  for (; used < messages.length() && !decoder.full(); ++used) {
    ARROW_RETURN_NOT_OK(decoder.FeedMessage(messages.IsValid(used) ? messages.GetView(used) : ""));
  }
  return used;
}

constexpr std::array kCounters = {
    &Statistics::rows,           &Statistics::rejected_rows,       &Statistics::nulled_values,
    &Statistics::duplicate_keys, &Statistics::replaced_characters, &Statistics::quoted_numbers,
    &Statistics::ignored_keys,   &Statistics::converted_offsets,   &Statistics::handovers,
    &Statistics::nul_bytes};
static_assert(sizeof(Statistics) == kCounters.size() * sizeof(int64_t));

}  // namespace

Statistics& Statistics::operator+=(const Statistics& other) {
  for (const auto counter : kCounters) this->*counter += other.*counter;
  return *this;
}

Statistics& Statistics::operator-=(const Statistics& other) {
  for (const auto counter : kCounters) this->*counter -= other.*counter;
  return *this;
}

void SchemaMatch::Merge(const SchemaMatch& later) {
  if (!found && (later.found || !mismatch)) *this = later;
}

arrow::Result<std::unique_ptr<Decoder>> Decoder::Make(const std::shared_ptr<arrow::Schema>& schema,
                                                      const Options& options,
                                                      arrow::MemoryPool* pool) {
  return MakeDecoder(schema, options, {}, pool);
}

arrow::Result<int64_t> Decoder::FeedMessages(const arrow::Array& messages) {
  switch (messages.type_id()) {
    case arrow::Type::STRING:
    case arrow::Type::BINARY:
      return FeedEach<arrow::BinaryArray>(*this, messages);
    case arrow::Type::LARGE_STRING:
    case arrow::Type::LARGE_BINARY:
      return FeedEach<arrow::LargeBinaryArray>(*this, messages);
    case arrow::Type::STRING_VIEW:
    case arrow::Type::BINARY_VIEW:
      return FeedEach<arrow::BinaryViewArray>(*this, messages);
    case arrow::Type::EXTENSION:
      return FeedMessages(*static_cast<const arrow::ExtensionArray&>(messages).storage());
    default:
      return AsUsageError(arrow::Status::TypeError(
          "messages must be strings or binary values, not ", *messages.type()));
  }
}

arrow::Result<std::unique_ptr<Decoder>> MakeDecoder(const std::shared_ptr<arrow::Schema>& schema,
                                                    const Options& options, DecoderMode mode,
                                                    arrow::MemoryPool* pool) try {
  ARROW_RETURN_NOT_OK(ValidateOptions(options));
  auto counts = std::make_unique<ValueCounts>();
  const arrow::Schema& given = mode.partial_schema != nullptr ? *mode.partial_schema : *schema;
  ARROW_ASSIGN_OR_RAISE(auto columns, MakeRowColumn(*schema, given, options, *counts, pool));
  if (options.row_shape == RowShape::kValue && !HasOnlyValueColumn(columns->names())) {
    return AsUsageError(arrow::Status::Invalid("whole records go into a schema of one column, '",
                                               kValueColumn, "'"));
  }
  return std::make_unique<BatchDecoder>(schema, options, std::move(mode), std::move(counts),
                                        std::move(columns), pool);
} catch (const std::exception& error) {
  return StatusOf(error);
}

RecordStream& StreamOf(Decoder& decoder) { return static_cast<StreamDecoder<>&>(decoder).stream(); }

arrow::Result<std::shared_ptr<arrow::Table>> Decode(std::string_view text,
                                                    const std::shared_ptr<arrow::Schema>& schema,
                                                    const Options& options,
                                                    arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const auto decoder, Decoder::Make(schema, options, pool));
  return Decode(text, *decoder);
}

arrow::Result<std::shared_ptr<arrow::Table>> Decode(std::string_view text, Decoder& decoder) try {
  arrow::RecordBatchVector batches;
  for (bool finished = false; !finished;) {
    ARROW_ASSIGN_OR_RAISE(const int64_t used, decoder.Feed(text));
    text.remove_prefix(used);
    finished = text.empty() && !decoder.full();
    if (finished) ARROW_RETURN_NOT_OK(decoder.Finish());
    ARROW_ASSIGN_OR_RAISE(Batch batch, decoder.Flush());
    if (batch.rows->num_rows() > 0) batches.push_back(std::move(batch.rows));
  }
  ARROW_RETURN_NOT_OK(decoder.schema_match().ToStatus());
  return arrow::Table::FromRecordBatches(decoder.schema(), batches);
} catch (const std::exception& error) {
  return StatusOf(error);
}

}  // namespace broadhead::json
