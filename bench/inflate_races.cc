#include "inflate_races.h"

#include <unistd.h>
#include <zlib.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/table.h>

#include "broadhead/reader.h"
#include "broadhead/schema_text.h"
#include "data_sets.h"

namespace broadhead::bench {
namespace {

constexpr int64_t kInflatedBytes = 32'000'000;

using GzipFile = std::unique_ptr<gzFile_s, decltype(&gzclose)>;

// A temporary file, compressed at gzip's default level.
class Archive {
 public:
  explicit Archive(std::string_view text)
      : path_(std::filesystem::temp_directory_path() / "broadhead-bench-XXXXXX") {
    GzipFile file(gzdopen(::mkstemp(path_.data()), "wb"), gzclose);
    if (file == nullptr || gzfwrite(text.data(), text.size(), 1, file.get()) != 1 ||
        gzclose(file.release()) != Z_OK) {
      ::unlink(path_.c_str());
      throw std::runtime_error("cannot write " + path_);
    }
  }
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  ~Archive() { ::unlink(path_.c_str()); }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

// Inflates into one buffer that stays in the cache, and does nothing with the text.
int64_t InflateWithZlib(const std::string& path) {
  constexpr unsigned kBufferBytes = 256 << 10;
  const GzipFile file(gzopen(path.c_str(), "rb"), gzclose);
  // With half the size of a read, zlib inflates straight into the caller's buffer.
  gzbuffer(file.get(), kBufferBytes / 2);
  std::vector<char> buffer(kBufferBytes);
  int64_t total = 0;
  for (int count = 0; (count = gzread(file.get(), buffer.data(), kBufferBytes)) > 0;)
    total += count;
  return total;
}

void RaceInflating(Track& track, const DataSet& set) {
  const std::string name = "gzip " + set.name;
  if (!name.ends_with("compact") || !track.Wants(name)) return;
  const std::string text = set.text();
  const Archive archive(text);
  ReadOptions inferring;
  inferring.threads = 1;
  ReadOptions given = inferring;
  given.schema = Ok(ParseSchema(set.schema));
  const auto read = [&](const ReadOptions& options) {
    return Ok(ReadJson({archive.path()}, options));
  };

  const auto expected = Ok(json::Decode(text, given.schema));
  RequireAgreement(read(given)->Equals(*expected), name + ", with the plain text");
  RequireAgreement(read(inferring)->num_rows() == expected->num_rows(), name + ", inferred");
  RequireAgreement(InflateWithZlib(archive.path()) == std::ssize(text), name + ", by zlib");

  track.Run({.name = name,
             .contenders = {{"Broadhead", [&] { Keep(read(given)); }},
                            {"inferring", [&] { Keep(read(inferring)); }},
                            {"zlib", [&] { Keep(InflateWithZlib(archive.path())); }}},
             .ratios = {{"Broadhead", "zlib", 1.3}, {"inferring", "zlib"}},
             .bytes = std::ssize(text)});
}

}  // namespace

void RunInflateRaces(Track& track) {
  for (const DataSet& set : GeneratedDataSets(kInflatedBytes)) RaceInflating(track, set);
}

}  // namespace broadhead::bench
