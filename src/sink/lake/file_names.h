// The names of the files in an output folder: STEM[.RUN][.part-NNNNN]ENDING.
//
// The stem stands for an input, as in day=1/a, or for a partition, as in day=1/data. The files of a
// stem are refused, replaced or skipped together.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/result.h>

#include "fs/input/input.h"
#include "fs/output/folder.h"

namespace broadhead::sink {

/// The last name of a stem whose rows come from no one input.
inline constexpr std::string_view kSharedStem = "data";

/// It stands before the number of a part.
inline constexpr std::string_view kPartMark = ".part-";

/// A stem for each input, which depends on that input alone: day=1/a.jsonl.gz below its argument
/// gives day=1/a. It is a usage error if two would get the same file in `folder`.
arrow::Result<std::vector<std::string>> StemsOfInputs(std::span<const fs::Input> inputs,
                                                      const fs::Folder& folder,
                                                      const std::string& ending);

/// `run` may be empty.
std::string FileName(std::string_view stem, std::string_view run, std::optional<int64_t> part,
                     std::string_view ending);

struct StemMatch {
  std::string_view stem;
  /// Whether a run follows the stem in the name.
  bool has_run;
};

/// Nothing if `name` has another ending.
std::optional<StemMatch> StemOfFile(std::string_view name, std::string_view ending);

}  // namespace broadhead::sink
