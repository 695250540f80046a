#include "interrupt.h"

#include <csignal>

namespace broadhead::cli {
namespace {

volatile std::sig_atomic_t caught = 0;

/// Never destroyed, since a signal may come while the process exits.
arrow::StopSource* stop_source = nullptr;

void OnInterrupt(int number) {
  caught = number;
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
