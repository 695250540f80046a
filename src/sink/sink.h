// An output format has two halves. Its encoder does the work, on the workers, and its writer puts
// the results in a file, in order.

#pragma once

#include <memory>
#include <optional>

#include <arrow/io/type_fwd.h>

#include "broadhead/output.h"
#include "broadhead/reader.h"
#include "scan/pipeline/stages.h"

namespace broadhead::sink {

using scan::EncodedBatch;

class Encoder;

/// One file of a format.
class Writer {
 public:
  virtual ~Writer() = default;

  virtual arrow::Status Write(const EncodedBatch& batch) = 0;

  /// Goes on under `wider`, an encoder of the same format and options whose schema has the same
  /// fields and then more nullable ones. Those are null in the rows so far, and in any batch that
  /// an earlier encoder made. The writer no longer needs the earlier encoders.
  /// Format::can_add_columns tells which formats have it.
  virtual arrow::Status AddColumns(const Encoder& /*wider*/) {
    return arrow::Status::NotImplemented("a file of this format cannot gain columns");
  }

  /// Writes the rows that it holds back, so that the stream's position tells the file's size.
  /// Returns about how many bytes Finish would add to that.
  virtual arrow::Result<int64_t> Flush() { return 0; }

  /// Writes the format's ending. The stream stays open.
  virtual arrow::Status Finish() = 0;
};

/// A format, for one schema.
class Encoder {
 public:
  virtual ~Encoder() = default;

  /// `rows` is not empty. Any number of threads may call it at once.
  virtual arrow::Result<EncodedBatch> Encode(std::shared_ptr<arrow::RecordBatch> rows) const = 0;

  /// About how many bytes the batch adds to a file, but for any compression that the writer does.
  virtual int64_t BytesOf(const EncodedBatch& batch) const;

  /// The encoder and the stream must outlive the writer.
  virtual arrow::Result<std::unique_ptr<Writer>> Open(
      std::shared_ptr<arrow::io::OutputStream> stream) const = 0;

  /// Gives the notices that count cells over all of its files. Call it once those are finished.
  virtual void ReportCounts() const {}
};

/// Whether `after` has the fields of `before`, and then only nullable ones.
bool AddsNullableFields(const arrow::Schema& before, const arrow::Schema& after);

struct SinkSetup {
  std::shared_ptr<arrow::Schema> schema;
  OutputOptions options;
  /// Hears of columns that the format cannot hold in their own type. Not for Encode.
  NoticeHandler on_notice;
  arrow::MemoryPool* pool;
  /// How many may work for one writer at once.
  int threads = 1;
  /// Whether the next batch may be long in coming, so that no row should wait for it.
  bool rows_trickle = false;
  arrow::StopToken stop_token = {};
  /// Nothing if the output is no terminal.
  std::optional<int> terminal_width = std::nullopt;
};

using EncoderResult = arrow::Result<std::unique_ptr<Encoder>>;

EncoderResult MakeParquetEncoder(const SinkSetup& setup);
EncoderResult MakeArrowFileEncoder(const SinkSetup& setup);
EncoderResult MakeArrowStreamEncoder(const SinkSetup& setup);
EncoderResult MakeJsonLinesEncoder(const SinkSetup& setup);
EncoderResult MakeJsonArrayEncoder(const SinkSetup& setup);
EncoderResult MakeTableEncoder(const SinkSetup& setup);
EncoderResult MakeCsvEncoder(const SinkSetup& setup);
EncoderResult MakeTsvEncoder(const SinkSetup& setup);

}  // namespace broadhead::sink
