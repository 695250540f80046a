#include "expr/names.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "broadhead/text.h"
#include "expr/concat.h"

namespace broadhead::expr {
namespace {

/// The distance takes quadratic time, and nobody mistypes a longer name by hand.
constexpr size_t kMaxSuggestedBytes = 100;

char Fold(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// The fewest insertions, deletions, replacements and swaps of neighbours, ignoring case.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> two_back(b.size() + 1);
  std::vector<size_t> previous(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    two_back.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replace = previous[j - 1] + (Fold(a[i - 1]) == Fold(b[j - 1]) ? 0 : 1);
      row[j] = std::min({replace, previous[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && Fold(a[i - 1]) == Fold(b[j - 2]) && Fold(a[i - 2]) == Fold(b[j - 1])) {
        row[j] = std::min(row[j], two_back[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

bool EqualsIgnoringCase(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, Fold, Fold);
}

bool IsNameCharacter(char32_t c) {
  if (c < 0x80) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
  }
  // Other scripts need no quotes, but the spaces, quotes and signs of word processors are no
  // letters.
  const bool sign = c < 0xC0 || (c >= 0x2000 && c <= 0x2BFF) || (c >= 0x3000 && c <= 0x3003);
  return !sign && c != 0xFEFF;
}

std::string QuoteName(std::string_view name) {
  std::string escaped;
  for (const char c : name) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c;
  }
  return Concat("\"", Printable(escaped), "\"");
}

std::string SpellName(std::string_view name) {
  const auto is_plain = [](unsigned char c) { return c < 0x80 && IsNameCharacter(c); };
  const bool bare = !name.empty() && name.front() > '9' && std::ranges::all_of(name, is_plain);
  return bare ? std::string(name) : QuoteName(name);
}

std::optional<std::string_view> ClosestName(std::string_view name,
                                            std::span<const std::string_view> candidates) {
  if (name.size() > kMaxSuggestedBytes) return std::nullopt;
  std::optional<std::string_view> closest;
  size_t too_far = (name.size() + 1) / 3 + 1;
  for (const std::string_view candidate : candidates) {
    if (candidate.size() >= name.size() + too_far) continue;
    const size_t distance = EditDistance(name, candidate);
    if (distance < too_far) {
      closest = candidate;
      too_far = distance;
    }
  }
  return closest;
}

}  // namespace broadhead::expr
