// Comparing values whose types may differ, without rounding either side.

#pragma once

#include <arrow/datum.h>
#include <arrow/result.h>

#include "expr/arrow_compute.h"
#include "expr/syntax.h"

namespace broadhead::expr {

/// Types of one family compare with each other.
enum class Family {
  kNull,
  kBool,
  kNumber,
  kString,
  kBinary,
  /// Timestamps and dates. One that has no zone counts as UTC, but see ShareZone.
  kInstant,
  kTimeOfDay,
  kDuration,
  /// Also compares with booleans, numbers and strings, by the value that the text spells.
  kJson,
  /// Lists, structs, maps and the rest. They compare by their contents, and have no order.
  kOther,
};

/// Looks through dictionary and run-end encoding.
Family FamilyOf(const TypePtr& type);

/// A type that holds every time of another in an int64, and its unit.
struct Ticks {
  TypePtr type;
  arrow::TimeUnit::type unit;
};

/// For instants, times of day and durations.
Ticks TicksOf(const TypePtr& type);

bool Comparable(const TypePtr& left, const TypePtr& right);

inline bool IsOrdering(Comparison comparison) {
  return comparison >= Comparison::kLess && comparison <= Comparison::kGreaterOrEqual;
}

/// The sides must be Comparable. Each is an array or a scalar; two scalars give a scalar.
arrow::Result<arrow::Datum> Compare(Comparison comparison, arrow::Datum left, arrow::Datum right,
                                    arrow::MemoryPool* pool);

}  // namespace broadhead::expr
