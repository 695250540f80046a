// All rows in one file or stream.

#include <cerrno>
#include <filesystem>
#include <tuple>
#include <utility>

#include <arrow/util/io_util.h>

#include "fs/output/new_folders.h"
#include "sink/destinations/destination.h"

namespace broadhead::sink {
namespace {

class SingleFile final : public Destination {
 public:
  explicit SingleFile(arrow::StopToken stop_token) : stop_token_(std::move(stop_token)) {}

  arrow::Status Open(const OutputOptions& options, const fs::Dataset& dataset) {
    const std::string& path = options.path;
    if (options.stream != nullptr) {
      places_.push_back({.name = path, .stream = options.stream});
    } else if (std::error_code ignored;
               path != "-" && std::filesystem::is_directory(path, ignored)) {
      const arrow::Status status = fs::SystemError(EISDIR, "write", path);
      return status.WithMessage(status.message(),
                                ". End its name in / to write a file for each input");
    } else {
      ARROW_RETURN_NOT_OK(folders_.MakeFor(path));
      ARROW_ASSIGN_OR_RAISE(places_.emplace_back(),
                            fs::OutputPlace::Find(path, dataset.WithAllSkipped()));
    }
    return fs::OutputFile::Open(places_[0], stop_token_).Value(&file_);
  }

  std::optional<int> terminal_width() const override { return file_->terminal_width(); }

  EncodeResult Begin(const Format& format, const SinkSetup& setup) override {
    Abandon();
    return Adopt(format, setup);
  }

  EncodeResult Extend(const Format& format, const SinkSetup& setup) override {
    if (writer_ == nullptr) return Adopt(format, setup);
    if (!CanAddColumns(format, *schema_, *setup.schema)) return scan::Stages::Encode();
    const auto narrower = encoder_;  // The writer uses it until it has the next.
    ARROW_ASSIGN_OR_RAISE(scan::Stages::Encode encode, Adopt(format, setup));
    const arrow::Status added = writer_->AddColumns(*encoder_);
    if (!added.ok()) Abandon();
    ARROW_RETURN_NOT_OK(added);
    return encode;
  }

  arrow::Status Write(size_t /*input*/, const EncodedBatch& batch) override {
    ARROW_RETURN_NOT_OK(OpenWriter());
    arrow::Status status = writer_->Write(batch);
    // A reader that leaves, as `head` does, has had some of the altered values.
    if (arrow::internal::ErrnoFromStatus(status) == EPIPE) encoder_->ReportCounts();
    return status;
  }

  arrow::Status Finish() override {
    ARROW_RETURN_NOT_OK(OpenWriter());
    ARROW_RETURN_NOT_OK(writer_->Finish());
    writer_ = nullptr;
    ARROW_RETURN_NOT_OK(file_->Close());
    encoder_->ReportCounts();
    return arrow::Status::OK();
  }

  void Abandon() override {
    if (writer_ == nullptr) return;
    writer_ = nullptr;
    std::ignore = file_->Abort();
  }

  arrow::Status Commit() override {
    ARROW_RETURN_NOT_OK(file_->Commit());
    for (const std::string& folder : folders_.Parents())
      ARROW_RETURN_NOT_OK(fs::SyncFolder(folder));
    return arrow::Status::OK();
  }

 private:
  EncodeResult Adopt(const Format& format, const SinkSetup& setup) {
    ARROW_ASSIGN_OR_RAISE(encoder_, MakeEncoder(format, setup));
    schema_ = setup.schema;
    return [encoder = encoder_](size_t /*input*/, std::shared_ptr<arrow::RecordBatch> rows) {
      return encoder->Encode(std::move(rows));
    };
  }

  arrow::Status OpenWriter() {
    if (writer_ != nullptr) return arrow::Status::OK();
    if (file_->closed()) {
      ARROW_ASSIGN_OR_RAISE(file_, fs::OutputFile::Open(places_[0], stop_token_));
    }
    return encoder_->Open(file_).Value(&writer_);
  }

  arrow::StopToken stop_token_;
  /// It outlives the staging file in it.
  fs::NewFolders folders_;
  std::shared_ptr<fs::OutputFile> file_;
  std::shared_ptr<arrow::Schema> schema_;
  std::shared_ptr<const Encoder> encoder_;
  /// Null until the first rows.
  std::unique_ptr<Writer> writer_;
};

}  // namespace

DestinationResult OpenSingleFile(const OutputOptions& options, const fs::Dataset& dataset,
                                 const ReadOptions& read) {
  auto file = std::make_unique<SingleFile>(read.stop_token);
  ARROW_RETURN_NOT_OK(file->Open(options, dataset));
  return file;
}

}  // namespace broadhead::sink
