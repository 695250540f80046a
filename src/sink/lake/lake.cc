#include "sink/lake/lake.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <span>
#include <system_error>
#include <utility>

#include "base/concat.h"
#include "base/options.h"
#include "base/parallel.h"
#include "broadhead/error.h"
#include "broadhead/text.h"
#include "fs/input/file_names.h"
#include "sink/lake/file_names.h"

namespace broadhead::sink {
namespace {

bool LiesIn(const fs::Folder& folder, const fs::Input& input) {
  if (folder.is_remote()) return Printable(input.name()).starts_with(folder.NameOf(""));
  std::error_code error;
  const std::string file = std::filesystem::canonical(input.address(), error);
  const std::string root = std::filesystem::canonical(folder.PathOf(""), error) / "";
  return !root.empty() && file.starts_with(root);
}

/// An output folder below an input folder makes the files of one run the inputs of the next.
arrow::Status RefuseOwnFiles(const fs::Folder& folder, const std::string& ending,
                             std::span<const fs::Input> inputs) {
  for (const fs::Input& input : inputs) {
    if (!input.name().ends_with(ending) || !LiesIn(folder, input)) continue;
    return AsUsageError(arrow::Status::Invalid(
        "cannot add to ", folder.NameOf(""), ": the input ", Printable(input.name()),
        " lies in it, and would have its rows there twice. Move the output away from the inputs, "
        "or choose those by a pattern"));
  }
  return arrow::Status::OK();
}

}  // namespace

arrow::Result<std::unique_ptr<Lake>> Lake::Open(const OutputOptions& options, std::string ending,
                                                fs::Dataset& dataset, const ReadOptions& read) {
  ARROW_ASSIGN_OR_RAISE(fs::Folder folder, fs::Folder::Open(options.path, read.stop_token));
  if (options.append || options.skip_existing)
    ARROW_RETURN_NOT_OK(RefuseOwnFiles(folder, ending, dataset.inputs));
  auto lake = std::make_unique<Lake>(options, std::move(ending), read.on_notice);
  lake->all_inputs_ = dataset.WithAllSkipped();
  if (!lake->has_partitions()) {
    ARROW_ASSIGN_OR_RAISE(lake->stems_, StemsOfInputs(dataset.inputs, folder, lake->ending_));
    if (lake->all_inputs_.empty()) lake->stems_.emplace_back(kSharedStem);
  }
  if (lake->keeps_manifest()) ARROW_RETURN_NOT_OK(lake->IdentifyInputs(dataset.inputs));
  ARROW_ASSIGN_OR_RAISE(lake->transaction_, fs::Transaction::Begin(std::move(folder)));
  ARROW_RETURN_NOT_OK(lake->Start(dataset));
  return lake;
}

Lake::Lake(OutputOptions options, std::string ending, NoticeHandler on_notice)
    : options_(std::move(options)), ending_(std::move(ending)), on_notice_(std::move(on_notice)) {}

arrow::Status Lake::IdentifyInputs(const std::vector<fs::Input>& inputs) {
  sources_.resize(inputs.size());
  return ForEachAtOnce(inputs.size(), [&](size_t i) {
    ARROW_ASSIGN_OR_RAISE(sources_[i], Identify(inputs[i]));
    if (!sources_[i].location.empty() || !options_.skip_existing) return arrow::Status::OK();
    return AsUsageError(arrow::Status::Invalid(
        Mention(Option::kSkipExisting), " cannot tell whether ", Printable(inputs[i].name()),
        " has been written, since it is no file. Save it to a file, or give only ",
        Mention(Option::kAppend)));
  });
}

arrow::Status Lake::Start(fs::Dataset& dataset) {
  if (transaction_->runs_recovered() > 0 && on_notice_) {
    on_notice_("finished an earlier run that was interrupted while it put its files into " +
               folder().NameOf(""));
  }
  ARROW_RETURN_NOT_OK(Survey());
  if (options_.skip_existing) ARROW_RETURN_NOT_OK(SkipWrittenInputs(dataset));
  // New inputs may have rows for the partitions of old ones.
  names_have_run_ = options_.append || !history_.empty();
  for (const std::string& stem : stems_) {
    ARROW_RETURN_NOT_OK(transaction_->new_folders().MakeFor(folder().PathOf(stem)));
    ARROW_ASSIGN_OR_RAISE(places_.emplace_back(),
                          fs::OutputPlace::Find(folder().PathOf(NameOf(stem, 0)), all_inputs_));
  }
  for (const std::string& stem : stems_) ARROW_RETURN_NOT_OK(CheckFree(stem));
  const auto is_replaced = [&](const ExistingFile& it) { return it.name == NameOf(stems_[0], 0); };
  if (stems_.size() == 1 && !keeps_manifest() && !options_.max_file_bytes &&
      std::ranges::all_of(FilesOf(stems_[0]), is_replaced)) {
    transaction_->ExpectOneFile();
  }
  return transaction_->Announce();
}

arrow::Status Lake::Survey() {
  if (options_.append && !options_.skip_existing) return arrow::Status::OK();
  std::set<std::string> folders = {""};
  for (const std::string& stem : stems_) folders.insert(fs::FolderOf(stem));
  ARROW_ASSIGN_OR_RAISE(names_, has_partitions()
                                    ? folder().ListDeep(fs::IsPartitionName)
                                    : folder().List(std::vector(folders.begin(), folders.end())));
  std::ranges::sort(names_);
  existing_.clear();
  for (const std::string& name : names_) {
    if (const std::optional<StemMatch> match = StemOfFile(name, ending_))
      existing_[std::string(match->stem)].push_back({name, match->has_run});
  }
  if (!options_.skip_existing || !keeps_manifest()) return arrow::Status::OK();
  return History::Read(folder(), names_).Value(&history_);
}

arrow::Status Lake::SkipWrittenInputs(fs::Dataset& dataset) {
  const std::vector<fs::Input> inputs = std::exchange(dataset.inputs, {});
  const std::vector<std::string> stems = std::exchange(stems_, {});
  const std::vector<fs::Manifest::Source> sources = std::exchange(sources_, {});
  // Appended files may hold another input of the same name.
  const auto proves_written = [&](const ExistingFile& file) {
    return !options_.append || !file.has_run;
  };
  const History::Group* incomplete = nullptr;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const History::Group* group = nullptr;
    if (keeps_manifest()) {
      ARROW_ASSIGN_OR_RAISE(group, history_.Find(sources[i]));
    }
    if (group != nullptr && !group->lost_files.empty()) incomplete = group;
    if (group != nullptr ||
        (!has_partitions() && std::ranges::any_of(FilesOf(stems[i]), proves_written))) {
      dataset.skipped.push_back(inputs[i]);
      continue;
    }
    dataset.inputs.push_back(inputs[i]);
    if (!has_partitions()) stems_.push_back(stems[i]);
    if (keeps_manifest()) sources_.push_back(sources[i]);
  }

  const int64_t skipped = std::ssize(inputs) - std::ssize(dataset.inputs);
  if (!on_notice_ || skipped == 0) return arrow::Status::OK();
  on_notice_(Concat("skipped ", internal::Counted(skipped, "input"), " that ", folder().NameOf(""),
                    " has already"));
  if (incomplete != nullptr) {
    on_notice_(
        Concat("some files of the skipped inputs have since been deleted or replaced, such as ",
               folder().NameOf(incomplete->lost_files[0]), ". To write their rows again, give ",
               Mention(Option::kOverwrite), " instead of ", Mention(Option::kSkipExisting)));
  }
  return arrow::Status::OK();
}

std::string Lake::NameOf(const std::string& stem, int64_t part) const {
  return FileName(stem, names_have_run_ ? std::string_view(transaction_->run()) : "",
                  options_.max_file_bytes ? std::optional(part) : std::nullopt, ending_);
}

const std::vector<Lake::ExistingFile>& Lake::FilesOf(const std::string& stem) const {
  static const std::vector<ExistingFile> none;
  const auto found = existing_.find(stem);
  return found != existing_.end() ? found->second : none;
}

arrow::Status Lake::CheckFree(const std::string& stem) const {
  if (options_.append) return arrow::Status::OK();
  for (const ExistingFile& file : FilesOf(stem)) {
    if (options_.overwrite) {
      ARROW_RETURN_NOT_OK(fs::OutputPlace::Find(folder().PathOf(file.name), all_inputs_));
    } else if (!options_.skip_existing) {
      return AsUsageError(arrow::Status::Invalid(
          "cannot write ", folder().NameOf(file.name), ": it exists. Give ",
          Mention(Option::kOverwrite), " to replace it, ", Mention(Option::kAppend),
          " to add to it, or ", Mention(Option::kSkipExisting), " to write only what is missing"));
    } else if (!names_have_run_ || !history_.Lists(file.name)) {
      return AsUsageError(arrow::Status::Invalid(
          "cannot tell whether ", folder().NameOf(file.name),
          " has the rows of these inputs. If not, give ", Mention(Option::kAppend),
          " too. To replace it, give ", Mention(Option::kOverwrite), " instead of ",
          Mention(Option::kSkipExisting)));
    }
  }
  return arrow::Status::OK();
}

arrow::Result<std::shared_ptr<fs::OutputFile>> Lake::Create(const std::string& stem) {
  std::unique_lock lock(mutex_);
  const int64_t part = created_[stem]++;
  lock.unlock();
  return transaction_->Create(NameOf(stem, part));
}

void Lake::Discard() {
  created_.clear();
  transaction_->Discard();
}

arrow::Status Lake::Commit() {
  ARROW_RETURN_NOT_OK(transaction_->Prepare());
  ARROW_RETURN_NOT_OK(Survey());
  ARROW_RETURN_NOT_OK(CheckNothingCameBetween());
  ARROW_ASSIGN_OR_RAISE(fs::Manifest manifest, MakeManifest());
  return transaction_->Commit(std::move(manifest));
}

arrow::Status Lake::CheckNothingCameBetween() const {
  for (const fs::Manifest::Source& source : sources_) {
    ARROW_ASSIGN_OR_RAISE(const History::Group* group, history_.Find(source));
    if (group == nullptr) continue;
    return arrow::Status::IOError("another run has written ", Printable(source.location), " to ",
                                  folder().NameOf(""),
                                  " in the meantime, so this one wrote nothing. Run it again");
  }
  for (const auto& [stem, count] : created_) ARROW_RETURN_NOT_OK(CheckFree(stem));
  return arrow::Status::OK();
}

arrow::Result<fs::Manifest> Lake::MakeManifest() const {
  fs::Manifest manifest;
  manifest.is_kept = keeps_manifest();
  std::set<std::string> written;
  const auto add_files = [&](const std::string& stem, int64_t count) {
    for (int64_t part = 0; part < count; ++part)
      manifest.groups.back().files.push_back({"", *written.insert(NameOf(stem, part)).first});
  };
  const auto add_input = [&](const fs::Manifest::Source& source) {
    if (!source.location.empty()) manifest.groups.back().inputs.push_back(source);
  };
  if (has_partitions()) {
    manifest.groups.emplace_back();
    std::ranges::for_each(sources_, add_input);
    for (const auto& [stem, count] : created_) add_files(stem, count);
  }
  for (size_t i = 0; i < stems_.size(); ++i) {
    manifest.groups.emplace_back();
    if (i < sources_.size()) add_input(sources_[i]);
    add_files(stems_[i], created_.at(stems_[i]));
  }
  if (!options_.overwrite) return manifest;

  std::set<std::string> replaced;
  for (const auto& [stem, count] : created_) {
    for (const ExistingFile& file : FilesOf(stem)) {
      if (replaced.insert(file.name).second && !written.contains(file.name))
        manifest.stale.push_back(file.name);
    }
  }
  if (replaced.empty()) return manifest;
  ARROW_ASSIGN_OR_RAISE(const auto obsolete, ObsoleteManifests(folder(), names_, replaced));
  manifest.stale.insert(manifest.stale.end(), obsolete.begin(), obsolete.end());
  return manifest;
}

}  // namespace broadhead::sink
