// What standard error shows of the work: warnings, a progress bar and a closing line.

#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "broadhead/reader.h"

namespace broadhead::cli {

class Reporter {
 public:
  /// If `quiet`, it shows warnings only.
  explicit Reporter(bool quiet);
  Reporter(const Reporter&) = delete;
  Reporter& operator=(const Reporter&) = delete;
  ~Reporter() { EndBar(); }

  void Warn(const std::string& notice);

  /// Draws the bar, on a terminal and once the work has proved long.
  void Show(const ReadProgress& progress);

  /// Erases the bar, and draws it no more.
  void EndBar();

  /// Sums the work up, if it made a `file`, or else was long and a person is watching.
  void Close(int64_t rows_written, const std::string& file);

 private:
  using Clock = std::chrono::steady_clock;

  void EraseBar();

  bool quiet_;
  bool on_terminal_;
  bool may_draw_;
  bool drawn_ = false;
  ReadProgress progress_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point pass_start_ = start_;
  Clock::time_point last_heard_ = start_;
  Clock::time_point next_drawing_;
};

}  // namespace broadhead::cli
