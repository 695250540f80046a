// The columns whose values come from an input's path: those of its key=value folders, and the
// filename column. They are added in the same way to rows of any format.

#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "fs/input/input.h"

namespace broadhead::scan {

/// `own` and then a column for each of `partition_fields`, which takes the place of one of its
/// name. The types of `given`, which may be null, overrule those of the fields.
std::shared_ptr<arrow::Schema> WithPartitionColumns(const arrow::Schema& own,
                                                    const arrow::FieldVector& partition_fields,
                                                    const arrow::Schema* given);

/// `schema` with the column as its last, unless `name` is empty.
arrow::Result<std::shared_ptr<arrow::Schema>> WithFilenameColumn(
    const std::shared_ptr<arrow::Schema>& schema, const std::string& name);

/// A notice for each of `partition_keys` that is no column of `schema`.
std::vector<std::string> DescribeLeftOut(const std::vector<std::string>& partition_keys,
                                         const arrow::Schema& schema);

/// The step from a batch that an input holds to one of the scan's schema.
class InputColumns {
 public:
  /// `schema` came of the functions above, and may have been pruned since.
  InputColumns(std::shared_ptr<arrow::Schema> schema,
               const std::vector<std::string>& partition_keys, const std::string& filename_column,
               arrow::MemoryPool* pool);

  /// The columns to read from inputs that store those of `own`.
  std::shared_ptr<arrow::Schema> ColumnsToRead(const arrow::Schema& own) const;

  /// `rows` has those columns. Fails if a row's own value contradicts its folder. An input without
  /// such a folder keeps its own values, or has nulls. `starts_run` says that the rows may also
  /// come from files after `input`. Any threads may call it at once.
  arrow::Result<std::shared_ptr<arrow::RecordBatch>> Add(const fs::Input& input,
                                                         const arrow::RecordBatch& rows,
                                                         bool starts_run) const;

 private:
  using ArrayResult = arrow::Result<std::shared_ptr<arrow::Array>>;

  enum class Origin { kOwn, kFolder, kFilename };

  /// The last array of one value that a column had, which mostly serves the next batch too.
  struct Constant {
    PartitionValue value;
    std::shared_ptr<arrow::Array> array;
  };

  ArrayResult PartitionColumn(int column, const fs::Input& input,
                              const std::shared_ptr<arrow::Array>& own, int64_t rows) const;
  ArrayResult Repeat(int column, const PartitionValue& value, int64_t rows) const;

  std::shared_ptr<arrow::Schema> schema_;
  std::vector<Origin> origins_;
  arrow::MemoryPool* pool_;

  mutable std::mutex mutex_;
  mutable std::vector<Constant> constants_;
};

}  // namespace broadhead::scan
