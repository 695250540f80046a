#include "types/text/source.h"

#include <algorithm>

#include "base/display_width.h"
#include "base/utf8.h"
#include "broadhead/error.h"
#include "broadhead/text.h"

namespace broadhead {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr size_t kContextBytes = 44;

/// The start of the character that holds the byte at `offset`.
size_t CharacterStart(std::string_view text, size_t offset) {
  while (offset > 0 && offset < text.size() && IsContinuationByte(text[offset])) --offset;
  return offset;
}

}  // namespace

SourceText::SourceText(std::string_view kind, std::string_view text, Time now)
    : kind_(kind),
      text_(text.starts_with(kByteOrderMark) ? text.substr(kByteOrderMark.size()) : text),
      now_(now) {}

std::string SourceText::Point(Span span, std::string_view message) const {
  int64_t line = 1;
  size_t line_begin = 0;
  for (size_t i = 0; i < span.begin; ++i) {
    if (text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n')) {
      ++line;
      line_begin = i + 1;
    }
  }
  const size_t line_end = std::min(text_.find_first_of("\r\n", span.begin), text_.size());
  const std::string_view before = text({line_begin, span.begin});
  const size_t hidden =
      CharacterStart(before, before.size() - std::min(before.size(), kContextBytes));
  const std::string lead = (hidden > 0 ? "..." : "") + Printable(before.substr(hidden));

  const Place place{.source = kind_,
                    .line = line,
                    .column = static_cast<int64_t>(before.size()) + 1,
                    .offset = static_cast<int64_t>(span.begin)};
  return place.ToString() + ": " + std::string(message) + "\n  " + lead +
         Abridged(text({span.begin, line_end}), kContextBytes) + "\n  " +
         std::string(DisplayWidth(lead), ' ') + "^";
}

arrow::Status SourceText::Error(Span span, std::string_view message) const {
  return AsUsageError(arrow::Status::Invalid(Point(span, message)));
}

std::string Abridged(std::string_view text, size_t max_bytes) {
  if (text.size() <= max_bytes) return Printable(text);
  return Printable(text.substr(0, CharacterStart(text, max_bytes))) + "...";
}

}  // namespace broadhead
