#include "faults/heap.h"

#ifdef __APPLE__
#include <malloc/malloc.h>
#else
#include <malloc.h>
#endif

#include <atomic>
#include <cstdlib>
#include <new>

#include <arrow/memory_pool.h>
#include <gtest/gtest.h>

#include "support/buffers.h"

namespace broadhead::test {
namespace {

constexpr size_t kLeastRefusedBytes = 256;
/// The first buffer of libstdc++'s string stream.
constexpr size_t kStreamBytes = 513;

constinit std::atomic<int64_t> in_use = 0;
constinit std::atomic<int64_t> peak = 0;
constinit std::atomic<int64_t> total = 0;
/// How many requests come before the one that is refused. Negative if none will be.
constinit std::atomic<int64_t> until_refusal = -1;

int64_t SizeOf(void* block) {
#ifdef __APPLE__
  return static_cast<int64_t>(malloc_size(block));
#else
  return static_cast<int64_t>(malloc_usable_size(block));
#endif
}

void* Allocate(size_t size) noexcept {
  if (size >= kLeastRefusedBytes && size != kStreamBytes && until_refusal-- == 0) return nullptr;
  void* const block = std::malloc(size);
  if (block == nullptr) return nullptr;
  total += SizeOf(block);
  const int64_t now = in_use += SizeOf(block);
  for (int64_t most = peak; most < now && !peak.compare_exchange_weak(most, now);) continue;
  return block;
}

void* AllocateOrThrow(size_t size) {
  void* const block = Allocate(size);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void Free(void* block) noexcept {
  if (block != nullptr) in_use -= SizeOf(block);
  std::free(block);
}

}  // namespace

MemoryUse MemoryUseOf(const std::function<void(arrow::MemoryPool*)>& call) {
  arrow::ProxyMemoryPool pool(arrow::default_memory_pool());
  const int64_t before = peak = in_use.load();
  total = 0;
  call(&pool);
  return {peak - before + pool.max_memory(), total + pool.total_bytes_allocated()};
}

void ExpectCleanOutOfHeap(const std::function<arrow::Status(arrow::MemoryPool*)>& call,
                          const std::function<void(const arrow::Status&)>& check) {
  for (int64_t number = 0; !testing::Test::HasFailure(); ++number) {
    SCOPED_TRACE(testing::Message() << "refusing request " << number << " to the heap");
    arrow::ProxyMemoryPool pool(arrow::default_memory_pool());
    arrow::Status status;
    bool has_thrown = false;
    until_refusal = number;
    try {
      status = call(&pool);
    } catch (const std::bad_alloc&) {
      has_thrown = true;
    }
    const bool has_refused = until_refusal.exchange(-1) < 0;
    ASSERT_FALSE(has_thrown);
    ASSERT_EQ(pool.bytes_allocated(), 0);
    ASSERT_TRUE(status.ok() || (has_refused && status.IsOutOfMemory())) << status.ToString();
    if (check) check(status);
    if (!has_refused) return AddToFigure("heap_allocations_refused", number);
  }
}

void WithTheHeapInOrder(const std::function<void()>& check) {
  const int64_t left = until_refusal.exchange(-1);
  check();
  until_refusal = left;
}

}  // namespace broadhead::test

// All forms but the aligned ones, since a sanitizer brings its own of each.

using broadhead::test::Allocate;
using broadhead::test::AllocateOrThrow;
using broadhead::test::Free;

void* operator new(size_t size) { return AllocateOrThrow(size); }
void* operator new[](size_t size) { return AllocateOrThrow(size); }
void* operator new(size_t size, const std::nothrow_t&) noexcept { return Allocate(size); }
void* operator new[](size_t size, const std::nothrow_t&) noexcept { return Allocate(size); }
void operator delete(void* block) noexcept { Free(block); }
void operator delete[](void* block) noexcept { Free(block); }
void operator delete(void* block, size_t) noexcept { Free(block); }
void operator delete[](void* block, size_t) noexcept { Free(block); }
void operator delete(void* block, const std::nothrow_t&) noexcept { Free(block); }
void operator delete[](void* block, const std::nothrow_t&) noexcept { Free(block); }
