// Python's paths, bytes and file objects as the library's inputs and outputs.

#pragma once

#include <memory>
#include <vector>

#include <arrow/io/type_fwd.h>

#include "broadhead/input_source.h"
#include "interpreter.h"
#include "session.h"

namespace broadhead::python {

/// From what broadhead._sources.inputs gives.
std::vector<InputSource> ToInputs(nb::handle inputs, const std::shared_ptr<Session>& session);

/// A stream that calls `write` with a bytes object, all of which it must take.
std::shared_ptr<arrow::io::OutputStream> ToOutputStream(nb::handle write,
                                                        const std::shared_ptr<Session>& session);

}  // namespace broadhead::python
