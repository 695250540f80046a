#include "json/infer/choose_types.h"

#include <algorithm>
#include <utility>

#include <arrow/extension/json.h>
#include <arrow/type.h>

#include "base/options.h"
#include "broadhead/text.h"
#include "json/given_type.h"
#include "json/infer/map_rule.h"
#include "json/infer/value_traits.h"
#include "json/message_place.h"
#include "json/stream/framing/framer.h"
#include "json/value_column.h"

namespace broadhead::json {
namespace {

using Type = std::shared_ptr<arrow::DataType>;

// Parquet's readers stop at a schema 100 groups deep, and it spends two on a list or a map.
constexpr int kDeepestParquet = 98;

struct Depth {
  int arrow = 1;
  int parquet = 1;
  /// Whether a list or a map lies on the way.
  bool is_repeated = false;

  Depth InStruct() const { return {arrow + 1, parquet + 1, is_repeated}; }
  Depth InList() const { return {arrow + 1, parquet + 2, true}; }
  Depth InMap() const { return {arrow + 2, parquet + 2, true}; }
  bool TooDeep() const { return arrow > kDeepestType || parquet > kDeepestParquet; }
};

Type IntegerType(Traits traits) {
  if (!HasAll(traits, kOutsideInt64)) return arrow::int64();
  if ((traits & (kNegativeInteger | kOutsideUint64)) == 0) return arrow::uint64();
  return arrow::decimal128(DecimalDigits::kMost, 0);
}

// The traits of the strings that keep a field from being timestamps.
Traits OddAmongTimes(const FieldSummary& field) {
  Traits odd = field.traits & kNotTimestamp;
  if (HasAll(field.traits, kWithZone | kWithoutZone))
    odd |= field.strings.with_zone < field.strings.without_zone ? kWithZone : kWithoutZone;
  if (HasAll(field.traits, kNeedsNanos | kOutsideNanos)) odd |= kOutsideNanos;
  return odd;
}

class TypeChooser {
 public:
  TypeChooser(const std::vector<std::string>& sources, const Options& options)
      : sources_(sources), options_(options) {
    // A string column would take other kinds in silence, where the whole input would warn of them.
    inference_.stable = options.mixed == MixedType::kJson;
  }

  arrow::Result<Inference> Choose(const FieldSummary& records, RowShape row_shape, Given row) && {
    const std::string value(kValueColumn);
    inference_.row_shape = row_shape;
    if (row_shape == RowShape::kValue) names_.push_back(value);
    inference_.schema =
        arrow::schema(row_shape == RowShape::kValue
                          ? arrow::FieldVector{arrow::field(
                                value, TypeOf(records, value, {}, MemberOf(row, value)))}
                          : FieldsOf(records, "", {}, row));
    if (columns_ > options_.max_columns) {
      return DataError{PlaceOf(last_column_), "", TooManyColumns(options_), ""}.ToStatus();
    }
    if (row_shape == RowShape::kMembers) WarnOfKeyedRows(records);
    return std::move(inference_);
  }

 private:
  // The stream takes each line of JSON Lines for a record, whatever its keys.
  void WarnOfKeyedRows(const FieldSummary& records) {
    if (!GuessesFraming(options_) || records.objects < 2 || !HasDataAsKeys(records)) return;
    inference_.stable = false;
    inference_.warnings.push_back(
        {{},
         PlaceOf(FirstOriginOf(records, kObject)).ToString() +
             ": the records' keys look like data, and make " +
             broadhead::internal::Counted(records.names.size(), "column") + "; " +
             Mention(Option::kFraming, "keyed") + " gives a row for each"});
  }

  Type TypeOf(const FieldSummary& field, const std::string& path, Depth depth, Given given) {
    // Under a given container, a value of another kind is a misfit and must not hide the members.
    if (field.Has(kObject) && (Is(given, arrow::Type::STRUCT) || Is(given, arrow::Type::MAP))) {
      return ObjectType(field, path, depth, given);
    }
    if (field.Has(kArray) && ItemOf(given) != nullptr) return ListType(field, path, depth, given);
    if (!WhyText(field.traits).empty()) {
      Traits so_far = 0;
      for (const FieldSummary::FirstOccurrence& occurrence : field.first_occurrences) {
        const std::string why = WhyText(so_far |= occurrence.traits);
        if (!why.empty()) return FallBack(path, why, occurrence.origin);
      }
    }
    if (field.Has(kArray)) return ListType(field, path, depth, given);
    if (field.Has(kObject)) return ObjectType(field, path, depth, given);
    if (field.Has(kString)) return StringType(field, path);
    if (field.Has(kInteger | kFraction)) return NumberType(field, path);
    return Leaf(field.Has(kBool) ? arrow::boolean() : arrow::null());
  }

  Type StringType(const FieldSummary& field, const std::string& path) {
    if (FitOneTimestampType(field.traits)) {
      return Leaf(
          arrow::timestamp(field.Has(kNeedsNanos) ? arrow::TimeUnit::NANO : arrow::TimeUnit::MICRO,
                           field.Has(kWithZone) ? "UTC" : ""));
    }
    if (field.strings.others <= field.strings.with_zone + field.strings.without_zone) {
      Warn(path,
           "holds date-times, but this value fits no timestamp type with them, so it is read as "
           "strings. If the value stands for none, name it in " +
               Mention(Option::kNullValues),
           FirstOriginOf(field, OddAmongTimes(field)));
    }
    return Leaf(arrow::utf8());
  }

  Type NumberType(const FieldSummary& field, const std::string& path) {
    const bool has_fractions = field.Has(kFraction);
    if (has_fractions && !field.Has(kInexactInDouble)) return Leaf(arrow::float64());
    if (!field.digits.FitDecimal() || field.Has(kNonFinite)) {
      // JSON text takes any later value, which might call for a double or for another warning.
      inference_.stable = false;
      return has_fractions ? FallBack(path,
                                      "has a number that a double would alter, and no decimal of "
                                      "38 digits holds all of its numbers",
                                      FirstOriginOf(field, kInexactInDouble))
                           : FallBack(path, "has an integer of over 38 digits",
                                      FirstOriginOf(field, kOutsideDecimal));
    }
    if (has_fractions) return Leaf(arrow::decimal128(DecimalDigits::kMost, field.digits.places));
    Type type = IntegerType(field.traits);
    // A decimal takes a later 1.0, which would make doubles of integers that they hold.
    if (type->id() == arrow::Type::DECIMAL128 && !field.Has(kInexactInDouble))
      inference_.stable = false;
    return Leaf(std::move(type));
  }

  Type ListType(const FieldSummary& field, const std::string& path, Depth depth, Given given) {
    if (depth.InList().TooDeep()) return TooDeep(field, path);
    return arrow::list(field.item ? TypeOf(*field.item, path + "[]", depth.InList(), ItemOf(given))
                                  : Leaf(arrow::null()));
  }

  Type ObjectType(const FieldSummary& field, const std::string& path, Depth depth, Given given) {
    const MapVerdict verdict = JudgeObjects(field, depth.is_repeated, MostKeys(options_));
    if (!verdict.is_stable) inference_.stable = false;
    if (Is(given, arrow::Type::MAP) || (!Is(given, arrow::Type::STRUCT) && verdict.is_map)) {
      if (depth.InMap().TooDeep()) return TooDeep(field, path);
      const FieldSummary values = field.MergeMembers(MostKeys(options_));
      return arrow::map(Leaf(arrow::utf8()),
                        TypeOf(values, path + ".*", depth.InMap(), ValuesOf(given)));
    }
    if (depth.InStruct().TooDeep()) return TooDeep(field, path);
    if (field.names.size() == 0 && field.pooled_members == nullptr) {
      return FallBack(path, "has only empty objects", FirstOriginOf(field, kObject));
    }
    return arrow::struct_(FieldsOf(field, path + ".", depth.InStruct(), given));
  }

  arrow::FieldVector FieldsOf(const FieldSummary& object, const std::string& prefix, Depth depth,
                              Given given) {
    if (object.pooled_members != nullptr) {
      columns_ += int64_t{options_.max_columns} + 1;
      last_column_ = FirstOriginOf(object, kObject);
    }
    arrow::FieldVector fields;
    for (const int index : object.MemberOrder()) {
      if (columns_ > options_.max_columns) break;
      last_column_ = object.members[index]->origin;
      const std::string& name = object.names.name(index);
      names_.push_back(name);
      fields.push_back(arrow::field(
          name, TypeOf(*object.members[index], prefix + name, depth, MemberOf(given, name))));
      names_.pop_back();
    }
    return fields;
  }

  Type Leaf(Type type) {
    ++columns_;
    return type;
  }

  Type TooDeep(const FieldSummary& field, const std::string& path) {
    inference_.stable = false;
    return FallBack(path, "is nested deeper than Arrow and Parquet can carry",
                    FirstOriginOf(field, kArray | kObject));
  }

  Type FallBack(const std::string& path, const std::string& why, const Origin& origin) {
    const bool as_json = options_.mixed == MixedType::kJson;
    std::string reading = as_json ? "JSON text" : "strings";
    if (as_json && why.starts_with(kHasBoth))
      reading += "; " + Mention(Option::kMixed, "string") + " gives plain strings";
    Warn(path, why + ", so it is read as " + reading, origin);
    return Leaf(as_json ? arrow::extension::json() : arrow::utf8());
  }

  void Warn(const std::string& path, const std::string& what, const Origin& origin) {
    inference_.warnings.push_back(
        {names_, PlaceOf(origin).ToString() + ": field " + Printable(path) + " " + what});
  }

  Place PlaceOf(const Origin& origin) const {
    const Place place{sources_[origin.source], origin.line};
    return origin.message > 0 ? InMessage(place, origin.message - 1) : place;
  }

  static Origin FirstOriginOf(const FieldSummary& field, Traits any) {
    const FieldSummary::FirstOccurrence* const first = field.FirstWith(any);
    // A summary from another process may be at odds with itself.
    return first != nullptr ? first->origin : field.origin;
  }

  const std::vector<std::string>& sources_;
  const Options& options_;
  Inference inference_;
  /// The way to the field whose type is being chosen.
  FieldPath names_;
  int64_t columns_ = 0;
  /// Where the key of the last of them was first seen.
  Origin last_column_;
};

}  // namespace

arrow::Result<Inference> ChooseTypes(const FieldSummary& records, RowShape row_shape,
                                     const std::vector<std::string>& sources,
                                     const Options& options, const arrow::Schema* given) {
  const arrow::StructType row(given != nullptr ? given->fields() : arrow::FieldVector());
  return TypeChooser(sources, options).Choose(records, row_shape, &row);
}

int MostKeys(const Options& options) { return std::max(options.max_columns, kMapKeys); }

std::string TooManyColumns(const Options& options) {
  return "the input has more than the limit of " + std::to_string(options.max_columns) +
         " columns; raise it with " + Mention(Option::kMaxColumns) + ", or give a schema with " +
         Mention(Option::kSchema) + ". If the outermost keys are data, such as ids, " +
         Mention(Option::kFraming, "keyed") + " gives a row for each";
}

}  // namespace broadhead::json
