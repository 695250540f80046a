#include "expr/operators/equality/plain_comparison.h"

#include <compare>
#include <functional>
#include <string_view>

#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "array/strings.h"
#include "kernels/apply.h"
#include "kernels/list/validity.h"

namespace broadhead::expr {
namespace {

/// `reader_of(view)` gives a function from a row of the view to its value.
template <typename ReaderOf>
DataResult CompareValues(Comparison comparison, const KernelCall& call, ReaderOf reader_of) {
  ARROW_ASSIGN_OR_RAISE(const list::Validity valid, list::Validity::OfAll(call));
  ARROW_ASSIGN_OR_RAISE(const BufferPtr bits, AllocateBits(call.length(), call.pool()));
  const auto left = reader_of(call[0].view);
  const auto right = reader_of(call[1].view);
  const StridedRows left_rows = call[0].rows;
  const StridedRows right_rows = call[1].rows;
  const auto compare_by = [&](auto holds) {
    const auto against = [&](auto right_at) {
      simd::GenerateBits(call.length(), bits->mutable_data_as<uint64_t>(),
                         [&](int64_t row) { return holds(left(left_rows[row]), right_at(row)); });
    };
    if (right_rows.repeats()) {
      against([constant = right(right_rows.first)](int64_t) { return constant; });
    } else {
      against([&](int64_t row) { return right(right_rows[row]); });
    }
  };
  switch (comparison) {
    case Comparison::kNotEqual:
      compare_by(std::not_equal_to());
      break;
    case Comparison::kLess:
      compare_by(std::less());
      break;
    case Comparison::kLessOrEqual:
      compare_by(std::less_equal());
      break;
    case Comparison::kGreater:
      compare_by(std::greater());
      break;
    case Comparison::kGreaterOrEqual:
      compare_by(std::greater_equal());
      break;
    default:
      compare_by(std::equal_to());
  }
  return arrow::ArrayData::Make(arrow::boolean(), call.length(), {valid.buffer(), bits});
}

template <typename Number>
auto NumberReaderOf(const ArrayView& view) {
  return [values = view.values()](int64_t row) { return simd::LoadWord<Number>(values, row); };
}

/// Most strings differ in their first eight bytes, which compare as one number.
struct PrefixedBytes {
  uint64_t prefix;
  std::string_view bytes;

  std::strong_ordering operator<=>(const PrefixedBytes&) const = default;
};

class BytesReader {
 public:
  explicit BytesReader(const ArrayView& view) : strings_(view) {}

  [[gnu::always_inline]] PrefixedBytes operator()(int64_t row) const {
    const StringRef text = strings_[row];
    // GenerateBits goes backwards through each word's rows, which hides the stream from the CPU.
    __builtin_prefetch(text.data + AtMost(text.room, kPrefetchBytes));
    return {__builtin_bswap64(text.Head()[0]), text.view()};
  }

 private:
  static constexpr int64_t kPrefetchBytes = 4096;

  StringReader strings_;
};

BytesReader BytesReaderOf(const ArrayView& view) { return BytesReader(view); }

}  // namespace

bool ComparesPlainly(const arrow::DataType& type) {
  const arrow::Type::type id = type.id();
  return arrow::is_base_binary_like(id) || id == arrow::Type::INT64 || id == arrow::Type::DOUBLE ||
         id == arrow::Type::TIMESTAMP || id == arrow::Type::DURATION;
}

arrow::Result<arrow::Datum> ComparePlainly(Comparison comparison, const arrow::Datum& left,
                                           const arrow::Datum& right, arrow::MemoryPool* pool) {
  const arrow::Type::type id = left.type()->id();
  const auto compare = [=](const KernelCall& call) {
    if (arrow::is_base_binary_like(id)) return CompareValues(comparison, call, BytesReaderOf);
    return id == arrow::Type::DOUBLE ? CompareValues(comparison, call, NumberReaderOf<double>)
                                     : CompareValues(comparison, call, NumberReaderOf<int64_t>);
  };
  return Apply("comparison", compare, {left, right}, pool);
}

}  // namespace broadhead::expr
