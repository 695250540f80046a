#include "fs/follow/watch.h"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <optional>
#include <set>
#include <utility>

#include "base/ascii.h"
#include "broadhead/text.h"
#include "fs/input/file_names.h"
#include "fs/local/descriptor.h"
#include "fs/local/glob.h"

namespace broadhead::fs {
namespace {

constexpr std::string_view kSeparators = ".-_";

std::string_view Stem(std::string_view name) { return name.substr(0, name.rfind('.')); }

class Surveyor {
 public:
  explicit Surveyor(std::map<std::string, Interest> watched) : watched_(std::move(watched)) {}

  void AddMatches(const std::string& argument, const arrow::StopToken& stop_token) {
    const arrow::Result<std::vector<Match>> matches = Glob(argument, stop_token);
    survey_.failure &= matches.status();
    if (!matches.ok()) return;
    if (struct stat status = {}; matches->empty() && ::stat(argument.c_str(), &status) != 0) {
      survey_.failure &= HasWildcard(argument)
                             ? arrow::Status::IOError("no file matches ", Printable(argument))
                             : SystemError(errno, "read", argument);
    }
    for (const Match& match : *matches) AddMatch(argument, match);
  }

  Survey Finish() && {
    std::map<std::string, Names> folders;
    for (const auto& [path, interest] : watched_) {
      const std::string_view name = LastName(path);
      Names& names = folders[FolderOf(path)];
      names.whole.emplace(name, interest);
      names.stems.insert(Stem(name));
    }
    for (const auto& [folder, names] : folders) {
      for (const std::string& name : ListFolder(folder).ValueOr(std::vector<std::string>())) {
        AddIfNamedAfter(names, folder, name);
      }
    }
    return std::move(survey_);
  }

 private:
  /// Of the watched files in one folder.
  struct Names {
    std::map<std::string_view, Interest> whole;
    std::set<std::string_view> stems;
  };

  void AddMatch(const std::string& argument, const Match& match) {
    const std::string below = PathBelow(argument, match.path);
    const std::optional<std::string_view> reserved = FindReservedName(argument, below);
    const NameKind kind = match.is_chosen && !reserved
                              ? NameKind::kData
                              : ClassifyFileName(reserved.value_or(LastName(below)));
    if (kind == NameKind::kNoData) return;
    Sighting file = {
        .name = match.path,
        .path = match.path,
        .interest = kind == NameKind::kData ? Interest::kAlways : Interest::kIfItIsJson,
        .is_match = true};
    if (::stat(file.path.c_str(), &file.status) != 0) {
      survey_.failure &= SystemError(errno, "read", file.name);
      return;
    }
    if (reserved || kind == NameKind::kLeftover || !S_ISREG(file.status.st_mode)) {
      survey_.left_out.push_back(file.name);
      return;
    }
    if (std::error_code error; std::filesystem::is_symlink(file.path, error)) {
      file.path = std::filesystem::canonical(file.path, error);
      if (error) return;
    }
    survey_.has_partitions |= IsPartitionName(FolderOf(below));
    watched_[file.path] = file.interest;
    matched_.emplace(file.path, survey_.files.size());
    survey_.files.push_back(std::move(file));
  }

  void AddIfNamedAfter(const Names& names, const std::string& folder, std::string_view name) {
    Sighting file;
    bool is_related = false;
    for (size_t at = 1; at + 1 < name.size(); ++at) {
      if (kSeparators.find(name[at]) == kSeparators.npos) continue;
      is_related |= names.stems.contains(name.substr(0, at));
      const auto original = names.whole.find(name.substr(0, at));
      if (original == names.whole.end() || !IsDigit(name[at + 1])) continue;
      const NameKind kind = ClassifyFileName(name);
      file.is_rotation = kind == NameKind::kUnknown || kind == NameKind::kData;
      if (file.is_rotation) file.interest = original->second;
    }
    if (!is_related) return;
    file.name = file.path = std::string(folder).append(name);
    if (const auto match = matched_.find(file.path); match != matched_.end()) {
      survey_.files[match->second].is_rotation = file.is_rotation;
    } else if (::stat(file.path.c_str(), &file.status) == 0 && S_ISREG(file.status.st_mode)) {
      survey_.files.push_back(std::move(file));
    }
  }

  std::map<std::string, Interest> watched_;
  /// For the path of each match, its place among the files.
  std::map<std::string, size_t> matched_;
  Survey survey_;
};

}  // namespace

Survey TakeSurvey(const std::vector<std::string>& arguments,
                  std::map<std::string, Interest> earlier, const arrow::StopToken& stop_token) {
  Surveyor surveyor(std::move(earlier));
  for (const std::string& argument : arguments) surveyor.AddMatches(argument, stop_token);
  return std::move(surveyor).Finish();
}

bool IsNamedAfter(std::string_view copy, std::string_view original) {
  copy = LastName(copy);
  original = LastName(original);
  const std::string_view stem = Stem(original);
  return copy != original && copy.starts_with(stem) &&
         copy.find_first_of(kSeparators, stem.size()) == stem.size();
}

}  // namespace broadhead::fs
