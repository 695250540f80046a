#include "expr/functions/time/kernels.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include <arrow/array/builder_primitive.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "expr/functions/text/columns.h"
#include "types/number/wide_integer.h"
#include "types/text/type_text.h"

namespace broadhead::expr {
namespace {

using arrow::Datum;
using arrow::Status;
using StepKind = TimeStep::Kind;

double InSeconds(Int128 nanos) {
  if (std::max(nanos, -nanos) <= kMaxSafeInteger)
    return static_cast<double>(nanos) / kNanosPerSecond;
  // Beside so many whole seconds, the rounding of the fraction cannot change that of the sum.
  const Int128 whole = nanos / kNanosPerSecond;
  return static_cast<double>(whole) +
         static_cast<double>(nanos % kNanosPerSecond) / kNanosPerSecond;
}

/// A year counts as 365.25 days, and a month as 30.
Int128 LengthInNanos(const Interval& interval) {
  const Int128 hours = Int128{interval.months / 12} * 8766 + Int128{interval.months % 12} * 720;
  return hours * kHourNanos + Int128{interval.days} * kNanosPerDay + interval.nanoseconds;
}

arrow::Result<Datum> EpochSeconds(const Datum& times, arrow::MemoryPool* pool) {
  if (FamilyOf(times.type()) == Family::kOther) {
    const auto step = [](const Interval& interval, double& out) {
      out = InSeconds(LengthInNanos(interval));
      return Status::OK();
    };
    return MapEach<double, Interval>(times, arrow::float64(), step, pool);
  }
  const auto step = [tick = NanosPerTick(*times.type())](Int128 ticks, double& out) {
    out = InSeconds(ticks * tick);
    return Status::OK();
  };
  return MapTicks<double>(times, arrow::float64(), step, pool);
}

arrow::Result<Datum> PartOfLengths(const DatePart& part, const Datum& lengths,
                                   arrow::MemoryPool* pool) {
  const auto of_interval = [&](const Interval& interval, int64_t& out) {
    out = part.of_interval(interval);
    return Status::OK();
  };
  if (FamilyOf(lengths.type()) == Family::kOther) {
    return MapEach<int64_t, Interval>(lengths, arrow::int64(), of_interval, pool);
  }
  const int64_t tick = NanosPerTick(*lengths.type());
  const int64_t per_day = kNanosPerDay / tick;
  const TypePtr as_interval = arrow::month_day_nano_interval();
  const auto of_duration = [&](int64_t ticks, int64_t& out) {
    Interval interval = {0, 0, ticks % per_day * tick};
    ARROW_RETURN_NOT_OK(StoreIfItFits(ticks / per_day, *as_interval, interval.days));
    return of_interval(interval, out);
  };
  return MapTicks<int64_t>(lengths, arrow::int64(), of_duration, pool);
}

/// The local day on which a step of a day or more starts.
int64_t FirstDayOfStep(TimeStep step, LocalTime time) {
  switch (step.kind) {
    case StepKind::kWeek:
      return time.day - DayOfWeek<kIso>(time);
    case StepKind::kMonths:
      return FirstDayOfMonth(FloorDivide(MonthNumber(time), step.count) * step.count);
    case StepKind::kIsoYear:
      return FirstDayOfIsoYear(YearOfWeek<kIso>(time));
    default:
      return time.day;
  }
}

/// In nanoseconds. It keeps the offset, so an hour that the clocks repeat stays two hours.
Int128 StartOfShortStep(TimeStep step, const Clock& clock, int64_t ticks) {
  return Int128{ticks} * clock.tick() - clock.Read(ticks).nanos % step.count;
}

/// The type of timestamp that holds `instants`, with at least the unit `least`.
TypePtr TimestampsFor(const arrow::DataType& instants, arrow::TimeUnit::type least,
                      const std::string& zone) {
  const bool is_date = arrow::is_date(instants.id());
  return arrow::timestamp(std::max(is_date ? arrow::TimeUnit::MICRO : UnitOf(instants), least),
                          zone);
}

int64_t LongStepsBetween(TimeStep step, LocalTime start, LocalTime end) {
  switch (step.kind) {
    case StepKind::kWeek:
      return (end.day - start.day) / 7;
    case StepKind::kMonths:
      return FloorDivide(MonthNumber(end), step.count) -
             FloorDivide(MonthNumber(start), step.count);
    case StepKind::kIsoYear:
      return YearOfWeek<kIso>(end) - YearOfWeek<kIso>(start);
    default:
      return end.day - start.day;
  }
}

}  // namespace

arrow::Result<Datum> ExtractPart(const DatePart& part, const Datum& times,
                                 arrow::MemoryPool* pool) {
  if (part.of_time == nullptr) return EpochSeconds(times, pool);
  const Family family = FamilyOf(times.type());
  const bool is_length = family == Family::kDuration || family == Family::kOther;
  if (is_length ? part.of_interval == nullptr
                : family == Family::kTimeOfDay && part.step.kind != StepKind::kNanos) {
    return Status::TypeError(FormatType(*times.type()), " has no ", part.name());
  }
  if (is_length) return PartOfLengths(part, times, pool);
  ARROW_ASSIGN_OR_RAISE(const Clock clock, Clock::Of(*times.type()));
  const auto step = [&](int64_t ticks, int64_t& out) {
    out = part.of_time(clock.Read(ticks));
    return Status::OK();
  };
  return MapTicks<int64_t>(times, arrow::int64(), step, pool);
}

arrow::Result<Datum> TruncateTimes(TimeStep step, const Datum& instants, arrow::MemoryPool* pool) {
  const TypePtr type =
      TimestampsFor(*instants.type(), arrow::TimeUnit::SECOND, ZoneOf(*instants.type()));
  ARROW_ASSIGN_OR_RAISE(const Clock from, Clock::Of(*instants.type()));
  ARROW_ASSIGN_OR_RAISE(const Clock to, Clock::Of(*type));
  const auto truncate = [&](int64_t ticks, int64_t& out) {
    const Int128 start =
        step.kind == StepKind::kNanos
            ? StartOfShortStep(step, from, ticks) / to.tick()
            : StartOfDay(to, FirstDayOfStep(step, from.Read(ticks)), TimeZone::Repeated::kEarlier);
    return StoreIfItFits(start, *type, out);
  };
  return MapTicks<int64_t>(instants, type, truncate, pool);
}

arrow::Result<Datum> CountSteps(TimeStep step, const Datum& starts, const Datum& ends,
                                arrow::MemoryPool* pool) {
  const Family family = FamilyOf(starts.type());
  if (family != FamilyOf(ends.type()) ||
      (family == Family::kTimeOfDay && step.kind != StepKind::kNanos)) {
    return Status::TypeError(
        "expected two dates or timestamps, or two times of day and a unit below a day");
  }
  // Both are read on one calendar. UTC gives way, since it is the zone of now() and of text.
  const std::string zone =
      ZoneOf(*starts.type()) != "UTC" ? ZoneOf(*starts.type()) : ZoneOf(*ends.type());
  const auto clock_of = [&](const TypePtr& type) {
    return Clock::Of(zone.empty() ? *type : *arrow::timestamp(UnitOf(*type), zone));
  };
  ARROW_ASSIGN_OR_RAISE(const Clock start_clock, clock_of(starts.type()));
  ARROW_ASSIGN_OR_RAISE(const Clock end_clock, clock_of(ends.type()));
  ARROW_ASSIGN_OR_RAISE(const Datum start_ticks, StoredTicks(starts, pool));
  ARROW_ASSIGN_OR_RAISE(const Datum end_ticks, StoredTicks(ends, pool));
  const TypePtr& type = arrow::int64();
  const auto count = [&](int64_t start, int64_t end, int64_t& out) {
    if (step.kind != StepKind::kNanos) {
      out = LongStepsBetween(step, start_clock.Read(start), end_clock.Read(end));
      return Status::OK();
    }
    const Int128 nanos =
        StartOfShortStep(step, end_clock, end) - StartOfShortStep(step, start_clock, start);
    return StoreIfItFits(nanos / step.count, *type, out);
  };
  return Combine<int64_t, int64_t, int64_t>(start_ticks, end_ticks, type, count, pool);
}

arrow::Result<Datum> BucketTimes(const Interval& width, const Datum& instants,
                                 arrow::MemoryPool* pool) {
  // Months count from January 2000, and other widths from its first Monday.
  constexpr int64_t kFirstMonth = int64_t{2000} * 12;
  const Int128 origin = Int128{CivilDate{2000, 1, 3}.Days()} * kNanosPerDay;
  const Int128 nanos_wide = Int128{width.days} * kNanosPerDay + width.nanoseconds;
  const auto unit = *std::ranges::find_if(arrow::TimeUnit::values(), [&](arrow::TimeUnit::type it) {
    return nanos_wide % NanosPerTick(it) == 0;
  });
  const bool is_date = arrow::is_date(instants.type()->id());
  const TypePtr type =
      is_date ? arrow::date32() : TimestampsFor(*instants.type(), unit, ZoneOf(*instants.type()));
  const int64_t tick_in = NanosPerTick(*instants.type());
  const int64_t tick_out = NanosPerTick(*type);
  const auto step = [&](Int128 ticks, auto& out) {
    Int128 nanos = ticks * tick_in;
    if (width.months != 0) {
      const int64_t month =
          MonthNumber({static_cast<int64_t>(FloorDivide(nanos, kNanosPerDay)), 0});
      nanos = Int128{FirstDayOfMonth(month - FloorModulo(month - kFirstMonth, width.months))} *
              kNanosPerDay;
    } else {
      const Int128 past = (nanos - origin) % nanos_wide;
      nanos -= past < 0 ? past + nanos_wide : past;
    }
    return StoreIfItFits(FloorDivide(nanos, tick_out), *type, out);
  };
  return is_date ? MapTicks<int32_t>(instants, type, step, pool)
                 : MapTicks<int64_t>(instants, type, step, pool);
}

DataResult AtTimeZone(const KernelCall& call) {
  const arrow::DataType& given = *call[1].view.type();
  const bool has_zone = !ZoneOf(given).empty();
  const TypePtr type = TimestampsFor(given, arrow::TimeUnit::SECOND, has_zone ? "" : "UTC");
  const int64_t finer = NanosPerTick(given) / NanosPerTick(*type);
  const int64_t per_second = kNanosPerSecond / NanosPerTick(*type);
  ARROW_ASSIGN_OR_RAISE(const Texts names, TextsIn(call, 0));
  ARROW_ASSIGN_OR_RAISE(const Datum stored, StoredTicks(call[1].data, call.pool()));
  const uint8_t* const all_ticks = RawView(*stored.array()).values();
  arrow::TimestampBuilder results(type, call.pool());
  ARROW_RETURN_NOT_OK(results.Reserve(call.length()));
  TimeZone zone;
  std::optional<std::string_view> zone_name;
  for (int64_t row = 0; row < call.length(); ++row) {
    if (!names.validity()[row] || !call[1].validity()[row]) {
      results.UnsafeAppendNull();
      continue;
    }
    if (const std::string_view name = names[row].view(); name != zone_name) {
      // A name in a row is a fault of the data, and no usage error.
      const Status found = TimeZone::Find(name).Value(&zone);
      if (!found.ok()) return found.WithDetail(nullptr);
      zone_name = name;
    }
    int64_t ticks = 0;
    ARROW_RETURN_NOT_OK(StoreIfItFits(
        Int128{simd::LoadWord<int64_t>(all_ticks, call[1].rows[row])} * finer, *type, ticks));
    const int64_t seconds = FloorDivide(ticks, per_second);
    const int64_t shift = has_zone ? zone.OffsetAt(seconds)
                                   : -zone.OffsetOfLocal(seconds, TimeZone::Repeated::kLater);
    ARROW_RETURN_NOT_OK(StoreIfItFits(ticks + Int128{shift} * per_second, *type, ticks));
    results.UnsafeAppend(ticks);
  }
  ARROW_ASSIGN_OR_RAISE(const ArrayPtr all, results.Finish());
  return all->data();
}

}  // namespace broadhead::expr
