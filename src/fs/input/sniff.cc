#include "fs/input/sniff.h"

#include <array>
#include <string>
#include <string_view>

#include <arrow/util/string.h>

#include "fs/input/file_names.h"

namespace broadhead::fs {
namespace {

/// YAML has such lines too, so the data must be JSON.
bool OpensEvents(std::string_view text) {
  for (size_t line = 0; line < text.size();) {
    const std::string_view rest = text.substr(line);
    if (rest.starts_with("data: {\"") || rest.starts_with("data:{\"")) return true;
    if (!rest.starts_with("event:") && !rest.starts_with("id:") && !rest.starts_with("retry:") &&
        !rest.starts_with(':')) {
      break;
    }
    line = text.find_first_not_of("\r\n", text.find_first_of("\r\n", line));
  }
  return false;
}

/// A rotated one too, such as app.log.1.gz. Other text may only quote some JSON.
bool IsLog(std::string_view path) {
  const std::string name = arrow::internal::AsciiToLower(LastName(path));
  return name.find(".log") != std::string::npos;
}

}  // namespace

arrow::Result<bool> LooksLikeData(Input& input, bool skips_text) {
  const arrow::Result<Content> content = input.content();
  // An unsupported format is invalid; damage is an I/O error.
  if (content.status().IsInvalid()) return false;
  ARROW_RETURN_NOT_OK(content);
  if (*content != Content::kJson) return true;

  // Whitespace, a byte order mark, a record separator and NUL.
  constexpr std::string_view kBlanks(" \t\r\n\xEF\xBB\xBF\x1E\0", 9);
  std::array<char, 16 << 10> buffer{};
  ARROW_ASSIGN_OR_RAISE(const auto stream, input.Open(Input::Pass::kMoreFollow));
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const int64_t count, stream->Read(buffer.size(), buffer.data()));
    if (count == 0) return true;
    const std::string_view piece(buffer.data(), count);
    const size_t first = piece.find_first_not_of(kBlanks);
    if (first == std::string_view::npos) continue;
    return piece[first] == '{' || piece[first] == '[' || OpensEvents(piece.substr(first)) ||
           (skips_text && IsLog(input.name()) && piece.find("\n{\"") != std::string_view::npos);
  }
}

}  // namespace broadhead::fs
