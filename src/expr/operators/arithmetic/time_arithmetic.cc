// Arithmetic on timestamps, dates, durations and intervals.

#include "expr/operators/arithmetic/kernels.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <optional>
#include <utility>

#include <arrow/scalar.h>
#include <arrow/type_traits.h>

#include "expr/eval/rowwise.h"
#include "expr/operators/arithmetic/clock.h"
#include "expr/parse/interval_literal.h"
#include "types/time/calendar.h"
#include "types/traits.h"

namespace broadhead::expr {
namespace {

using arrow::Datum;
using arrow::Status;
using arrow::TimeUnit;
using arrow::Type;

bool IsInterval(const TypePtr& type) { return type->id() == Type::INTERVAL_MONTH_DAY_NANO; }

/// The coarsest unit that counts both numbers of nanoseconds in whole steps.
TimeUnit::type UnitFor(int64_t a, int64_t b) {
  return *std::ranges::find_if(TimeUnit::values(), [=](TimeUnit::type unit) {
    return a % NanosPerTick(unit) == 0 && b % NanosPerTick(unit) == 0;
  });
}

/// As Combine, for a `step` whose result is a date, or an int64 by any other name.
template <typename Right, typename Step>
arrow::Result<Datum> CombineTicks(const Datum& left, const Datum& right, const TypePtr& type,
                                  Step step, arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const Datum ticks, StoredTicks(left, pool));
  if (type->id() == Type::DATE32) {
    return Combine<int32_t, int64_t, Right>(ticks, right, type, step, pool);
  }
  return Combine<int64_t, int64_t, Right>(ticks, right, type, step, pool);
}

/// The left side plus `sign` times the right, as `type`, whose ticks divide those of both.
Kernel Sum(int sign, TypePtr type) {
  return [sign, type = std::move(type)](const Arguments& in,
                                        arrow::MemoryPool* pool) -> arrow::Result<Datum> {
    const Int128 left_factor = NanosPerTick(*in[0].type()) / NanosPerTick(*type);
    const Int128 right_factor = sign * (NanosPerTick(*in[1].type()) / NanosPerTick(*type));
    ARROW_ASSIGN_OR_RAISE(const Datum rights, StoredTicks(in[1], pool));
    const auto step = [&](int64_t a, int64_t b, auto& out) {
      return StoreIfItFits(a * left_factor + b * right_factor, *type, out);
    };
    return CombineTicks<int64_t>(in[0], rights, type, step, pool);
  };
}

Status BeyondCalendar() { return Status::Invalid("overflow: the date lies beyond the calendar"); }

/// Adds months and days, as the clocks of `zone` show them, to nanoseconds since 1970.
arrow::Result<Int128> AddOnCalendar(Int128 nanos, int64_t months, int64_t days,
                                    const TimeZone& zone) {
  const Int128 farthest_day = std::max(nanos, -nanos) / kNanosPerDay + 31 * std::abs(months);
  if (farthest_day + std::abs(days) > kCalendarDays) {
    return BeyondCalendar();
  }
  const int64_t utc = FloorDivide(nanos, kNanosPerSecond);
  const int64_t offset = zone.OffsetAt(utc);
  if (months != 0) {
    days += DaysInMonthsFrom(FloorDivide(utc + offset, kSecondsPerDay), months);
  }
  const int64_t reading = utc + offset + days * kSecondsPerDay;
  const int64_t new_offset = zone.OffsetOfLocal(reading, TimeZone::Repeated::kLater);
  return nanos + Int128{reading - new_offset - utc} * kNanosPerSecond;
}

/// A timestamp, a date or a duration, plus `sign` times an interval.
Kernel Shift(int sign, TypePtr type) {
  return [sign, type = std::move(type)](const Arguments& in,
                                        arrow::MemoryPool* pool) -> arrow::Result<Datum> {
    const int64_t tick_in = NanosPerTick(*in[0].type());
    const int64_t tick_out = NanosPerTick(*type);
    const int64_t grain = arrow::is_date(type->id()) ? kNanosPerDay : tick_out;
    ARROW_ASSIGN_OR_RAISE(const TimeZone zone, TimeZone::Find(ZoneOf(*type)));
    const auto step = [&](int64_t ticks, const Interval& interval, auto& out) {
      if (interval.nanoseconds % grain != 0) {
        return Status::Invalid("the interval is finer than ", NameOf(*type), " can hold");
      }
      Int128 nanos = Int128{ticks} * tick_in;
      const int64_t days = int64_t{sign} * interval.days;
      if (interval.months == 0 && (days == 0 || !zone.can_change())) {
        nanos += Int128{days} * kNanosPerDay;
      } else if (type->id() == Type::DURATION) {
        return Status::Invalid("a duration cannot hold months, which have no fixed length");
      } else {
        ARROW_ASSIGN_OR_RAISE(nanos,
                              AddOnCalendar(nanos, int64_t{sign} * interval.months, days, zone));
      }
      return StoreIfItFits((nanos + Int128{sign} * interval.nanoseconds) / tick_out, *type, out);
    };
    return CombineTicks<Interval>(in[0], in[1], type, step, pool);
  };
}

TypePtr ShiftedType(const TypePtr& type, const Node& intervals) {
  const Datum* constant = intervals.constant();
  if (constant == nullptr && type->id() == Type::TIMESTAMP) {
    return arrow::timestamp(std::max(UnitOf(*type), TimeUnit::MICRO), ZoneOf(*type));
  }
  if (constant == nullptr || constant->null_count() > 0) return type;
  const int64_t nanos = constant->scalar_as<arrow::MonthDayNanoIntervalScalar>().value.nanoseconds;
  if (nanos == 0) return type;
  const TimeUnit::type unit = UnitFor(NanosPerTick(*type), nanos);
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
Kernel Scale(Arithmetic operation) {
  return [operation](const Arguments& in, arrow::MemoryPool* pool) -> arrow::Result<Datum> {
    TypePtr type = in[0].type();
    ARROW_ASSIGN_OR_RAISE(const Datum factors, StoredTicks(in[1], pool));
    if (IsInterval(type)) {
      const auto step = [](const Interval& a, int64_t b, Interval& out) {
        return AddIntervals({}, b, a, out);
      };
      return Combine<Interval, Interval, int64_t>(in[0], factors, type, step, pool);
    }
    // `/` gives the nearest microsecond or nanosecond, so half of 7 seconds is 3.5.
    if (operation == Arithmetic::kDivide) {
      type = arrow::duration(UnitFor(NanosPerTick(*type), NanosPerTick(TimeUnit::MICRO)));
    }
    const int64_t finer = NanosPerTick(*in[0].type()) / NanosPerTick(*type);
    const auto step = [&](Int128 a, Int128 b, int64_t& out) {
      if (operation == Arithmetic::kMultiply) return StoreIfItFits(a * b, *type, out);
      if (b == 0) return DivisionByZero();
      if (operation == Arithmetic::kQuotient) return StoreIfItFits(a / b, *type, out);
      const Int128 half = ((a < 0) == (b < 0) ? b : -b) / 2;
      return StoreIfItFits((a * finer + half) / b, *type, out);
    };
    return Combine<int64_t, int64_t, int64_t>(in[0], factors, type, step, pool);
  };
}

// The parts of an interval are scaled in fixed point. A double has too few digits for its
// nanoseconds, and so has a long double on some systems.
constexpr int kFractionBits = 60;
constexpr Int128 kFixedOne = Int128{1} << kFractionBits;

/// `value` times two to the power of `shift`, over `divisor`, cut towards zero. Nothing if that
/// would pass 125 bits.
std::optional<Int128> ShiftAndDivide(Int128 value, int shift, int64_t divisor) {
  constexpr int kMostBits = 125;
  if (value == 0) return 0;
  Int128 quotient = value / divisor;
  if (shift < 0) return quotient / (Int128{1} << std::min(-shift, kMostBits));
  for (Int128 rest = value % divisor; shift > 0; rest %= divisor) {
    const int bits = std::min(shift, 64);
    if (std::max(quotient, -quotient) >> (kMostBits - bits) != 0) return std::nullopt;
    rest <<= bits;
    quotient = (quotient << bits) + rest / divisor;
    shift -= bits;
  }
  return quotient;
}

/// `part` times or over a finite `factor`, in fixed point. Nothing if that is far past an int64.
std::optional<Int128> ScaleInFixedPoint(int64_t part, double factor, bool divides) {
  constexpr int kDigits = std::numeric_limits<double>::digits;
  int exponent = 0;
  const auto significand = static_cast<int64_t>(std::ldexp(std::frexp(factor, &exponent), kDigits));
  exponent -= kDigits;
  return divides ? ShiftAndDivide(part, kFractionBits - exponent, significand)
                 : ShiftAndDivide(Int128{part} * significand, kFractionBits + exponent, 1);
}

/// Takes the whole units out of a fixed-point `value`. One that lacks only a trace counts, so that
/// 0.7 months are 21 days, although the double is a little less than 0.7.
Int128 TakeWholeUnits(Int128& value) {
  constexpr Int128 kTrace = kFixedOne / 1'000'000'000'000;
  const Int128 whole = (value + (value < 0 ? -kTrace : kTrace)) / kFixedOne;
  value -= whole * kFixedOne;
  return whole;
}

/// An interval times or over any number. A fraction of a month becomes days, at 30 to the month,
/// and one of a day becomes time. That is rounded to microseconds, unless the interval is finer.
Kernel ScaleByFraction(Arithmetic operation) {
  return [operation](const Arguments& in, arrow::MemoryPool* pool) -> arrow::Result<Datum> {
    const TypePtr& type = in[0].type();
    ARROW_ASSIGN_OR_RAISE(const Datum factors, Cast(in[1], arrow::float64(), pool));
    const bool divides = operation == Arithmetic::kDivide;
    const auto step = [&](const Interval& interval, double factor, Interval& out) {
      if (divides && factor == 0) return DivisionByZero();
      if (divides && std::isinf(factor)) return Status::OK();
      if (!std::isfinite(factor)) return Overflow(*type);
      std::optional<Int128> months = ScaleInFixedPoint(interval.months, factor, divides);
      std::optional<Int128> days = ScaleInFixedPoint(interval.days, factor, divides);
      std::optional<Int128> nanos = ScaleInFixedPoint(interval.nanoseconds, factor, divides);
      if (!months || !days || !nanos) return Overflow(*type);

      ARROW_RETURN_NOT_OK(StoreIfItFits(TakeWholeUnits(*months), *type, out.months));
      *days += 30 * *months;
      ARROW_RETURN_NOT_OK(StoreIfItFits(TakeWholeUnits(*days), *type, out.days));
      *nanos += kNanosPerDay * *days;
      const int64_t grain = interval.nanoseconds % 1000 == 0 ? 1000 : 1;
      // The last bit of a month is 0.002 ns, by which an exact half may have fallen short.
      const Int128 slack = interval.months != 0 || interval.days != 0 ? kFixedOne / 256 : 0;
      const Int128 half = grain * kFixedOne / 2 + slack;
      const Int128 grains = (*nanos + (*nanos < 0 ? -half : half)) / kFixedOne / grain;
      return StoreIfItFits(grains * grain, *type, out.nanoseconds);
    };
    return Combine<Interval, Interval, double>(in[0], factors, type, step, pool);
  };
}

/// A time of day plus `sign` times an interval. It goes round the clock, so days change nothing.
Kernel TurnClock(int sign) {
  return [sign](const Arguments& in, arrow::MemoryPool* pool) {
    const int64_t tick = NanosPerTick(*in[0].type());
    const TypePtr type = arrow::time64(tick == 1 ? TimeUnit::NANO : TimeUnit::MICRO);
    const int64_t tick_out = NanosPerTick(*type);
    const auto step = [&](int64_t ticks, const Interval& interval, auto& out) {
      if (interval.nanoseconds % tick_out != 0) {
        return Status::Invalid("the interval is finer than ", NameOf(*type), " can hold");
      }
      const int64_t nanos =
          ticks % (kNanosPerDay / tick) * tick + sign * (interval.nanoseconds % kNanosPerDay);
      return StoreIfItFits(FloorModulo(nanos, kNanosPerDay) / tick_out, *type, out);
    };
    return CombineTicks<Interval>(in[0], in[1], type, step, pool);
  };
}

Kernel AddOrSubtract(int sign, const Node& left_node, const Node& right_node) {
  const TypePtr& left = left_node.type();
  const TypePtr& right = right_node.type();
  const Family family = FamilyOf(left);
  const bool can_shift = family == Family::kInstant || family == Family::kDuration;
  if (IsInterval(right)) {
    if (IsInterval(left)) return IntervalSum(sign);
    if (family == Family::kTimeOfDay) return TurnClock(sign);
    return can_shift ? Shift(sign, ShiftedType(left, right_node)) : nullptr;
  }
  const TimeUnit::type unit = UnitFor(NanosPerTick(*left), NanosPerTick(*right));
  if (can_shift && right->id() == Type::DURATION) {
    return Sum(sign, family == Family::kDuration ? arrow::duration(unit)
                                                 : arrow::timestamp(unit, ZoneOf(*left)));
  }
  if (arrow::is_date(left->id()) && arrow::is_integer(right->id())) return Sum(sign, left);
  if (sign > 0 && arrow::is_date(left->id()) && arrow::is_time(right->id())) {
    return Sum(sign, arrow::timestamp(unit));
  }
  if (sign > 0 || family != FamilyOf(right)) return nullptr;
  if (left->id() == Type::DATE32 && right->id() == Type::DATE32) return Sum(sign, arrow::int64());
  const bool is_point = family == Family::kInstant || family == Family::kTimeOfDay;
  return is_point ? Sum(sign, arrow::duration(unit)) : nullptr;
}

Kernel InThisOrder(Arithmetic operation, const Node& left, const Node& right) {
  if (operation == Arithmetic::kAdd) return AddOrSubtract(1, left, right);
  if (operation == Arithmetic::kSubtract) return AddOrSubtract(-1, left, right);
  const bool by_integer = arrow::is_integer(right.type()->id());
  if (IsInterval(left.type()) && FamilyOf(right.type()) == Family::kNumber &&
      (operation == Arithmetic::kDivide || (operation == Arithmetic::kMultiply && !by_integer))) {
    return ScaleByFraction(operation);
  }
  if (operation >= Arithmetic::kRemainder || !by_integer) return nullptr;
  const bool divides = operation != Arithmetic::kMultiply;
  const bool scales = left.type()->id() == Type::DURATION || (IsInterval(left.type()) && !divides);
  return scales ? Scale(operation) : nullptr;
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

}  // namespace broadhead::expr
