#include "interrupt.h"

#include <atomic>
#include <csignal>
#include <utility>

namespace broadhead::python {
namespace {

struct sigaction displaced = {};

std::atomic<arrow::StopSource*> watched = nullptr;

/// The handler may still be running on another thread as a watch ends.
std::shared_ptr<arrow::StopSource> last_watched;

void OnInterrupt(int number) {
  displaced.sa_handler(number);
  if (arrow::StopSource* const source = watched) source->RequestStopFromSignal(number);
}

struct sigaction CurrentAction() {
  struct sigaction action = {};
  ::sigaction(SIGINT, nullptr, &action);
  return action;
}

}  // namespace

InterruptWatch::InterruptWatch(std::shared_ptr<arrow::StopSource> source)
    : source_(std::move(source)), outer_(watched.exchange(source_.get())) {
  struct sigaction action = CurrentAction();
  if ((action.sa_flags & SA_SIGINFO) != 0 || action.sa_handler == SIG_DFL ||
      action.sa_handler == SIG_IGN || action.sa_handler == OnInterrupt) {
    return;
  }
  displaced = action;
  action.sa_handler = OnInterrupt;
  installed_ = ::sigaction(SIGINT, &action, nullptr) == 0;
}

InterruptWatch::~InterruptWatch() {
  watched = outer_;
  last_watched = std::move(source_);
  // A callback may have set a handler of its own meanwhile.
  if (installed_ && CurrentAction().sa_handler == OnInterrupt) {
    ::sigaction(SIGINT, &displaced, nullptr);
  }
}

}  // namespace broadhead::python
