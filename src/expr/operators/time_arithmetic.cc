#include "expr/operators/time_arithmetic.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <arrow/scalar.h>
#include <arrow/type_traits.h>

#include "expr/comparison.h"
#include "expr/interval_literal.h"
#include "expr/operators/rowwise.h"
#include "expr/time_literal.h"
#include "list/calendar.h"
#include "list/cast.h"
#include "list/wall_clock.h"

namespace broadhead::expr {
namespace {

using arrow::Datum;
using arrow::Status;
using arrow::TimeUnit;
using arrow::Type;
using Int128 = __int128_t;
using list::kSecondsPerDay;

bool IsInterval(const TypePtr& type) { return type->id() == Type::INTERVAL_MONTH_DAY_NANO; }

/// The nanoseconds in each step of the integers that `type` stores. A plain integer counts days.
int64_t TickOf(const arrow::DataType& type) {
  switch (type.id()) {
    case Type::TIMESTAMP:
      return NanosPerTick(static_cast<const arrow::TimestampType&>(type).unit());
    case Type::DURATION:
      return NanosPerTick(static_cast<const arrow::DurationType&>(type).unit());
    case Type::TIME32:
    case Type::TIME64:
      return NanosPerTick(static_cast<const arrow::TimeType&>(type).unit());
    case Type::DATE64:
      return NanosPerTick(TimeUnit::MILLI);
    default:
      return kNanosPerDay;
  }
}

/// The coarsest unit that counts both numbers of nanoseconds in whole steps.
TimeUnit::type UnitFor(int64_t a, int64_t b) {
  return *std::ranges::find_if(TimeUnit::values(), [=](TimeUnit::type unit) {
    return a % NanosPerTick(unit) == 0 && b % NanosPerTick(unit) == 0;
  });
}

/// The integers that `values` store, as int64.
arrow::Result<Datum> Ticks(const Datum& values, arrow::MemoryPool* pool) {
  if (arrow::is_integer(values.type()->id()))
    return list::CastExactly(values, arrow::int64(), pool);
  if (values.type()->byte_width() == sizeof(int64_t)) return values;
  ARROW_ASSIGN_OR_RAISE(const Datum narrow, Cast(values, arrow::int32(), pool));
  return Cast(narrow, arrow::int64(), pool);
}

template <typename Out>
Status StoreIfItFits(Int128 value, const arrow::DataType& type, Out& out) {
  out = static_cast<Out>(value);
  return out == value ? Status::OK() : Overflow(type);
}

/// As Combine, for a `step` whose result is a date, or an int64 by any other name.
template <typename Right, typename Step>
arrow::Result<Datum> CombineTicks(const Datum& left, const Datum& right, const TypePtr& type,
                                  Step step, arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const Datum ticks, Ticks(left, pool));
  if (type->id() == Type::DATE32) {
    return Combine<int32_t, int64_t, Right>(ticks, right, type, step, pool);
  }
  return Combine<int64_t, int64_t, Right>(ticks, right, type, step, pool);
}

/// The left side plus `sign` times the right, as `type`, whose ticks divide those of both.
Kernel Sum(int sign, TypePtr type) {
  return [sign, type = std::move(type)](const Arguments& in,
                                        arrow::MemoryPool* pool) -> arrow::Result<Datum> {
    const Int128 left_factor = TickOf(*in[0].type()) / TickOf(*type);
    const Int128 right_factor = sign * (TickOf(*in[1].type()) / TickOf(*type));
    ARROW_ASSIGN_OR_RAISE(const Datum rights, Ticks(in[1], pool));
    const auto step = [&](int64_t a, int64_t b, auto& out) {
      return StoreIfItFits(a * left_factor + b * right_factor, *type, out);
    };
    return CombineTicks<int64_t>(in[0], rights, type, step, pool);
  };
}

Status BeyondCalendar() { return Status::Invalid("overflow: the date lies beyond the calendar"); }

/// Adds months and days, as `clock` shows them, to nanoseconds since 1970.
arrow::Result<Int128> AddOnCalendar(Int128 nanos, int64_t months, int64_t days,
                                    list::WallClock& clock) {
  constexpr int64_t kSecond = NanosPerTick(TimeUnit::SECOND);
  const Int128 farthest_day = std::max(nanos, -nanos) / kNanosPerDay + 31 * std::abs(months);
  if (farthest_day + std::abs(days) > list::kCalendarDays) {
    return BeyondCalendar();
  }
  const int64_t utc = list::FloorDivide(nanos, kSecond);
  ARROW_ASSIGN_OR_RAISE(const int64_t offset, clock.OffsetAt(utc));
  if (months != 0) {
    days += list::DaysInMonthsFrom(list::FloorDivide(utc + offset, kSecondsPerDay), months);
  }
  const int64_t reading = utc + offset + days * kSecondsPerDay;
  ARROW_ASSIGN_OR_RAISE(const int64_t new_offset, clock.OffsetOfReading(reading));
  return nanos + Int128{reading - new_offset - utc} * kSecond;
}

/// A timestamp, a date or a duration, plus `sign` times an interval.
Kernel Shift(int sign, TypePtr type) {
  return [sign, type = std::move(type)](const Arguments& in, arrow::MemoryPool* pool) {
    const int64_t tick_in = TickOf(*in[0].type());
    const int64_t tick_out = TickOf(*type);
    const int64_t grain = arrow::is_date(type->id()) ? kNanosPerDay : tick_out;
    list::WallClock clock(ZoneOf(*type));
    const auto step = [&](int64_t ticks, const Interval& interval, auto& out) {
      if (interval.nanoseconds % grain != 0) {
        return Status::Invalid("the interval is finer than ", NameOf(*type), " can hold");
      }
      Int128 nanos = Int128{ticks} * tick_in;
      const int64_t days = int64_t{sign} * interval.days;
      if (interval.months == 0 && (days == 0 || !clock.can_change())) {
        nanos += Int128{days} * kNanosPerDay;
      } else if (type->id() == Type::DURATION) {
        return Status::Invalid("a duration cannot hold months, which have no fixed length");
      } else {
        ARROW_ASSIGN_OR_RAISE(nanos,
                              AddOnCalendar(nanos, int64_t{sign} * interval.months, days, clock));
      }
      return StoreIfItFits((nanos + Int128{sign} * interval.nanoseconds) / tick_out, *type, out);
    };
    return CombineTicks<Interval>(in[0], in[1], type, step, pool);
  };
}

TypePtr ShiftedType(const TypePtr& type, const Node& intervals) {
  const Datum* constant = intervals.constant();
  if (constant == nullptr || constant->null_count() > 0) return type;
  const int64_t nanos = constant->scalar_as<arrow::MonthDayNanoIntervalScalar>().value.nanoseconds;
  if (nanos == 0) return type;
  const TimeUnit::type unit = UnitFor(TickOf(*type), nanos);
  return type->id() == Type::DURATION ? arrow::duration(unit)
                                      : arrow::timestamp(unit, ZoneOf(*type));
}

/// `a` plus `factor` times `b`.
Status AddIntervals(const Interval& a, int64_t factor, const Interval& b, Interval& out) {
  static const arrow::MonthDayNanoIntervalType type;
  ARROW_RETURN_NOT_OK(StoreIfItFits(a.months + Int128{factor} * b.months, type, out.months));
  ARROW_RETURN_NOT_OK(StoreIfItFits(a.days + Int128{factor} * b.days, type, out.days));
  return StoreIfItFits(a.nanoseconds + Int128{factor} * b.nanoseconds, type, out.nanoseconds);
}

Kernel IntervalSum(int sign) {
  return [sign](const Arguments& in, arrow::MemoryPool* pool) {
    const auto step = [sign](const Interval& a, const Interval& b, Interval& out) {
      return AddIntervals(a, sign, b, out);
    };
    return Combine<Interval, Interval, Interval>(in[0], in[1], in[0].type(), step, pool);
  };
}

/// A duration or an interval times an integer, or a duration divided by one.
Kernel Scale(bool divides) {
  return [divides](const Arguments& in, arrow::MemoryPool* pool) -> arrow::Result<Datum> {
    const TypePtr& type = in[0].type();
    ARROW_ASSIGN_OR_RAISE(const Datum factors, Ticks(in[1], pool));
    if (IsInterval(type)) {
      const auto step = [](const Interval& a, int64_t b, Interval& out) {
        return AddIntervals({}, b, a, out);
      };
      return Combine<Interval, Interval, int64_t>(in[0], factors, type, step, pool);
    }
    const auto step = [&](Int128 a, int64_t b, int64_t& out) {
      if (divides && b == 0) return DivisionByZero();
      return StoreIfItFits(divides ? a / b : a * b, *type, out);
    };
    return Combine<int64_t, int64_t, int64_t>(in[0], factors, type, step, pool);
  };
}

Kernel AddOrSubtract(int sign, const Node& left_node, const Node& right_node) {
  const TypePtr& left = left_node.type();
  const TypePtr& right = right_node.type();
  const Family family = FamilyOf(left);
  const bool can_shift = family == Family::kInstant || family == Family::kDuration;
  if (IsInterval(right)) {
    if (IsInterval(left)) return IntervalSum(sign);
    return can_shift ? Shift(sign, ShiftedType(left, right_node)) : nullptr;
  }
  const TimeUnit::type unit = UnitFor(TickOf(*left), TickOf(*right));
  if (can_shift && right->id() == Type::DURATION) {
    return Sum(sign, family == Family::kDuration ? arrow::duration(unit)
                                                 : arrow::timestamp(unit, ZoneOf(*left)));
  }
  if (arrow::is_date(left->id()) && arrow::is_integer(right->id())) return Sum(sign, left);
  if (sign > 0 || family != FamilyOf(right)) return nullptr;
  if (left->id() == Type::DATE32 && right->id() == Type::DATE32) return Sum(sign, arrow::int64());
  const bool is_point = family == Family::kInstant || family == Family::kTimeOfDay;
  return is_point ? Sum(sign, arrow::duration(unit)) : nullptr;
}

Kernel InThisOrder(Arithmetic operation, const Node& left, const Node& right) {
  if (operation == Arithmetic::kAdd) return AddOrSubtract(1, left, right);
  if (operation == Arithmetic::kSubtract) return AddOrSubtract(-1, left, right);
  if (operation == Arithmetic::kRemainder || !arrow::is_integer(right.type()->id())) return nullptr;
  const bool divides = operation == Arithmetic::kDivide;
  const bool scales = left.type()->id() == Type::DURATION || (IsInterval(left.type()) && !divides);
  return scales ? Scale(divides) : nullptr;
}

}  // namespace

Kernel TimeArithmetic(Arithmetic operation, const Node& left, const Node& right) {
  if (Kernel kernel = InThisOrder(operation, left, right)) return kernel;
  if (operation != Arithmetic::kAdd && operation != Arithmetic::kMultiply) return nullptr;
  // NOLINTNEXTLINE(readability-suspicious-call-argument): these operations commute.
  Kernel swapped = InThisOrder(operation, right, left);
  if (swapped == nullptr) return nullptr;
  return [swapped = std::move(swapped)](const Arguments& in, arrow::MemoryPool* pool) {
    return swapped({in[1], in[0]}, pool);
  };
}

arrow::Result<Datum> LocalTimes(const Datum& timestamps, arrow::MemoryPool* pool) {
  const auto& type = static_cast<const arrow::TimestampType&>(*timestamps.type());
  list::WallClock clock(type.timezone());
  const auto step = [&](int64_t ticks, int64_t per_second, int64_t& out) {
    const int64_t utc = list::FloorDivide(ticks, per_second);
    if (std::abs(utc / kSecondsPerDay) > list::kCalendarDays) return BeyondCalendar();
    ARROW_ASSIGN_OR_RAISE(const int64_t offset, clock.OffsetAt(utc));
    return StoreIfItFits(Int128{ticks} + offset * per_second, type, out);
  };
  const Datum per_second(NanosPerTick(TimeUnit::SECOND) / TickOf(type));
  return Combine<int64_t, int64_t, int64_t>(timestamps, per_second, arrow::timestamp(type.unit()),
                                            step, pool);
}

}  // namespace broadhead::expr
