// What each command does.

#pragma once

#include <arrow/status.h>

#include "arguments.h"

namespace broadhead::cli {

arrow::Status Run(Arguments arguments);

}  // namespace broadhead::cli
