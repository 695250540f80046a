// Which inputs the earlier runs have written to a folder, going by their manifests.

#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <arrow/result.h>

#include "fs/input/input.h"
#include "fs/output/folder.h"
#include "fs/output/manifest.h"

namespace broadhead::sink {

/// How a manifest knows `input`. Its location is empty if it cannot be known again, as a pipe
/// cannot. What a file gains after this call is not read.
arrow::Result<fs::Manifest::Source> Identify(const fs::Input& input);

class History {
 public:
  /// Files that together held the rows of some inputs.
  struct Group {
    std::string manifest;
    /// Those that have since been deleted, or replaced by a later run.
    std::vector<std::string> lost_files;
  };

  /// `names` has the folder's manifests, and all of its files that matter. The inputs of a group
  /// that has none of its files left count as never written.
  static arrow::Result<History> Read(const fs::Folder& folder,
                                     const std::vector<std::string>& names);

  /// Null if `input` has not been written. Fails if it has changed since it was.
  arrow::Result<const Group*> Find(const fs::Manifest::Source& input) const;

  bool empty() const { return files_.empty(); }

  /// Whether a manifest accounts for the file.
  bool Lists(const std::string& name) const { return files_.contains(name); }

 private:
  struct Record {
    fs::Manifest::Source input;
    size_t group;
  };

  std::vector<Group> groups_;
  std::multimap<std::string, Record> by_location_;
  std::multimap<std::string, Record> by_version_;
  std::set<std::string> files_;
};

/// The manifests among `names` that list no file but those that are `replaced`.
arrow::Result<std::vector<std::string>> ObsoleteManifests(const fs::Folder& folder,
                                                          const std::vector<std::string>& names,
                                                          const std::set<std::string>& replaced);

}  // namespace broadhead::sink
