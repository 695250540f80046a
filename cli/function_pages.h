// What `broadhead functions` prints. No text ends with a line break.

#pragma once

#include <string>

#include "broadhead/functions.h"

namespace broadhead::cli {

/// A line for each function, family by family.
std::string FunctionListing();

std::string FunctionPage(const Function& function);

/// The pages of all functions, as the manual has them.
std::string FunctionsAsMarkdown();

}  // namespace broadhead::cli
