// Turns the paths, patterns, folders and archives that a user names into inputs.

#include <sys/stat.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "base/concat.h"
#include "base/parallel.h"
#include "broadhead/error.h"
#include "broadhead/text.h"
#include "fs/archive/member.h"
#include "fs/follow/follower.h"
#include "fs/input/file_names.h"
#include "fs/input/input.h"
#include "fs/input/raw_input.h"
#include "fs/input/sniff.h"
#include "fs/input/table_formats.h"
#include "fs/local/glob.h"
#include "fs/remote/listing.h"
#include "fs/remote/object.h"

namespace broadhead::fs {
namespace {

bool IsFolderOrPattern(const std::string& path) {
  if (path == kStandardInput) return false;
  struct stat status = {};
  if (::stat(path.c_str(), &status) == 0) return S_ISDIR(status.st_mode);
  return HasWildcard(path) && ::lstat(path.c_str(), &status) != 0;
}

bool IsRegularFile(const std::string& path) {
  struct stat status = {};
  return ::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

/// Tells of `paths` that were left out. `one` and `several` say what they are.
arrow::Status ReportLeftOut(const std::vector<std::string>& paths, std::string_view one,
                            std::string_view several, const NoticeHandler& on_notice) {
  if (paths.empty()) return arrow::Status::OK();
  constexpr size_t kMostNamed = 3;
  std::string text =
      std::to_string(paths.size()).append(" ").append(paths.size() == 1 ? one : several);
  for (size_t i = 0; i < std::min(paths.size(), kMostNamed); ++i) {
    text += (i > 0 ? ", " : ": ") + Printable(paths[i]);
  }
  if (paths.size() > kMostNamed) text += ", ...";
  if (!on_notice) {
    return arrow::Status::Invalid("found ", text,
                                  "; choose the files with a pattern such as 'day=*/*.jsonl', or "
                                  "set on_notice to hear of those that are left out");
  }
  on_notice("left out " + text);
  return arrow::Status::OK();
}

/// Two readings of one stream would each get some of its bytes.
arrow::Status CheckStreamsDiffer(const std::vector<InputSource>& sources) {
  std::set<const arrow::io::InputStream*> streams;
  for (const InputSource& source : sources) {
    const bool standard =
        source.kind() == InputSource::Kind::kPath && source.path() == kStandardInput;
    if ((standard || source.stream() != nullptr) && !streams.insert(source.stream().get()).second) {
      return AsUsageError(arrow::Status::Invalid(
          standard ? "standard input (-)" : Printable(source.path()), " can be read only once"));
    }
  }
  return arrow::Status::OK();
}

class InputFinder {
 public:
  InputFinder(const ReadOptions& options, arrow::MemoryPool* pool)
      : stop_token_(options.stop_token),
        skips_text_(options.json.on_bad_row != json::OnBadRow::kFail),
        pool_(pool) {}

  arrow::Status Add(const InputSource& source) {
    if (source.kind() != InputSource::Kind::kPath) return AddFile(source);
    const std::string path = WithoutFileScheme(source.path());
    const std::optional<Uri> uri = Uri::Parse(path);
    if (!uri && !IsFolderOrPattern(path)) return AddFile(path);
    const size_t count_before = inputs_.size();
    ARROW_ASSIGN_OR_RAISE(const size_t matches, uri ? AddObjects(*uri) : AddFiles(path));
    if (inputs_.size() > count_before) return arrow::Status::OK();
    const std::string name = Printable(WithoutSecrets(path));
    const char* hint = reserved_.empty() ? "" : "; what starts with _ is read only if you name it";
    if (!HasWildcard(uri ? uri->key : path)) {
      return arrow::Status::IOError("the folder ", name, " has no data file", hint);
    }
    return arrow::Status::IOError("no ", matches == 0 ? "" : "data ", "file matches ", name, hint);
  }

  /// Tells of what was left out although it might hold data.
  arrow::Status Report(const NoticeHandler& on_notice) const {
    ARROW_RETURN_NOT_OK(ReportLeftOut(not_data_, "file that does not look like data",
                                      "files that do not look like data", on_notice));
    ARROW_RETURN_NOT_OK(ReportLeftOut(links_, "link or device in an archive",
                                      "links or devices in archives", on_notice));
    ARROW_RETURN_NOT_OK(ReportLeftOut(replaced_, "member that a later one of its name replaces",
                                      "members that later ones of their names replace", on_notice));
    return ReportLeftOut(reserved_, "name that starts with _", "names that start with _",
                         on_notice);
  }

  std::vector<Input> Finish() && { return std::move(inputs_); }

 private:
  /// A file that a folder or a pattern led to.
  struct Candidate {
    /// For messages.
    std::string name;
    /// As in Input.
    std::string relative_path;
    /// As in Match.
    bool is_chosen;
    /// Whether a look at its start takes no bytes away, as it would from a FIFO.
    bool can_look;
    std::function<arrow::Result<Input>()> find;
    /// An archive within an archive is not opened.
    bool is_member = false;
  };

  arrow::Status AddFile(const InputSource& source) {
    ARROW_ASSIGN_OR_RAISE(Input input, Input::Find(source, stop_token_, pool_));
    // The writer of a later pipe may be waiting for the inputs before it to be read.
    const bool is_examined = inputs_.empty() || !input.is_pipe();
    // A stream that has failed need not fail again.
    if (is_examined && input.is_pipe()) ARROW_RETURN_NOT_OK(input.IsArchive());
    if (is_examined && IsArchive(input)) return AddNamedArchive(input);
    inputs_.push_back(std::move(input));
    return arrow::Status::OK();
  }

  /// A failure is left for the reader to meet again, in order.
  static bool IsArchive(Input& input) { return input.IsArchive().ValueOr(false); }

  arrow::Status AddNamedArchive(const Input& archive) {
    const size_t count_before = inputs_.size();
    ARROW_RETURN_NOT_OK(AddMembers(archive, ""));
    if (inputs_.size() > count_before) return arrow::Status::OK();
    return arrow::Status::IOError("the archive ", Printable(archive.name()), " has no data file");
  }

  /// The members' relative paths start with `prefix`.
  arrow::Status AddMembers(Input archive, const std::string& prefix) {
    const size_t first = inputs_.size();
    ARROW_RETURN_NOT_OK(archive.VisitMembers([&](const std::shared_ptr<Member>& member) {
      ARROW_RETURN_NOT_OK(RefuseTableInArchive(archive.name(), member->path()));
      return AddMember(member, prefix);
    }));
    DropReplaced(first);
    return arrow::Status::OK();
  }

  arrow::Status AddMember(const std::shared_ptr<Member>& member, const std::string& prefix) {
    const std::vector<std::string_view> names = NamesIn(member->path());
    if (names.empty() || std::ranges::any_of(names, IsBookkeepingFolder))
      return arrow::Status::OK();
    const std::string& name = member->origin().name;
    if (member->entry().kind != Entry::Kind::kFile) {
      if (ClassifyFileName(names.back()) != NameKind::kNoData) links_.push_back(name);
      return arrow::Status::OK();
    }
    const size_t count_before = inputs_.size();
    const auto find = [&] { return Input(member, pool_); };
    ARROW_RETURN_NOT_OK(AddIfData("", {name, prefix + member->path(), /*is_chosen=*/false,
                                       /*can_look=*/true, find, /*is_member=*/true}));
    // The input keeps the answer, which would later cost another reading of the tar.
    const bool examines = inputs_.size() > count_before && member->must_wait_its_turn();
    return examines ? inputs_.back().content().status() : arrow::Status::OK();
  }

  /// Keeps the last of the members from `first` on that share a name, as unpacking would.
  void DropReplaced(size_t first) {
    std::map<std::string, size_t> last;
    for (size_t i = first; i < inputs_.size(); ++i) last[inputs_[i].name()] = i;
    size_t kept = first;
    for (size_t i = first; i < inputs_.size(); ++i) {
      if (last[inputs_[i].name()] == i) {
        std::swap(inputs_[kept++], inputs_[i]);
      } else {
        replaced_.push_back(inputs_[i].name());
      }
    }
    inputs_.erase(inputs_.begin() + kept, inputs_.end());
  }

  // These two return the number of matches.

  arrow::Result<size_t> AddFiles(const std::string& pattern) {
    ARROW_ASSIGN_OR_RAISE(const std::vector<Match> matches, Glob(pattern, stop_token_));
    std::vector<std::string> paths(matches.size());
    std::ranges::transform(matches, paths.begin(), &Match::path);
    ARROW_RETURN_NOT_OK(RefuseTables(pattern, paths, nullptr, stop_token_));
    for (const Match& match : matches) {
      // A file named "-" is not standard input.
      const std::string path = match.path == kStandardInput ? "./-" : match.path;
      const auto find = [&] { return Input::Find(path, stop_token_, pool_); };
      ARROW_RETURN_NOT_OK(AddIfData(pattern, {path, PathBelow(pattern, match.path), match.is_chosen,
                                              IsRegularFile(path), find}));
    }
    return matches.size();
  }

  arrow::Result<size_t> AddObjects(const Uri& uri) {
    ARROW_ASSIGN_OR_RAISE(const Location pattern, Location::Open(uri, "read"));
    ARROW_ASSIGN_OR_RAISE(const auto matches, ListObjects(pattern, stop_token_));
    std::vector<std::string> keys;
    for (const ListedObject& match : matches) {
      if (match.location.uri().key != uri.key) keys.push_back(match.location.uri().key);
    }
    ARROW_RETURN_NOT_OK(RefuseTables(uri.key, keys, &pattern, stop_token_));
    for (const ListedObject& match : matches) {
      const Uri& found = match.location.uri();
      Input object(std::make_shared<Object>(match.location, match.size, stop_token_, pool_), pool_);
      if (found.key == uri.key && IsArchive(object)) {
        ARROW_RETURN_NOT_OK(AddNamedArchive(object));
        continue;
      }
      const auto find = [&] { return object; };
      ARROW_RETURN_NOT_OK(AddIfData(uri.key, {found.name(), PathBelow(uri.key, found.key),
                                              match.is_chosen, /*can_look=*/true, find}));
    }
    return matches.size();
  }

  arrow::Status AddIfData(const std::string& argument, const Candidate& file) {
    const std::string_view path = file.relative_path;
    if (const auto reserved = FindReservedName(argument, path)) {
      if (ClassifyFileName(*reserved) == NameKind::kNoData) return arrow::Status::OK();
      // All objects under one prefix are told of as that prefix.
      std::string name = file.name;
      const std::string_view rest = path.substr(reserved->data() - path.data());
      for (auto n = std::ranges::count(rest, '/'); n > 0; --n) name.erase(name.rfind('/'));
      if (reserved_.empty() || reserved_.back() != name) reserved_.push_back(std::move(name));
      return arrow::Status::OK();
    }

    const NameKind by_name = ClassifyFileName(LastName(path));
    const NameKind kind = file.is_chosen ? NameKind::kData : by_name;
    if (kind == NameKind::kNoData) return arrow::Status::OK();
    // Spreadsheets and programs are zips too, so in a folder the name must allow for an archive.
    const std::optional<std::string> folder = WithoutArchiveEnding(path);
    if (by_name == NameKind::kUnknown && (folder || file.is_chosen) && file.can_look &&
        !file.is_member) {
      ARROW_ASSIGN_OR_RAISE(Input archive, file.find());
      const arrow::Result<bool> is_archive = archive.IsArchive();
      // An unsupported format is invalid, and is dealt with below.
      if (!is_archive.status().IsInvalid()) ARROW_RETURN_NOT_OK(is_archive);
      if (is_archive.ValueOr(false)) {
        return AddMembers(archive, Concat(folder.value_or(file.relative_path), "/"));
      }
    }
    bool is_data = kind == NameKind::kData;
    if (kind == NameKind::kUnknown && file.can_look) {
      // An input of its own, since a look that reaches the end of a file fixes its length.
      ARROW_ASSIGN_OR_RAISE(Input probe, file.find());
      ARROW_ASSIGN_OR_RAISE(is_data, LooksLikeData(probe, skips_text_));
    }
    if (!is_data) {
      not_data_.push_back(file.name);
      return arrow::Status::OK();
    }
    ARROW_ASSIGN_OR_RAISE(Input input, file.find());
    ARROW_ASSIGN_OR_RAISE(Partition partition, ParsePartition(path, file.name));
    input.set_relative_path(file.relative_path);
    input.set_partition(std::move(partition));
    inputs_.push_back(std::move(input));
    return arrow::Status::OK();
  }

  arrow::StopToken stop_token_;
  bool skips_text_;
  arrow::MemoryPool* pool_;
  std::vector<Input> inputs_;
  std::vector<std::string> not_data_;
  std::vector<std::string> links_;
  std::vector<std::string> replaced_;
  std::vector<std::string> reserved_;
};

}  // namespace

arrow::Result<std::vector<Input>> FindInputs(const std::vector<InputSource>& sources,
                                             const ReadOptions& options, arrow::MemoryPool* pool) {
  if (sources.empty()) return AsUsageError(arrow::Status::Invalid("there is no input to read"));
  ARROW_RETURN_NOT_OK(CheckStreamsDiffer(sources));
  if (options.follow) {
    ARROW_ASSIGN_OR_RAISE(const auto follower, Follower::Start(sources, options));
    if (follower != nullptr) return std::vector{Input(follower, pool)};
  }
  InputFinder finder(options, pool);
  for (const InputSource& source : sources) ARROW_RETURN_NOT_OK(finder.Add(source));
  ARROW_RETURN_NOT_OK(finder.Report(options.on_notice));
  return std::move(finder).Finish();
}

void ExamineObjects(std::span<const Input> inputs) {
  std::vector<Input> objects;
  std::ranges::copy_if(inputs, std::back_inserter(objects), &Input::object);
  if (objects.size() < 2) return;
  std::ignore =
      ForEachAtOnce(objects.size(), [&](size_t i) { return objects[i].content().status(); });
}

}  // namespace broadhead::fs
