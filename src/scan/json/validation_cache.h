// The files whose text a pass has validated, so that later scans of them can skim it.

#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "broadhead/reader.h"
#include "fs/input/input.h"

namespace broadhead {

class ValidationCache {
 public:
  /// Each names a file and a version of it.
  using Stamps = std::vector<std::string>;

  /// Nothing if an input has no versions, as a buffer or a member of an archive, or cannot be read.
  /// What a file gains afterwards is left out of its passes, so the stamps hold for all they read.
  static std::optional<Stamps> StampsOf(std::span<const fs::Input> inputs, int threads);

  void Add(const Stamps& stamps);
  bool HasAll(std::span<const fs::Input> inputs, int threads) const;

 private:
  mutable std::mutex mutex_;
  std::unordered_set<std::string> stamps_;
};

}  // namespace broadhead
