#include "interrupt.h"

#include <atomic>
#include <chrono>
#include <csignal>

namespace broadhead::cli {
namespace {

using Clock = std::chrono::steady_clock;

/// One request to stop often comes as two signals, as when `timeout` signals its whole group too.
constexpr std::chrono::seconds kLeastTimeToInsist(1);

volatile std::sig_atomic_t caught = 0;
std::atomic<Clock::time_point> first_caught = Clock::time_point::max();

/// Never destroyed, since a signal may come while the process exits.
arrow::StopSource* stop_source = nullptr;

void OnInterrupt(int number) {
  caught = number;
  // A second signal ends the process at once, for work that is stuck where it cannot be stopped.
  const Clock::time_point now = Clock::now();
  Clock::time_point first = Clock::time_point::max();
  if (!first_caught.compare_exchange_strong(first, now) && now - first >= kLeastTimeToInsist) {
    DieIfInterrupted();
  }
  stop_source->RequestStopFromSignal(number);
}

}  // namespace

arrow::StopToken CatchInterrupts() {
  stop_source = new arrow::StopSource();
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action = {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // As under nohup.
    action.sa_handler = OnInterrupt;
    action.sa_flags = 0;  // With no SA_RESTART, a call that waits on a pipe returns.
    sigaction(number, &action, nullptr);
  }
  return stop_source->token();
}

void DieIfInterrupted() {
  if (caught == 0) return;
  std::signal(caught, SIG_DFL);
  std::raise(caught);
}

}  // namespace broadhead::cli
