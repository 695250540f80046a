#include "fs/input/file_names.h"

#include <fnmatch.h>

#include <algorithm>
#include <compare>
#include <span>
#include <string>

#include <arrow/util/string.h>

#include "base/ascii.h"

namespace broadhead::fs {
namespace {

using Words = std::span<const std::string_view>;

constexpr std::string_view kDataEndings[] = {".json",    ".jsonl", ".ndjson", ".ldjson", ".geojson",
                                             ".parquet", ".arrow", ".arrows", ".feather"};
constexpr std::string_view kCompressionEndings[] = {".gz",  ".gzip", ".zst", ".zstd",   ".bz2",
                                                    ".lz4", ".xz",   ".br",  ".snappy", ".deflate"};
constexpr std::string_view kArchiveEndings[] = {".zip",  ".tar", ".tgz", ".tbz",
                                                ".tbz2", ".txz", ".tzst"};
constexpr std::string_view kNoDataEndings[] = {".crc",    ".md5", ".sha1", ".sha256",
                                               ".sha512", ".md",  ".rst",  "_$folder$"};
constexpr std::string_view kLeftoverEndings[] = {"~",     ".bak",        ".orig",     ".tmp",
                                                 ".part", ".crdownload", "._copying_"};
constexpr std::string_view kNoDataNames[] = {
    "_success", "_metadata", "_common_metadata", "md5sums",   "sha256sums", "readme",
    "license",  "licence",   "copying",          "thumbs.db", "desktop.ini"};
constexpr std::string_view kMarkerBeginnings[] = {"_started_", "_committed_"};
constexpr std::string_view kBookkeepingFolders[] = {"_temporary", "_spark_metadata", "__MACOSX",
                                                    "lost+found"};

bool IsAmong(std::string_view name, Words words) {
  return std::ranges::find(words, name) != words.end();
}

bool EndsWithAny(std::string_view name, Words endings) {
  return std::ranges::any_of(endings, [&](std::string_view end) { return name.ends_with(end); });
}

bool StartsWithAny(std::string_view name, Words starts) {
  return std::ranges::any_of(starts, [&](std::string_view word) { return name.starts_with(word); });
}

/// Cuts the leading digits from `text`, and returns them without their leading zeros.
std::string_view TakeNumber(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of('0'), text.size()));
  const std::string_view number(text.begin(), std::ranges::find_if_not(text, IsDigit));
  text.remove_prefix(number.size());
  return number;
}

std::strong_ordering CompareNaturally(std::string_view left, std::string_view right) {
  const auto rank = [](char c) { return c == '/' ? -1 : int{static_cast<unsigned char>(c)}; };
  while (!left.empty() && !right.empty()) {
    if (IsDigit(left[0]) && IsDigit(right[0])) {
      const std::string_view a = TakeNumber(left);
      const std::string_view b = TakeNumber(right);
      if (a != b) return a.size() != b.size() ? a.size() <=> b.size() : a <=> b;
    } else {
      if (left[0] != right[0]) return rank(left[0]) <=> rank(right[0]);
      left.remove_prefix(1);
      right.remove_prefix(1);
    }
  }
  return left.size() <=> right.size();
}

}  // namespace

NameKind ClassifyFileName(std::string_view name) {
  if (name.starts_with('.')) return NameKind::kNoData;
  std::string lower = arrow::internal::AsciiToLower(name);
  while (EndsWithAny(lower, kCompressionEndings)) lower.erase(lower.rfind('.'));
  if (EndsWithAny(lower, kDataEndings)) return NameKind::kData;
  if (EndsWithAny(lower, kNoDataEndings) || StartsWithAny(lower, kMarkerBeginnings) ||
      IsAmong(lower.ends_with(".txt") ? lower.substr(0, lower.rfind('.')) : lower, kNoDataNames)) {
    return NameKind::kNoData;
  }
  return EndsWithAny(lower, kLeftoverEndings) ? NameKind::kLeftover : NameKind::kUnknown;
}

std::optional<std::string> WithoutArchiveEnding(std::string_view path) {
  std::string lower = arrow::internal::AsciiToLower(path);
  while (EndsWithAny(lower, kCompressionEndings)) lower.erase(lower.rfind('.'));
  if (EndsWithAny(lower, kArchiveEndings)) {
    lower.erase(lower.rfind('.'));
  } else if (LastName(lower).find('.') != std::string_view::npos) {
    return std::nullopt;
  }
  return std::string(path.substr(0, lower.size()));
}

bool IsBookkeepingFolder(std::string_view name) {
  return name.starts_with('.') || IsAmong(name, kBookkeepingFolders);
}

bool IsPartitionName(std::string_view name) {
  const size_t equals = name.find('=');
  return equals != std::string_view::npos && equals > 0;
}

bool IsReservedName(std::string_view name) {
  return name.starts_with('_') && !IsPartitionName(name);
}

std::optional<std::string_view> FindReservedName(std::string_view argument, std::string_view path) {
  for (const std::string_view name : NamesIn(path)) {
    const auto asks_for_it = [&](std::string_view wildcard) {
      return wildcard == name ||
             (wildcard.starts_with('_') &&
              ::fnmatch(std::string(wildcard).c_str(), std::string(name).c_str(), 0) == 0);
    };
    if (IsReservedName(name) && std::ranges::none_of(NamesIn(argument), asks_for_it)) return name;
  }
  return std::nullopt;
}

std::string_view LastName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string FolderOf(std::string_view path) {
  return std::string(path.substr(0, path.rfind('/') + 1));
}

std::vector<std::string_view> NamesIn(std::string_view path) {
  std::vector<std::string_view> names = arrow::internal::SplitString(path, '/');
  std::erase(names, std::string_view());
  return names;
}

bool HasWildcard(std::string_view text) {
  return text.find_first_of("*?[") != std::string_view::npos;
}

GlobParts SplitGlob(std::string_view pattern) {
  GlobParts parts;
  for (const std::string_view name : NamesIn(pattern)) {
    if (parts.names.empty() && !HasWildcard(name)) {
      parts.prefix.append(name).push_back('/');
    } else {
      parts.names.emplace_back(name);
    }
  }
  // A final slash asks for folders only.
  if (!parts.names.empty() && pattern.ends_with('/')) parts.names.emplace_back("*");
  return parts;
}

std::string PathBelow(std::string_view argument, std::string_view path) {
  const std::vector<std::string_view> start = NamesIn(argument);
  const std::vector<std::string_view> names = NamesIn(path);
  if (names.empty()) return "";
  std::vector<std::string_view> below;
  const auto first = std::min(std::ranges::mismatch(start, names).in2, names.end() - 1);
  for (const std::string_view name : std::span(first, names.end())) {
    if (name == ".." && !below.empty()) below.pop_back();
    if (name != ".." && name != ".") below.push_back(name);
  }
  return arrow::internal::JoinStrings(below, "/");
}

bool InNaturalOrder(std::string_view left, std::string_view right) {
  const std::strong_ordering order = CompareNaturally(left, right);
  return std::is_eq(order) ? left < right : std::is_lt(order);
}

}  // namespace broadhead::fs
