#include "query/job.h"

#include <algorithm>
#include <cerrno>
#include <functional>
#include <memory>
#include <span>
#include <tuple>
#include <utility>
#include <variant>

#include <arrow/util/io_util.h>

#include "query/rejects.h"
#include "search/search.h"

namespace broadhead::query {
namespace {

using Restart = scan::Consumer::Restart;

/// Whether any option asks for values in another form than they have in the text.
bool AsksForTypes(const QueryOptions& options) {
  const ReadOptions& read = options.read;
  return options.typed || read.schema != nullptr || read.infer_rows ||
         !read.json.null_values.empty() || read.json.mixed != json::MixedType::kJson ||
         read.json.row_shape == json::RowShape::kValue;
}

bool TakesText(const sink::Output& output, const QueryOptions& options,
               const fs::Dataset& dataset) {
  const OutputFormat format = output.format();
  // The columns that name an output's folders are taken out of its rows, which needs a schema.
  const bool loses_columns =
      !options.output.partition_by.empty() ||
      (output.is_folder() && options.select && !dataset.partition_fields.empty());
  return (format == OutputFormat::kJsonLines || format == OutputFormat::kJsonArray ||
          format == OutputFormat::kTable) &&
         !options.output.omit_nulls && options.output.binary == json::BinaryEncoding::kBase64 &&
         !loses_columns;
}

/// Followed files never end, and so neither would an output that is of use only once it has ended.
arrow::Status CheckTakesEndlessInput(const sink::Output& output) {
  if (output.is_folder() || output.can_start_again()) {
    return scan::EndlessInputError("a finished file", "Write to standard output, and redirect it");
  }
  if (output.format() == OutputFormat::kParquet || output.format() == OutputFormat::kArrowFile) {
    return scan::EndlessInputError("the footer of this format",
                                   "Write JSON, CSV or an Arrow stream");
  }
  return arrow::Status::OK();
}

/// Makes binding fail if the output lacks a column that it needs. The scan then widens its guess,
/// as it does for a column that the query names.
void CheckSchemaOnBinding(const sink::Output& output, scan::Consumer& consumer) {
  consumer.bind = [&output, bind = consumer.bind](
                      const std::shared_ptr<arrow::Schema>& schema,
                      bool may_invent_columns) -> arrow::Result<scan::Stages> {
    ARROW_ASSIGN_OR_RAISE(scan::Stages stages, bind(schema, may_invent_columns));
    if (!may_invent_columns) ARROW_RETURN_NOT_OK(output.CheckSchema(*stages.schema));
    return stages;
  };
}

/// What counting and writing share: a scan, its rejects file, and perhaps a search. The methods are
/// called in their order here.
class Job {
 public:
  /// Takes the next rows, or null at the end.
  using Take = std::function<arrow::Status(const scan::Rows*)>;

  /// `can_start_again` says whether the rows that were taken can be thrown away.
  Job(const QueryOptions& options, const Plan& plan, fs::Dataset dataset, bool can_start_again,
      arrow::MemoryPool* pool)
      : options_(options),
        now_(plan.now()),
        can_start_again_(can_start_again),
        pool_(pool),
        dataset_(std::move(dataset)),
        read_(options.read),
        consumer_(plan.ToConsumer(Restart::kUntilFirstRows)),
        rejects_(options, pool) {}

  bool is_search() const { return search_ != nullptr; }
  scan::Consumer& consumer() { return consumer_; }

  arrow::Status OpenRejects(std::span<const fs::OutputPlace> outputs) {
    return rejects_.Attach(dataset_, outputs, read_, consumer_);
  }

  /// Puts a search in the place of the typed stages, if the options and the inputs allow one.
  arrow::Status TrySearch(const search::Destination& destination) {
    if (AsksForTypes(options_)) return arrow::Status::OK();
    ARROW_ASSIGN_OR_RAISE(const bool are_json, scan::AreJson(dataset_, options_.read));
    if (!are_json) return arrow::Status::OK();
    ARROW_ASSIGN_OR_RAISE(search_,
                          search::Search::Make(options_, now_, dataset_, destination, pool_));
    search_->Equip(consumer_);
    return arrow::Status::OK();
  }

  arrow::Status OpenScan() {
    // The rejects of a whole input are too many to hold until a guess has stood.
    if (can_start_again_ && !read_.on_reject) consumer_.restart = Restart::kAnyTime;
    return scan::Scan::Open(std::move(dataset_), read_, std::move(consumer_), pool_).Value(&scan_);
  }

  /// Returns the number of rows.
  arrow::Result<int64_t> TakeAll(const Take& take) {
    for (int64_t count = 0;;) {
      ARROW_ASSIGN_OR_RAISE(scan::Step step, scan_->Next());
      if (const auto* change = std::get_if<scan::SchemaChange>(&step)) {
        if (change->keeps_rows) continue;
        count = 0;
        ARROW_RETURN_NOT_OK(rejects_.Restart());
        continue;
      }
      const auto* rows = std::get_if<scan::Rows>(&step);
      // A misspelt name fails before any row that cannot be taken back.
      if (is_search() && (rows == nullptr || !can_start_again_)) {
        ARROW_RETURN_NOT_OK(
            search_->CheckNames(/*has_read_all=*/rows == nullptr && count != options_.limit));
      }
      ARROW_RETURN_NOT_OK(take(rows));
      if (rows == nullptr) return count;
      count += rows->encoded.num_rows;
    }
  }

  /// Gives the last notices, and commits the rejects if the work has ended well. `outcome` is that
  /// of TakeAll. If the `reader_left`, the work has only ended early, as at a limit.
  arrow::Status End(const arrow::Status& outcome, bool reader_left) {
    // An interrupt or a closed pipe may be the normal end, and closing tells of the rows skipped.
    if (outcome.IsIOError() || outcome.IsCancelled()) std::ignore = scan_->Close();
    if (is_search() && read_.on_notice && (outcome.ok() || outcome.IsCancelled()))
      std::ranges::for_each(search_->Warnings(), read_.on_notice);
    const bool was_stopped = outcome.IsCancelled() && rejects_.outlasts_stop();
    return outcome.ok() || reader_left || was_stopped ? rejects_.Commit() : arrow::Status::OK();
  }

 private:
  const QueryOptions& options_;
  const SourceText::Time now_;
  const bool can_start_again_;
  arrow::MemoryPool* const pool_;
  fs::Dataset dataset_;
  ReadOptions read_;
  scan::Consumer consumer_;
  Rejects rejects_;
  /// Null if the rows go through typed columns.
  std::unique_ptr<search::Search> search_;
  /// Last, since it uses the rejects and the search.
  std::unique_ptr<scan::Scan> scan_;
};

}  // namespace

arrow::Result<int64_t> RunToCount(const QueryOptions& options, const Plan& plan,
                                  fs::Dataset dataset, arrow::MemoryPool* pool) {
  if (dataset.is_endless()) return scan::EndlessInputError("a count", "Drop one of the two");
  Job job(options, plan, std::move(dataset), /*can_start_again=*/true, pool);
  ARROW_RETURN_NOT_OK(job.OpenRejects(/*outputs=*/{}));
  ARROW_RETURN_NOT_OK(job.TrySearch({.only_counts = true}));
  ARROW_RETURN_NOT_OK(job.OpenScan());
  arrow::Result<int64_t> count = job.TakeAll([](const scan::Rows*) { return arrow::Status::OK(); });
  ARROW_RETURN_NOT_OK(job.End(count.status(), /*reader_left=*/false));
  return count;
}

arrow::Result<int64_t> RunToOutput(const QueryOptions& options, const Plan& plan,
                                   fs::Dataset dataset, sink::Output& output,
                                   arrow::MemoryPool* pool) {
  if (dataset.is_endless()) ARROW_RETURN_NOT_OK(CheckTakesEndlessInput(output));
  const bool takes_text = TakesText(output, options, dataset);
  const search::Destination destination = {
      .has_folders = output.is_folder(),
      .is_live = dataset.has_pipe() && !output.can_start_again()};
  Job job(options, plan, std::move(dataset), output.can_start_again(), pool);
  ARROW_RETURN_NOT_OK(job.OpenRejects(output.places()));
  if (takes_text) ARROW_RETURN_NOT_OK(job.TrySearch(destination));

  scan::Consumer& consumer = job.consumer();
  if (!job.is_search()) CheckSchemaOnBinding(output, consumer);
  consumer.is_live = output.is_stream();
  consumer.keeps_inputs_apart = output.keeps_inputs_apart();
  consumer.begin = std::bind_front(&sink::Output::Begin, &output);
  consumer.extend = std::bind_front(&sink::Output::Extend, &output);
  ARROW_RETURN_NOT_OK(job.OpenScan());

  arrow::Result<int64_t> count = job.TakeAll([&](const scan::Rows* rows) {
    if (options.before_write) options.before_write();
    return rows != nullptr ? output.Write(rows->input, rows->encoded) : output.Finish();
  });
  if (!count.ok()) output.Abandon();
  // As `head` does once it has all that it wants.
  const bool reader_left = arrow::internal::ErrnoFromStatus(count.status()) == EPIPE &&
                           !output.is_folder() && output.places()[0].inherited;
  ARROW_RETURN_NOT_OK(job.End(count.status(), reader_left));
  if (count.ok()) ARROW_RETURN_NOT_OK(output.Commit());
  return count;
}

}  // namespace broadhead::query
