// Runs a check on every vector target of this machine, and on the scalar one.

#pragma once

#include <functional>

namespace broadhead::test {

/// A failure inside `check` names the target.
void ForEachTarget(const std::function<void()>& check);

}  // namespace broadhead::test
