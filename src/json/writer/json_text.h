// Puts the values of an `arrow.json` column into other JSON.

#pragma once

#include <string_view>

namespace broadhead::json::writer {

/// Copies `json`, but for the white space at its ends and each run of it that has a line end or a
/// tab. Returns the end of the copy.
char* WriteOnOneLine(std::string_view json, char* out);

}  // namespace broadhead::json::writer
