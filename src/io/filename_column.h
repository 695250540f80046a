// The column that ReadOptions::filename_column adds, to rows of any format.

#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/result.h>
#include <arrow/scalar.h>
#include <arrow/type.h>

#include "broadhead/error.h"
#include "broadhead/text.h"

namespace broadhead::io {

/// `schema` with the column as its last, unless `name` is empty.
inline arrow::Result<std::shared_ptr<arrow::Schema>> WithFilenameColumn(
    const std::shared_ptr<arrow::Schema>& schema, const std::string& name) {
  if (name.empty()) return schema;
  if (!schema->GetAllFieldIndices(name).empty()) {
    return AsUsageError(arrow::Status::Invalid("the rows already have a column ", Printable(name),
                                               "; give --filename-column another name"));
  }
  return schema->AddField(schema->num_fields(), arrow::field(name, arrow::utf8()));
}

/// One array of an input's name serves all its batches.
class FilenameColumn {
 public:
  explicit FilenameColumn(arrow::MemoryPool* pool) : pool_(pool) {}

  arrow::Result<std::shared_ptr<arrow::Array>> Make(const std::string& name, int64_t rows) {
    if (names_ == nullptr || name != name_ || names_->length() < rows) {
      const bool is_utf8 = arrow::StringScalar(name).ValidateFull().ok();
      const arrow::StringScalar value(is_utf8 ? name : Printable(name));
      ARROW_ASSIGN_OR_RAISE(names_, arrow::MakeArrayFromScalar(value, rows, pool_));
      name_ = name;
    }
    return names_->Slice(0, rows);
  }

 private:
  arrow::MemoryPool* pool_;
  std::string name_;
  std::shared_ptr<arrow::Array> names_;
};

}  // namespace broadhead::io
