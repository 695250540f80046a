#include "support/buffers.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <string>

#include <arrow/buffer.h>
#include <arrow/memory_pool.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/binary_view_util.h>

#include "support/check.h"

namespace broadhead::test {
namespace {

class FencedBuffer final : public arrow::MutableBuffer {
 public:
  FencedBuffer(std::string_view bytes, size_t gap) {
    const size_t page = sysconf(_SC_PAGESIZE);
    const size_t open = (bytes.size() + gap + page - 1) / page * page;
    mapped_size_ = open + page;
    mapped_ = mmap(nullptr, mapped_size_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (mapped_ == MAP_FAILED) throw std::runtime_error("mmap failed");
    uint8_t* fence = static_cast<uint8_t*>(mapped_) + open;
    if (mprotect(fence, page, PROT_NONE) != 0) throw std::runtime_error("mprotect failed");
    uint8_t* first = fence - gap - bytes.size();
    std::ranges::copy(bytes, first);
    data_ = first;
    size_ = capacity_ = std::ssize(bytes);
    is_mutable_ = true;
  }

  ~FencedBuffer() override { munmap(mapped_, mapped_size_); }

 private:
  void* mapped_;
  size_t mapped_size_;
};

class RationedPool final : public arrow::ProxyMemoryPool {
 public:
  explicit RationedPool(int allocations)
      : ProxyMemoryPool(arrow::default_memory_pool()), left_(allocations) {}

  arrow::Status Allocate(int64_t size, int64_t alignment, uint8_t** out) override {
    if (left_-- <= 0) return arrow::Status::OutOfMemory("rationed");
    return ProxyMemoryPool::Allocate(size, alignment, out);
  }

 private:
  int left_;
};

}  // namespace

std::shared_ptr<arrow::Buffer> BitmapOf(const std::vector<bool>& bits) {
  std::vector<uint8_t> bytes((bits.size() + 7) / 8);
  for (size_t i = 0; i < bits.size(); ++i) bytes[i / 8] |= int{bits[i]} << i % 8;
  return arrow::Buffer::FromVector(std::move(bytes));
}

std::shared_ptr<arrow::Buffer> IntegersOf(int width, const std::vector<int64_t>& numbers) {
  std::string bytes;
  for (const int64_t& number : numbers) bytes.append(reinterpret_cast<const char*>(&number), width);
  return arrow::Buffer::FromString(std::move(bytes));
}

arrow::BufferVector ViewsOf(const std::vector<std::string>& strings) {
  std::vector<arrow::BinaryViewType::c_type> views;
  std::string bytes[2];
  for (const std::string& text : strings) {
    const int buffer = static_cast<int>(views.size() % 2);
    views.push_back(arrow::util::ToBinaryView(text, buffer, std::ssize(bytes[buffer])));
    if (!views.back().is_inline()) bytes[buffer] += text;
  }
  return {arrow::Buffer::FromVector(std::move(views)), arrow::Buffer::FromString(bytes[0]),
          arrow::Buffer::FromString(bytes[1])};
}

std::shared_ptr<arrow::Buffer> OffsetsFor(const arrow::DataType& type,
                                          const std::vector<int64_t>& offsets) {
  return IntegersOf(arrow::offset_bit_width(type.id()) / 8, offsets);
}

std::shared_ptr<arrow::Buffer> Fenced(std::string_view bytes, int gap) {
  return std::make_shared<FencedBuffer>(bytes, gap);
}

void ExpectCleanOutOfMemory(const std::function<arrow::Status(arrow::MemoryPool*)>& call) {
  for (int allowed = 0;; ++allowed) {
    RationedPool pool(allowed);
    const arrow::Status status = call(&pool);
    EXPECT_EQ(pool.bytes_allocated(), 0);
    if (status.ok()) {
      EXPECT_GT(allowed, 0) << "the call took nothing from its pool";
      return;
    }
    ASSERT_TRUE(status.IsOutOfMemory()) << status.ToString();
  }
}

}  // namespace broadhead::test
