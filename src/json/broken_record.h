// Finds where a record with a syntax error ends, and where to report it.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "broadhead/error.h"
#include "broadhead/json/options.h"
#include "json/cursor.h"
#include "json/syntax_error.h"

namespace broadhead::json {

/// The record is at the start of `text`, which grows from call to call until an answer is certain.
/// No answer depends on where the text was cut.
class BrokenRecord {
 public:
  /// The length of a record whose end cannot be told.
  static constexpr int64_t kUnknownLength = -1;

  /// `indentation` is the number of bytes before the record on its line.
  BrokenRecord(const SyntaxError& error, int64_t indentation)
      : error_(error), indentation_(indentation) {}

  /// Nothing if more text is needed.
  std::optional<DataError> Report(std::string_view text, bool is_last, Cursor& cursor,
                                  const Options& options);

  /// How many bytes to drop to reach the next record: its first line, if the input has a record a
  /// line. Nothing if more text is needed.
  std::optional<int64_t> Length(std::string_view text, bool is_last);

 private:
  bool FindLineEnd(std::string_view text);
  bool FindNextLine(std::string_view text);
  bool BeginsAnew(std::string_view text, size_t offset) const;
  bool NeverCloses(std::string_view text);

  SyntaxError error_;
  int64_t indentation_;
  /// Each is as far as its search has come.
  size_t line_end_ = 0;
  size_t next_line_text_ = 0;
};

/// Where junk starts in `after`, the text behind a scalar at the top level; or npos. It shows that
/// the scalar only opens a line of something else, such as `12:00 started`. Looks no further than
/// kErrorLookahead.
size_t FindJunkAfterScalar(std::string_view after);

}  // namespace broadhead::json
