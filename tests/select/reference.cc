#include "select/reference.h"

#include <algorithm>

#include <arrow/array.h>
#include <arrow/chunked_array.h>
#include <arrow/datum.h>
#include <arrow/extension/opaque.h>

#include "support/buffers.h"

namespace broadhead::test {

Places RandomPlaces(RandomArrays& random, int64_t count, int64_t limit, double null_share) {
  Places places(count);
  for (auto& place : places) {
    if (!random.Chance(null_share)) place = random.Below(limit);
  }
  return places;
}

ArrayPtr IndicesOf(const TypePtr& type, const Places& places) {
  std::vector<bool> valid;
  std::vector<int64_t> numbers;
  for (const auto& place : places) {
    valid.push_back(place.has_value());
    numbers.push_back(place.value_or(0));
  }
  return arrow::MakeArray(arrow::ArrayData::Make(
      type, std::ssize(places), {BitmapOf(valid), IntegersOf(type->byte_width(), numbers)}));
}

ArrayPtr RandomMask(RandomArrays& random, int64_t length, double kept_share, Places* kept) {
  std::vector<bool> keep(length);
  std::vector<bool> valid(length);
  for (int64_t i = 0; i < length; ++i) {
    keep[i] = random.Chance(kept_share);
    valid[i] = keep[i] || !random.Chance(0.3);
    if (keep[i]) kept->emplace_back(i);
  }
  return std::make_shared<arrow::BooleanArray>(length, BitmapOf(keep), BitmapOf(valid));
}

Keys KeysAt(const arrow::Array& values, const Places& places) {
  const Keys all = ExactKeysOf(values);
  Keys keys;
  for (const auto& place : places) keys.push_back(place ? all[*place] : "null");
  return keys;
}

testing::AssertionResult Holds(const arrow::Datum& actual, const arrow::DataType& type,
                               const Keys& keys) {
  if (!actual.type()->Equals(type)) {
    return testing::AssertionFailure() << "got type " << actual.type()->ToString();
  }
  Keys found;
  for (const ArrayPtr& chunk : actual.chunks()) {
    if (const arrow::Status valid = chunk->ValidateFull(); !valid.ok()) {
      return testing::AssertionFailure() << "invalid result: " << valid.message();
    }
    std::ranges::move(ExactKeysOf(*chunk), std::back_inserter(found));
  }
  if (found == keys) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << "got " << found.size() << " rows for " << keys.size() << ", which differ from row "
         << std::ranges::mismatch(found, keys).in1 - found.begin();
}

std::vector<TypePtr> SelectTypes() {
  using arrow::field;
  const TypePtr words = arrow::dictionary(arrow::uint8(), arrow::utf8_view());
  const TypePtr runs = arrow::run_end_encoded(arrow::int16(), words);
  const TypePtr either = arrow::dense_union({field("w", words), field("b", arrow::boolean())});
  std::vector<TypePtr> types = {
      arrow::decimal256(76, 0),
      arrow::fixed_size_list(arrow::int8(), 0),
      arrow::fixed_size_list(field("item", arrow::float32(), /*nullable=*/false), 3),
      arrow::fixed_size_list(either, 2),
      arrow::large_list_view(arrow::binary_view()),
      arrow::list(runs),
      arrow::map(arrow::utf8_view(), arrow::list_view(words)),
      arrow::dictionary(arrow::int64(), arrow::float64()),
      arrow::dictionary(
          arrow::int8(),
          arrow::struct_({field("flags", arrow::list(arrow::boolean())), field("either", either)})),
      arrow::sparse_union({field("id", arrow::int8(), /*nullable=*/false), field("runs", runs)}),
      arrow::struct_({field("word", words, /*nullable=*/false), field("either", either)}),
      arrow::extension::opaque(arrow::list_view(words), "words", "test")};
  std::ranges::copy(KernelTypes(), std::back_inserter(types));
  return types;
}

}  // namespace broadhead::test
