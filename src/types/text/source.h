// The text of an expression or a schema, and errors that point into it.

#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

#include <arrow/status.h>

namespace broadhead {

/// The bytes from `begin` up to `end` of a SourceText.
struct Span {
  size_t begin = 0;
  size_t end = 0;
};

class SourceText {
 public:
  using Time = std::chrono::system_clock::time_point;

  /// `kind` opens each error: "schema", "expression". A byte order mark is dropped from `text`.
  SourceText(std::string_view kind, std::string_view text,
             Time now = std::chrono::system_clock::now());

  std::string_view text() const { return text_; }
  std::string_view text(Span span) const {
    return text().substr(span.begin, span.end - span.begin);
  }

  /// What `now()` gives, however often the text is bound.
  Time now() const { return now_; }

  /// `message` after the line and column of `span`, and over an excerpt with a caret.
  std::string Point(Span span, std::string_view message) const;

  /// Whether `message` came from Point.
  bool PointsHere(std::string_view message) const { return message.starts_with(kind_ + ", line "); }

  /// A usage error that says what Point does.
  arrow::Status Error(Span span, std::string_view message) const;

 private:
  std::string kind_;
  std::string text_;
  Time now_;
};

/// A user's `text`, made printable and cut to a length that suits a message.
std::string Abridged(std::string_view text, size_t max_bytes = 60);

}  // namespace broadhead
