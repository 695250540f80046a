// An array of plain values from the pool, for what a function works out on its way to a result.

#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include <arrow/buffer.h>
#include <arrow/result.h>

#include "kernel.h"

namespace broadhead::list {

/// The values start out unset. Copies share them.
template <typename T>
class Scratch {
 public:
  static arrow::Result<Scratch> Make(int64_t size, arrow::MemoryPool* pool) {
    ARROW_ASSIGN_OR_RAISE(auto buffer, AllocateValues(size, sizeof(T), pool));
    return Scratch(std::move(buffer));
  }

  T* data() const { return data_; }
  T& operator[](int64_t i) const { return data_[i]; }
  std::span<T> span() const { return {data_, buffer_->size() / sizeof(T)}; }
  const std::shared_ptr<arrow::Buffer>& buffer() const { return buffer_; }

 private:
  explicit Scratch(std::shared_ptr<arrow::Buffer> buffer)
      : buffer_(std::move(buffer)), data_(buffer_->mutable_data_as<T>()) {}

  std::shared_ptr<arrow::Buffer> buffer_;
  T* data_;
};

}  // namespace broadhead::list
