// JSON to decode: made by seeded generators, or read from a folder.

#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace broadhead::bench {

struct DataSet {
  std::string name;
  /// Schema text.
  std::string schema;
  /// Gives whole records, each followed by a line end.
  std::function<std::string()> text;
};

/// Each shape, compact and pretty-printed, in about `bytes` that do not repeat.
std::vector<DataSet> GeneratedDataSets(int64_t bytes);

/// Each NAME.jsonl that has a NAME.schema, repeated to about `bytes`; and its pretty-printed form,
/// from NAME_pretty.json if that is there.
std::vector<DataSet> FolderDataSets(const std::filesystem::path& folder, int64_t bytes);

}  // namespace broadhead::bench
