// What is wrong with text that is not JSON, and how to say it.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "broadhead/json/options.h"
#include "json/scan/delimiters.h"

namespace broadhead::json {

/// What the grammar allows next.
enum class Expect : uint8_t {
  kValue,
  kFirstItem,
  kNextItem,
  kFirstKey,
  kNextKey,
  kColon,
  kAfterItem,
  kAfterMember,
  /// A value outside all brackets.
  kRecord,
  /// The brackets that the framing needs around its records.
  kArrayOfRecords,
  kEnvelope,
};

struct SyntaxError {
  enum class Kind : uint8_t {
    kUnexpected,
    /// The input ends inside the value.
    kCutOff,
    kControlCharacter,
    kBadEscape,
    kLoneSurrogate,
    kInvalidUtf8,
    kTooDeep,
  };

  Kind kind = Kind::kUnexpected;
  Expect expected = Expect::kValue;
  /// From the start of the record.
  int64_t offset = 0;
};

/// Describe and Excerpt look this far past a place at most, and never past the end of its line.
constexpr int64_t kErrorLookahead = 40;

/// Whether `text` reaches as far as they look.
bool HasLookahead(std::string_view text);

/// Names the cause, and the way out if there is one. `text` starts with the record.
std::string Describe(const SyntaxError& error, std::string_view text, const Options& options);

/// The printable text around `offset`, within its line.
std::string Excerpt(std::string_view text, int64_t offset);

/// The printable start of `text`, with "..." if there is more.
std::string Abbreviate(std::string_view text);

}  // namespace broadhead::json
