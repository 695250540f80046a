#include "support/check.h"

#include <arrow/array.h>
#include <arrow/compare.h>
#include <arrow/json/from_string.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

namespace broadhead::test {
namespace {

template <typename Data>
testing::AssertionResult ValidAndEqual(const Data& actual, const Data& expected) {
  if (const arrow::Status valid = actual.ValidateFull(); !valid.ok()) {
    return testing::AssertionFailure() << "invalid result: " << valid.message();
  }
  const auto exactly = arrow::EqualOptions::Defaults().nans_equal(true).signed_zeros_equal(false);
  if (actual.Equals(expected, exactly)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "got\n"
                                     << actual.ToString() << "\nexpected\n"
                                     << expected.ToString();
}

}  // namespace

testing::AssertionResult FailsWith(const arrow::Status& status, std::string_view words) {
  if (!status.ok() && status.message().find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << "expected an error with \"" << words << "\", got " << status.ToString();
}

std::shared_ptr<arrow::Array> ArrayOf(const std::shared_ptr<arrow::DataType>& type,
                                      std::string_view json) {
  return Ok(arrow::json::ArrayFromJSONString(type, json));
}

std::shared_ptr<arrow::Scalar> ScalarOf(const std::shared_ptr<arrow::DataType>& type,
                                        std::string_view json) {
  return Ok(arrow::json::ScalarFromJSONString(type, json));
}

std::shared_ptr<arrow::RecordBatch> BatchOf(const std::shared_ptr<arrow::Schema>& schema,
                                            std::string_view json) {
  return Ok(arrow::RecordBatch::FromStructArray(ArrayOf(arrow::struct_(schema->fields()), json)));
}

testing::AssertionResult Same(const arrow::Array& actual, const arrow::Array& expected) {
  if (!actual.type()->Equals(expected.type())) {
    return testing::AssertionFailure() << "got type " << actual.type()->ToString() << ", expected "
                                       << expected.type()->ToString();
  }
  return ValidAndEqual(actual, expected);
}

testing::AssertionResult Same(const arrow::RecordBatch& actual,
                              const arrow::RecordBatch& expected) {
  if (!actual.schema()->Equals(expected.schema())) {
    return testing::AssertionFailure() << "got schema\n"
                                       << actual.schema()->ToString() << "\nexpected\n"
                                       << expected.schema()->ToString();
  }
  return ValidAndEqual(actual, expected);
}

}  // namespace broadhead::test
