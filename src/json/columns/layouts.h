// The rarer layouts, which are made by converting a finished column of a plain one.

#pragma once

#include <memory>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

namespace broadhead::json {

/// The type to decode in place of `type`: string for a dictionary of string views, and so on. Only
/// the outermost level changes.
std::shared_ptr<arrow::DataType> PlainLayout(const std::shared_ptr<arrow::DataType>& type);

/// Whether the values of `type` are JSON text.
bool HoldsJson(const arrow::DataType& type);

/// Converts data of PlainLayout(type), with no offset, to `type`.
arrow::Result<std::shared_ptr<arrow::ArrayData>> ToLayout(
    std::shared_ptr<arrow::ArrayData> plain, const std::shared_ptr<arrow::DataType>& type,
    arrow::MemoryPool* pool);

}  // namespace broadhead::json
