// Decides the types from a summary, and from nothing else.

#pragma once

#include <string>
#include <vector>

#include <arrow/result.h>

#include "broadhead/json/infer.h"
#include "json/infer/field_summary.h"

namespace broadhead::json {

/// Arrow's C data interface carries no more levels than this. A column is the first.
constexpr int kDeepestType = 62;

/// `records` summarizes whole records, which become rows as `row_shape` says. `sources` names the
/// sources of its origins. `given` is as in InferAround, or null.
arrow::Result<Inference> ChooseTypes(const FieldSummary& records, RowShape row_shape,
                                     const std::vector<std::string>& sources,
                                     const Options& options, const arrow::Schema* given);

/// Past this many distinct keys, objects are too wide for a struct and wide enough for a map.
int MostKeys(const Options& options);

/// The refusal of input with more columns than the options allow.
std::string TooManyColumns(const Options& options);

}  // namespace broadhead::json
