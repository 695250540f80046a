// Runs expressions on rows written as JSON.

#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/result.h>
#include <arrow/type_fwd.h>
#include <gtest/gtest.h>

namespace broadhead::test {

std::string Repeat(std::string_view text, int count);

class Sample {
 public:
  /// One row with no columns.
  Sample();
  /// Schema text, and a JSON array of objects.
  Sample(std::string_view schema, std::string_view rows);
  explicit Sample(std::shared_ptr<arrow::RecordBatch> batch) : batch_(std::move(batch)) {}

  /// Columns of JSON text, which the rows give as strings.
  Sample AsJson(const std::vector<std::string>& columns) const;

  const arrow::RecordBatch& batch() const { return *batch_; }

  arrow::Result<std::shared_ptr<arrow::Array>> Run(std::string_view expression) const;

  /// Holds if `expression` has the type and the values, on all rows and on each slice of them.
  testing::AssertionResult Gives(std::string_view expression, std::string_view type,
                                 std::string_view values) const;

  /// The JSON of each row's value, with spaces between, or the message of an error. It also checks
  /// that each slice of the rows gives the same.
  std::string Json(std::string_view expression) const;

  /// The type as schema text, or the message of an error.
  std::string Type(std::string_view expression) const;

  /// Holds if the expression binds, and then fails on these rows with `words` in its error.
  testing::AssertionResult Fails(std::string_view expression, std::string_view words) const;

  /// The value of a condition in each row, as T, F or N for null.
  std::string Truth(std::string_view condition) const;

  /// Holds if parsing or binding gives a usage error with `words` in it.
  testing::AssertionResult Refuses(std::string_view expression, std::string_view words) const;

 private:
  std::shared_ptr<arrow::RecordBatch> batch_;
};

}  // namespace broadhead::test
