// The order of plain values, for the references of the functions that sort and reduce.

#pragma once

#include <algorithm>
#include <cmath>
#include <compare>
#include <vector>

#include <arrow/type.h>

#include "list/agreement.h"

namespace broadhead::test {

inline std::weak_ordering Rank(const Value& a, const Value& b, bool nulls_are_least = true) {
  if (a.is_null() || b.is_null()) {
    return nulls_are_least ? b.is_null() <=> a.is_null() : a.is_null() <=> b.is_null();
  }
  if (a.is_integer()) return a.integer() <=> b.integer();
  if (a.is_float()) {
    if (a.number() < b.number()) return std::weak_ordering::less;
    if (a.number() > b.number()) return std::weak_ordering::greater;
    return std::isnan(a.number()) <=> std::isnan(b.number());
  }
  if (!a.is_nested()) return a.bytes() <=> b.bytes();
  return std::lexicographical_compare_three_way(
      a.items().begin(), a.items().end(), b.items().begin(), b.items().end(),
      [&](const Value& x, const Value& y) { return Rank(x, y, nulls_are_least); });
}

/// Types that Rank orders as Broadhead does, one for each way in which keys are made.
inline std::vector<TypePtr> RankedTypes() {
  std::vector<TypePtr> types = ElementTypes();
  types.insert(types.end(), {arrow::int64(), arrow::utf8_view(), arrow::list(arrow::int8())});
  return types;
}

}  // namespace broadhead::test
