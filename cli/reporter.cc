#include "reporter.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "broadhead/option_names.h"
#include "broadhead/text.h"

namespace broadhead::cli {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

constexpr auto kLongWork = 500ms;
constexpr auto kBetweenDrawings = 100ms;

using internal::Counted;

std::string Fixed(double number, int decimals) {
  std::array<char, 64> text = {};
  std::snprintf(text.data(), text.size(), "%.*f", decimals, number);
  return text.data();
}

/// "512 B", "1.23 MB", "456 GB".
std::string Size(double bytes) {
  constexpr std::array<const char*, 5> kUnits = {" B", " kB", " MB", " GB", " TB"};
  size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < kUnits.size(); ++unit) bytes /= 1000;
  return Fixed(bytes, unit == 0 || bytes >= 100 ? 0 : bytes >= 10 ? 1 : 2) + kUnits[unit];
}

std::string Duration(double seconds) {
  if (seconds < 100) return Fixed(seconds, seconds < 10 ? 2 : 0) + " s";
  return Fixed(seconds / 60, seconds < 600 ? 1 : 0) + " min";
}

/// Of the JSON, or else of the Parquet or Arrow files.
double BytesRead(const ReadProgress& progress) {
  return static_cast<double>(progress.json_bytes > 0 ? progress.json_bytes : progress.stored_bytes);
}

std::string Speed(const ReadProgress& progress, Seconds elapsed) {
  return Size(BytesRead(progress) / std::max(elapsed.count(), 1e-6)) + "/s";
}

/// A process in the background leaves the prompt alone.
bool HasTheTerminal() {
  const pid_t foreground = ::tcgetpgrp(STDERR_FILENO);
  return foreground < 0 || foreground == ::getpgrp();
}

bool CanErase() {
  const char* name = std::getenv("TERM");
  return name == nullptr || std::string_view(name) != "dumb";
}

size_t TerminalWidth() {
  winsize size = {};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

/// reading [=======>            ] 38%  1,204,224 rows  690 MB/s  1 s left
std::string Bar(const ReadProgress& progress, Seconds elapsed) {
  constexpr int kCells = 16;
  std::string line = progress.phase == ReadProgress::Phase::kInferring ? "inferring " : "reading ";
  std::string left;
  if (const int64_t total = progress.total_stored_bytes.value_or(0); total > 0) {
    const double done =
        std::clamp(static_cast<double>(progress.stored_bytes) / static_cast<double>(total), 0., 1.);
    std::string cells = std::string(static_cast<size_t>(done * kCells), '=') + '>';
    cells.resize(kCells, ' ');
    line += "[" + cells + "] " + std::to_string(static_cast<int>(done * 100)) + "%";
    if (const double seconds = done > 0 ? elapsed.count() * (1 - done) / done : 0; seconds >= 1) {
      left = "  " + (seconds < 100 ? Fixed(seconds, 0) + " s" : Duration(seconds)) + " left";
    }
  } else {
    line += Size(BytesRead(progress));
  }
  line += "  " + Counted(progress.rows, "row") + "  " + Speed(progress, elapsed) + left;
  if (progress.rejected_rows > 0) line += "  " + Counted(progress.rejected_rows, "reject");
  return line;
}

}  // namespace

Reporter::Reporter(bool quiet)
    : quiet_(quiet),
      on_terminal_(::isatty(STDERR_FILENO) != 0),
      may_draw_(on_terminal_ && !quiet && CanErase()),
      next_drawing_(start_ + kLongWork) {}

void Reporter::Warn(const std::string& notice) {
  EraseBar();
  std::fprintf(stderr, "broadhead: warning: %s\n", RespellOptions(notice, SpellAsFlag).c_str());
}

void Reporter::Show(const ReadProgress& progress) {
  const Clock::time_point now = Clock::now();
  if (progress.phase != progress_.phase || progress.stored_bytes < progress_.stored_bytes) {
    pass_start_ = last_heard_;
  }
  last_heard_ = now;
  progress_ = progress;
  if (!may_draw_ || now < next_drawing_ || !HasTheTerminal()) return;
  next_drawing_ = now + kBetweenDrawings;
  // A line that wrapped could not be drawn over.
  const std::string line = Bar(progress, now - pass_start_).substr(0, TerminalWidth() - 1);
  std::fprintf(stderr, "\r%s\033[K", line.c_str());
  drawn_ = true;
}

void Reporter::EndBar() {
  EraseBar();
  may_draw_ = false;
}

void Reporter::Close(int64_t rows_written, const std::string& file) {
  EndBar();
  const Seconds elapsed = Clock::now() - start_;
  if (quiet_ || (file.empty() && (!on_terminal_ || elapsed < kLongWork))) return;
  std::string line = "wrote " + Counted(rows_written, "row");
  if (!file.empty()) line += " to " + Printable(file);
  line += "; read " + Counted(progress_.rows, "row") + ", " + Size(BytesRead(progress_)) + " in " +
          Duration(elapsed.count()) + " (" + Speed(progress_, elapsed) + "); " +
          Counted(progress_.rejected_rows, "reject");
  if (progress_.ignored_keys > 0)
    line += "; ignored " + Counted(progress_.ignored_keys, "key") + " outside the schema";
  std::fprintf(stderr, "broadhead: %s\n", line.c_str());
}

void Reporter::EraseBar() {
  if (drawn_) std::fputs("\r\033[K", stderr);
  drawn_ = false;
}

}  // namespace broadhead::cli
