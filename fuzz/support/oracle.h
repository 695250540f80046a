// simdjson as the judge of what is JSON, and of what it says.

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include <arrow/type_fwd.h>

#include "broadhead/json/options.h"

namespace broadhead::fuzz {

/// Whether `text` is one value of RFC 8259. Numbers of any size count, although simdjson refuses
/// those that 64 bits cannot hold.
bool IsJson(std::string_view text);

/// Expects the tape of `text` to have simdjson's tokens and strings, if simdjson takes the text.
void ExpectSameTokens(std::string_view text);

/// Expects a row to hold the values that simdjson finds in `record`, if it takes that. Times in
/// strings are read by Arrow. Other conversions from strings have no judge, and pass.
void ExpectRowOf(std::string_view record, const arrow::RecordBatch& rows, int64_t row,
                 json::RowShape shape);

/// By "null", and by the names of TypeProfile::type other than "timestamp".
using ValueCounts = std::map<std::string, int64_t>;

/// Adds the values at any depth within `record`. Of duplicate keys, only the last counts. Returns
/// false if simdjson does not take the record.
bool CountValuesWithin(std::string_view record, ValueCounts& counts);

}  // namespace broadhead::fuzz
