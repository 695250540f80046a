// Naming a field inside nested structs.

#pragma once

#include <string>
#include <vector>

namespace broadhead {

/// The names that lead from a column down to a field: {"user", "name"}. It stands for that field
/// with everything below it.
using FieldPath = std::vector<std::string>;

}  // namespace broadhead
