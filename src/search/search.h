// A query from JSON to JSON that needs no schema.
//
// The scan validates each record, and cuts out the text of the fields that the query names. Only
// those are decoded, each value in the type that it has by itself, and the text of what passes is
// copied out. So one pass is enough, a row's result depends on that row alone, and whatever is not
// computed comes out as it went in.

#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "broadhead/query.h"
#include "json/extract/extractor.h"
#include "scan/scan.h"
#include "search/columns.h"
#include "search/name_check.h"
#include "search/steps/compile.h"

namespace broadhead::search {

class Search {
 public:
  /// The query and the pool must outlive the search. Fails for a mistake that no record could mend.
  static arrow::Result<std::unique_ptr<Search>> Make(const QueryOptions& query,
                                                     SourceText::Time now,
                                                     const fs::Dataset& dataset,
                                                     const Destination& destination,
                                                     arrow::MemoryPool* pool);

  /// Gives `consumer` its source and its stages. The search must outlive their scan.
  void Equip(scan::Consumer& consumer);

  /// Fails if a name is in no record of the files. For one that the scan has not come to, it reads
  /// ahead, unless the scan `has_read_all`. A pipe may yet bring any name. Only the first call
  /// checks.
  arrow::Status CheckNames(bool has_read_all);

  /// For the end of the scan.
  std::vector<std::string> Warnings() const { return names_.Warnings(); }

 private:
  Search(const QueryOptions& query, fs::Dataset dataset, Columns columns, Program program,
         arrow::MemoryPool* pool);

  void Equip(scan::Consumer& consumer, scan::Stages::Select select,
             std::shared_ptr<arrow::Schema> schema) const;
  /// Also notes which of the wanted names they have.
  arrow::Result<TextRows> ToTextRows(const arrow::RecordBatch& batch, arrow::MemoryPool* pool);
  arrow::Status LookForNames(const fs::Dataset& dataset, const ReadOptions& options);

  const QueryOptions& query_;
  const fs::Dataset dataset_;
  const Columns columns_;
  const Program program_;
  arrow::MemoryPool* const pool_;

  /// The columns that are fields, each with the name that it has in the scan.
  std::vector<std::pair<int, json::ExtractedColumn>> fields_;
  NameCheck names_;
  bool has_checked_names_ = false;
};

}  // namespace broadhead::search
