#include "json/infer/field_summary.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "base/utf8.h"

namespace broadhead::json {

int64_t KindCounts::Total() const { return std::reduce(counts_.begin(), counts_.end()); }

void KindCounts::Add(const KindCounts& other) {
  std::ranges::transform(counts_, other.counts_, counts_.begin(), std::plus());
}

Example::Example(std::string_view text) : is_cut_(text.size() > bytes_.size()) {
  size_t size = text.copy(bytes_.data(), bytes_.size());
  while (is_cut_ && size > 0 && IsContinuationByte(text[size])) --size;
  size_ = static_cast<uint8_t>(size);
}

const FieldSummary::FirstOccurrence* FieldSummary::FirstWith(Traits any) const {
  const auto first = std::ranges::find_if(
      first_occurrences, [&](const FirstOccurrence& seen) { return (seen.traits & any) != 0; });
  return first != first_occurrences.end() ? &*first : nullptr;
}

std::vector<int> FieldSummary::MemberOrder() const {
  std::vector<int> order(members.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int index) { return members[index]->origin; });
  return order;
}

FieldSummary& FieldSummary::AddMember(std::string_view name, const Origin& first_seen,
                                      int most_keys) {
  if (names.size() >= most_keys) Pool(most_keys);
  if (pooled_members != nullptr) return *pooled_members;
  names.Add(name);
  FieldSummary& member = *members.emplace_back(std::make_unique<FieldSummary>());
  member.origin = first_seen;
  return member;
}

FieldSummary& FieldSummary::Item() {
  if (item == nullptr) item = std::make_unique<FieldSummary>();
  return *item;
}

void FieldSummary::Pool(int most_keys) {
  if (pooled_members != nullptr) return;
  pooled_members = std::make_unique<FieldSummary>(MergeMembers(most_keys));
  names = {};
  members.clear();
}

FieldSummary FieldSummary::MergeMembers(int most_keys) const {
  FieldSummary all;
  if (pooled_members != nullptr) all.Merge(*pooled_members, {}, most_keys);
  for (const auto& member : members) all.Merge(*member, {}, most_keys);
  return all;
}

void FieldSummary::Merge(const FieldSummary& other, const OriginShift& shift, int most_keys) {
  for (const FirstOccurrence& occurrence : other.first_occurrences) {
    first_occurrences.push_back({occurrence.traits, shift(occurrence.origin), occurrence.example});
  }
  std::ranges::sort(first_occurrences, {}, &FirstOccurrence::origin);
  traits = 0;
  for (FirstOccurrence& occurrence : first_occurrences) {
    occurrence.traits &= ~traits;
    traits |= occurrence.traits;
  }
  std::erase_if(first_occurrences,
                [](const FirstOccurrence& occurrence) { return occurrence.traits == 0; });

  digits.Widen(other.digits.whole, other.digits.places);
  strings.with_zone += other.strings.with_zone;
  strings.without_zone += other.strings.without_zone;
  strings.others += other.strings.others;
  kinds.Add(other.kinds);
  origin = std::min(origin, shift(other.origin));
  occurrences += other.occurrences;
  objects += other.objects;
  if (other.item != nullptr) Item().Merge(*other.item, shift, most_keys);
  if (other.pooled_members != nullptr) {
    Pool(most_keys);
    pooled_members->Merge(*other.pooled_members, shift, most_keys);
  }
  for (int i = 0; i < other.names.size(); ++i) {
    const FieldSummary& theirs = *other.members[i];
    const int index = names.Find(Key::Anywhere(other.names.name(i)));
    FieldSummary& ours = index != KeyTable::kAbsent
                             ? *members[index]
                             : AddMember(other.names.name(i), shift(theirs.origin), most_keys);
    ours.Merge(theirs, shift, most_keys);
  }
}

}  // namespace broadhead::json
