// The input of the fuzzers that read JSON: a line of option words, a line of schema text, and then
// the JSON.
//
//   skip strict
//   id: int8, tags: list<string>
//   {"id": 1, "tags": ["a"]}

#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/type_fwd.h>

#include "broadhead/json/options.h"
#include "support/fuzzer.h"

namespace broadhead::fuzz {

struct JsonCase {
  explicit JsonCase(std::string_view input);

  bool Says(std::string_view word) const { return words.find(word) != std::string_view::npos; }

  json::Options Options() const;

  /// Null unless the text is a schema that a decoder takes, with rows of a modest size.
  std::shared_ptr<arrow::Schema> Schema() const;

  std::string_view words;
  std::string_view schema_text;
  std::string_view text;
};

/// Changes an option, a type, a value or a line, or makes a new case. `more_words` are the options
/// that only the calling fuzzer knows.
std::string MutateJsonCase(const std::string& input, Random& random,
                           const std::vector<std::string>& more_words);

/// Schema text for a type, nested up to `depth` levels.
std::string RandomType(Random& random, int depth);

/// Without their LFs.
std::vector<std::string_view> LinesOf(std::string_view text);

/// False if a dictionary may be too small for a large batch, or is one that Arrow cannot join.
bool CanCompareBatches(const arrow::Schema& schema);

/// Whether `type`, or any within it, is one that `matches`.
bool HasType(const arrow::DataType& type, bool (*matches)(const arrow::DataType&));

}  // namespace broadhead::fuzz
