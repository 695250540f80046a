// Races for simdjson. It is a program of its own, so that it can use a newer release than the
// system's.

#include <fstream>
#include <memory>

#include <simdjson.h>

#include "serve.h"

namespace broadhead::bench {
namespace {

Task Prepare(const Words& words) {
  const auto text =
      std::make_shared<simdjson::padded_string>(simdjson::padded_string::load(words.at(1)).value());
  const auto parser = std::make_shared<simdjson::dom::parser>();
#ifdef SIMDJSON_THREADS_ENABLED
  parser->threaded = false;
#endif
  // Builds each record's DOM, and reads nothing from it.
  const auto parse = [=] {
    int64_t records = 0;
    for (const auto record : simdjson::dom::document_stream(parser->parse_many(*text))) {
      if (record.error() != simdjson::SUCCESS) throw simdjson::simdjson_error(record.error());
      ++records;
    }
    return records;
  };
  return {parse, [=](const std::string& path) { std::ofstream(path) << parse(); }};
}

}  // namespace
}  // namespace broadhead::bench

int main(int argc, char** /*argv*/) {
  if (argc > 1) {
    std::cout << simdjson::SIMDJSON_VERSION_MAJOR << '.' << simdjson::SIMDJSON_VERSION_MINOR << '.'
              << simdjson::SIMDJSON_VERSION_REVISION << '\n';
  } else {
    broadhead::bench::Serve(broadhead::bench::Prepare);
  }
}
