#include "data_sets.h"

#include <fstream>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string_view>

#include "generators.h"

namespace broadhead::bench {
namespace {

// Lays valid JSON out as most tools do, with two spaces a level.
std::string PrettyPrinted(std::string_view text) {
  std::string pretty;
  size_t depth = 0;
  const auto break_line = [&] { pretty.append("\n").append(2 * depth, ' '); };
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      const size_t start = i;
      for (++i; text.at(i) != '"'; ++i) i += text[i] == '\\' ? 1 : 0;
      pretty += text.substr(start, i + 1 - start);
    } else if (text.substr(i, 2) == "{}" || text.substr(i, 2) == "[]") {
      pretty += text.substr(i++, 2);
    } else if (c == '}' || c == ']') {
      --depth;
      break_line();
      pretty += c;
    } else if (c != ' ') {
      pretty += c;
      if (c == '{' || c == '[') ++depth;
      if (c == '{' || c == '[' || c == ',') break_line();
      if (c == ':') pretty += ' ';
    }
  }
  return pretty;
}

std::string Generate(const Generator& generator, bool pretty, int64_t bytes) {
  std::mt19937_64 random(1);
  std::string text;
  while (std::ssize(text) < bytes) {
    const std::string record = generator.record(random);
    text.append(pretty ? PrettyPrinted(record) : record).append("\n");
  }
  return text;
}

std::string ReadFile(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  std::ostringstream text;
  if (!(text << file.rdbuf())) throw std::runtime_error("cannot read " + path.string());
  return std::move(text).str();
}

std::string Tiled(std::string tile, int64_t bytes) {
  if (!tile.ends_with('\n')) tile += '\n';
  std::string text;
  while (std::ssize(text) < bytes) text += tile;
  return text;
}

}  // namespace

std::vector<DataSet> GeneratedDataSets(int64_t bytes) {
  std::vector<DataSet> sets;
  for (const Generator& generator : Generators()) {
    sets.push_back({generator.name + ", compact", generator.schema,
                    [=] { return Generate(generator, false, bytes); }});
    sets.push_back({generator.name + ", pretty", generator.schema,
                    [=] { return Generate(generator, true, bytes); }});
  }
  return sets;
}

std::vector<DataSet> FolderDataSets(const std::filesystem::path& folder, int64_t bytes) {
  std::vector<DataSet> sets;
  const std::set<std::filesystem::path> paths(std::filesystem::directory_iterator(folder), {});
  for (const std::filesystem::path& path : paths) {
    const std::string name = path.stem();
    const std::filesystem::path schema_path = folder / (name + ".schema");
    if (path.extension() != ".jsonl" || !paths.contains(schema_path)) continue;
    const std::string schema = ReadFile(schema_path);
    sets.push_back(
        {name + ".jsonl, compact", schema, [=] { return Tiled(ReadFile(path), bytes); }});
    sets.push_back(
        {name + ".jsonl, pretty", schema, [=, pretty = folder / (name + "_pretty.json")] {
           return Tiled(exists(pretty) ? ReadFile(pretty) : PrettyPrinted(ReadFile(path)), bytes);
         }});
  }
  if (sets.empty())
    throw std::runtime_error(folder.string() + " has no NAME.jsonl with a NAME.schema");
  return sets;
}

}  // namespace broadhead::bench
