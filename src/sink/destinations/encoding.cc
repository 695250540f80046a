#include "sink/destinations/encoding.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <string_view>
#include <utility>

#include <arrow/type.h>
#include <arrow/util/string.h>

#include "base/options.h"
#include "broadhead/error.h"
#include "broadhead/text.h"
#include "sink/codec.h"
#include "sink/compressed_text.h"

namespace broadhead::sink {
namespace {

struct CompressionEnding {
  std::string_view text;
  /// Nothing for one that cannot be written.
  std::optional<Compression> compression = std::nullopt;
};

/// The first of each compression is its usual one.
constexpr std::array<CompressionEnding, 9> kCompressionEndings = {{{".gz", Compression::kGzip},
                                                                   {".gzip", Compression::kGzip},
                                                                   {".zst", Compression::kZstd},
                                                                   {".zstd", Compression::kZstd},
                                                                   {".bz2"},
                                                                   {".xz"},
                                                                   {".lz4"},
                                                                   {".br"},
                                                                   {".zip"}}};

std::string LastEnding(const std::filesystem::path& name) {
  return arrow::internal::AsciiToLower(name.extension().string());
}

/// Null if `name` has none.
const CompressionEnding* FindCompressionEnding(const std::string& name) {
  const auto* found =
      std::ranges::find(kCompressionEndings, LastEnding(name), &CompressionEnding::text);
  return found != kCompressionEndings.end() ? found : nullptr;
}

std::string_view EndingFor(std::optional<Compression> compression) {
  return std::ranges::find(kCompressionEndings, compression, &CompressionEnding::compression)->text;
}

std::optional<OutputFormat> FormatWithEnding(const std::string& ending) {
  // The unused places among a format's extensions are empty.
  if (ending.empty()) return std::nullopt;
  for (const Format& format : kFormats) {
    if (std::ranges::count(format.extensions, ending) > 0) return format.id;
  }
  return std::nullopt;
}

}  // namespace

arrow::Result<std::optional<OutputFormat>> NamedFormat(const OutputOptions& options) {
  const std::string name = WithoutSecrets(options.path);
  const std::string ending = FindCompressionEnding(name) != nullptr
                                 ? LastEnding(std::filesystem::path(name).stem())
                                 : LastEnding(name);
  if (options.format || ending.empty()) return options.format;
  if (const auto format = FormatWithEnding(ending)) return format;
  return AsUsageError(
      arrow::Status::Invalid("cannot tell what format to write from the name ", Printable(name),
                             ". End it in .parquet, .arrow, .jsonl, .json, .csv or .tsv, or give ",
                             Mention(Option::kFormat)));
}

arrow::Result<std::optional<Compression>> NamedCompression(const OutputOptions& options,
                                                           const Format& format) {
  const std::string name = WithoutSecrets(options.path);
  const auto refuse = [&](const auto&... reason) {
    return AsUsageError(arrow::Status::Invalid("cannot write ", Printable(name), ": ", reason...));
  };
  const CompressionEnding* ending = FindCompressionEnding(name);
  if (ending == nullptr) {
    // The name of standard output or of a device says nothing of its content.
    if (!IsCompressedText(format, options) || !FormatWithEnding(LastEnding(name)))
      return options.compression;
    return refuse("its name hides that it is compressed. End it in ",
                  EndingFor(options.compression), ", or leave out ", Mention(Option::kCompression));
  }
  if (format.is_binary) {
    return refuse("Parquet and Arrow compress their own content. Leave ", ending->text,
                  " out of the name, and choose a codec with ", Mention(Option::kCompression));
  }
  if (!ending->compression) return refuse("text can be compressed only as .gz or .zst");
  if (options.compression && options.compression != ending->compression) {
    return refuse("its name asks for another compression. Change the name, or leave out ",
                  Mention(Option::kCompression));
  }
  return ending->compression;
}

bool IsCompressedText(const Format& format, const OutputOptions& options) {
  return !format.is_binary &&
         (options.compression == Compression::kGzip || options.compression == Compression::kZstd);
}

std::string EndingOfFiles(const Format& format, const OutputOptions& options) {
  std::string ending(format.extensions[0].empty() ? ".txt" : format.extensions[0]);
  if (IsCompressedText(format, options)) ending += EndingFor(options.compression);
  return ending;
}

EncoderResult MakeEncoder(const Format& format, const SinkSetup& setup) {
  ARROW_ASSIGN_OR_RAISE(auto encoder, format.make_encoder(setup));
  if (!IsCompressedText(format, setup.options)) return encoder;
  ARROW_ASSIGN_OR_RAISE(const CodecChoice codec, ChooseCodec(format.id, setup.options));
  // An array's writer turns the bracket that starts each later batch into a comma.
  const bool edits_first_byte = format.id == OutputFormat::kJsonArray;
  return Compressed(std::move(encoder), edits_first_byte, codec, setup.pool);
}

bool CanAddColumns(const Format& format, const arrow::Schema& from, const arrow::Schema& to) {
  return format.can_add_columns && AddsNullableFields(from, to);
}

}  // namespace broadhead::sink
