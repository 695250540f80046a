#include "io/remote/listing.h"

#include <fnmatch.h>

#include <algorithm>
#include <cerrno>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include <arrow/filesystem/filesystem.h>
#include <arrow/util/string.h>

#include "io/descriptor.h"
#include "io/file_names.h"
#include "io/glob.h"
#include "io/remote/request.h"

namespace broadhead::io {
namespace {

/// What is left of a pattern: a name for each level.
using Names = std::span<const std::string>;

/// In an object store, one name can be both a file and a folder.
struct Node {
  std::optional<int64_t> file_size;
  bool is_folder = false;
  bool is_listed = false;
  std::map<std::string, std::unique_ptr<Node>> children;
};

std::vector<std::string> SplitNames(std::string_view key) {
  std::vector<std::string> names;
  for (const std::string_view name : arrow::internal::SplitString(key, '/')) {
    if (!name.empty()) names.emplace_back(name);
  }
  return names;
}

std::string Join(const std::string& folder, const std::string& name) {
  return folder.empty() ? name : folder + "/" + name;
}

class Walk {
 public:
  Walk(Location pattern, arrow::StopToken stop_token)
      : pattern_(std::move(pattern)), stop_token_(std::move(stop_token)) {}

  /// Finds what `names` match under `key`. With none left, that is all there is.
  arrow::Status Visit(const std::string& key, Node& node, Names names, bool is_chosen) {
    if (node.file_size && names.empty()) {
      ListedObject& found =
          found_.try_emplace(key, ListedObject{pattern_.WithKey(key), *node.file_size})
              .first->second;
      found.is_chosen |= is_chosen;
    }
    if (!node.is_folder) return arrow::Status::OK();
    ARROW_RETURN_NOT_OK(List(key, node, /*deep=*/names.empty() || names.front() == "**"));
    if (names.empty()) return VisitEach(key, node, "*", names);

    const std::string& name = names.front();
    if (name == "**") {
      ARROW_RETURN_NOT_OK(Visit(key, node, names.subspan(1), false));
      return VisitEach(key, node, "*", names);
    }
    const auto literal = node.children.find(name);
    if (literal == node.children.end()) return VisitEach(key, node, name, names.subspan(1));
    return Visit(Join(key, name), *literal->second, names.subspan(1), true);
  }

  std::vector<ListedObject> Finish() && {
    std::vector<ListedObject> objects;
    objects.reserve(found_.size());
    for (auto& [key, object] : found_) objects.push_back(std::move(object));
    std::ranges::sort(objects, InNaturalOrder, [](const ListedObject& it) -> std::string_view {
      return it.location.uri().key;
    });
    return objects;
  }

 private:
  arrow::Status VisitEach(const std::string& key, const Node& folder, const std::string& wildcard,
                          Names rest) {
    for (const auto& [name, child] : folder.children) {
      if (::fnmatch(wildcard.c_str(), name.c_str(), FNM_PERIOD) != 0) continue;
      if (child->is_folder && IsBookkeepingFolder(name)) continue;
      ARROW_RETURN_NOT_OK(Visit(Join(key, name), *child, rest, !wildcard.ends_with('*')));
    }
    return arrow::Status::OK();
  }

  /// A deep listing takes one request for each thousand objects, rather than one for each folder.
  arrow::Status List(const std::string& key, Node& folder, bool deep) const {
    if (std::exchange(folder.is_listed, true)) return arrow::Status::OK();
    const Location location = pattern_.WithKey(key);
    arrow::fs::FileSelector selector;
    selector.base_dir = location.path();
    selector.allow_not_found = true;
    selector.recursive = deep;
    const auto list = [location, selector] { return location.file_system().GetFileInfo(selector); };
    ARROW_ASSIGN_OR_RAISE(const auto entries,
                          location.Explain("list", UnlessStopped(stop_token_, list)));
    const size_t depth = SplitNames(selector.base_dir).size();
    for (const arrow::fs::FileInfo& entry : entries) {
      const std::vector<std::string> names = SplitNames(entry.path());
      Node* node = &folder;
      for (size_t i = depth; i < names.size(); ++i) {
        node->is_folder = true;
        std::unique_ptr<Node>& child = node->children[names[i]];
        if (child == nullptr) child = std::make_unique<Node>();
        node = child.get();
        node->is_listed = deep;
      }
      node->is_folder |= entry.IsDirectory();
      if (entry.IsFile() && node != &folder) node->file_size = entry.size();
    }
    return arrow::Status::OK();
  }

  Location pattern_;
  arrow::StopToken stop_token_;
  std::map<std::string, ListedObject> found_;
};

}  // namespace

arrow::Result<std::vector<ListedObject>> ListObjects(const Location& pattern,
                                                     const arrow::StopToken& stop_token) {
  const std::string& key = pattern.uri().key;
  if (!key.ends_with('/')) {
    const auto look = [pattern] { return pattern.file_system().GetFileInfo(pattern.path()); };
    ARROW_ASSIGN_OR_RAISE(const auto info,
                          pattern.Explain("read", UnlessStopped(stop_token, look)));
    if (info.IsFile()) return std::vector<ListedObject>{{pattern, info.size(), true}};
    if (!info.IsDirectory() && !HasWildcard(key)) {
      return SystemError(ENOENT, "read", pattern.uri().name());
    }
  }

  std::string start;
  std::vector<std::string> names;
  for (std::string& name : SplitNames(key)) {
    if (names.empty() && !HasWildcard(name)) {
      start = Join(start, name);
    } else {
      names.push_back(std::move(name));
    }
  }
  // A final slash asks for folders only.
  if (!names.empty() && key.ends_with('/')) names.emplace_back("*");
  Node top;
  top.is_folder = true;
  Walk walk(pattern, stop_token);
  ARROW_RETURN_NOT_OK(walk.Visit(start, top, names, true));
  return std::move(walk).Finish();
}

}  // namespace broadhead::io
