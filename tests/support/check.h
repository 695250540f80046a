// Assertions on Arrow's statuses and arrays, and arrays written as JSON.

#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <arrow/result.h>
#include <arrow/type_fwd.h>
#include <gtest/gtest.h>

namespace broadhead::test {

/// A failure ends the test, with the status as its message.
inline void Ok(const arrow::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

template <typename T>
T Ok(arrow::Result<T> result) {
  Ok(result.status());
  return std::move(result).ValueUnsafe();
}

/// Holds if the status is an error whose message has `words` in it.
testing::AssertionResult FailsWith(const arrow::Status& status, std::string_view words);

template <typename T>
testing::AssertionResult FailsWith(const arrow::Result<T>& result, std::string_view words) {
  return FailsWith(result.status(), words);
}

/// Parsed by Arrow, so that expected values owe nothing to our own decoder.
std::shared_ptr<arrow::Array> ArrayOf(const std::shared_ptr<arrow::DataType>& type,
                                      std::string_view json);
std::shared_ptr<arrow::Scalar> ScalarOf(const std::shared_ptr<arrow::DataType>& type,
                                        std::string_view json);
/// `json` is an array of objects.
std::shared_ptr<arrow::RecordBatch> BatchOf(const std::shared_ptr<arrow::Schema>& schema,
                                            std::string_view json);

/// Holds if `actual` passes ValidateFull and equals `expected`. NaN equals NaN; 0.0 is not -0.0.
/// Dictionaries and unions count by the values that they stand for.
testing::AssertionResult Same(const arrow::Array& actual, const arrow::Array& expected);
testing::AssertionResult Same(const arrow::ChunkedArray& actual, const arrow::Array& expected);
testing::AssertionResult Same(const arrow::RecordBatch& actual, const arrow::RecordBatch& expected);

}  // namespace broadhead::test
