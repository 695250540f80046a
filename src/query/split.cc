#include "broadhead/split.h"

#include <algorithm>
#include <utility>

#include <arrow/buffer.h>
#include <arrow/type.h>

#include "base/exceptions.h"
#include "broadhead/text.h"
#include "json/scan/delimiters.h"
#include "json/stream/resync.h"
#include "json/value_column.h"
#include "query/plan.h"
#include "scan/adapters.h"
#include "scan/columns/input_columns.h"
#include "scan/json/cutting/cuts.h"
#include "scan/json/inference.h"
#include "scan/json/row_shape.h"
#include "scan/pipeline/pipeline.h"
#include "scan/scan.h"

namespace broadhead {
namespace {

constexpr int64_t kProbeBytes = 16 << 10;

// If so many lines hold no place to cut, the file hardly has a record a line.
constexpr int kMostLinesTried = 8 * json::Resync::kLookaheadLines;

/// Finds places in a file that are surely between records.
///
/// Inside an array or an object, a comma or a colon parts any two values. So after two lines that
/// are each a whole value, any earlier record has ended, or has shown itself broken. A few more
/// such lines, and the search for the end of a broken one is over too. That search starts again at
/// a line that is indented or opens with a quote, so the count does as well.
class CutFinder {
 public:
  CutFinder(std::shared_ptr<arrow::io::RandomAccessFile> file, json::Options options,
            arrow::MemoryPool* pool)
      : file_(std::move(file)), options_(std::move(options)), pool_(pool) {
    options_.framing = json::Framing::kRecords;
    options_.on_bad_row = json::OnBadRow::kFail;
  }

  /// The first such place in the next few lines. Moves `offset` there, or past those lines.
  arrow::Result<bool> Find(int64_t& offset) const {
    int whole_lines = 0;
    std::unique_ptr<json::Summary> line;  // Null in the first, whose start is not known.
    bool counts = false;
    for (int lines = 0; lines < kMostLinesTried;) {
      ARROW_ASSIGN_OR_RAISE(const auto probe, file_->ReadAt(offset, kProbeBytes));
      if (probe->size() == 0) break;
      for (std::string_view text(*probe); !text.empty() && lines < kMostLinesTried;) {
        if (whole_lines >= json::Resync::kLookaheadLines && line == nullptr &&
            scan::MayOpenRecord(text[0]))
          return true;
        if (line == nullptr && lines > 0) {
          ARROW_ASSIGN_OR_RAISE(line, json::Summary::Make(options_, pool_));
          counts = std::string_view(" \t\"").find(text[0]) == std::string_view::npos;
        }
        const std::string_view piece =
            text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
        const bool has_lone_cr = json::FirstLine(piece).size() + 2 < piece.size();
        counts = counts && !has_lone_cr && line->Feed(piece).ok();
        text.remove_prefix(piece.size());
        offset += std::ssize(piece);
        if (!piece.ends_with('\n')) continue;
        // A blank line adds no record, and leaves the count as it is.
        whole_lines = counts && line->between_records() ? whole_lines + (line->rows() > 0) : 0;
        line = nullptr;
        ++lines;
      }
    }
    return false;
  }

 private:
  std::shared_ptr<arrow::io::RandomAccessFile> file_;
  json::Options options_;
  arrow::MemoryPool* pool_;
};

arrow::Status NoFile(const std::string& name) {
  return AsUsageError(arrow::Status::Invalid(
      Printable(name), " is no file that another process can read, so it has no splits"));
}

/// `splits` ends with one for all of `input`, which this cuts up.
arrow::Status CutSplit(fs::Input input, int64_t split_bytes, const ReadOptions& options,
                       arrow::MemoryPool* pool, std::vector<Split>& splits) {
  if (split_bytes == 0 || input.stored_size() <= split_bytes) return arrow::Status::OK();
  ARROW_ASSIGN_OR_RAISE(const auto file, input.OpenRandomAccess());
  if (file == nullptr) return arrow::Status::OK();

  // A bad start is for the reader of the split to report.
  ARROW_ASSIGN_OR_RAISE(const auto first,
                        scan::Sample({&input, 1}, {.rows = 1, .enough_rows = 0}, options, pool));
  if (first->rows() == 0 || first->framing() != json::Framing::kRecords) return arrow::Status::OK();

  splits.back().row_shape = first->row_shape();
  const CutFinder finder(file, options.json, pool);
  ARROW_ASSIGN_OR_RAISE(const int64_t size, file->GetSize());
  for (int64_t from = split_bytes; from < size; from += split_bytes) {
    ARROW_RETURN_NOT_OK(options.stop_token.Poll());
    ARROW_ASSIGN_OR_RAISE(const bool found, finder.Find(from));
    if (!found) continue;
    Split rest = splits.back();
    splits.back().end = rest.begin = from;
    splits.push_back(std::move(rest));
  }
  return arrow::Status::OK();
}

arrow::Result<fs::Input> InputOf(const Split& split, const ReadOptions& options,
                                 arrow::MemoryPool* pool) {
  ARROW_RETURN_NOT_OK(scan::ValidateParallelism(options));
  if (split.begin < 0 || split.end.value_or(split.begin) < split.begin) {
    return AsUsageError(arrow::Status::Invalid("a split must begin from byte 0 to its end"));
  }
  ARROW_ASSIGN_OR_RAISE(fs::Input input, fs::Input::Find(split.path, options.stop_token, pool));
  if (!split.version.empty()) ARROW_RETURN_NOT_OK(input.Require(split.version));
  input.set_partition(split.partition);
  return input;
}

/// Reads on until a record has a key of the options' schema, and fails if none has.
arrow::Status RequireMatch(const fs::Dataset& dataset, ReadOptions options,
                           arrow::MemoryPool* pool) {
  // Bad rows are for the readers of the splits to report.
  options.json.on_bad_row = json::OnBadRow::kSkip;
  options.on_notice = nullptr;
  options.on_reject = nullptr;
  options.on_progress = nullptr;
  scan::Consumer consumer = query::ReadingFields({});
  consumer.limit = 1;
  ARROW_ASSIGN_OR_RAISE(const auto rows,
                        scan::Scan::Open(dataset, std::move(options), std::move(consumer), pool));
  return rows->Next().ok() ? rows->Close() : arrow::Status::OK();
}

}  // namespace

arrow::Result<std::vector<Split>> PlanSplits(const std::vector<InputSource>& inputs,
                                             int64_t split_bytes, const ReadOptions& options,
                                             arrow::MemoryPool* pool) try {
  if (split_bytes < 0) {
    return AsUsageError(arrow::Status::Invalid("split_bytes is ", split_bytes, ", below 0"));
  }
  ARROW_ASSIGN_OR_RAISE(const fs::Dataset dataset, fs::FindInputs(inputs, options, pool));
  for (const fs::Input& input : dataset.inputs) {
    if (input.address().empty()) return NoFile(input.name());
  }
  fs::ExamineObjects(dataset.inputs);
  ReadOptions shaped = options;
  ARROW_ASSIGN_OR_RAISE(shaped.json.row_shape,
                        scan::FindRowShape(dataset, options, /*may_look_ahead=*/true, pool));
  const std::vector<std::string> keys = dataset.partition_keys();
  if (options.schema != nullptr && !options.schema_is_partial)
    ARROW_RETURN_NOT_OK(RequireMatch(dataset, shaped, pool));
  std::vector<Split> splits;
  for (fs::Input input : dataset.inputs) {
    ARROW_ASSIGN_OR_RAISE(std::string version, input.Version());
    splits.push_back({.path = input.address(),
                      .row_shape = shaped.json.row_shape,
                      .version = std::move(version),
                      .partition = input.partition(),
                      .partition_keys = keys,
                      .file_bytes = input.stored_size().value_or(0)});
    ARROW_RETURN_NOT_OK(CutSplit(input, split_bytes, shaped, pool, splits));
  }
  return splits;
} catch (const std::exception& error) {
  return StatusOf(error);
}

arrow::Result<std::unique_ptr<json::Summary>> SummarizeSplit(const Split& split,
                                                             const ReadOptions& options,
                                                             arrow::MemoryPool* pool) try {
  ARROW_ASSIGN_OR_RAISE(const fs::Input input, InputOf(split, options, pool));
  ReadOptions of_split = options;
  // The first split sees the first record for itself, and decides for the merged summary.
  if (split.begin > 0 && options.json.row_shape == json::RowShape::kAuto) {
    of_split.json.row_shape = split.row_shape;
  }
  return scan::Summarize({{input, fs::Input::Pass::kLast, scan::ByteRange{split.begin, split.end}}},
                         of_split, pool);
} catch (const std::exception& error) {
  return StatusOf(error);
}

arrow::Result<std::shared_ptr<arrow::Schema>> AddPartitionColumns(
    const arrow::Schema& inferred, const std::vector<Split>& splits) try {
  std::vector<fs::Partition> partitions(splits.size());
  std::ranges::transform(splits, partitions.begin(), &Split::partition);
  return scan::WithPartitionColumns(inferred, fs::InferPartitionFields(partitions), nullptr);
} catch (const std::exception& error) {
  return StatusOf(error);
}

arrow::Result<std::shared_ptr<arrow::RecordBatchReader>> OpenSplit(const Split& split,
                                                                   const ReadOptions& options,
                                                                   arrow::MemoryPool* pool) try {
  if (options.schema == nullptr || options.schema_is_partial) {
    return AsUsageError(
        arrow::Status::Invalid("a split needs a whole schema, so that all splits have the same"));
  }
  ARROW_ASSIGN_OR_RAISE(fs::Input input, InputOf(split, options, pool));
  fs::Dataset dataset({std::move(input)});
  // The columns of the whole plan, whose types the schema gives.
  dataset.partition_fields.clear();
  for (const std::string& key : split.partition_keys)
    dataset.partition_fields.push_back(arrow::field(key, arrow::utf8()));
  ReadOptions shaped = options;
  if (options.json.row_shape == json::RowShape::kAuto &&
      json::HasOnlyValueColumn(
          *scan::WithoutPartitionKeys(*options.schema, split.partition_keys))) {
    shaped.json.row_shape = split.row_shape;
  }
  scan::Consumer consumer = query::ReadingFields(options.fields);
  consumer.range = {split.begin, split.end};
  return scan::Scan::Open(std::move(dataset), std::move(shaped), std::move(consumer), pool)
      .Map(scan::ToReader);
} catch (const std::exception& error) {
  return StatusOf(error);
}

}  // namespace broadhead
