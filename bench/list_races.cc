#include "list_races.h"

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/array.h>
#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_nested.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/compute/api_scalar.h>
#include <arrow/compute/exec.h>

#include "broadhead/list.h"
#include "read_values.h"

namespace broadhead::bench {
namespace {

using ListsPtr = std::shared_ptr<arrow::ListArray>;

constexpr int64_t kRows = 10'000;

// All three searches run on one array, and so on the same memory. Each has needles of its own, of
// which it uses the next at each call, so that the branch predictor cannot learn where they lie.
struct Search {
  const char* name;
  int64_t first_needle;
};
constexpr int kNeedlesEach = 2;
constexpr Search kNotFound = {"not found", 100};
constexpr Search kFoundOnce = {"found once", 200};
constexpr Search kFoundMany = {"found many", 300};

// A tenth of the lists are null, and have no elements, as when they are read from JSON. In the
// others, each needle to be found once stands in one place, and each to be found many times in
// about a quarter of them.
ListsPtr RandomLists(int64_t length) {
  std::mt19937 random(1);
  const auto elements = std::make_shared<arrow::Int64Builder>();
  arrow::ListBuilder lists(arrow::default_memory_pool(), elements);
  std::vector<int64_t> row(length);
  for (int64_t r = 0; r < kRows; ++r) {
    const bool is_valid = random() % 10 != 0;
    Ok(lists.Append(is_valid));
    if (!is_valid) continue;
    for (int64_t& value : row) {
      const int64_t draw = random() % (2 * kNeedlesEach);
      value = draw < kNeedlesEach ? kFoundMany.first_needle + draw : random() % 100;
    }
    for (int i = 0; i < kNeedlesEach; ++i) row[i] = kFoundOnce.first_needle + i;
    std::ranges::shuffle(row, random);
    Ok(elements->AppendValues(row));
  }
  return std::static_pointer_cast<arrow::ListArray>(Ok(lists.Finish()));
}

// The loop that a user of Arrow would write, leaving each list at its first match.
template <typename Elements, typename Needle>
std::shared_ptr<arrow::Array> PositionByLoop(const arrow::ListArray& lists, Needle needle) {
  const auto& elements = static_cast<const Elements&>(*lists.values());
  arrow::UInt64Builder positions;
  Ok(positions.Reserve(lists.length()));
  for (int64_t row = 0; row < lists.length(); ++row) {
    const int64_t begin = lists.value_offset(row);
    const int64_t end = lists.IsValid(row) ? lists.value_offset(row + 1) : begin;
    int64_t i = begin;
    while (i < end && !(elements.GetView(i) == needle && elements.IsValid(i))) ++i;
    i < end ? positions.UnsafeAppend(i - begin + 1) : positions.UnsafeAppendNull();
  }
  return Ok(positions.Finish());
}

void RaceNumbers(Track& track, int64_t length) {
  const std::string name =
      "array_position in lists of " + std::to_string(length) + " int64, a tenth of them null";
  if (!track.Wants(name)) return;
  const ListsPtr lists = RandomLists(length);
  const auto ours = [&](int64_t needle) {
    return Ok(ArrayPosition(lists, arrow::Datum(needle))).make_array();
  };
  const auto by_loop = [&](int64_t needle) {
    return PositionByLoop<arrow::Int64Array>(*lists, needle);
  };

  const auto* values = lists->values()->data()->GetValues<uint64_t>(1);
  const int64_t count = lists->values()->length();
  Race race{name, {{"reading", [=] { Keep(ReadEveryValue(values, count)); }}}, {}};
  for (const Search& search : {kNotFound, kFoundOnce, kFoundMany}) {
    for (int64_t i = search.first_needle; i < search.first_needle + kNeedlesEach; ++i) {
      RequireAgreement(ours(i)->Equals(by_loop(i)), name);
    }
    const auto rotating = [search](auto find) {
      return [search, find, turn = uint32_t{0}]() mutable {
        Keep(find(search.first_needle + turn++ % kNeedlesEach));
      };
    };
    const std::string loop = std::string("loop, ") + search.name;
    race.contenders.push_back({search.name, rotating(ours)});
    race.contenders.push_back({loop, rotating(by_loop)});
    race.ratios.push_back({search.name, loop});
  }
  const bool is_short = length < 100;
  race.ratios.push_back({kNotFound.name, "reading", is_short ? 1 / 2.5 : 1 / 1.5});
  race.ratios.push_back(
      {kFoundMany.name, kNotFound.name, is_short ? std::nullopt : std::optional(1.0)});
  track.Run(race);
}

void RaceTags(Track& track) {
  const std::string name = "array_position in lists of up to 8 tags";
  if (!track.Wants(name)) return;
  std::mt19937 random(2);
  std::vector<std::string> tags(50);
  for (size_t i = 0; i < tags.size(); ++i) {
    while (tags[i].size() < 3 + i % 10) tags[i] += static_cast<char>('a' + random() % 26);
  }
  const auto elements = std::make_shared<arrow::StringBuilder>();
  arrow::ListBuilder builder(arrow::default_memory_pool(), elements);
  for (int64_t row = 0; row < kRows; ++row) {
    Ok(builder.Append());
    for (auto left = random() % 9; left > 0; --left) Ok(elements->Append(tags[random() % 50]));
  }
  const auto lists = std::static_pointer_cast<arrow::ListArray>(Ok(builder.Finish()));

  const auto ours = [&](const std::string& tag) {
    return Ok(ArrayPosition(lists, arrow::Datum(tag))).make_array();
  };
  const auto by_loop = [&](std::string_view tag) {
    return PositionByLoop<arrow::StringArray>(*lists, tag);
  };
  for (const std::string& tag : tags) RequireAgreement(ours(tag)->Equals(by_loop(tag)), name);
  const auto rotating = [&](auto find) {
    return [&tags, find, turn = size_t{0}]() mutable { Keep(find(tags[turn++ % tags.size()])); };
  };
  track.Run({name,
             {{"broadhead", rotating(ours)}, {"loop", rotating(by_loop)}},
             {{"broadhead", "loop"}}});
}

// Lists of 0 to 20 numbers below 20, a tenth of them null.
ListsPtr RaggedLists() {
  std::mt19937 random(3);
  const auto elements = std::make_shared<arrow::Int64Builder>();
  arrow::ListBuilder lists(arrow::default_memory_pool(), elements);
  for (int64_t row = 0; row < 5 * kRows; ++row) {
    const bool is_valid = random() % 10 != 0;
    Ok(lists.Append(is_valid));
    for (auto left = is_valid ? random() % 21 : 0; left > 0; --left) {
      Ok(elements->Append(static_cast<int64_t>(random() % 20)));
    }
  }
  return std::static_pointer_cast<arrow::ListArray>(Ok(lists.Finish()));
}

// The loop that a user of Arrow would write for int64. `edit` appends what becomes of a row.
template <typename Edit>
arrow::Datum EditByLoop(const arrow::ListArray& lists, bool keeps_nulls, Edit edit) {
  const int64_t* values = lists.values()->data()->GetValues<int64_t>(1);
  const auto elements = std::make_shared<arrow::Int64Builder>();
  arrow::ListBuilder builder(arrow::default_memory_pool(), elements);
  Ok(builder.Reserve(lists.length()));
  Ok(elements->Reserve(2 * lists.values()->length() + lists.length()));
  for (int64_t row = 0; row < lists.length(); ++row) {
    Ok(builder.Append(lists.IsValid(row) || !keeps_nulls));
    edit(std::span(values + lists.value_offset(row), lists.value_length(row)), *elements);
  }
  return Ok(builder.Finish());
}

void RaceEdits(Track& track) {
  using arrow::Datum;
  using Row = std::span<const int64_t>;
  using Out = arrow::Int64Builder;
  const ListsPtr lists = RaggedLists();
  const Datum seven(int64_t{7});
  const auto race = [&](const std::string& function,
                        const std::function<arrow::Result<Datum>()>& ours, const std::string& rival,
                        const std::function<Datum()>& theirs) {
    const std::string name = function + " on ragged lists of int64";
    if (!track.Wants(name)) return;
    RequireAgreement(Ok(ours()) == theirs(), name);
    track.Run({name,
               {{"broadhead", [&] { Keep(ours()); }}, {rival, [&] { Keep(theirs()); }}},
               {{"broadhead", rival}}});
  };
  const auto loop = [&](auto edit, bool keeps_nulls = true) {
    return [=] { return EditByLoop(*lists, keeps_nulls, edit); };
  };
  const auto copy = [](Row row, Out& out) { Ok(out.AppendValues(row.data(), std::ssize(row))); };

  race(
      "array_slice", [&] { return ArraySlice(lists, Datum(2), seven); }, "Arrow",
      [&] {
        const arrow::compute::ListSliceOptions second_to_seventh(1, 7);
        return Ok(arrow::compute::CallFunction("list_slice", {lists}, &second_to_seventh));
      });
  race(
      "array_element", [&] { return ArrayElement(lists, seven); }, "loop",
      [&] {
        const int64_t* values = lists->values()->data()->GetValues<int64_t>(1);
        Out out;
        Ok(out.Reserve(lists->length()));
        for (int64_t row = 0; row < lists->length(); ++row) {
          const bool has_it = lists->IsValid(row) && lists->value_length(row) >= 7;
          has_it ? out.UnsafeAppend(values[lists->value_offset(row) + 6]) : out.UnsafeAppendNull();
        }
        return Datum(Ok(out.Finish()));
      });
  race(
      "array_reverse", [&] { return ArrayReverse(lists); }, "loop", loop([](Row row, Out& out) {
        for (size_t i = row.size(); i > 0; --i) out.UnsafeAppend(row[i - 1]);
      }));
  race(
      "array_append", [&] { return ArrayAppend(lists, seven); }, "loop",
      loop(
          [&](Row row, Out& out) {
            copy(row, out);
            out.UnsafeAppend(7);
          },
          /*keeps_nulls=*/false));
  race(
      "array_concat", [&] { return ArrayConcat({lists, lists}); }, "loop",
      loop([&](Row row, Out& out) {
        copy(row, out);
        copy(row, out);
      }));
  race(
      "array_remove_all", [&] { return ArrayRemoveAll(lists, seven); }, "loop",
      loop([](Row row, Out& out) {
        for (const int64_t value : row) {
          if (value != 7) out.UnsafeAppend(value);
        }
      }));
  race(
      "array_replace_all", [&] { return ArrayReplaceAll(lists, seven, Datum(0)); }, "loop",
      loop([](Row row, Out& out) {
        for (const int64_t value : row) out.UnsafeAppend(value == 7 ? 0 : value);
      }));
}

}  // namespace

void RunListRaces(Track& track) {
  for (const int64_t length : {10, 100, 500}) RaceNumbers(track, length);
  RaceTags(track);
  RaceEdits(track);
}

}  // namespace broadhead::bench
