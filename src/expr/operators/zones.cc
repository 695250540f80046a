#include "expr/operators/zones.h"

#include <optional>
#include <string>

#include <arrow/array/array_primitive.h>
#include <arrow/array/builder_primitive.h>

#include "expr/comparison.h"
#include "expr/interval_literal.h"
#include "expr/literals.h"
#include "expr/time_literal.h"
#include "expr/values.h"
#include "list/cast.h"
#include "list/list_types.h"

namespace broadhead::expr {
namespace {

using arrow::TimeUnit;

TimeUnit::type UnitOf(const arrow::DataType& instants) {
  if (arrow::is_date(instants.id())) return TimeUnit::SECOND;
  return static_cast<const arrow::TimestampType&>(instants).unit();
}

/// `type`, with times in `zone` at the bottom of its lists.
TypePtr InZone(const TypePtr& type, const std::string& zone) {
  if (!IsList(*type)) return arrow::timestamp(UnitOf(*type), zone);
  return list::WithElements(type, InZone(Unencoded(ElementType(*type)), zone));
}

arrow::Result<ArrayPtr> FromLocalTimes(const ArrayPtr& values, const TypePtr& type,
                                       arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const arrow::Datum local,
                        Cast(values, arrow::timestamp(UnitOf(*type)), pool));
  const int64_t per_second = NanosPerTick(TimeUnit::SECOND) / NanosPerTick(UnitOf(*type));
  const std::string zone = ZoneOf(*type);
  arrow::TimestampBuilder instants(type, pool);
  for (std::optional<int64_t> ticks : arrow::TimestampArray(local.array())) {
    if (ticks.has_value()) {
      const int64_t seconds = *ticks / per_second - int64_t{*ticks % per_second < 0};
      ARROW_ASSIGN_OR_RAISE(const int64_t offset, OffsetAt(seconds, zone));
      if (__builtin_sub_overflow(*ticks, offset * per_second, &*ticks)) {
        return arrow::Status::Invalid("this time is out of range in UTC");
      }
    }
    ARROW_RETURN_NOT_OK(instants.AppendOrNull(ticks));
  }
  return instants.Finish();
}

}  // namespace

arrow::Status ShareZone(const Binder& binder, Span span, std::span<NodePtr> nodes) {
  std::string zone;
  for (const NodePtr& node : nodes) {
    if (zone.empty()) zone = ZoneOf(*LeafType(node->type()));
  }
  if (zone.empty() || zone == "UTC") return arrow::Status::OK();
  for (NodePtr& node : nodes) {
    const TypePtr leaf = LeafType(node->type());
    if (node->constant() == nullptr || FamilyOf(leaf) != Family::kInstant) continue;
    if (!ZoneOf(*leaf).empty()) continue;
    const auto zoned = list::CastLeaves(*node->constant(), InZone(Unencoded(node->type()), zone),
                                        FromLocalTimes, arrow::default_memory_pool());
    if (!zoned.ok()) return binder.source()->Error(span, zoned.status().message());
    node = MakeConstant(zoned->scalar());
  }
  return arrow::Status::OK();
}

}  // namespace broadhead::expr
