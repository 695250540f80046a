// The decoder's fast path: fills the columns in one pass over a record, with no tape.

#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "broadhead/json/options.h"
#include "json/direct/shape.h"
#include "json/internal.h"
#include "json/stream/record_stream.h"
#include "json/tape/record.h"

namespace broadhead::json {

/// The direct path takes only records that are valid, whole and fit, and that have no key twice. It
/// undoes any other and leaves it to the tape, so it holds no error text and never needs to know
/// what is wrong.
struct DirectPath {
  /// Where a run of records stops.
  struct Limits {
    /// No record starts once this many bytes are taken.
    int64_t bytes;
    /// The slots up to this one are reserved.
    int64_t end_row;
  };

  /// A null column skips whole records. The options and the counts must outlive the path.
  DirectPath(Column* root, const Options& path_options, ValueCounts& value_counts,
             arrow::MemoryPool* pool, Effort effort = Effort::kDecode)
      : options(path_options),
        counts(value_counts),
        shape(root, path_options, /*keeps_strings=*/effort != Effort::kCheck),
        skims(effort == Effort::kSkim),
        strings(pool) {}

  /// Takes records from the front of padded `text` into the slots from `*row` on, and advances
  /// that.
  DirectRun Run(std::string_view text, bool in_array, const Limits& limits, int64_t* row);

  /// Whether the root struct has had a key of its type since `objects` stood at `objects_before`.
  bool SawKeySince(int64_t objects_before) const;

  const Options& options;
  ValueCounts& counts;
  Shape shape;
  const bool skims;
  StringReader strings;
  /// A stack: the hashes of the keys of each map that is open.
  std::vector<uint64_t> key_hashes;
  /// How many objects have gone into structs.
  int64_t objects = 0;
  /// How many more wrong predictions must pass before one of them is replaced.
  int misses_left = 0;
};

}  // namespace broadhead::json
