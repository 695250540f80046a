// Buffers made by hand, and memory that punishes a careless kernel.

#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/status.h>
#include <arrow/type_fwd.h>

namespace broadhead::test {

std::shared_ptr<arrow::Buffer> BitmapOf(const std::vector<bool>& bits);

/// The low `width` bytes of each number.
std::shared_ptr<arrow::Buffer> IntegersOf(int width, const std::vector<int64_t>& numbers);

/// The views of `strings`, followed by two buffers that the long ones are spread over.
arrow::BufferVector ViewsOf(const std::vector<std::string>& strings);

/// `offsets` as wide as `type`, a type of strings or lists, has them.
std::shared_ptr<arrow::Buffer> OffsetsFor(const arrow::DataType& type,
                                          const std::vector<int64_t>& offsets);

enum class Edge { kStart, kEnd };

/// A copy of `bytes` whose `edge` lies `gap` bytes from a page which cannot be read or written.
std::shared_ptr<arrow::Buffer> Fenced(std::string_view bytes, int gap = 0, Edge edge = Edge::kEnd);

/// A pool that fences each allocation in the same way, as closely as its alignment allows. A write
/// to the few bytes in between fails the test when the allocation is freed.
std::unique_ptr<arrow::MemoryPool> FencedPool(Edge edge);

/// Runs `call` with a pool that refuses its first allocation, then its second, and so on until the
/// call needs no more: once with that refusal alone, and once with all later ones refused too.
///
/// Each run must give OutOfMemory and leak nothing. It may succeed only if it `may_recover`, and
/// should then check its own result.
void ExpectCleanOutOfMemory(const std::function<arrow::Status(arrow::MemoryPool*)>& call,
                            bool may_recover = false);

/// Adds to a figure of the running test, which `--gtest_output=json` shows.
void AddToFigure(const std::string& figure, int64_t more);

}  // namespace broadhead::test
