#include "broadhead/json/decoder.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <arrow/array/data.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <arrow/type.h>

#include "core/exceptions.h"
#include "json/columns/make_column.h"
#include "json/direct_path.h"
#include "json/internal.h"
#include "json/message_place.h"
#include "json/record_stream.h"
#include "json/tape_path.h"
#include "json/value_column.h"

namespace broadhead::json {
namespace {

// Spares the first batch the smallest steps of its growth.
constexpr int64_t kFirstRows = 16;

// How much text shows well enough what the rest of a batch will need.
constexpr int64_t kSampleBytes = 64 << 10;

class BatchDecoder final : public Decoder, private RecordSink {
 public:
  BatchDecoder(const std::shared_ptr<arrow::Schema>& schema, Options options, DecoderMode mode,
               std::unique_ptr<StructColumn> columns, arrow::MemoryPool* pool)
      : options_(std::move(options)),
        mode_(mode),
        schema_(options_.projection != nullptr ? options_.projection : schema),
        pool_(pool),
        columns_(std::move(columns)),
        tape_path_(options_, pool),
        stream_(options_, *this, pool),
        batch_start_(options_.start_offset) {
    // Thousands of sparse columns take far more memory than the text that they come from.
    const int64_t rows_that_fit =
        options_.batch_bytes / std::max<int64_t>(columns_->SlotBytes(), 1);
    most_rows_ = std::clamp<int64_t>(rows_that_fit, 1, options_.batch_rows);
  }

  arrow::Result<int64_t> Feed(std::string_view bytes) override try {
    ARROW_RETURN_NOT_OK(lost_batch_);
    is_streaming_ = true;
    return stream_.Feed(bytes);
  } catch (const std::exception& error) {
    return lost_batch_ = StatusOf(error);
  }

  arrow::Status FeedMessage(std::string_view message) override try {
    ARROW_RETURN_NOT_OK(lost_batch_);
    if (is_streaming_ && !stream_.between_records()) {
      return AsUsageError(arrow::Status::Invalid(
          "a message cannot be fed in the middle of a stream. Finish or reset the stream first"));
    }
    ++message_index_;
    const int64_t rows_before = rows_;
    StartStream();
    const arrow::Status status = stream_.FeedWhole(message);
    message_indices_.insert(message_indices_.end(), rows_ - rows_before, message_index_);
    const DataError* const error = FindDataError(status);
    return error != nullptr ? NamingMessage(*error).ToStatus() : status;
  } catch (const std::exception& error) {
    return lost_batch_ = StatusOf(error);
  }

  arrow::Status Finish() override try {
    ARROW_RETURN_NOT_OK(lost_batch_);
    is_streaming_ = false;
    return stream_.Finish();
  } catch (const std::exception& error) {
    return lost_batch_ = StatusOf(error);
  }

  void Reset() override { StartStream(); }

  arrow::Result<Batch> Flush() override try {
    ARROW_RETURN_NOT_OK(lost_batch_);
    arrow::Result<std::shared_ptr<arrow::ArrayData>> row = columns_->Finish(rows_);
    lost_batch_ = row.status();
    ARROW_RETURN_NOT_OK(lost_batch_);
    batch_start_ = stream_.end_offset();
    sized_ = sized_ || rows_ > 0;
    return Batch{
        arrow::RecordBatch::Make(schema_, std::exchange(rows_, 0), std::move((*row)->child_data)),
        std::exchange(rejects_, {}), stream_.end_offset(), std::exchange(message_indices_, {})};
  } catch (const std::exception& error) {
    return lost_batch_ = StatusOf(error);
  }

  bool full() const override { return IsFull(stream_.end_offset()); }
  Place place() const override { return stream_.place(); }
  Framing framing() const override { return stream_.framing(); }
  RowShape row_shape() const override { return row_shape_; }
  bool between_records() const override { return stream_.between_records(); }
  const std::shared_ptr<arrow::Schema>& schema() const override { return schema_; }
  const Statistics& statistics() const override { return statistics_; }

 private:
  bool IsFull(int64_t end_offset) const override {
    // A reject can take a hundred times the memory of its text.
    return rows_ >= most_rows_ || end_offset - batch_start_ >= options_.batch_bytes ||
           std::ssize(rejects_) >= options_.batch_rows;
  }

  // Only a valid record may decide the row shape, and it takes the tape to know one.
  bool TriesDirectPath() const {
    return !mode_.force_tape && (direct_path_ != nullptr || !FirstRecordDecidesShape());
  }

  bool FirstRecordDecidesShape() const {
    return options_.row_shape == RowShape::kAuto && HasOnlyValueColumn(columns_->names());
  }

  arrow::Result<DirectRun> TakeDirectly(const Cursor& cursor, bool in_array) override {
    if (!TriesDirectPath()) return DirectRun{};
    ARROW_RETURN_NOT_OK(PrepareRow(cursor));
    const DirectPath::Limits limits{
        .bytes = batch_start_ + options_.batch_bytes - cursor.offset(),
        .end_row = std::clamp(most_rows_, rows_ + 1, columns_->capacity())};
    const int64_t rows_before = rows_;
    const DirectRun run = direct_path_->Run(cursor.rest(), in_array, limits, &rows_);
    statistics_.rows += rows_ - rows_before;
    return run;
  }

  arrow::Status Take(const Record& record, Cursor& cursor, bool was_cut) override {
    if (!was_cut && TriesDirectPath()) ++statistics_.handovers;
    ARROW_RETURN_NOT_OK(PrepareRow(cursor));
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
    statistics_ += {.rows = 1,
                    .nulled_values = report.nulled_values,
                    .duplicate_keys = report.duplicate_keys,
                    .replaced_characters = record.invalid_characters,
                    .quoted_numbers = report.quoted_numbers};
    return arrow::Status::OK();
  }

  void RejectText(const DataError& error, std::string_view bytes) override {
    AddReject(error, bytes, /*row_kept=*/false);
  }

  void AddReject(DataError error, std::string_view bytes, bool row_kept) {
    if (!row_kept) ++statistics_.rejected_rows;
    if (message_index_ >= 0) error = NamingMessage(std::move(error));
    rejects_.push_back({std::move(error), std::string(bytes), row_kept, message_index_});
  }

  DataError NamingMessage(DataError error) const {
    error.place = InMessage(std::move(error.place), message_index_);
    return error;
  }

  // Makes room for a row, whose record is at the cursor.
  arrow::Status PrepareRow(const Cursor& cursor) {
    if (direct_path_ == nullptr) {
      const bool is_value = options_.row_shape == RowShape::kValue ||
                            (FirstRecordDecidesShape() && cursor.rest()[0] != '{');
      row_shape_ = is_value ? RowShape::kValue : RowShape::kMembers;
      root_ = is_value ? columns_->member(0) : columns_.get();
      direct_path_ = std::make_unique<DirectPath>(root_, options_, pool_);
    }
    if (!sized_ && rows_ > 0 && cursor.offset() - batch_start_ >= kSampleBytes)
      ARROW_RETURN_NOT_OK(SizeFirstBatch(cursor));
    return columns_->Reserve(std::max(rows_ + 1, std::min(kFirstRows, most_rows_)));
  }

  // Later batches are sized by the one before. The first is sized by its own start, as far as the
  // text at hand reaches, since doubling its way up would copy it and touch thrice the memory.
  arrow::Status SizeFirstBatch(const Cursor& cursor) {
    sized_ = true;
    const int64_t sample = cursor.offset() - batch_start_;
    const int64_t bytes = std::min(sample + std::ssize(cursor.rest()), options_.batch_bytes);
    const double factor = std::min(static_cast<double>(bytes) / static_cast<double>(sample),
                                   static_cast<double>(most_rows_) / static_cast<double>(rows_));
    return columns_->Anticipate(rows_, factor * 1.125);
  }

  // The batch's bytes so far still count towards its limit.
  void StartStream() {
    batch_start_ -= stream_.end_offset() - options_.start_offset;
    stream_.Reset();
    is_streaming_ = false;
  }

  const Options options_;
  const DecoderMode mode_;
  const std::shared_ptr<arrow::Schema> schema_;
  arrow::MemoryPool* const pool_;
  const std::unique_ptr<StructColumn> columns_;
  RowShape row_shape_ = options_.row_shape;
  /// What a record is decoded into, which the first record decides. Null if it is not wanted.
  Column* root_ = nullptr;
  std::unique_ptr<DirectPath> direct_path_;
  TapePath tape_path_;
  RecordStream stream_;

  int64_t most_rows_;
  int64_t rows_ = 0;
  int64_t batch_start_;
  bool sized_ = false;
  bool is_streaming_ = false;
  std::vector<Reject> rejects_;
  std::vector<int64_t> message_indices_;
  int64_t message_index_ = -1;
  Statistics statistics_;
  /// A batch that could not be finished has lost rows, and an exception may leave half of one, so
  /// nothing may follow either.
  arrow::Status lost_batch_;
};

}  // namespace

Statistics& Statistics::operator+=(const Statistics& other) {
  rows += other.rows;
  rejected_rows += other.rejected_rows;
  nulled_values += other.nulled_values;
  duplicate_keys += other.duplicate_keys;
  replaced_characters += other.replaced_characters;
  quoted_numbers += other.quoted_numbers;
  handovers += other.handovers;
  return *this;
}

Statistics& Statistics::operator-=(const Statistics& other) {
  rows -= other.rows;
  rejected_rows -= other.rejected_rows;
  nulled_values -= other.nulled_values;
  duplicate_keys -= other.duplicate_keys;
  replaced_characters -= other.replaced_characters;
  quoted_numbers -= other.quoted_numbers;
  handovers -= other.handovers;
  return *this;
}

arrow::Result<std::unique_ptr<Decoder>> Decoder::Make(const std::shared_ptr<arrow::Schema>& schema,
                                                      const Options& options,
                                                      arrow::MemoryPool* pool) {
  return MakeDecoder(schema, options, {}, pool);
}

arrow::Result<std::unique_ptr<Decoder>> MakeDecoder(const std::shared_ptr<arrow::Schema>& schema,
                                                    const Options& options, DecoderMode mode,
                                                    arrow::MemoryPool* pool) try {
  ARROW_RETURN_NOT_OK(ValidateOptions(options));
  ARROW_ASSIGN_OR_RAISE(auto columns, MakeRowColumn(*schema, options, pool));
  if (options.row_shape == RowShape::kValue && !HasOnlyValueColumn(columns->names())) {
    return AsUsageError(arrow::Status::Invalid("whole records go into a schema of one column, '",
                                               kValueColumn, "'"));
  }
  return std::make_unique<BatchDecoder>(schema, options, mode, std::move(columns), pool);
} catch (const std::exception& error) {
  return StatusOf(error);
}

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
  return arrow::Table::FromRecordBatches(decoder.schema(), batches);
} catch (const std::exception& error) {
  return StatusOf(error);
}

}  // namespace broadhead::json
