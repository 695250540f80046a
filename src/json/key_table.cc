#include "json/key_table.h"

#include <bit>

namespace broadhead::json {
namespace {

// A lookup that has to step on costs a mispredicted branch, so the table is kept this sparse.
constexpr size_t kPlacesPerName = 16;

}  // namespace

int KeyTable::Add(std::string_view name) {
  const int added = size();
  const Key key = Key::Anywhere(name);
  heads_.push_back({{key.head_[0], key.head_[1]}, name.size()});
  names_.emplace_back(name);
  if (names_.size() * kPlacesPerName > places_.size()) {
    places_.assign(std::bit_ceil(names_.size() * kPlacesPerName), kAbsent);
    place_mask_ = places_.size() - 1;
    for (int index = 0; index < added; ++index) Place(index);
  }
  Place(added);
  return added;
}

void KeyTable::Place(int index) {
  size_t place = Key::Anywhere(names_[index]).Hash();
  while (places_[place & place_mask_] != kAbsent) ++place;
  places_[place & place_mask_] = index;
}

}  // namespace broadhead::json
