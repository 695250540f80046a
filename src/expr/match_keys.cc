#include "expr/match_keys.h"

#include <cmath>
#include <limits>
#include <optional>
#include <string_view>

#include <arrow/array/array_binary.h>
#include <arrow/array/array_primitive.h>
#include <arrow/array/builder_binary.h>
#include <arrow/type_traits.h>

#include "core/array_view.h"
#include "expr/comparison.h"
#include "expr/concat.h"
#include "expr/digits.h"
#include "expr/interval_literal.h"
#include "expr/json_text.h"

namespace broadhead::expr {
namespace {

template <typename Value>
arrow::Status AppendBytes(arrow::LargeBinaryBuilder& keys, const Value& value) {
  return keys.Append(reinterpret_cast<const char*>(&value), sizeof value);
}

arrow::Status AppendDouble(arrow::LargeBinaryBuilder& keys, double value) {
  if (std::isnan(value)) return AppendBytes(keys, std::numeric_limits<double>::quiet_NaN());
  return AppendBytes(keys, value == 0 ? 0.0 : value);
}

/// Calls `add(keys, row, text)` for each row whose JSON is not null.
template <typename Add>
arrow::Result<ArrayPtr> KeysOfTexts(const arrow::Array& texts, arrow::MemoryPool* pool, Add add) {
  const RawView view(*texts.data());
  arrow::LargeBinaryBuilder keys(pool);
  for (int64_t row = 0; row < texts.length(); ++row) {
    const std::string_view text = texts.IsValid(row) ? TrimJson(view.bytes_at(row)) : "null";
    ARROW_RETURN_NOT_OK(KindOfJson(text) == JsonKind::kNull ? keys.AppendNull()
                                                            : add(keys, row, text));
  }
  return keys.Finish();
}

arrow::Result<ArrayPtr> AsJson(const ArrayPtr& values, arrow::MemoryPool* pool) {
  return IsJson(*values->type()) ? values : EncodeJson(*values, arrow::large_utf8(), pool);
}

/// The double that a value equals. A JSON fraction equals the one that it rounds to, and any other
/// number only itself. What equals none gets the empty key.
arrow::Result<ArrayPtr> DoubleKeys(const ArrayPtr& values, arrow::MemoryPool* pool) {
  if (arrow::is_floating(values->type_id())) {
    ARROW_ASSIGN_OR_RAISE(const arrow::Datum doubles, Cast(values, arrow::float64(), pool));
    arrow::LargeBinaryBuilder keys(pool);
    for (const std::optional<double> value : arrow::DoubleArray(doubles.array())) {
      ARROW_RETURN_NOT_OK(value.has_value() ? AppendDouble(keys, *value) : keys.AppendNull());
    }
    return keys.Finish();
  }
  const bool is_json = IsJson(*values->type());
  ARROW_ASSIGN_OR_RAISE(const ArrayPtr texts, AsJson(values, pool));
  return KeysOfTexts(*texts, pool, [is_json](auto& keys, int64_t /*row*/, std::string_view text) {
    if (KindOfJson(text) != JsonKind::kNumber) return keys.AppendEmptyValue();
    const double nearest = NearestDouble(text);
    const bool is_sure = IsIntegerText(text) ? std::abs(nearest) < 0x1p53 : is_json;
    const bool equals =
        std::isfinite(nearest) && (is_sure || Digits::Of(nearest) == Digits::Parse(text));
    return equals ? AppendDouble(keys, nearest) : keys.AppendEmptyValue();
  });
}

/// The nanoseconds of instants, times of day or durations.
arrow::Result<ArrayPtr> TimeKeys(const ArrayPtr& values, arrow::MemoryPool* pool) {
  const auto [type, unit] = TicksOf(values->type());
  ARROW_ASSIGN_OR_RAISE(arrow::Datum ticks, Cast(values, type, pool));
  ARROW_ASSIGN_OR_RAISE(ticks, Cast(ticks, arrow::int64(), pool));
  arrow::LargeBinaryBuilder keys(pool);
  for (const std::optional<int64_t> count : arrow::Int64Array(ticks.array())) {
    ARROW_RETURN_NOT_OK(count.has_value()
                            ? AppendBytes(keys, __int128_t{*count} * NanosPerTick(unit))
                            : keys.AppendNull());
  }
  return keys.Finish();
}

}  // namespace

KeyMaker KeysFor(const TypePtr& left, const TypePtr& right) {
  if (arrow::is_floating(Unencoded(left)->id()) || arrow::is_floating(Unencoded(right)->id())) {
    return DoubleKeys;
  }
  const Family family = FamilyOf(left);
  return family >= Family::kInstant && family <= Family::kDuration ? TimeKeys : JsonKeys;
}

// The first byte of a key tells the kind of its value, as it does in JSON.
arrow::Result<ArrayPtr> JsonKeys(const ArrayPtr& values, arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const ArrayPtr texts, AsJson(values, pool));
  ARROW_ASSIGN_OR_RAISE(const auto strings, JsonStrings(*texts, pool));
  return KeysOfTexts(*texts, pool, [&](auto& keys, int64_t row, std::string_view text) {
    const JsonKind kind = KindOfJson(text);
    if (kind == JsonKind::kString) return keys.Append(Concat("\"", strings->GetView(row)));
    if (kind == JsonKind::kNumber) return keys.Append(Digits::Parse(text).ToString());
    return keys.Append(text);
  });
}

}  // namespace broadhead::expr
