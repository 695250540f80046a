#include "sink/rejects_file.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/buffer.h>
#include <arrow/filesystem/filesystem.h>
#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <arrow/table_builder.h>
#include <arrow/util/utf8.h>

#include "broadhead/option_names.h"
#include "broadhead/text.h"
#include "sink/destinations/encoding.h"

namespace broadhead::sink {
namespace {

enum Key { kSource, kLine, kColumn, kOffset, kField, kReason, kAction, kRecord, kRecordBase64 };

/// In the order of Key.
std::shared_ptr<arrow::Schema> LineSchema() {
  const auto& text = arrow::large_utf8();
  return arrow::schema({{"source", text},
                        {"line", arrow::int64()},
                        {"column", arrow::int64()},
                        {"offset", arrow::int64()},
                        {"field", text},
                        {"reason", text},
                        {"action", text},
                        {"record", text},
                        {"record_base64", arrow::large_binary()}});
}

class RejectLines final : public RejectsFile {
 public:
  /// Lines are held back until they have about `most_held` bytes.
  RejectLines(std::shared_ptr<fs::OutputFile> file, std::unique_ptr<Encoder> encoder,
              std::unique_ptr<Writer> writer, std::unique_ptr<arrow::RecordBatchBuilder> lines,
              size_t most_held)
      : file_(std::move(file)),
        encoder_(std::move(encoder)),
        writer_(std::move(writer)),
        lines_(std::move(lines)),
        most_held_(most_held) {}

  arrow::Status Add(const json::Reject& reject) override {
    const DataError& error = reject.error;
    const bool is_text = arrow::util::ValidateUTF8(reject.bytes);
    ARROW_RETURN_NOT_OK(AddText(kSource, error.place.source));
    ARROW_RETURN_NOT_OK(AddNumber(kLine, error.place.line));
    ARROW_RETURN_NOT_OK(AddNumber(kColumn, error.place.column));
    ARROW_RETURN_NOT_OK(AddNumber(kOffset, error.place.offset));
    ARROW_RETURN_NOT_OK(error.path.empty() ? AddNull(kField) : AddText(kField, error.path));
    ARROW_RETURN_NOT_OK(AddText(kReason, RespellOptions(error.reason, SpellAsFlag)));
    ARROW_RETURN_NOT_OK(AddBytes(kAction, reject.row_kept ? "nulled" : "skipped"));
    ARROW_RETURN_NOT_OK(AddBytes(is_text ? kRecord : kRecordBase64, reject.bytes));
    ARROW_RETURN_NOT_OK(AddNull(is_text ? kRecordBase64 : kRecord));
    return held_ >= most_held_ ? Flush() : arrow::Status::OK();
  }

  arrow::Status Commit() override {
    ARROW_RETURN_NOT_OK(Flush());
    ARROW_RETURN_NOT_OK(writer_->Finish());
    return file_->Commit();
  }

 private:
  arrow::Status AddNull(Key key) { return lines_->GetField(key)->AppendNull(); }

  arrow::Status AddNumber(Key key, int64_t number) {
    return lines_->GetFieldAs<arrow::Int64Builder>(key)->Append(number);
  }

  arrow::Status AddBytes(Key key, std::string_view bytes) {
    held_ += bytes.size();
    return lines_->GetFieldAs<arrow::LargeBinaryBuilder>(key)->Append(bytes);
  }

  /// A file's name, for one, may be any bytes.
  arrow::Status AddText(Key key, const std::string& text) {
    return AddBytes(key, arrow::util::ValidateUTF8(text) ? text : Printable(text));
  }

  arrow::Status Flush() {
    held_ = 0;
    ARROW_ASSIGN_OR_RAISE(const auto batch, lines_->Flush());
    if (batch->num_rows() == 0) return arrow::Status::OK();
    ARROW_ASSIGN_OR_RAISE(const EncodedBatch text, encoder_->Encode(batch));
    return writer_->Write(text);
  }

  std::shared_ptr<fs::OutputFile> file_;
  std::unique_ptr<Encoder> encoder_;
  std::unique_ptr<Writer> writer_;
  std::unique_ptr<arrow::RecordBatchBuilder> lines_;
  size_t most_held_;
  size_t held_ = 0;
};

/// Null if there is no file.
arrow::Result<std::shared_ptr<arrow::io::InputStream>> OpenExisting(const fs::OutputPlace& place) {
  if (!place.remote) {
    if (!place.existing) return nullptr;
    return arrow::io::ReadableFile::Open(place.path);
  }
  const fs::Location& object = *place.remote;
  ARROW_ASSIGN_OR_RAISE(const arrow::fs::FileInfo info,
                        object.Explain("read", object.file_system().GetFileInfo(object.path())));
  if (!info.IsFile()) return nullptr;
  return object.Explain("read", object.file_system().OpenInputStream(info));
}

/// Compressed bytes too, since more members or frames may follow them.
arrow::Status CopyExisting(const fs::OutputPlace& place, bool is_compressed, fs::OutputFile& file) {
  constexpr int64_t kPieceBytes = 8 << 20;
  ARROW_ASSIGN_OR_RAISE(const auto existing, OpenExisting(place));
  bool ends_line = true;
  while (existing != nullptr) {
    ARROW_ASSIGN_OR_RAISE(const auto piece, existing->Read(kPieceBytes));
    if (piece->size() == 0) break;
    ARROW_RETURN_NOT_OK(file.Write(piece));
    ends_line = std::string_view(*piece).ends_with('\n');
  }
  // An editor may have dropped the last line end.
  return ends_line || is_compressed ? arrow::Status::OK() : file.Write("\n");
}

}  // namespace

arrow::Result<std::unique_ptr<RejectsFile>> RejectsFile::Open(const fs::OutputPlace& place,
                                                              bool appends,
                                                              const arrow::StopToken& stop_token,
                                                              arrow::MemoryPool* pool) {
  constexpr size_t kHeldForAFile = size_t{256} << 10;
  arrow::util::InitializeUTF8();
  const Format& format = *std::ranges::find(kFormats, OutputFormat::kJsonLines, &Format::id);
  SinkSetup setup = {LineSchema(), {}, nullptr, pool};
  setup.options.path = place.name;
  ARROW_ASSIGN_OR_RAISE(setup.options.compression, NamedCompression(setup.options, format));
  ARROW_ASSIGN_OR_RAISE(auto encoder, MakeEncoder(format, setup));
  ARROW_ASSIGN_OR_RAISE(auto file, fs::OutputFile::Open(place, stop_token));
  if (appends && place.is_staged())
    ARROW_RETURN_NOT_OK(CopyExisting(place, IsCompressedText(format, setup.options), *file));
  ARROW_ASSIGN_OR_RAISE(auto writer, encoder->Open(file));
  ARROW_ASSIGN_OR_RAISE(auto lines, arrow::RecordBatchBuilder::Make(setup.schema, pool));
  return std::make_unique<RejectLines>(std::move(file), std::move(encoder), std::move(writer),
                                       std::move(lines), place.is_staged() ? kHeldForAFile : 0);
}

}  // namespace broadhead::sink
