// The notations that stand within the strings of an expression. Each has a first line that names
// it, a line in the notation, and then lines of text to apply that to:
//
//   pattern        format          zone
//   (\d+) ms       %d/%b/%Y        CET-1CEST,M3.5.0,M10.5.0/3
//   took 12 ms     01/May/2024

#pragma once

#include <string>
#include <string_view>

#include "support/fuzzer.h"

namespace broadhead::fuzz {

bool IsNotationCase(std::string_view input);

/// Compares patterns with Arrow's kernels, and time formats with the C library's strftime. A zone's
/// rule goes into a zone file, which is also damaged.
void CheckNotation(std::string_view input, Random& random);

std::string MutateNotation(const std::string& input, Random& random);

}  // namespace broadhead::fuzz
