#include "sink/lake/file_names.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <utility>

#include <arrow/util/string.h>

#include "base/ascii.h"
#include "broadhead/error.h"
#include "broadhead/text.h"
#include "fs/output/runs.h"

namespace broadhead::sink {
namespace {

/// Other endings may be all that tells inputs apart, as in app.log.1 and app.log.2.
constexpr std::array<std::string_view, 15> kEndingsToDrop = {
    ".gz",     ".zst",     ".zstd", ".bz2",   ".lz4",    ".xz",      ".json", ".jsonl",
    ".ndjson", ".parquet", ".pq",   ".arrow", ".arrows", ".feather", ".ipc"};

constexpr size_t kPartDigits = 5;

std::string WithoutEndings(std::filesystem::path path) {
  while (std::ranges::count(kEndingsToDrop,
                            arrow::internal::AsciiToLower(path.extension().string())) > 0) {
    path.replace_extension();
  }
  return path;
}

/// The indices of two paths that are equal, or of which the first is a folder of the second.
std::optional<std::pair<size_t, size_t>> FindCollision(const std::vector<std::string>& paths) {
  std::map<std::string_view, size_t> seen;
  for (size_t i = 0; i < paths.size(); ++i) {
    const auto [first, is_new] = seen.emplace(paths[i], i);
    if (!is_new) return std::pair(first->second, i);
  }
  for (size_t i = 0; i < paths.size(); ++i) {
    const std::string folder = paths[i] + "/";
    const auto inner = seen.lower_bound(folder);
    if (inner != seen.end() && inner->first.starts_with(folder)) return std::pair(i, inner->second);
  }
  return std::nullopt;
}

// Each of these two gives the end of `name` from its last dot on, if that is what it looks for.

std::string_view PartSuffix(std::string_view name) {
  const std::string_view last = name.substr(std::min(name.rfind('.'), name.size()));
  const bool is_part = last.starts_with(kPartMark) &&
                       last.size() >= kPartMark.size() + kPartDigits &&
                       std::ranges::all_of(last.substr(kPartMark.size()), IsDigit);
  return is_part ? last : "";
}

std::string_view RunSuffix(std::string_view name) {
  const size_t dot = name.rfind('.');
  return dot != std::string_view::npos && fs::IsRunId(name.substr(dot + 1)) ? name.substr(dot) : "";
}

std::string StemOf(const fs::Input& input) {
  std::string stem = WithoutEndings(input.relative_path());
  // The file of a.part-00001.jsonl must not pass for one of a.jsonl, and be replaced along with it.
  const size_t suffix = PartSuffix(stem).size() + RunSuffix(stem).size();
  if (suffix > 0) stem[stem.size() - suffix] = '_';
  return stem;
}

}  // namespace

arrow::Result<std::vector<std::string>> StemsOfInputs(std::span<const fs::Input> inputs,
                                                      const fs::Folder& folder,
                                                      const std::string& ending) {
  std::vector<std::string> stems;
  std::vector<std::string> names;
  for (const fs::Input& input : inputs) {
    stems.push_back(StemOf(input));
    names.push_back(stems.back() + ending);
  }
  if (const auto pair = FindCollision(names)) {
    return AsUsageError(arrow::Status::Invalid(
        Printable(inputs[pair->first].name()), " and ", Printable(inputs[pair->second].name()),
        " would both be written to ", folder.NameOf(names[pair->first]),
        ". Name a folder above them as the input, rename one, or write all to one file"));
  }
  return stems;
}

std::string FileName(std::string_view stem, std::string_view run, std::optional<int64_t> part,
                     std::string_view ending) {
  std::string name(stem);
  if (!run.empty()) name.append(".").append(run);
  if (part) {
    const std::string digits = std::to_string(*part);
    name.append(kPartMark).append(kPartDigits - std::min(kPartDigits, digits.size()), '0');
    name.append(digits);
  }
  return name.append(ending);
}

std::optional<StemMatch> StemOfFile(std::string_view name, std::string_view ending) {
  if (!name.ends_with(ending)) return std::nullopt;
  name.remove_suffix(ending.size());
  name.remove_suffix(PartSuffix(name).size());
  const std::string_view run = RunSuffix(name);
  return StemMatch{name.substr(0, name.size() - run.size()), !run.empty()};
}

}  // namespace broadhead::sink
