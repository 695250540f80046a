// Reads dates and times in strings with the decoder's parser, so that a literal equals the data
// that is spelled alike.

#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

namespace broadhead::expr {

/// The seconds by which a local time is ahead of UTC. Fails if the clocks skip or repeat it.
arrow::Result<int64_t> OffsetAt(int64_t local_seconds, const std::string& zone);

/// Whether `text` is a date and a time with an offset, or with `Z`.
bool HasOffset(std::string_view text);

/// Empty for a timestamp without a zone, and for any other type.
std::string ZoneOf(const arrow::DataType& type);

/// The time that `text` spells, to meet `type`, which is a timestamp, a date or a time of day.
///
/// An instant comes as a timestamp in UTC, in the coarsest unit that holds it; without an offset it
/// is a local time in the zone of `type`. A time of day comes as time64[ns].
arrow::Result<std::shared_ptr<arrow::Scalar>> ParseTimeLiteral(std::string_view text,
                                                               const arrow::DataType& type);

/// The types for times that meet `type` but do not fit it, coarsest first.
arrow::DataTypeVector FinerTimeTypes(const arrow::DataType& type);

}  // namespace broadhead::expr
