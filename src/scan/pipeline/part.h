// What a pipeline works on: inputs are cut into parts, and each part is decoded into batches.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <arrow/io/type_fwd.h>
#include <arrow/result.h>

#include "broadhead/json/decoder.h"
#include "broadhead/json/infer.h"
#include "fs/input/input.h"
#include "scan/pipeline/stages.h"

namespace broadhead::scan {

/// The bytes of a file that a Split names.
struct ByteRange {
  int64_t begin = 0;
  /// Nothing for the end of the file.
  std::optional<int64_t> end;
};

/// An input as one pass reads it, or a run of small files that it reads as one.
struct PassInput {
  fs::Input input;
  fs::Input::Pass pass = fs::Input::Pass::kLast;
  std::optional<ByteRange> range = std::nullopt;
  /// The place of `input` among all inputs.
  size_t index = 0;
  /// All files of a run, of which `input` is the first; otherwise empty.
  std::vector<fs::Input> run = {};
};

/// Small local files with the same folder values make runs of up to `run_bytes`. They then share a
/// task and their batches, which would otherwise cost far more than their rows.
std::vector<PassInput> WholeInputs(std::span<const fs::Input> inputs, fs::Input::Pass pass,
                                   int64_t run_bytes);

/// What a decoder that starts in the middle of an input takes the place for.
enum class Cut {
  /// No decoder can start here.
  kNone,
  /// Before a record at the top level, or a stored batch.
  kBeforeRecord,
  /// After a comma of the array of records.
  kBeforeItem,
};

/// What lies before a place in an input, as far as a decoder that starts there cannot know it.
struct Position {
  int64_t line_ends = 0;
  /// Bytes since the last of them.
  int64_t columns = 0;
  /// Whether it is still on the first line of its first array, as json::ArrayLines asks.
  bool watches_lines = false;
};

/// As much of an input as one thread takes at a time: some text, small files, or a stored batch.
struct Part {
  enum class Ending { kMoreFollows, kEndOfInput, kEndOfSplit, kFailure };

  /// In bytes of text, or in stored rows.
  int64_t offset = 0;
  int64_t size = 0;
  /// What it took of the input before decompression.
  int64_t stored_bytes = 0;

  /// One of these: the file that has the text at `offset`, the text itself, the batch, or files.
  std::shared_ptr<arrow::io::RandomAccessFile> file;
  std::shared_ptr<arrow::Buffer> text;
  std::shared_ptr<arrow::RecordBatch> batch;
  std::vector<fs::Input> files;
  /// The memory that a batch holds.
  int64_t batch_bytes = 0;

  /// Where its text came from, if the input is followed files.
  std::optional<fs::Input> followed_file;

  /// What its start looks like.
  Cut cut = Cut::kNone;
  /// Whether a pipe has no more to give for now.
  bool fell_silent = false;
  Ending ending = Ending::kMoreFollows;
  /// Why nothing could be read after it.
  arrow::Status failure;
  std::vector<std::string> notices;
};

/// A part with a misfit under a guessed schema, of which nothing has gone out. Under a wider
/// schema, the pass can resume with it.
struct MisfitPart {
  fs::Input input;
  Part part;
  Position position;
};

/// For each framing, the name of the first input that was guessed to have it; or empty.
struct GuessedFramings {
  std::string keyed;
  std::string records;
};

/// The result of decoding a part, or as much of it as fills a batch.
struct ScanBatch {
  /// The index of its PassInput.
  size_t input = 0;
  /// As in its part.
  std::optional<fs::Input> followed_file;
  /// As decoded; null if there are none. The worker turns them into `output`.
  std::shared_ptr<arrow::RecordBatch> rows;
  std::unique_ptr<BatchOutput> output;
  /// In place of rows, in a pass that infers.
  std::unique_ptr<json::Summary> summary;

  std::vector<json::Reject> rejects;
  std::vector<std::string> notices;
  json::Statistics statistics;
  /// Of this batch and perhaps of earlier ones.
  json::SchemaMatch schema_match;
  GuessedFramings framings;
  int64_t json_bytes = 0;
  int64_t stored_bytes = 0;

  bool ends_part = false;
  /// What went wrong after all of the above.
  arrow::Status status;
  /// May come with a misfit for the status.
  std::unique_ptr<MisfitPart> misfit_part;
  /// About how much memory it holds.
  int64_t bytes_held = 0;
};

class Cutter {
 public:
  virtual ~Cutter() = default;

  /// The first call opens the input. Only a part that says so has another after it.
  virtual Part Next() = 0;
};

/// Decodes one part after another, from some place in an input on. Its lines count from 1 there.
/// The defaults suit a format whose parts stand alone.
class PartDecoder {
 public:
  virtual ~PartDecoder() = default;

  /// Is called with the same part until a batch ends it.
  virtual ScanBatch Next(const Part& part) = 0;

  /// Gives what only comes at the end, which is a summary. No other call may follow.
  virtual ScanBatch Retire() { return {}; }

  /// In place of that, when the pass is stopped. Its status and rejects tell of the lines that it
  /// has read, and was holding back.
  virtual ScanBatch Abandon() { return {}; }

  /// What the place that it has come to is, and what it has passed on the way.
  virtual Cut cut() const { return Cut::kBeforeRecord; }
  virtual Position position() const { return {}; }

  /// Whether it has given the rows the same shape as `earlier` has.
  virtual bool AgreesWith(const PartDecoder& /*earlier*/) const { return true; }
  /// Learns what lay before its start, once that is known.
  virtual void StartedAt(const Position& /*position*/) {}
};

/// How one pass reads its inputs. Any thread may call it, and it outlives what it makes.
class PartFormat {
 public:
  virtual ~PartFormat() = default;

  virtual std::unique_ptr<Cutter> MakeCutter(size_t index, const PassInput& input) = 0;
  virtual arrow::Result<std::unique_ptr<PartDecoder>> MakeDecoder(const fs::Input& input,
                                                                  const Part& first) = 0;
};

}  // namespace broadhead::scan
