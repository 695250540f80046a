// This program has an operator new of its own, which counts what it gives and can refuse.

#pragma once

#include <cstdint>
#include <functional>

#include <arrow/status.h>
#include <arrow/type_fwd.h>

namespace broadhead::test {

/// Bytes from the heap and from the pool together.
struct MemoryUse {
  /// The sum of the two peaks.
  int64_t peak;
  /// Of all allocations, freed or not. It grows with the copying that was done.
  int64_t total;
};

MemoryUse MemoryUseOf(const std::function<void(arrow::MemoryPool*)>& call);

/// Runs `call` with the first request to operator new refused, then the second, and so on until it
/// makes no more. Each run must leave its pool empty, and give OutOfMemory or succeed. `check` then
/// hears which, with the heap in order again.
///
/// Two kinds of request are let through. Arrow asks for a few bytes where it may not throw, as when
/// it copies a status. And a string stream hides a refusal, which cuts Arrow's names of types
/// short.
void ExpectCleanOutOfHeap(const std::function<arrow::Status(arrow::MemoryPool*)>& call,
                          const std::function<void(const arrow::Status&)>& check = {});

/// For the checks that `call` above makes itself.
void WithTheHeapInOrder(const std::function<void()>& check);

}  // namespace broadhead::test
