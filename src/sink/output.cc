#include "sink/output.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include <arrow/util/thread_pool.h>

#include "base/options.h"
#include "broadhead/error.h"
#include "sink/codec.h"
#include "sink/destinations/encoding.h"

namespace broadhead::sink {
namespace {

/// Each file of a folder, and each new start, would say the same again.
NoticeHandler OnceEach(NoticeHandler on_notice) {
  return [tell = std::move(on_notice),
          told = std::make_shared<std::set<std::string>>()](const std::string& notice) {
    if (tell && told->insert(notice).second) tell(notice);
  };
}

/// One of the options that only a folder takes, if any is set.
std::optional<Option> FolderOptionOf(const OutputOptions& options) {
  if (!options.partition_by.empty()) return Option::kPartitionBy;
  if (options.max_file_bytes) return Option::kMaxFileBytes;
  if (options.append) return Option::kAppend;
  if (options.skip_existing) return Option::kSkipExisting;
  return std::nullopt;
}

arrow::Status CheckFolderOptions(const OutputOptions& options, const fs::Dataset& dataset) {
  if (const int64_t bytes = options.max_file_bytes.value_or(1); bytes < 1) {
    return arrow::Status::Invalid(Mention(Option::kMaxFileBytes), " is ", bytes, ", below 1");
  }
  if (options.overwrite && (options.append || options.skip_existing)) {
    return arrow::Status::Invalid(Mention(Option::kOverwrite),
                                  " replaces the files that exist, and ",
                                  Mention(options.append ? Option::kAppend : Option::kSkipExisting),
                                  " keeps them. Give only one of the two");
  }
  for (const std::string& name : options.partition_by) {
    if (name.empty()) {
      return arrow::Status::Invalid(Mention(Option::kPartitionBy),
                                    " has an empty name. Name a column, or leave the option out");
    }
    if (std::ranges::count(options.partition_by, name) > 1) {
      return arrow::Status::Invalid(Mention(Option::kPartitionBy), " has ", Printable(name),
                                    " twice. Name each column once");
    }
  }
  if (!dataset.inputs.empty() || !dataset.skipped.empty()) return arrow::Status::OK();
  if (options.skip_existing) {
    return arrow::Status::Invalid(Mention(Option::kSkipExisting),
                                  " leaves out input files, and these rows come from none. Give ",
                                  Mention(Option::kAppend), " or ", Mention(Option::kOverwrite));
  }
  if (FolderOptionOf(options)) return arrow::Status::OK();
  return arrow::Status::Invalid(
      "cannot write to the folder ", Printable(WithoutSecrets(options.path)),
      ": there is no input to name a file after. Name a file, or give ", Mention(Option::kAppend));
}

}  // namespace

arrow::Result<Output> Output::Open(OutputOptions options, fs::Dataset& dataset,
                                   const ReadOptions& read, arrow::MemoryPool* pool) {
  if (options.row_group_bytes < 1) {
    return AsUsageError(
        arrow::Status::Invalid("row_group_bytes is ", options.row_group_bytes, ", below 1"));
  }
  options.path = fs::WithoutFileScheme(options.path);
  Output output;
  output.setup_ = {.schema = nullptr,
                   .options = std::move(options),
                   .on_notice = OnceEach(read.on_notice),
                   .pool = pool,
                   .threads = read.threads > 0 ? read.threads : arrow::GetCpuThreadPoolCapacity(),
                   .rows_trickle = dataset.has_pipe(),
                   .stop_token = read.stop_token};
  ARROW_RETURN_NOT_OK(output.is_folder() ? output.OpenFolder(dataset, read)
                                         : output.OpenFile(dataset, read));
  return output;
}

arrow::Status Output::OpenFile(const fs::Dataset& dataset, const ReadOptions& read) {
  const OutputOptions& options = setup_.options;
  if (const std::optional<Option> option = FolderOptionOf(options)) {
    return AsUsageError(
        arrow::Status::Invalid(Mention(*option), " needs a folder as the output. Give ",
                               Mention(Option::kOutput, "DIR/"), ", with the slash"));
  }
  ARROW_ASSIGN_OR_RAISE(const auto named, NamedFormat(options));
  ARROW_RETURN_NOT_OK(SetFormat(named.value_or(OutputFormat::kJsonLines)));
  ARROW_ASSIGN_OR_RAISE(destination_, OpenSingleFile(options, dataset, read));
  setup_.terminal_width = destination_->terminal_width();
  if (!setup_.terminal_width) return arrow::Status::OK();
  if (format_->is_binary || IsCompressedText(*format_, options)) {
    return AsUsageError(
        arrow::Status::Invalid(format_->is_binary ? "Parquet and Arrow are" : "compressed text is",
                               " not for a terminal. Name a file with ", Mention(Option::kOutput),
                               ", or redirect the output"));
  }
  return SetFormat(named.value_or(OutputFormat::kTable));
}

arrow::Status Output::OpenFolder(fs::Dataset& dataset, const ReadOptions& read) {
  const OutputOptions& options = setup_.options;
  ARROW_RETURN_NOT_OK(AsUsageError(CheckFolderOptions(options, dataset)));
  ARROW_RETURN_NOT_OK(SetFormat(options.format.value_or(OutputFormat::kParquet)));
  const auto open = options.partition_by.empty() ? OpenFilePerInput : OpenPartitioned;
  return open(options, EndingOfFiles(*format_, options), dataset, read).Value(&destination_);
}

arrow::Status Output::SetFormat(OutputFormat id) {
  format_ = std::ranges::find(kFormats, id, &Format::id);
  if (format_ == kFormats.end()) return arrow::Status::Invalid("unknown output format");
  ARROW_ASSIGN_OR_RAISE(setup_.options.compression, NamedCompression(setup_.options, *format_));
  return ChooseCodec(id, setup_.options).status();
}

bool Output::can_start_again() const {
  return std::ranges::all_of(places(), &fs::OutputPlace::is_staged);
}

bool Output::is_stream() const {
  return std::ranges::any_of(places(), [](const fs::OutputPlace& place) {
    return place.existing && !S_ISREG(place.existing->st_mode);
  });
}

arrow::Result<scan::Stages::Encode> Output::Begin(const std::shared_ptr<arrow::Schema>& schema) {
  setup_.schema = schema;
  return destination_->Begin(*format_, setup_);
}

arrow::Result<scan::Stages::Encode> Output::Extend(const std::shared_ptr<arrow::Schema>& schema) {
  setup_.schema = schema;
  return destination_->Extend(*format_, setup_);
}

}  // namespace broadhead::sink
