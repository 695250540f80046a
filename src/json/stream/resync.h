// Finds where reading goes on after a record with a syntax error.
//
// A line that was cut short is followed by good records, and a record of several lines by its own
// insides, which may look just like records:
//
//     {"id": 1, "items": [          {"id": 1, "items": [
//     {"id": 2}                     {"sku": 7},
//     {"id": 3}                     {"sku": 8}
//                                   ], oops}
//
// So the lines are read ahead leniently, by their brackets alone, until they show which it is.
//
// Plain text, such as `[ERROR] bad input: [`, opens brackets by chance. It goes on only through
// indented lines, and through those that the grammar of JSON would ask for.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "json/scan/syntax_error.h"

namespace broadhead::json {

/// The record is at the start of `text`, which grows from call to call until an answer is certain.
/// No answer depends on where the text was cut.
class Resync {
 public:
  /// The length of a record whose end cannot be told.
  static constexpr int64_t kUnknownLength = -1;

  /// After this many lines that each look like a record, a broken one before them is over.
  static constexpr int kLookaheadLines = 16;

  /// What is known of the record before it is read.
  struct Start {
    /// Of its first line.
    int64_t indentation = 0;
    /// If a record separator stands before it, the next one ends it.
    bool has_separator = false;
    /// Whether the input promises a line for each record.
    bool expects_lines = false;
  };

  Resync(const SyntaxError& error, Start start, int64_t max_record_bytes);

  /// How many bytes to drop to reach the next record. Nothing if more text is needed.
  std::optional<int64_t> Length(std::string_view text, bool is_last);

  /// Whether the byte at `offset` opens a line in a way that the inside of a pretty-printed record
  /// does not.
  bool BeginsAnew(std::string_view text, size_t offset) const;

 private:
  bool OpensAsPlainText(std::string_view text) const;
  bool IsIndented(std::string_view text, size_t offset) const;
  std::optional<int64_t> EndBefore(std::string_view text, size_t next_line) const;
  void PassLine(std::string_view text, size_t start, size_t end);
  void PassBrackets(std::string_view line);
  bool IsClosed() const;
  bool AwaitsValue() const;
  int64_t LengthIfNeverClosed() const;

  SyntaxError error_;
  Start start_;
  /// No line that ends past this offset is looked at.
  size_t reach_;

  /// The ends of the first line and of the last that was passed; 0 before the first.
  size_t first_end_ = 0;
  size_t passed_end_ = 0;
  /// For plain text, the end of the last line that looked like a part of it; else 0.
  size_t plain_end_ = 0;
  /// How far the searches for the next line's start and end have come.
  size_t next_start_ = 0;
  size_t next_end_ = 0;

  /// The brackets that are open; true for that of an array.
  std::vector<bool> open_;
  bool in_string_ = false;
  char last_character_ = '\0';

  /// Whether a line has shown itself to be the record's inside, and whether by its indentation.
  bool spans_lines_ = false;
  bool is_indented_ = false;
  /// How many lines after the first were whole values.
  int whole_lines_ = 0;
  int lines_since_inside_ = 0;
};

}  // namespace broadhead::json
