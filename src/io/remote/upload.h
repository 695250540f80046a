// An output in one of Arrow's file systems, which appears whole or not at all.

#pragma once

#include <memory>

#include "io/output_file.h"
#include "io/remote/location.h"

namespace broadhead::io {

/// `one_of_many` says that other files may be written between its Close and its Commit.
arrow::Result<std::shared_ptr<OutputFile>> OpenUpload(const Location& destination, bool one_of_many,
                                                      arrow::StopToken stop_token);

}  // namespace broadhead::io
