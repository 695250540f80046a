// What the name of a file says about it, and the order in which names are read.

#pragma once

#include <string_view>

namespace broadhead::io {

enum class NameSays {
  /// Such as events.jsonl.gz.
  kData,
  /// A hidden file, a marker such as _SUCCESS, a checksum or documentation.
  kNoData,
  /// A backup or an unfinished download, whose rows are likely to repeat another file's.
  kLeftover,
  /// Such as part-00000 or app.log.
  kNothing,
};

NameSays JudgeFileName(std::string_view name);

/// Whether a folder is hidden, or is where a tool keeps its own records.
bool IsBookkeepingFolder(std::string_view name);

/// Orders paths name by name and byte by byte, but runs of digits by their value: 2 before 10.
bool InNaturalOrder(std::string_view left, std::string_view right);

}  // namespace broadhead::io
