// An output that is a folder, with a file for each input.

#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/result.h>

#include "io/input.h"

namespace broadhead::io {

/// A path in `folder` for each input: logs/a.jsonl.gz gives a.parquet. If inputs share a name, all
/// keep the folders in which they differ. It is a usage error if that does not tell them apart.
arrow::Result<std::vector<std::string>> PathsInFolder(const std::string& folder,
                                                      std::span<const Input> inputs,
                                                      std::string_view extension);

/// Makes folders, and in the end removes those of them that stayed empty.
class NewFolders {
 public:
  NewFolders() = default;
  NewFolders(NewFolders&&) = default;
  ~NewFolders();

  /// Makes all that are missing above `file`. An object needs none.
  arrow::Status MakeFor(const std::filesystem::path& file);

 private:
  std::vector<std::filesystem::path> made_;
};

}  // namespace broadhead::io
