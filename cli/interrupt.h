// Turns Ctrl-C and its kin into a request to stop, so that an unfinished output can be removed.

#pragma once

#include <arrow/util/cancel.h>

namespace broadhead::cli {

/// From now on SIGINT, SIGTERM and SIGHUP stop the work that polls the token.
arrow::StopToken CatchInterrupts();

/// If one of them came, ends the process by it, which tells a shell to stop its script too.
void DieIfInterrupted();

}  // namespace broadhead::cli
