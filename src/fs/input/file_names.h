// What the name of a file says about it, and the order in which names are read.

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace broadhead::fs {

enum class NameKind {
  /// Such as events.jsonl.gz.
  kData,
  /// A hidden file, a marker such as _SUCCESS, a checksum or documentation.
  kNoData,
  /// A backup or an unfinished download, whose rows are likely to repeat another file's.
  kLeftover,
  /// Such as part-00000 or app.log.
  kUnknown,
};

NameKind ClassifyFileName(std::string_view name);

/// `path` without an ending such as .zip or .tar.gz. Nothing if it has another, such as .xlsx.
std::optional<std::string> WithoutArchiveEnding(std::string_view path);

/// Whether a folder is hidden, or is where a tool keeps its own records.
bool IsBookkeepingFolder(std::string_view name);

/// Whether a name has the form key=value.
bool IsPartitionName(std::string_view name);

/// Whether a name starts with an underscore and is not key=value. For Spark and pyarrow such a file
/// or folder is no data, so tools stage their files and keep their manifests there.
bool IsReservedName(std::string_view name);

/// The first reserved name in `path`, unless `argument` asks for it by its underscore.
std::optional<std::string_view> FindReservedName(std::string_view argument, std::string_view path);

/// What follows the last slash of `path`, or all of it.
std::string_view LastName(std::string_view path);

/// What comes before that: empty, or with a slash at its end.
std::string FolderOf(std::string_view path);

/// The names between the slashes of `path`, but for empty ones.
std::vector<std::string_view> NamesIn(std::string_view path);

bool HasWildcard(std::string_view text);

/// A glob, cut at its first name with a wildcard.
struct GlobParts {
  /// The folders before that name, with a slash after each.
  std::string prefix;
  std::vector<std::string> names;
};

GlobParts SplitGlob(std::string_view pattern);

/// What is left of `path` past the names that it shares with the start of `argument`, the folder or
/// pattern that found it. That is at least its last name, and never leads upwards.
std::string PathBelow(std::string_view argument, std::string_view path);

/// Orders paths name by name and byte by byte, but runs of digits by their value: 2 before 10.
bool InNaturalOrder(std::string_view left, std::string_view right);

}  // namespace broadhead::fs
