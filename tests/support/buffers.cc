#include "support/buffers.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <mutex>
#include <string>

#include <arrow/buffer.h>
#include <arrow/memory_pool.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/binary_view_util.h>

#include "support/check.h"

namespace broadhead::test {
namespace {

// Room for some bytes, between two pages that cannot be read or written.
class Enclosure {
 public:
  Enclosure(size_t size, size_t gap, Edge edge) {
    const size_t page = sysconf(_SC_PAGESIZE);
    const size_t open = (size + gap + page - 1) / page * page;
    mapped_size_ = open + 2 * page;
    mapped_ = mmap(nullptr, mapped_size_, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (mapped_ == MAP_FAILED) throw std::runtime_error("mmap failed");
    uint8_t* const start = static_cast<uint8_t*>(mapped_) + page;
    // qemu-user refuses a length of 0, which Linux takes.
    if (open > 0 && mprotect(start, open, PROT_READ | PROT_WRITE) != 0) {
      throw std::runtime_error("mprotect failed");
    }
    first_ = edge == Edge::kStart ? start + gap : start + open - gap - size;
  }
  Enclosure(const Enclosure&) = delete;
  Enclosure& operator=(const Enclosure&) = delete;
  ~Enclosure() { munmap(mapped_, mapped_size_); }

  uint8_t* first() const { return first_; }

 private:
  void* mapped_;
  size_t mapped_size_;
  uint8_t* first_;
};

class FencedBuffer final : public arrow::MutableBuffer {
 public:
  FencedBuffer(std::string_view bytes, size_t gap, Edge edge) : room_(bytes.size(), gap, edge) {
    std::ranges::copy(bytes, room_.first());
    data_ = room_.first();
    size_ = capacity_ = std::ssize(bytes);
    is_mutable_ = true;
  }

 private:
  Enclosure room_;
};

class PoolOfEnclosures final : public arrow::ProxyMemoryPool {
 public:
  explicit PoolOfEnclosures(Edge edge)
      : ProxyMemoryPool(arrow::default_memory_pool()), edge_(edge) {}

  arrow::Status Allocate(int64_t size, int64_t alignment, uint8_t** out) override {
    const int64_t whole = size + Slack(size, alignment);
    auto room = std::make_unique<Enclosure>(whole, 0, edge_);
    *out = room->first();
    std::memset(*out, kUntouched, whole);
    const std::scoped_lock lock(mutex_);
    rooms_[*out] = std::move(room);
    return arrow::Status::OK();
  }

  arrow::Status Reallocate(int64_t old_size, int64_t new_size, int64_t alignment,
                           uint8_t** data) override {
    uint8_t* const old = *data;
    ARROW_RETURN_NOT_OK(Allocate(new_size, alignment, data));
    std::memcpy(*data, old, std::min(old_size, new_size));
    Free(old, old_size, alignment);
    return arrow::Status::OK();
  }

  void Free(uint8_t* data, int64_t size, int64_t alignment) override {
    const std::string_view slack(reinterpret_cast<char*>(data) + size, Slack(size, alignment));
    EXPECT_EQ(slack.find_first_not_of(kUntouched), std::string_view::npos)
        << "a write went past an allocation of " << size << " bytes";
    const std::scoped_lock lock(mutex_);
    rooms_.erase(data);
  }

 private:
  static constexpr char kUntouched = '\xB7';

  static int64_t Slack(int64_t size, int64_t alignment) { return -size & (alignment - 1); }

  const Edge edge_;
  std::mutex mutex_;
  std::map<uint8_t*, std::unique_ptr<Enclosure>> rooms_;
};

// Refuses the requests that are numbered from `first` to `last`.
class RefusingPool final : public arrow::ProxyMemoryPool {
 public:
  RefusingPool(int64_t first, int64_t last)
      : ProxyMemoryPool(arrow::default_memory_pool()), first_(first), last_(last) {}

  bool has_refused() const { return requests_ > first_; }

  arrow::Status Allocate(int64_t size, int64_t alignment, uint8_t** out) override {
    ARROW_RETURN_NOT_OK(Admit());
    return ProxyMemoryPool::Allocate(size, alignment, out);
  }

  arrow::Status Reallocate(int64_t old_size, int64_t new_size, int64_t alignment,
                           uint8_t** data) override {
    ARROW_RETURN_NOT_OK(Admit());
    return ProxyMemoryPool::Reallocate(old_size, new_size, alignment, data);
  }

 private:
  arrow::Status Admit() {
    const int64_t number = requests_++;
    if (number < first_ || number > last_) return arrow::Status::OK();
    return arrow::Status::OutOfMemory("refused");
  }

  const int64_t first_;
  const int64_t last_;
  std::atomic<int64_t> requests_ = 0;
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

std::shared_ptr<arrow::Buffer> Fenced(std::string_view bytes, int gap, Edge edge) {
  return std::make_shared<FencedBuffer>(bytes, gap, edge);
}

std::unique_ptr<arrow::MemoryPool> FencedPool(Edge edge) {
  return std::make_unique<PoolOfEnclosures>(edge);
}

void ExpectCleanOutOfMemory(const std::function<arrow::Status(arrow::MemoryPool*)>& call,
                            bool may_recover) {
  for (int64_t first = 0;; ++first) {
    for (const int64_t last : {first, INT64_MAX}) {
      RefusingPool pool(first, last);
      const arrow::Status status = call(&pool);
      const char* const which = last == first ? " alone" : " and all after it";
      ASSERT_EQ(pool.bytes_allocated(), 0) << "refusing allocation " << first << which;
      if (!pool.has_refused()) {
        EXPECT_TRUE(status.ok()) << status.ToString();
        EXPECT_GT(first, 0) << "the call took nothing from its pool";
        return AddToFigure("pool_allocations_refused", first);
      }
      ASSERT_TRUE(status.IsOutOfMemory() || (status.ok() && may_recover))
          << "refusing allocation " << first << which << " gave " << status.ToString();
    }
  }
}

void AddToFigure(const std::string& figure, int64_t more) {
  static std::map<std::pair<const testing::TestInfo*, std::string>, int64_t> totals;
  int64_t& total = totals[{testing::UnitTest::GetInstance()->current_test_info(), figure}];
  testing::Test::RecordProperty(figure, std::to_string(total += more));
}

}  // namespace broadhead::test
