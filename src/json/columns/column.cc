#include "json/columns/column.h"

#include <algorithm>
#include <cstring>

#include <arrow/array/data.h>
#include <arrow/type.h>

#include "json/columns/layouts.h"
#include "simd/select/flags.h"

namespace broadhead::json {
namespace {

bool AllHoldValues(const Slot* slots, int64_t count) {
  // Each equals the next, and memcmp is as fast a loop as there is.
  return count == 0 || (slots[0] == Slot::kValue && std::memcmp(slots, slots + 1, count - 1) == 0);
}

}  // namespace

Column::Column(Kind kind, const ColumnSpec& spec)
    : slots_(spec.pool),
      kind_(kind),
      nullable_(spec.field->nullable()),
      conversions_(spec.options.conversions),
      field_(spec.field),
      type_(spec.type),
      pool_(spec.pool) {}

arrow::Status Column::Grow(int64_t slots) {
  const int64_t capacity = std::max({slots, capacity_ * 2, expected_length_});
  ARROW_RETURN_NOT_OK(ReserveValues(capacity));
  ARROW_RETURN_NOT_OK(slots_.Reserve(capacity));
  std::memset(&slots_[capacity_], 0, capacity - capacity_);
  capacity_ = capacity;
  return arrow::Status::OK();
}

void Column::Erase(int64_t begin, int64_t end) {
  if (begin == end) return;
  EraseValues(begin, end);
  std::fill(&slots_[begin], &slots_[end], Slot::kUnset);
}

int64_t Column::FirstValue(int64_t begin, int64_t end) const {
  if (begin == end) return end;
  const void* const first =
      std::memchr(&slots_[begin], static_cast<int>(Slot::kValue), end - begin);
  return first != nullptr ? static_cast<const Slot*>(first) - slots_.data() : end;
}

arrow::Result<int64_t> Column::Pack(const uint8_t* flags, int64_t count,
                                    std::shared_ptr<arrow::Buffer>* bitmap) const {
  const int64_t size = (count + 7) / 8;
  PoolArray<uint8_t> bits(pool_);
  ARROW_RETURN_NOT_OK(bits.Reserve(size));
  const int64_t set = simd::PackFlags(flags, count, bits.data());
  ARROW_RETURN_NOT_OK(bits.Release(size).Value(bitmap));
  return set;
}

arrow::Result<std::shared_ptr<arrow::ArrayData>> Column::Finish(int64_t length) {
  ZeroBuffers zeros(pool_);
  return Finish(length, zeros);
}

arrow::Result<std::shared_ptr<arrow::ArrayData>> Column::Finish(int64_t length,
                                                                ZeroBuffers& zeros) {
  ARROW_RETURN_NOT_OK(Reserve(length));
  const Holes holes =
      AllHoldValues(slots_.data(), length) ? nullptr : reinterpret_cast<Holes>(slots_.data());
  auto data = std::make_shared<arrow::ArrayData>(type_, length, /*null_count=*/0);
  data->buffers.reserve(3);
  const bool is_unset =
      holes != nullptr && std::memchr(holes, static_cast<int>(Slot::kValue), length) == nullptr;
  // A field that is not nullable has holes only under a null parent, and Parquet refuses nulls
  // there.
  if (holes == nullptr || !nullable_) {
    data->buffers.emplace_back();
  } else if (is_unset) {
    ARROW_RETURN_NOT_OK(zeros.AppendTo(data->buffers, (length + 7) / 8));
    data->null_count = length;
  } else {
    ARROW_ASSIGN_OR_RAISE(const int64_t values, Pack(holes, length, &data->buffers.emplace_back()));
    data->null_count = length - values;
  }
  ARROW_RETURN_NOT_OK(is_unset ? FinishUnset(holes, zeros, *data)
                               : FinishValues(holes, zeros, *data));
  capacity_ = 0;
  expected_length_ = ExpectedAfter(length, expected_length_);
  return ToLayout(std::move(data), field_->type(), pool_);
}

}  // namespace broadhead::json
