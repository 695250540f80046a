#include "fs/output/new_folders.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "fs/input/file_names.h"
#include "fs/local/descriptor.h"
#include "fs/local/glob.h"
#include "fs/remote/uri.h"

namespace broadhead::fs {

NewFolders::~NewFolders() {
  for (; !made_.empty(); made_.pop_back()) ::rmdir(made_.back().c_str());
}

arrow::Status NewFolders::MakeFor(const std::filesystem::path& file) {
  std::error_code error;
  if (Uri::Parse(file.native()) || std::filesystem::is_directory(file.parent_path(), error)) {
    return arrow::Status::OK();
  }
  std::filesystem::path folder;
  for (const std::filesystem::path& name : file.parent_path()) {
    folder /= name;
    if (std::filesystem::create_directory(folder, error)) made_.push_back(folder);
    if (error) return SystemError(error.value(), "make the folder", folder.string());
  }
  return arrow::Status::OK();
}

arrow::Result<bool> NewFolders::MakeExactly(const std::string& parent, const std::string& name) {
  const std::string path = parent + name;
  if (exact_.contains(path)) return true;
  if (::mkdir(path.c_str(), 0777) == 0) {
    made_.emplace_back(path);
    exact_.insert(path);
    return true;
  }
  if (errno != EEXIST) return SystemError(errno, "make the folder", path);
  ARROW_ASSIGN_OR_RAISE(const std::vector<std::string> siblings, ListFolder(parent));
  for (const std::string& sibling : siblings) exact_.insert(parent + sibling);
  return exact_.contains(path);
}

std::vector<std::string> NewFolders::Parents() const {
  std::vector<std::string> parents(made_.size());
  std::ranges::transform(made_, parents.begin(),
                         [](const auto& folder) { return FolderOf(folder.native()); });
  return parents;
}

}  // namespace broadhead::fs
