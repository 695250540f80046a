// Guesses from a little text where a record starts. A wrong guess costs time, and never a row.

#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace broadhead::scan {

/// Whether a line that opens with `c` may be the first of a record. The inner lines of one that is
/// pretty-printed usually may not.
constexpr bool MayOpenRecord(char c) {
  return std::string_view(" \t\r\n}],").find(c) == std::string_view::npos;
}

/// The start of the first, or the last, line of `text` that may open a record. `among_items` says
/// that records may be items of an array, where a line after a comma is none at the top level.
std::optional<int64_t> FirstLineCut(std::string_view text, bool among_items);
std::optional<int64_t> LastLineCut(std::string_view text, bool among_items);

/// The first key, with its quotes, of the array of objects that `text` opens with. It is empty if
/// that cannot be told, and there is none if `text` opens with no array.
std::optional<std::string_view> FirstKeyOfItems(std::string_view text);

/// The place after a comma between two objects that seem to be items of the outermost array: the
/// second starts with `first_key`, and their array does not end soon after.
std::optional<int64_t> FindItemCut(std::string_view text, std::string_view first_key);

}  // namespace broadhead::scan
