// For front ends: the words for an option's choices, and options in messages under the names that
// the front end's own users know.
//
// An error, a notice or a DataError's reason mentions an option as its C++ member, in backquotes:
// `json::Options::max_depth`, `json::Options::framing = kArray`, `OutputOptions::path = "out/"`.

#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "broadhead/export.h"
#include "broadhead/json/options.h"
#include "broadhead/output.h"

namespace broadhead {

/// A value of an option, and the word that chooses it in every front end.
template <typename Enum>
struct Choice {
  std::string_view word;
  Enum value;
};

inline constexpr Choice<OutputFormat> kFormatChoices[] = {
    {"parquet", OutputFormat::kParquet},
    {"arrow", OutputFormat::kArrowFile},
    {"arrows", OutputFormat::kArrowStream},
    {"jsonl", OutputFormat::kJsonLines},
    {"json", OutputFormat::kJsonArray},
    {"csv", OutputFormat::kCsv},
    {"tsv", OutputFormat::kTsv},
    {"table", OutputFormat::kTable},
};

inline constexpr Choice<Compression> kCompressionChoices[] = {
    {"zstd", Compression::kZstd},     {"lz4", Compression::kLz4},
    {"snappy", Compression::kSnappy}, {"gzip", Compression::kGzip},
    {"brotli", Compression::kBrotli}, {"none", Compression::kNone},
};

inline constexpr Choice<json::Framing> kFramingChoices[] = {
    {"records", json::Framing::kRecords},
    {"array", json::Framing::kArray},
    {"keyed", json::Framing::kKeyed},
    {"events", json::Framing::kEvents},
};

inline constexpr Choice<json::OnBadRow> kOnBadRowChoices[] = {
    {"fail", json::OnBadRow::kFail},
    {"skip", json::OnBadRow::kSkip},
    {"null", json::OnBadRow::kNull},
};

inline constexpr Choice<json::InvalidText> kInvalidTextChoices[] = {
    {"error", json::InvalidText::kError},
    {"replace", json::InvalidText::kReplace},
};

inline constexpr Choice<json::MixedType> kMixedChoices[] = {
    {"json", json::MixedType::kJson},
    {"string", json::MixedType::kString},
};

inline constexpr Choice<json::BinaryEncoding> kBinaryChoices[] = {
    {"base64", json::BinaryEncoding::kBase64},
    {"hex", json::BinaryEncoding::kHex},
};

/// Spells one mention. `name` is the same in every front end, such as "on_bad_row". `value` is a
/// choice such as "skip", or the user's own text; it is empty if the mention has none.
using OptionSpeller = std::function<std::string(std::string_view name, std::string_view value)>;

/// `text` with each mention of an option replaced by what `spell` returns for it.
BROADHEAD_EXPORT std::string RespellOptions(std::string_view text, const OptionSpeller& spell);

/// The spelling of the command, which a rejects file has too, whoever writes it.
BROADHEAD_EXPORT std::string SpellAsFlag(std::string_view name, std::string_view value);

}  // namespace broadhead
