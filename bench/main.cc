#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include <arrow/compute/initialize.h>
#include <arrow/util/config.h>
#include <CLI/CLI.hpp>

#include "broadhead/version.h"
#include "decode_races.h"
#include "inflate_races.h"
#include "list_races.h"
#include "race.h"
#include "read_races.h"
#include "scaling_races.h"
#include "search_races.h"
#include "select_races.h"

namespace broadhead::bench {
namespace {

int Main(int argc, char** argv) {
  CLI::App app("Races Broadhead against its rivals.");
  std::string filter;
  std::string corpus;
  std::string results;
  int rounds = 9;
  app.add_option("--only", filter, "Run only the races whose names contain this text");
  app.add_option("--corpus", corpus,
                 "Also decode each NAME.jsonl with a NAME.schema in this folder")
      ->check(CLI::ExistingDirectory);
  app.add_option("--rounds", rounds, "Rounds a race")->check(CLI::PositiveNumber);
  app.add_option("--results", results, "Also write the ratios to this file, as JSON");
  CLI11_PARSE(app, argc, argv);

  Ok(arrow::compute::Initialize());
  std::printf("Broadhead %s on %s, Arrow C++ %s\n", std::string(Version()).c_str(),
              std::string(SimdTarget()).c_str(), ARROW_VERSION_STRING);
  Track track(filter, rounds);
  RunDecodeRaces(track, corpus);
  RunReadRaces(track, corpus);

  RunInflateRaces(track);
  RunSelectRaces(track);
  RunListRaces(track);
  RunScalingRaces(track);
  RunSearchRaces(track);

  std::printf("\n%d bars met, %zu missed\n", track.bars_met(), track.bars_missed().size());
  for (const std::string& bar : track.bars_missed()) std::printf("  %s\n", bar.c_str());
  if (!results.empty()) track.Save(results);
  return 0;
}

}  // namespace
}  // namespace broadhead::bench

int main(int argc, char** argv) {
  try {
    return broadhead::bench::Main(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "broadhead_bench: %s\n", error.what());
    return 1;
  }
}
