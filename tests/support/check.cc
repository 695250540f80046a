#include "support/check.h"

#include <algorithm>

#include <arrow/array.h>
#include <arrow/chunked_array.h>
#include <arrow/compare.h>
#include <arrow/extension_type.h>
#include <arrow/json/from_string.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "support/random_arrays.h"

namespace broadhead::test {
namespace {

// Whether the same values can be stored in ways that Arrow's Equals tells apart.
bool HasFreeEncoding(const arrow::DataType& type) {
  if (type.id() == arrow::Type::EXTENSION) {
    return HasFreeEncoding(*static_cast<const arrow::ExtensionType&>(type).storage_type());
  }
  return type.id() == arrow::Type::DICTIONARY || arrow::is_union(type.id()) ||
         std::ranges::any_of(type.fields(),
                             [](auto& field) { return HasFreeEncoding(*field->type()); });
}

bool HoldSameValues(const arrow::Array& a, const arrow::Array& b) {
  return HasFreeEncoding(*a.type()) && ExactKeysOf(a) == ExactKeysOf(b);
}

bool HoldSameValues(const arrow::RecordBatch& a, const arrow::RecordBatch& b) {
  return HoldSameValues(*Ok(a.ToStructArray()), *Ok(b.ToStructArray()));
}

template <typename Data>
testing::AssertionResult ValidAndEqual(const Data& actual, const Data& expected) {
  if (const arrow::Status valid = actual.ValidateFull(); !valid.ok()) {
    return testing::AssertionFailure() << "invalid result: " << valid.message();
  }
  const auto exactly = arrow::EqualOptions::Defaults().nans_equal(true).signed_zeros_equal(false);
  if (actual.Equals(expected, exactly) || HoldSameValues(actual, expected))
    return testing::AssertionSuccess();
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

testing::AssertionResult Same(const arrow::ChunkedArray& actual, const arrow::Array& expected) {
  if (actual.length() != expected.length() || !actual.type()->Equals(expected.type())) {
    return testing::AssertionFailure()
           << "got " << actual.length() << " of " << actual.type()->ToString() << ", expected "
           << expected.length() << " of " << expected.type()->ToString();
  }
  int64_t first = 0;
  for (const auto& chunk : actual.chunks()) {
    auto same = Same(*chunk, *expected.Slice(first, chunk->length()));
    if (!same) return same << "\nin the chunk at row " << first;
    first += chunk->length();
  }
  return testing::AssertionSuccess();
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
