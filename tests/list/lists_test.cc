// What all list functions share: chunks, wrapped lists, and the limits of offsets.

#include <sys/mman.h>

#include <string>

#include <arrow/array/array_nested.h>
#include <arrow/array/array_run_end.h>
#include <arrow/array/util.h>
#include <arrow/chunked_array.h>
#include <arrow/extension/fixed_shape_tensor.h>
#include <arrow/scalar.h>

#include "broadhead/list.h"
#include "list/inputs.h"
#include "support/check.h"

namespace broadhead::test {
namespace {

using arrow::Datum;

Datum Chunked(const TypePtr& type, const std::vector<std::string>& jsons) {
  Arrays chunks;
  for (const std::string& json : jsons) chunks.push_back(ArrayOf(type, json));
  return std::make_shared<arrow::ChunkedArray>(chunks, type);
}

// Lists of the null type, which take no memory however long they are.
ArrayPtr NullLists(const TypePtr& type, const std::vector<int64_t>& offsets) {
  return arrow::MakeArray(arrow::ArrayData::Make(type, std::ssize(offsets) - 1,
                                                 {nullptr, OffsetsFor(*type, offsets)},
                                                 {arrow::NullArray(offsets.back()).data()}));
}

TEST(ListArguments, LineUpChunksWithoutJoiningThem) {
  const Datum lists = Chunked(IntLists(), {"[[1], [2], [3]]", "[]", "[[4]]"});
  const Datum needles = Chunked(arrow::int32(), {"[1]", "[0, 3, 4]"});
  const auto found = Ok(ArrayHas(lists, needles)).chunked_array();
  EXPECT_EQ(found->num_chunks(), 3);
  EXPECT_TRUE(
      found->Equals(Chunked(arrow::boolean(), {"[true, false, true, true]"}).chunked_array()));
  EXPECT_TRUE(FailsWith(ArrayPosition(lists, needles, ArrayOf(arrow::int8(), "[1, 1, 1, 3]")),
                        "out of bounds for a list of length 1 in row 3"));
  EXPECT_TRUE(
      FailsWith(ArrayHas(lists, ArrayOf(arrow::int32(), "[1]")), "different lengths, 4 and 1"));
}

TEST(ListArguments, AreCheckedEvenWithoutAChunk) {
  const Datum none = Chunked(IntLists(), {});
  EXPECT_EQ(*Ok(ArrayAppend(none, Datum(0.5))).type(), *arrow::list(arrow::float64()));
  EXPECT_TRUE(FailsWith(ArrayHas(none, Datum("x")), "cannot compare"));
  EXPECT_TRUE(FailsWith(ArrayReverse(Datum()), "array_reverse: expected an array or a scalar"));
}

TEST(ListArguments, MayBeWrapped) {
  const ArrayPtr runs = Ok(arrow::RunEndEncodedArray::Make(3, ArrayOf(arrow::int16(), "[2, 3]"),
                                                           ArrayOf(IntLists(), "[[1, 2], null]")));
  EXPECT_TRUE(
      Same(*Ok(ArrayReverse(runs)).make_array(), *ArrayOf(IntLists(), "[[2, 1], [2, 1], null]")));

  const TypePtr pairs = arrow::fixed_size_list(arrow::int32(), 2);
  const ArrayPtr tensors = arrow::ExtensionType::WrapArray(
      arrow::extension::fixed_shape_tensor(arrow::int32(), {2}), ArrayOf(pairs, "[[1, 2]]"));
  EXPECT_TRUE(Same(*Ok(ArrayReverse(tensors)).make_array(), *ArrayOf(pairs, "[[2, 1]]")));
}

TEST(ListResults, ReachElementsPast4GiB) {
  // Only the last page is ever touched.
  constexpr int64_t kFirst = int64_t{1} << 29;
  constexpr int64_t kSize = (kFirst + 1) * sizeof(double);
  void* memory = mmap(nullptr, kSize, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  ASSERT_NE(memory, MAP_FAILED);
  static_cast<double*>(memory)[kFirst] = 1.5;
  const TypePtr type = arrow::list(arrow::float64());
  const arrow::DoubleArray elements(kFirst + 1,
                                    arrow::Buffer::Wrap(static_cast<char*>(memory), kSize));
  const Datum lists = arrow::ArrayData::Make(
      type, 1, {nullptr, OffsetsFor(*type, {kFirst, kFirst + 1})}, {elements.data()});
  const ArrayPtr last = ArrayOf(type, "[[1.5]]");
  for (const auto& result : {ArrayReverse(lists), ArraySlice(lists, Datum(1), Datum(1)),
                             ArrayConcat({lists}), ArrayRemove(lists, Datum(0))}) {
    EXPECT_TRUE(Same(*Ok(result).make_array(), *last));
  }
  EXPECT_EQ(Ok(ArrayElement(lists, Datum(1))), Datum(ArrayOf(arrow::float64(), "[1.5]")));
  munmap(memory, kSize);
}

TEST(ListResults, StopAtWhatTheirOffsetsCanCount) {
  const Datum null = arrow::NullScalar();
  const ArrayPtr lists = NullLists(arrow::list(arrow::null()), {0, 5, INT32_MAX - 1});
  const auto result = ArrayAppend(lists, null);
  EXPECT_TRUE(result.status().IsCapacityError());
  EXPECT_TRUE(FailsWith(
      result, "array_append: the result has more elements than 32-bit offsets can count in row 1"));
  EXPECT_TRUE(FailsWith(ArrayConcat({lists, lists}), "array_concat: the result has more elements"));
  const ArrayPtr more = NullLists(arrow::large_list(arrow::null()), {0, 5, int64_t{INT32_MAX} + 1});
  EXPECT_TRUE(FailsWith(ArrayPositions(more, null), "32-bit offsets can count in row 1"));

  const ArrayPtr full = NullLists(arrow::list(arrow::null()), {0, INT32_MAX - 1});
  EXPECT_EQ(ValuesOf(*Ok(ArrayLength(Ok(ArrayAppend(full, null)))).make_array())[0].integer(),
            INT32_MAX);
  const ArrayPtr large = NullLists(arrow::large_list(arrow::null()), {0, INT64_MAX / 2 + 1});
  EXPECT_TRUE(FailsWith(ArrayConcat({large, large, large}), "than 64-bit offsets can count"));
}

}  // namespace
}  // namespace broadhead::test
