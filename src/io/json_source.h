// Reading takes two steps: settle the schema, and then decode the fields that are wanted. Between
// them a query binds its expressions, with every name in view.

#pragma once

#include <memory>
#include <vector>

#include "broadhead/json/infer.h"
#include "broadhead/reader.h"
#include "io/input.h"

namespace broadhead::io {

/// Summarises every row of `inputs`, and passes the warnings on as notices.
arrow::Result<json::Inference> Infer(std::vector<Input>& inputs, Input::Pass pass,
                                     const ReadOptions& options, arrow::MemoryPool* pool);

class JsonSource {
 public:
  /// Infers the schema, unless the options have one.
  static arrow::Result<JsonSource> Make(std::vector<Input> inputs, ReadOptions options,
                                        arrow::MemoryPool* pool);

  /// With all fields.
  const std::shared_ptr<arrow::Schema>& schema() const { return options_.schema; }

  /// `fields` is as in ReadOptions.
  arrow::Result<std::shared_ptr<arrow::RecordBatchReader>> Open(
      const std::vector<FieldPath>& fields) &&;

 private:
  JsonSource(std::vector<Input> inputs, ReadOptions options, arrow::MemoryPool* pool);

  std::vector<Input> inputs_;
  ReadOptions options_;
  arrow::MemoryPool* pool_;
};

}  // namespace broadhead::io
