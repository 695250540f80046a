#include "io/codecs/format.h"

#include <algorithm>

namespace broadhead::io {
namespace {

using namespace std::string_view_literals;
using enum Format::Kind;

constexpr Format kPlainText = {kText, "text"};
constexpr Format kLittle = {kUtf16Little, "UTF-16"};
constexpr Format kBig = {kUtf16Big, "UTF-16"};
constexpr Format kUtf32 = {kUnsupported, "UTF-32 text",
                           "pipe it through `iconv -f UTF-32 -t UTF-8`"};
constexpr Format kZip = {kUnsupported, "a zip archive", "unpack it, or pipe it from `unzip -p`"};
constexpr Format kZlib = {kUnsupported, "a bare zlib stream", "pipe it through `pigz -dz`"};
constexpr std::string_view kConvert = "convert it to JSON, Parquet or Arrow";

struct Signature {
  std::string_view magic;
  Format format;
};

/// Of two that start alike, the longer comes first.
constexpr Signature kSignatures[] = {
    {"\x1F\x8B", {kGzip, "gzip"}},
    {"\x28\xB5\x2F\xFD", {kZstd, "zstd"}},
    {"BZh", {kBzip2, "bzip2"}},
    {"\x04\x22\x4D\x18", {kLz4, "lz4"}},
    {"PAR1", {kParquet, "Parquet"}},
    {"PARE", {kParquet, "Parquet"}},
    {"ARROW1", {kArrowFile, "Arrow"}},
    {"\xFF\xFF\xFF\xFF", {kArrowStream, "Arrow"}},
    {"\xFF\xFE\0\0"sv, kUtf32},
    {"\0\0\xFE\xFF"sv, kUtf32},
    {"\xFF\xFE", kLittle},
    {"\xFE\xFF", kBig},
    {"PK\3\4", kZip},
    {"PK\5\6", kZip},
    {"\x78\x01", kZlib},
    {"\x78\x9C", kZlib},
    {"\x78\xDA", kZlib},
    {"\3757zXZ\0"sv, {kUnsupported, "compressed with xz", "pipe it through `xz -dc`"}},
    {"LZIP\1", {kUnsupported, "compressed with lzip", "pipe it through `lzip -dc`"}},
    {"\x89LZO", {kUnsupported, "compressed with lzop", "pipe it through `lzop -dc`"}},
    {"\x1F\x9D", {kUnsupported, "a .Z file", "pipe it through `gzip -dc`"}},
    {"\x02\x21\x4C\x18", {kUnsupported, "in lz4's legacy format", "pipe it through `lz4 -dc`"}},
    {"\xFF\6\0\0sNaPpY"sv, {kUnsupported, "compressed with Snappy", "decompress it first"}},
    {"7z\xBC\xAF\x27\x1C", {kUnsupported, "a 7z archive", "unpack it first"}},
    {"Rar!\x1A\7", {kUnsupported, "a RAR archive", "unpack it first"}},
    {"Obj\1", {kUnsupported, "an Avro file", kConvert}},
    {"FEA1", {kUnsupported, "a version 1 Feather file", kConvert}},
    {"SQLite format 3\0"sv, {kUnsupported, "an SQLite database", kConvert}},
};

bool IsTar(std::string_view start) {
  // A NUL ends the name of the first member, and no text has one.
  return start.size() == kBytesToIdentify && start.ends_with("ustar") && start[99] == '\0';
}

bool IsSkippableFrame(std::string_view start) {
  return start.size() >= 4 && (start[0] & 0xF0) == 0x50 && start.substr(1, 3) == "\x2A\x4D\x18";
}

bool IsPlainAscii(char c) { return (c >= ' ' && c <= '~') || c == '\t' || c == '\n' || c == '\r'; }

/// Whether the unit of `width` bytes that is `index`th in `text` has ASCII at `low`, and else
/// zeros.
bool IsAsciiUnit(std::string_view text, size_t index, size_t width, size_t low) {
  if (text.size() < (index + 1) * width) return false;
  const std::string_view unit = text.substr(index * width, width);
  return IsPlainAscii(unit[low]) && std::ranges::count(unit, '\0') == std::ssize(unit) - 1;
}

/// JSON starts with two ASCII characters, unless it starts with a string or is one digit. Asking
/// for both keeps UTF-8 with a stray NUL from being taken for UTF-16.
bool IsUnmarkedUtf16(std::string_view start, size_t low) {
  if (!IsAsciiUnit(start, 0, 2, low)) return false;
  if (start.size() < 4 || IsAsciiUnit(start, 1, 2, low)) return true;
  return start[low] == '"' && start.substr(2, 2) != "\0\0"sv;
}

/// Whether `start` is clearly no header of a binary format.
bool OpensText(std::string_view start) {
  if (start.size() < 2 || start.find('\0') != std::string_view::npos) return false;
  return start[0] == '{' || start[0] == '[' ||
         start.find_first_of("\n\r") != std::string_view::npos;
}

}  // namespace

std::optional<Format> Identify(std::string_view start, bool ended) {
  start = start.substr(0, kBytesToIdentify);
  const bool complete = ended || start.size() == kBytesToIdentify;
  if (IsTar(start)) {
    return Format{kUnsupported, "a tar archive", "unpack it, or pipe it from `tar -xOf`"};
  }
  for (const auto& [magic, format] : kSignatures) {
    if (start.starts_with(magic)) return format;
    if (!complete && magic.starts_with(start)) return std::nullopt;
  }
  if (IsSkippableFrame(start)) return Format{kSkippableFrame, "compressed"};
  if (complete || start.size() >= 4) {
    if (IsUnmarkedUtf16(start, 0)) return kLittle;
    if (IsUnmarkedUtf16(start, 1)) return kBig;
  }
  if (!complete) return OpensText(start) ? std::optional(kPlainText) : std::nullopt;
  return IsAsciiUnit(start, 0, 4, 0) || IsAsciiUnit(start, 0, 4, 3) ? kUtf32 : kPlainText;
}

}  // namespace broadhead::io
