#include "search/search.h"

#include <algorithm>

#include <arrow/record_batch.h>

#include "search/source.h"

namespace broadhead::search {
namespace {

using ReaderResult = arrow::Result<std::shared_ptr<arrow::RecordBatchReader>>;

/// For a second reading of the files. Only the main scan reports bad rows and progress.
ReadOptions Quietly(ReadOptions options) {
  options.json.on_bad_row = json::OnBadRow::kSkip;
  options.on_notice = nullptr;
  options.on_reject = nullptr;
  options.on_progress = nullptr;
  return options;
}

}  // namespace

arrow::Result<std::unique_ptr<Search>> Search::Make(const QueryOptions& query, SourceText::Time now,
                                                    const fs::Dataset& dataset,
                                                    const Destination& destination,
                                                    arrow::MemoryPool* pool) {
  Columns columns;
  ARROW_ASSIGN_OR_RAISE(Program program,
                        Compile(query, now, dataset.partition_keys(), destination, columns));
  return std::unique_ptr<Search>(
      new Search(query, dataset, std::move(columns), std::move(program), pool));
}

Search::Search(const QueryOptions& query, fs::Dataset dataset, Columns columns, Program program,
               arrow::MemoryPool* pool)
    : query_(query),
      dataset_(std::move(dataset)),
      columns_(std::move(columns)),
      program_(std::move(program)),
      pool_(pool),
      names_(columns_) {
  std::vector<std::string> from_paths = dataset_.partition_keys();
  if (!query.read.filename_column.empty()) from_paths.push_back(query.read.filename_column);
  for (int column = 0; column < std::ssize(columns_.all()); ++column) {
    const std::optional<FieldPath>& path = columns_.all()[column].path;
    if (!path) continue;
    const bool is_from_path =
        path->size() == 1 && std::ranges::count(from_paths, path->front()) > 0;
    // A NUL keeps the other names apart from any that a path gives.
    fields_.push_back(
        {column, {is_from_path ? path->front() : '\0' + std::to_string(column), *path}});
  }
}

void Search::Equip(scan::Consumer& consumer) {
  const auto select = [this](const arrow::RecordBatch& batch, int64_t limit,
                             arrow::MemoryPool* pool, PassedOver* passed_over) -> ReaderResult {
    ARROW_ASSIGN_OR_RAISE(TextRows rows, ToTextRows(batch, pool));
    return program_.Run(std::move(rows), limit, {pool, passed_over});
  };
  Equip(consumer, select, program_.schema());
}

arrow::Status Search::CheckNames(bool has_read_all) {
  if (std::exchange(has_checked_names_, true) || names_.saw_all_names()) return arrow::Status::OK();
  fs::Dataset all = dataset_;
  all.inputs = dataset_.WithAllSkipped();
  all.skipped.clear();
  if (all.has_pipe()) return arrow::Status::OK();

  const ReadOptions options = Quietly(query_.read);
  if (!has_read_all || !dataset_.skipped.empty()) ARROW_RETURN_NOT_OK(LookForNames(all, options));
  if (names_.saw_all_names() || !names_.saw_a_record()) return arrow::Status::OK();
  const auto inferred = scan::Scan::FindSchema(all, options, /*reads_only_json=*/true, pool_);
  // Records that are too varied for any schema have no nearest names.
  if (inferred.status().IsInvalid()) return names_.Refuse(arrow::Schema(arrow::FieldVector()));
  ARROW_RETURN_NOT_OK(inferred);
  return names_.Refuse(**inferred);
}

void Search::Equip(scan::Consumer& consumer, scan::Stages::Select select,
                   std::shared_ptr<arrow::Schema> schema) const {
  scan::Stages stages;
  stages.select = std::move(select);
  stages.schema = std::move(schema);
  consumer.bind = [this, stages](const std::shared_ptr<arrow::Schema>& all_fields,
                                 bool /*may_invent_columns*/) {
    arrow::FieldVector decoded;
    for (const auto& [column, field] : fields_)
      decoded.push_back(all_fields->GetFieldByName(field.name));
    scan::Stages bound = stages;
    bound.decoded = bound.operands = arrow::schema(std::move(decoded));
    return bound;
  };
  consumer.make_source = [this](const ReadOptions& options) {
    std::vector<json::ExtractedColumn> stored;
    for (const auto& [column, field] : fields_) {
      if (field.name != options.filename_column) stored.push_back(field);
    }
    return MakeSource(std::move(stored), options, pool_);
  };
}

arrow::Result<TextRows> Search::ToTextRows(const arrow::RecordBatch& batch,
                                           arrow::MemoryPool* pool) {
  TextRows rows = {batch.num_rows(), std::vector<TextColumn>(columns_.all().size())};
  for (int i = 0; i < batch.num_columns(); ++i) {
    ARROW_ASSIGN_OR_RAISE(rows.columns[fields_[i].first], TextColumn::Of(batch.column(i), pool));
  }
  names_.Note(rows);
  return rows;
}

// A scan that gives its first row once all names have been seen.
arrow::Status Search::LookForNames(const fs::Dataset& dataset, const ReadOptions& options) {
  const auto no_columns = arrow::schema(arrow::FieldVector());
  const auto select = [&](const arrow::RecordBatch& batch, int64_t /*limit*/,
                          arrow::MemoryPool* pool, PassedOver* /*passed_over*/) -> ReaderResult {
    ARROW_RETURN_NOT_OK(ToTextRows(batch, pool));
    return arrow::RecordBatchReader::Make({arrow::RecordBatch::Make(
        no_columns, names_.saw_all_names() ? 1 : 0, arrow::ArrayVector())});
  };
  scan::Consumer consumer;
  Equip(consumer, select, no_columns);
  ARROW_ASSIGN_OR_RAISE(const auto ahead,
                        scan::Scan::Open(dataset, options, std::move(consumer), pool_));
  return ahead->Next().status();
}

}  // namespace broadhead::search
