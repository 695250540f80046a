// Reads one text in every way that must not matter, so that each case is also a test of the cuts,
// the batches, the two paths and the vector targets.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/record_batch.h>
#include <arrow/type.h>

#include "broadhead/json/decoder.h"
#include "broadhead/json/infer.h"
#include "support/check.h"

// A case names only the options that it is about.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

namespace broadhead::test {

using SchemaPtr = std::shared_ptr<arrow::Schema>;

/// All that a decoder gave for a stream.
struct Reading {
  std::shared_ptr<arrow::RecordBatch> rows;
  std::vector<json::Reject> rejects;
  /// The error that stopped it.
  std::optional<DataError> error;
  json::Statistics statistics;
  int64_t end_offset = 0;
  /// Where it stood in the end.
  Place place;
};

/// Reads `text` on every vector target, by the direct path and by the tape, in batches of 1, of 3
/// and of the default size, and:
///
/// - whole, a byte at a time, and cut in two at every byte;
/// - in the middle of a large piece, where it is read in place, with that middle ending at every
///   byte.
///
/// Each piece ends at a page that cannot be read, and is overwritten once it is fed. Each batch
/// must be valid and have zeros under its nulls, and all readings must be the same. The result has
/// the most handovers of any. A long text is cut at a sample of its bytes.
Reading ReadEveryWay(std::string_view text, const SchemaPtr& schema,
                     const json::Options& options = {});

/// The same for a few of those ways, which the seed picks.
Reading ReadSomeWays(std::string_view text, const SchemaPtr& schema, const json::Options& options,
                     uint64_t seed);

/// A check must meet and count what decoding all fields does. If that is nothing wrong, a skim must
/// give the options' projection as decoding does, and the result is true.
bool ExpectEffortsAgree(std::string_view text, const SchemaPtr& schema, json::Options options,
                        uint64_t seed);

/// Infers on every target, with the text cut as above, and also by merging the summaries of its
/// two parts at every line end between records. All inferences must be the same.
json::Inference InferEveryWay(std::string_view text, const json::Options& options = {});

/// Holds if schema, row shape and warnings are equal.
testing::AssertionResult Same(const json::Inference& actual, const json::Inference& expected);

/// As Same, but dictionaries may differ where the values do not.
testing::AssertionResult SameValues(const arrow::RecordBatch& actual,
                                    const arrow::RecordBatch& expected);

}  // namespace broadhead::test
