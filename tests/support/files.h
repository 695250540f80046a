// A folder that lasts as long as a test.

#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace broadhead::test {

class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  std::string Path(std::string_view name) const { return path_ / name; }

  /// Returns the file's path.
  std::string Write(std::string_view name, std::string_view contents) const;
  std::string Read(std::string_view name) const;

  /// Sorted, hidden files included.
  std::vector<std::string> Names() const;

 private:
  std::filesystem::path path_;
};

}  // namespace broadhead::test
