#include "json/writer/json_text.h"

#include <algorithm>

#include "json/writer/digits.h"

namespace broadhead::json::writer {

char* WriteOnOneLine(std::string_view json, char* out) {
  // Valid JSON has bytes below a space only between tokens, so there is no need to follow strings.
  constexpr std::string_view kWhiteSpace = " \t\r\n";
  const auto is_control = [](char c) { return static_cast<uint8_t>(c) < ' '; };
  while (true) {
    json.remove_prefix(std::min(json.find_first_not_of(kWhiteSpace), json.size()));
    const std::string_view line =
        json.substr(0, std::ranges::find_if(json, is_control) - json.begin());
    if (line.empty()) return out;
    out = WriteText(line.substr(0, line.find_last_not_of(' ') + 1), out);
    json.remove_prefix(line.size());
  }
}

}  // namespace broadhead::json::writer
