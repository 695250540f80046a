#include "search_races.h"

#include <memory>
#include <random>
#include <string>
#include <vector>

#include <arrow/array/array_nested.h>
#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/compute/api_vector.h>
#include <arrow/compute/cast.h>
#include <arrow/datum.h>

#include "broadhead/list.h"
#include "broadhead/select.h"
#include "broadhead/version.h"

namespace broadhead::bench {
namespace {

using ArrayPtr = std::shared_ptr<arrow::Array>;
using TypePtr = std::shared_ptr<arrow::DataType>;

constexpr int64_t kSearchedRows = 10'000;
constexpr int kLongestList = 20;
// Elements and needles are drawn from this many values, which int8 can still tell apart.
constexpr int kChoices = 100;

// Numbers, or words of 3 to 18 letters.
ArrayPtr Choices(const TypePtr& type, std::mt19937& random) {
  arrow::StringBuilder builder;
  for (int i = 0; i < kChoices; ++i) {
    std::string word;
    while (std::ssize(word) < 3 + i % 16) word += static_cast<char>('a' + random() % 26);
    Ok(builder.Append(arrow::is_integer(type->id()) ? std::to_string(i) : word));
  }
  const ArrayPtr words = Ok(builder.Finish());
  if (type->id() != arrow::Type::DICTIONARY) return Ok(arrow::compute::Cast(*words, type));
  return Ok(arrow::compute::DictionaryEncode(words)).make_array();
}

ArrayPtr RandomLists(const arrow::Array& choices, std::mt19937& random) {
  arrow::Int32Builder offsets;
  arrow::Int32Builder draws;
  Ok(offsets.Append(0));
  for (int64_t row = 0; row < kSearchedRows; ++row) {
    for (auto left = random() % (kLongestList + 1); left > 0; --left) {
      Ok(draws.Append(static_cast<int32_t>(random() % kChoices)));
    }
    Ok(offsets.Append(static_cast<int32_t>(draws.length())));
  }
  return Ok(
      arrow::ListArray::FromArrays(*Ok(offsets.Finish()), *Ok(Take(choices, *Ok(draws.Finish())))));
}

void RaceSearch(Track& track, const TypePtr& type, const std::string& elements) {
  const std::string name =
      "search by target in lists of up to " + std::to_string(kLongestList) + " " + elements;
  if (!track.Wants(name)) return;
  std::mt19937 random(1);
  const ArrayPtr choices = Choices(type, random);
  const ArrayPtr lists = RandomLists(*choices, random);
  const ArrayPtr plain = type->id() == arrow::Type::DICTIONARY
                             ? Ok(arrow::compute::Cast(*choices, arrow::utf8()))
                             : choices;
  std::vector<arrow::Datum> needles(kChoices);
  for (int i = 0; i < kChoices; ++i) needles[i] = Ok(plain->GetScalar(i));

  const std::string best(SimdTarget());
  const auto search = [&](const std::string& target, const arrow::Datum& needle) {
    Ok(PinSimdTarget(target));
    return Ok(ArrayPosition(lists, needle));
  };
  for (const arrow::Datum& needle : needles) {
    RequireAgreement(search("scalar", needle) == search(best, needle), name);
  }
  const auto on = [&](const std::string& target) {
    return [&, target, turn = size_t{0}]() mutable {
      Keep(search(target, needles[turn++ % kChoices]));
    };
  };
  track.Run({name, {{"scalar", on("scalar")}, {"vector", on(best)}}, {{"vector", "scalar", 1.0}}});
  Ok(PinSimdTarget(best));
}

}  // namespace

void RunSearchRaces(Track& track) {
  for (const TypePtr& type : arrow::SignedIntTypes()) RaceSearch(track, type, type->ToString());
  RaceSearch(track, arrow::utf8(), "strings");
  RaceSearch(track, arrow::utf8_view(), "string views");
  RaceSearch(track, arrow::dictionary(arrow::int32(), arrow::utf8()), "dictionary strings");
}

}  // namespace broadhead::bench
