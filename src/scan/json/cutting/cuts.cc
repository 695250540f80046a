#include "scan/json/cutting/cuts.h"

#include <algorithm>

#include "json/scan/delimiters.h"
#include "json/stream/marks.h"

namespace broadhead::scan {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

bool IsLineCut(std::string_view text, size_t at, bool among_items) {
  if (text[at - 1] != '\n' || !MayOpenRecord(text[at])) return false;
  if (!among_items) return true;
  const size_t before = text.find_last_not_of(json::kWhitespace, at - 1);
  return before != kNowhere && text[before] != ',' && text[before] != '[';
}

// Passes whitespace, and then `c` if it is there.
bool TakePunctuation(std::string_view& text, char c) {
  text.remove_prefix(std::min(text.find_first_not_of(json::kWhitespace), text.size()));
  if (!text.starts_with(c)) return false;
  text.remove_prefix(1);
  return true;
}

}  // namespace

std::optional<int64_t> FirstLineCut(std::string_view text, bool among_items) {
  for (size_t at = text.find('\n'); at < text.size() - 1; at = text.find('\n', at + 1)) {
    if (IsLineCut(text, at + 1, among_items)) return at + 1;
  }
  return std::nullopt;
}

std::optional<int64_t> LastLineCut(std::string_view text, bool among_items) {
  for (int64_t at = std::ssize(text) - 1; at > 0; --at) {
    if (IsLineCut(text, at, among_items)) return at;
  }
  return std::nullopt;
}

std::optional<std::string_view> FirstKeyOfItems(std::string_view text) {
  if (text.starts_with(json::kByteOrderMark)) text.remove_prefix(json::kByteOrderMark.size());
  if (!TakePunctuation(text, '[')) return std::nullopt;
  if (!TakePunctuation(text, '{') || !TakePunctuation(text, '"')) return "";
  const size_t length = text.find('"');
  return length != kNowhere ? std::string_view(text.data() - 1, length + 2) : "";
}

std::optional<int64_t> FindItemCut(std::string_view text, std::string_view first_key) {
  // An inner list mostly ends within this much. The key rules out most of those by itself.
  const size_t look_ahead = first_key.empty() ? 16 << 10 : 2 << 10;
  for (size_t at = text.find('}'); at != kNowhere; at = text.find('}', at + 1)) {
    std::string_view rest = text.substr(at + 1);
    if (!TakePunctuation(rest, ',')) continue;
    const size_t cut = text.size() - rest.size();
    // Inside a string, the quote would have a backslash before it.
    if (!TakePunctuation(rest, '{') || !TakePunctuation(rest, '"')) continue;
    if (!text.substr(text.size() - rest.size() - 1).starts_with(first_key)) continue;
    const size_t end = json::FindClosingBracket(text.substr(cut, look_ahead));
    if (end == kNowhere) return cut;
    at = cut + end;
  }
  return std::nullopt;
}

}  // namespace broadhead::scan
