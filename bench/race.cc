#include "race.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <iomanip>
#include <map>
#include <sstream>

namespace broadhead::bench {
namespace {

// Long enough that reading the clock costs nothing beside it.
constexpr double kShortestLapSeconds = 0.01;

double SecondsPerRun(const Contender& contender, int64_t runs) {
  const auto start = std::chrono::steady_clock::now();
  for (int64_t i = 0; i < runs; ++i) contender.run();
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return elapsed.count() / static_cast<double>(runs);
}

// Also warms the contender up.
int64_t RunsPerLap(const Contender& contender) {
  int64_t runs = 1;
  while (SecondsPerRun(contender, runs) * static_cast<double>(runs) < kShortestLapSeconds)
    runs *= 2;
  return runs;
}

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void PrintSpeed(const Race& race, const std::string& name, double seconds) {
  if (race.bytes > 0) {
    std::printf("  %-34s %10.0f MB/s\n", name.c_str(),
                static_cast<double>(race.bytes) / seconds / 1e6);
  } else {
    std::printf("  %-34s %10.3f us\n", name.c_str(), seconds * 1e6);
  }
}

std::string JsonArray(const std::vector<std::string>& elements) {
  std::string text;
  for (const std::string& element : elements)
    text.append(text.empty() ? "" : ",\n").append(element);
  return "[" + text + "]";
}

}  // namespace

void RequireAgreement(bool agree, const std::string& what) {
  if (!agree) throw std::runtime_error("the contenders disagree on " + what);
}

void Track::Run(const Race& race) {
  std::map<std::string, int64_t> runs_per_lap;
  for (const Contender& contender : race.contenders) {
    runs_per_lap[contender.name] = RunsPerLap(contender);
  }
  std::map<std::string, std::vector<double>> seconds;
  for (int round = 0; round < rounds_; ++round) {
    for (const Contender& contender : race.contenders) {
      seconds[contender.name].push_back(SecondsPerRun(contender, runs_per_lap[contender.name]));
    }
  }

  std::printf("%s\n", race.name.c_str());
  std::vector<std::string> outcomes;
  for (const Contender& contender : race.contenders) {
    PrintSpeed(race, contender.name, Median(seconds[contender.name]));
  }
  for (const Ratio& ratio : race.ratios) {
    std::vector<double> by_round(rounds_);
    for (int round = 0; round < rounds_; ++round) {
      by_round[round] = seconds.at(ratio.against)[round] / seconds.at(ratio.of)[round];
    }
    const std::string label = ratio.of + " vs " + ratio.against;
    const double median = Median(by_round);
    const auto [least, most] = std::ranges::minmax(by_round);
    std::printf("  %-34s %10.2fx (%.2f to %.2f)", label.c_str(), median, least, most);
    std::ostringstream outcome;
    outcome << R"({"label": )" << std::quoted(label) << R"(, "of": )" << std::quoted(ratio.of)
            << R"(, "against": )" << std::quoted(ratio.against) << R"(, "median": )" << median
            << R"(, "least": )" << least << R"(, "most": )" << most;
    if (const double bar = ratio.bar.value_or(0); bar > 0) {
      const bool met = median >= bar;
      outcome << R"(, "bar": )" << bar << R"(, "met": )" << std::boolalpha << met;
      std::printf("  bar %.2fx %s", bar, met ? "met" : "MISSED");
      if (met) {
        ++bars_met_;
      } else {
        bars_missed_.push_back(race.name + ": " + label);
      }
    }
    std::printf("\n");
    outcomes.push_back(outcome.str() + "}");
  }
  std::fflush(stdout);

  std::ostringstream result;
  result << R"({"name": )" << std::quoted(race.name) << R"(, "outcomes": )" << JsonArray(outcomes);
  results_.push_back(result.str() + "}");
}

void Track::Save(const std::string& path) const {
  std::ofstream file(path);
  file << R"({"races": )" << JsonArray(results_) << "}\n";
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

}  // namespace broadhead::bench
