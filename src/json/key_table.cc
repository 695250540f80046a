#include "json/key_table.h"

#include <bit>
#include <chrono>

namespace broadhead::json {
namespace {

// A lookup that has to step on costs a mispredicted branch, so the table is kept this sparse.
constexpr size_t kSlotsPerName = 4;

}  // namespace

const uint64_t Key::kSeed = Mix(std::chrono::steady_clock::now().time_since_epoch().count() ^
                                reinterpret_cast<uintptr_t>(&kSeed));

int KeyTable::Add(std::string_view name) {
  const int added = size();
  names_.emplace_back(name);
  if (names_.size() * kSlotsPerName > slots_.size()) {
    slots_.assign(std::bit_ceil(names_.size() * kSlotsPerName), Slot{});
    for (int index = 0; index < added; ++index) Place(index);
  }
  Place(added);
  return added;
}

void KeyTable::Place(int index) {
  const Key key = Key::Anywhere(names_[index]);
  const size_t mask = slots_.size() - 1;
  size_t place = key.Hash();
  while (slots_[place & mask].index != kAbsent) ++place;
  slots_[place & mask] = {
      {key.head_[0], key.head_[1]}, static_cast<uint32_t>(key.name_.size()), index};
}

}  // namespace broadhead::json
