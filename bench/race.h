// Times contenders against each other, and reports the ratios against their bars.

#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <arrow/result.h>

namespace broadhead::bench {

inline void Ok(const arrow::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

template <typename T>
T Ok(arrow::Result<T> result) {
  Ok(result.status());
  return std::move(result).ValueUnsafe();
}

/// Ends the benchmark unless the contenders gave the same result.
void RequireAgreement(bool agree, const std::string& what);

/// Keeps the compiler from dropping the work that made `value`.
template <typename T>
void Keep(const T& value) {
  asm volatile("" : : "g"(&value) : "memory");
}

struct Contender {
  std::string name;
  /// Does the work once. It should rotate over several inputs if they are small, since the branch
  /// predictor learns a single one.
  std::function<void()> run;
};

/// How many times as fast one contender is as another.
struct Ratio {
  std::string of;
  std::string against;
  /// The least that the ratio should be.
  std::optional<double> bar = std::nullopt;
};

struct Race {
  std::string name;
  std::vector<Contender> contenders;
  std::vector<Ratio> ratios;
  /// If given, speeds are shown in MB/s rather than as times.
  int64_t bytes = 0;
};

class Track {
 public:
  /// Runs only the races whose names have `filter` in them.
  Track(std::string filter, int rounds) : filter_(std::move(filter)), rounds_(rounds) {}

  /// Ask before preparing a race's input.
  bool Wants(const std::string& race_name) const {
    return race_name.find(filter_) != std::string::npos;
  }

  /// Runs the contenders in turn, round after round, so that noise falls on all alike. Prints the
  /// median of each one's times, and the median and range of each ratio.
  void Run(const Race& race);

  /// Writes the races so far as JSON, in the form that bench/report/results.py reads.
  void Save(const std::string& path) const;

  int bars_met() const { return bars_met_; }
  const std::vector<std::string>& bars_missed() const { return bars_missed_; }

 private:
  std::string filter_;
  int rounds_;
  int bars_met_ = 0;
  std::vector<std::string> bars_missed_;
  /// A JSON object for each race.
  std::vector<std::string> results_;
};

}  // namespace broadhead::bench
