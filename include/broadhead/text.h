// Showing users' text in messages and on terminals.

#pragma once

#include <string>
#include <string_view>

namespace broadhead {

/// `text` with nothing left that a terminal would act on. Control characters and marks that
/// reorder text become JSON escapes (\n, \u001b); bytes that are not UTF-8 become \xNN.
std::string Printable(std::string_view text);

}  // namespace broadhead
