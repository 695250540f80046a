#include "select_races.h"

#include <memory>
#include <random>
#include <string>
#include <vector>

#include <arrow/array.h>
#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/compute/api_vector.h>
#include <arrow/datum.h>

#include "broadhead/select.h"
#include "select/take.h"

namespace broadhead::bench {
namespace {

using ArrayPtr = std::shared_ptr<arrow::Array>;

// Enough inputs that the branch predictor cannot learn them, and few enough to stay in the cache.
constexpr int64_t kRotatedIndices = 1 << 17;
constexpr int kRotatedMasks = 8;

// Runs `work` on each of `inputs` in turn, one a call.
template <typename Work>
Contender Rotating(std::string name, const arrow::ArrayVector& inputs, Work work) {
  return {std::move(name), [&inputs, work, next = size_t{0}]() mutable {
            Keep(work(inputs[next]));
            next = next + 1 == inputs.size() ? 0 : next + 1;
          }};
}

ArrayPtr RandomInt32s(std::mt19937& random, int64_t count, uint32_t limit, bool half_null = false) {
  arrow::Int32Builder builder;
  for (int64_t i = 0; i < count; ++i) {
    const bool is_null = half_null && random() % 2 == 0;
    Ok(is_null ? builder.AppendNull() : builder.Append(static_cast<int32_t>(random() % limit)));
  }
  return Ok(builder.Finish());
}

ArrayPtr RandomStrings(std::mt19937& random, int64_t count) {
  arrow::StringBuilder builder;
  for (int64_t i = 0; i < count; ++i) {
    Ok(builder.Append(std::string(random() % 21, static_cast<char>('a' + i % 26))));
  }
  return Ok(builder.Finish());
}

arrow::ArrayVector RandomIndices(std::mt19937& random, int64_t count, bool half_null) {
  arrow::ArrayVector inputs(kRotatedIndices / count);
  for (ArrayPtr& input : inputs) input = RandomInt32s(random, count, count, half_null);
  return inputs;
}

// The obvious check. The loop for indices without nulls does not ask for them.
[[gnu::noinline]] bool InBoundsByBranching(const arrow::Array& array, int64_t length) {
  const int32_t* indices = static_cast<const arrow::Int32Array&>(array).raw_values();
  const uint8_t* valid = array.null_bitmap_data();
  const int64_t count = array.length();
  const auto is_bad = [&](int64_t i) {
    return static_cast<uint64_t>(int64_t{indices[i]}) >= static_cast<uint64_t>(length);
  };
  if (array.null_count() == 0) {
    for (int64_t i = 0; i < count; ++i) {
      if (is_bad(i)) return false;
    }
  } else {
    for (int64_t i = 0; i < count; ++i) {
      if (arrow::bit_util::GetBit(valid, i) && is_bad(i)) return false;
    }
  }
  return true;
}

void RaceBounds(Track& track, int64_t count, bool half_null) {
  const std::string name =
      "check bounds of " + std::to_string(count) + " int32" + (half_null ? ", half null" : "");
  if (!track.Wants(name)) return;
  std::mt19937 random(1);
  const arrow::ArrayVector inputs = RandomIndices(random, count, half_null);
  for (const ArrayPtr& indices : inputs) {
    for (const int64_t length : {count, count - 1, count / 2}) {
      RequireAgreement(CheckBounds(*indices, length).ok() == InBoundsByBranching(*indices, length),
                       name);
    }
  }
  track.Run(
      {name,
       {Rotating("broadhead", inputs, [=](auto& in) { return CheckBounds(*in, count); }),
        Rotating("branching", inputs, [=](auto& in) { return InBoundsByBranching(*in, count); })},
       {{"broadhead", "branching", 5.0}}});
}

void RaceTake(Track& track, int64_t count, bool half_null) {
  const std::string name =
      "take int32 by " + std::to_string(count) + " indices" + (half_null ? ", half null" : "");
  if (!track.Wants(name)) return;
  std::mt19937 random(2);
  const ArrayPtr values = RandomInt32s(random, count, 1 << 30);
  const arrow::ArrayVector inputs = RandomIndices(random, count, half_null);
  const auto checked = [&](const ArrayPtr& in) { return Ok(Take(*values, *in)); };
  const auto unchecked = [&](const ArrayPtr& in) {
    return Ok(select::TakeUnchecked(*values, *in, arrow::default_memory_pool()));
  };
  const auto by_arrow = [&](const ArrayPtr& in) { return Ok(arrow::compute::Take(*values, *in)); };
  for (const ArrayPtr& in : inputs) {
    RequireAgreement(checked(in)->Equals(by_arrow(in)) && checked(in)->Equals(unchecked(in)), name);
  }
  track.Run(
      {name,
       {Rotating("broadhead", inputs, checked), Rotating("unchecked", inputs, unchecked),
        Rotating("arrow", inputs, by_arrow)},
       {{"broadhead", "arrow", half_null ? 5.0 : 3.0}, {"broadhead", "unchecked", 1 / 1.15}}});
}

void RaceFilter(Track& track, bool of_strings, uint32_t percent_kept) {
  constexpr int64_t kRows = 1 << 16;
  const std::string name = "filter " + std::to_string(kRows) + (of_strings ? " string" : " int32") +
                           ", " + std::to_string(percent_kept) + "% kept";
  if (!track.Wants(name)) return;
  std::mt19937 random(3);
  const ArrayPtr values =
      of_strings ? RandomStrings(random, kRows) : RandomInt32s(random, kRows, 1 << 30);
  arrow::ArrayVector masks(kRotatedMasks);
  for (ArrayPtr& mask : masks) {
    arrow::BooleanBuilder builder;
    for (int64_t i = 0; i < kRows; ++i) Ok(builder.Append(random() % 100 < percent_kept));
    mask = Ok(builder.Finish());
  }
  const auto ours = [&](const ArrayPtr& mask) { return Ok(Filter(*values, *mask)); };
  const auto by_arrow = [&](const ArrayPtr& mask) {
    return Ok(arrow::compute::Filter(values, mask)).make_array();
  };
  for (const ArrayPtr& mask : masks) RequireAgreement(ours(mask)->Equals(by_arrow(mask)), name);
  const double bar = percent_kept != 50 ? 1 / 1.05 : of_strings ? 3 : 10;
  track.Run({name,
             {Rotating("broadhead", masks, ours), Rotating("arrow", masks, by_arrow)},
             {{"broadhead", "arrow", bar}}});
}

}  // namespace

void RunSelectRaces(Track& track) {
  for (const auto race : {RaceBounds, RaceTake}) {
    for (const bool half_null : {false, true}) {
      for (const int64_t count : {512, 1024, 8192}) race(track, count, half_null);
    }
  }
  for (const bool of_strings : {false, true}) {
    for (const uint32_t percent_kept : {1, 50, 99}) RaceFilter(track, of_strings, percent_kept);
  }
}

}  // namespace broadhead::bench
