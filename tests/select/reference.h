// What selecting rows should give, worked out one row at a time.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>
#include <gtest/gtest.h>

#include "support/random_arrays.h"

namespace broadhead::test {

using ArrayPtr = std::shared_ptr<arrow::Array>;
using TypePtr = std::shared_ptr<arrow::DataType>;
using Keys = std::vector<std::string>;

/// Rows to select, or nulls.
using Places = std::vector<std::optional<int64_t>>;

Places RandomPlaces(RandomArrays& random, int64_t count, int64_t limit, double null_share);

ArrayPtr IndicesOf(const TypePtr& type, const Places& places);

/// A mask with some nulls in it. Adds the rows that it keeps to `kept`.
ArrayPtr RandomMask(RandomArrays& random, int64_t length, double kept_share, Places* kept);

/// The exact keys of those rows.
Keys KeysAt(const arrow::Array& values, const Places& places);

/// Holds if `actual` passes ValidateFull, and has this type and these exact keys.
testing::AssertionResult Holds(const arrow::Datum& actual, const arrow::DataType& type,
                               const Keys& keys);

/// KernelTypes, with the rarer layouts and with each inside others.
std::vector<TypePtr> SelectTypes();

}  // namespace broadhead::test
