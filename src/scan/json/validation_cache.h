// The files whose text a pass has validated, so that later scans of them can skim it.

#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include <arrow/type_fwd.h>

#include "broadhead/reader.h"
#include "fs/input/input.h"

namespace broadhead {

class ValidationCache {
 public:
  /// Each names a file, a version of it, and how much of that its passes read.
  using Stamps = std::vector<std::string>;

  /// What the text was validated against. It proves nothing under other rules.
  struct Rules {
    std::shared_ptr<arrow::Schema> schema;
    json::Options options;

    bool operator==(const Rules& other) const;
  };

  /// Nothing if an input has no versions, as a buffer or a member of an archive, or cannot be read.
  /// What a file gains afterwards is left out of its passes, so the stamps hold for all they read.
  static std::optional<Stamps> StampsOf(std::span<const fs::Input> inputs, int threads);

  /// Forgets what was validated under other rules.
  void Add(const Stamps& stamps, Rules rules);
  bool HasAll(std::span<const fs::Input> inputs, const Rules& rules, int threads) const;

 private:
  mutable std::mutex mutex_;
  std::optional<Rules> rules_;
  std::unordered_set<std::string> stamps_;
};

}  // namespace broadhead
