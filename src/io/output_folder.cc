#include "io/output_folder.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include <arrow/util/string.h>

#include "broadhead/error.h"
#include "broadhead/text.h"
#include "io/remote/object.h"

namespace broadhead::io {
namespace {

namespace fs = std::filesystem;

/// Other endings may be all that tells inputs apart, as in app.log.1 and app.log.2.
constexpr std::array<std::string_view, 14> kEndingsToDrop = {
    ".gz",     ".zst",     ".zstd", ".bz2",   ".lz4",    ".json",    ".jsonl",
    ".ndjson", ".parquet", ".pq",   ".arrow", ".arrows", ".feather", ".ipc"};

fs::path WithoutEndings(fs::path path) {
  while (std::ranges::count(kEndingsToDrop,
                            arrow::internal::AsciiToLower(path.extension().string())) > 0) {
    path.replace_extension();
  }
  return path;
}

fs::path CommonFolder(const std::vector<fs::path>& files) {
  fs::path common = files.front().parent_path();
  for (const fs::path& file : files) {
    while (std::ranges::mismatch(common, file.parent_path()).in1 != common.end() &&
           common.has_relative_path()) {
      common = common.parent_path();
    }
  }
  return common;
}

/// The indices of the first two that are equal.
std::optional<std::pair<size_t, size_t>> FindRepeat(const std::vector<fs::path>& paths) {
  std::map<fs::path, size_t> seen;
  for (size_t i = 0; i < paths.size(); ++i) {
    const auto [first, is_new] = seen.emplace(paths[i], i);
    if (!is_new) return std::pair(first->second, i);
  }
  return std::nullopt;
}

}  // namespace

arrow::Result<std::vector<std::string>> PathsInFolder(const std::string& folder,
                                                      std::span<const Input> inputs,
                                                      std::string_view extension) {
  if (inputs.empty()) {
    return AsUsageError(
        arrow::Status::Invalid("cannot write to the folder ", Printable(WithoutSecrets(folder)),
                               ": there is no input to name a file after. Name a file"));
  }
  std::vector<fs::path> sources;
  std::vector<fs::path> names;
  for (const Input& input : inputs) {
    const Object* object = input.object();
    const fs::path path =
        object != nullptr ? fs::path("/") / object->location().path() : fs::path(input.name());
    std::error_code error;
    sources.push_back(WithoutEndings(fs::absolute(path, error).lexically_normal()));
    if (error) return SystemError(error.value(), "find", input.name());
    names.push_back(sources.back().filename());
  }
  if (FindRepeat(names)) {
    const fs::path common = CommonFolder(sources);
    for (size_t i = 0; i < names.size(); ++i) names[i] = sources[i].lexically_relative(common);
  }

  const std::optional<Uri> uri = Uri::Parse(folder);
  std::vector<std::string> paths(names.size());
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string name = names[i].string().append(extension);
    paths[i] = uri ? uri->WithKey(uri->key + name).ToString() : folder + name;
  }
  if (const auto repeat = FindRepeat(names)) {
    return AsUsageError(arrow::Status::Invalid(
        Printable(inputs[repeat->first].name()), " and ", Printable(inputs[repeat->second].name()),
        " would both be written to ", Printable(WithoutSecrets(paths[repeat->first])),
        ". Rename one, or write all to one file"));
  }
  return paths;
}

NewFolders::~NewFolders() {
  for (; !made_.empty(); made_.pop_back()) ::rmdir(made_.back().c_str());
}

arrow::Status NewFolders::MakeFor(const fs::path& file) {
  if (Uri::Parse(file.native())) return arrow::Status::OK();
  fs::path folder;
  for (const fs::path& name : file.parent_path()) {
    std::error_code error;
    folder /= name;
    if (fs::create_directory(folder, error)) made_.push_back(folder);
    if (error) return SystemError(error.value(), "make the folder", folder.string());
  }
  return arrow::Status::OK();
}

}  // namespace broadhead::io
