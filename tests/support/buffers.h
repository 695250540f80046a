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

/// A copy of `bytes` that ends `gap` bytes before a page which cannot be read or written.
std::shared_ptr<arrow::Buffer> Fenced(std::string_view bytes, int gap = 0);

/// Runs `call` with a pool that refuses its first allocation, then its second, and so on until the
/// call succeeds. Each refusal must come back as OutOfMemory, and leak nothing.
void ExpectCleanOutOfMemory(const std::function<arrow::Status(arrow::MemoryPool*)>& call);

}  // namespace broadhead::test
