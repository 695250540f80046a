// Turns the paths, patterns and folders that a user names into inputs.

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <future>
#include <set>
#include <utility>

#include "broadhead/error.h"
#include "broadhead/text.h"
#include "io/file_names.h"
#include "io/glob.h"
#include "io/input.h"
#include "io/remote/listing.h"
#include "io/remote/object.h"
#include "io/store.h"

namespace broadhead::io {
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

/// Whether a file is Parquet or Arrow, starts with an object or an array, or is blank.
arrow::Result<bool> LooksLikeData(Input& input) {
  const arrow::Result<Content> content = input.content();
  // An unsupported format is invalid; damage is an I/O error.
  if (content.status().IsInvalid()) return false;
  ARROW_RETURN_NOT_OK(content);
  if (*content != Content::kJson) return true;

  constexpr std::string_view kBlankOrByteOrderMark = " \t\r\n\xEF\xBB\xBF";
  std::array<char, 256> buffer{};
  ARROW_ASSIGN_OR_RAISE(const auto stream, input.Open(Input::Pass::kMoreFollow));
  while (true) {
    ARROW_ASSIGN_OR_RAISE(const int64_t count, stream->Read(buffer.size(), buffer.data()));
    if (count == 0) return true;
    const std::string_view piece(buffer.data(), count);
    const size_t first = piece.find_first_not_of(kBlankOrByteOrderMark);
    if (first != std::string_view::npos) return piece[first] == '{' || piece[first] == '[';
  }
}

std::string DescribeStrays(const std::vector<std::string>& strays) {
  constexpr size_t kMostNamed = 3;
  std::string text = strays.size() == 1
                         ? "1 file that does not look like data: "
                         : std::to_string(strays.size()) + " files that do not look like data: ";
  for (size_t i = 0; i < std::min(strays.size(), kMostNamed); ++i) {
    text += (i > 0 ? ", " : "") + Printable(strays[i]);
  }
  return strays.size() > kMostNamed ? text + ", ..." : text;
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

/// Asks many objects at once for what each reader would ask of them one by one. A failure is left
/// for the reader to meet again, in order.
void ExamineObjects(std::span<Input> inputs) {
  constexpr size_t kMostRequests = 16;
  std::atomic<size_t> next = 0;
  const auto examine = [&] {
    for (size_t i = next++; i < inputs.size(); i = next++) {
      if (inputs[i].object() != nullptr && !inputs[i].content().ok()) next = inputs.size();
    }
  };
  const size_t objects = std::ranges::count_if(inputs, &Input::object);
  std::vector<std::future<void>> workers(objects > 1 ? std::min(objects, kMostRequests) : 0);
  for (std::future<void>& worker : workers) worker = std::async(examine);
}

class Finder {
 public:
  Finder(arrow::StopToken stop_token, arrow::MemoryPool* pool)
      : stop_token_(std::move(stop_token)), pool_(pool) {}

  arrow::Status Add(const InputSource& source) {
    if (source.kind() != InputSource::Kind::kPath) return AddFile(source);
    const std::string path = WithoutFileScheme(source.path());
    const std::optional<Uri> uri = Uri::Parse(path);
    if (!uri && !IsFolderOrPattern(path)) return AddFile(path);
    const size_t count_before = inputs_.size();
    ARROW_ASSIGN_OR_RAISE(const size_t matches, uri ? AddObjects(*uri) : AddFiles(path));
    if (inputs_.size() > count_before) return arrow::Status::OK();
    const std::string name = Printable(WithoutSecrets(path));
    if (!HasWildcard(uri ? uri->key : path)) {
      return arrow::Status::IOError("the folder ", name, " has no data file");
    }
    return arrow::Status::IOError("no ", matches == 0 ? "" : "data ", "file matches ", name);
  }

  /// Files that were left out although they might hold data.
  const std::vector<std::string>& strays() const { return strays_; }

  std::vector<Input> Finish() && { return std::move(inputs_); }

 private:
  arrow::Status AddFile(const InputSource& source) {
    ARROW_ASSIGN_OR_RAISE(Input input, Input::Find(source, stop_token_, pool_));
    inputs_.push_back(std::move(input));
    return arrow::Status::OK();
  }

  // These two return the number of matches.

  arrow::Result<size_t> AddFiles(const std::string& pattern) {
    ARROW_ASSIGN_OR_RAISE(const std::vector<Match> matches, Glob(pattern, stop_token_));
    for (const Match& match : matches) {
      // A file named "-" is not standard input.
      const std::string path = match.path == kStandardInput ? "./-" : match.path;
      ARROW_RETURN_NOT_OK(match.is_chosen ? AddFile(path)
                                          : AddIfData(path, IsRegularFile(path), [&] {
                                              return Input::Find(path, stop_token_, pool_);
                                            }));
    }
    return matches.size();
  }

  arrow::Result<size_t> AddObjects(const Uri& uri) {
    ARROW_ASSIGN_OR_RAISE(const Location pattern, Location::Open(uri, "read"));
    ARROW_ASSIGN_OR_RAISE(const auto matches, ListObjects(pattern, stop_token_));
    for (const ListedObject& match : matches) {
      const auto find = [&] {
        return Input(std::make_shared<Object>(match.location, match.size, stop_token_, pool_),
                     pool_);
      };
      if (match.is_chosen) {
        inputs_.push_back(find());
      } else {
        ARROW_RETURN_NOT_OK(AddIfData(match.location.uri().name(), /*can_look=*/true, find));
      }
    }
    return matches.size();
  }

  arrow::Status AddIfData(const std::string& name, bool can_look,
                          const std::function<arrow::Result<Input>()>& find) {
    const NameSays says = JudgeFileName(std::string_view(name).substr(name.rfind('/') + 1));
    if (says == NameSays::kNoData) return arrow::Status::OK();
    bool is_data = says == NameSays::kData;
    if (says == NameSays::kNothing && can_look) {
      // An input of its own, since a look that reaches the end of a file fixes its length.
      ARROW_ASSIGN_OR_RAISE(Input probe, find());
      ARROW_ASSIGN_OR_RAISE(is_data, LooksLikeData(probe));
    }
    if (is_data) {
      ARROW_ASSIGN_OR_RAISE(Input input, find());
      inputs_.push_back(std::move(input));
    } else {
      strays_.push_back(name);
    }
    return arrow::Status::OK();
  }

  arrow::StopToken stop_token_;
  arrow::MemoryPool* pool_;
  std::vector<Input> inputs_;
  std::vector<std::string> strays_;
};

}  // namespace

arrow::Result<std::vector<Input>> FindInputs(const std::vector<InputSource>& sources,
                                             const ReadOptions& options, arrow::MemoryPool* pool) {
  if (sources.empty()) return AsUsageError(arrow::Status::Invalid("there is no input to read"));
  ARROW_RETURN_NOT_OK(CheckStreamsDiffer(sources));
  Finder finder(options.stop_token, pool);
  for (const InputSource& source : sources) ARROW_RETURN_NOT_OK(finder.Add(source));
  if (!finder.strays().empty()) {
    const std::string strays = DescribeStrays(finder.strays());
    if (!options.on_notice) {
      return arrow::Status::Invalid("found ", strays,
                                    "; choose the files with a pattern such as '**/*.jsonl'");
    }
    options.on_notice("left out " + strays);
  }
  std::vector<Input> inputs = std::move(finder).Finish();
  ExamineObjects(inputs);
  return inputs;
}

}  // namespace broadhead::io
