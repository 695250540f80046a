#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <unordered_set>
#include <utility>
#include <vector>

#include <arrow/extension/json.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "expr/concat.h"
#include "expr/names.h"
#include "expr/type_text.h"

namespace broadhead::expr {
namespace {

using arrow::TimeUnit;
using arrow::Type;
using TypePtr = std::shared_ptr<arrow::DataType>;
using FieldPtr = std::shared_ptr<arrow::Field>;

constexpr int32_t kMaxSize = std::numeric_limits<int32_t>::max();
constexpr std::string_view kQuoteAdvice =
    "A name with other characters than letters, digits and _ needs double quotes";

struct PlainType {
  std::string_view name;
  TypePtr type;
};

const std::vector<PlainType>& PlainTypes() {
  static const std::vector<PlainType> types = {
      {"null", arrow::null()},
      {"bool", arrow::boolean()},
      {"boolean", arrow::boolean()},
      {"int64", arrow::int64()},
      {"int32", arrow::int32()},
      {"int16", arrow::int16()},
      {"int8", arrow::int8()},
      {"uint64", arrow::uint64()},
      {"uint32", arrow::uint32()},
      {"uint16", arrow::uint16()},
      {"uint8", arrow::uint8()},
      {"double", arrow::float64()},
      {"float64", arrow::float64()},
      {"float", arrow::float32()},
      {"float32", arrow::float32()},
      {"halffloat", arrow::float16()},
      {"float16", arrow::float16()},
      {"string", arrow::utf8()},
      {"utf8", arrow::utf8()},
      {"large_string", arrow::large_utf8()},
      {"large_utf8", arrow::large_utf8()},
      {"string_view", arrow::utf8_view()},
      {"utf8_view", arrow::utf8_view()},
      {"binary", arrow::binary()},
      {"large_binary", arrow::large_binary()},
      {"binary_view", arrow::binary_view()},
  };
  return types;
}

/// A type that takes parameters. Errors in them show the example.
struct Family {
  std::string_view name;
  Type::type id;
  std::string_view example;
};

constexpr auto kFamilies = std::to_array<Family>({
    {"decimal128", Type::DECIMAL128, "decimal128(10, 2)"},
    {"decimal", Type::DECIMAL128, "decimal128(10, 2)"},
    {"decimal32", Type::DECIMAL32, "decimal32(9, 2)"},
    {"decimal64", Type::DECIMAL64, "decimal64(10, 2)"},
    {"decimal256", Type::DECIMAL256, "decimal256(50, 2)"},
    {"fixed_size_binary", Type::FIXED_SIZE_BINARY, "fixed_size_binary[16]"},
    {"date32", Type::DATE32, "date32"},
    {"date64", Type::DATE64, "date64"},
    {"time64", Type::TIME64, "time64[us]"},
    {"time32", Type::TIME32, "time32[ms]"},
    {"timestamp", Type::TIMESTAMP, "timestamp[us] or timestamp[us, tz=UTC]"},
    {"duration", Type::DURATION, "duration[ms]"},
    {"list", Type::LIST, "list<string>"},
    {"large_list", Type::LARGE_LIST, "large_list<string>"},
    {"list_view", Type::LIST_VIEW, "list_view<string>"},
    {"large_list_view", Type::LARGE_LIST_VIEW, "large_list_view<string>"},
    {"fixed_size_list", Type::FIXED_SIZE_LIST, "fixed_size_list<float>[3]"},
    {"struct", Type::STRUCT, "struct<id: int64, name: string>"},
    {"map", Type::MAP, "map<string, int64>"},
    {"dictionary", Type::DICTIONARY, "dictionary<values=string, indices=int32>"},
    {"run_end_encoded", Type::RUN_END_ENCODED, "run_end_encoded<run_ends: int32, values: string>"},
    {"json", Type::EXTENSION, "json"},
});

/// What SQL and Python call our types. They differ on widths, so these are only suggested.
constexpr auto kForeignNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"int", "int64"},
    {"integer", "int64"},
    {"bigint", "int64"},
    {"long", "int64"},
    {"number", "double"},
    {"str", "string"},
    {"text", "string"},
    {"varchar", "string"},
    {"bytes", "binary"},
    {"datetime", "timestamp"},
    {"array", "list"},
    {"object", "struct"},
});

std::optional<std::string_view> SuggestType(std::string_view name) {
  for (const auto& [foreign, ours] : kForeignNames) {
    if (EqualsIgnoringCase(name, foreign)) return ours;
  }
  std::vector<std::string_view> names;
  for (const PlainType& plain : PlainTypes()) names.push_back(plain.name);
  for (const Family& family : kFamilies) names.push_back(family.name);
  if (const auto closest = ClosestName(name, names)) return closest;
  const auto longer = std::ranges::find_if(names, [&](auto n) { return n.starts_with(name); });
  return longer != names.end() ? std::optional(*longer) : std::nullopt;
}

class TypeParser {
 public:
  explicit TypeParser(Tokens& tokens) : tokens_(tokens) {}

  arrow::Result<arrow::FieldVector> ParseFields() {
    const auto at_close = [&] { return open_.empty() ? tokens_.AtEnd() : tokens_.Peek().Is(">"); };
    arrow::FieldVector fields;
    std::unordered_set<std::string> names;
    while (!at_close()) {
      if (!tokens_.Peek().is_name()) {
        return tokens_.Expected(open_.empty() ? "a name" : "a name or `>`",
                                tokens_.AtEnd() ? "" : kQuoteAdvice);
      }
      const Token& name = tokens_.Next();
      if (!names.insert(name.text).second) {
        return Error(name.span, "the name " + Abridged(SpellName(name.text)) + " is used twice");
      }
      if (!tokens_.Accept(":")) {
        const bool name_goes_on = !tokens_.AtEnd() && tokens_.Peek().span.begin == name.span.end;
        return tokens_.Expected("`:` and a type",
                                name_goes_on && !tokens_.Peek().Is(",") ? kQuoteAdvice : "");
      }
      ARROW_ASSIGN_OR_RAISE(FieldPtr field, ParseField(name.text));
      fields.push_back(std::move(field));
      if (!tokens_.Accept(",") && !at_close() && !AtNewLine()) {
        return tokens_.Expected(open_.empty() ? "`,`" : "`,` or `>`");
      }
    }
    return fields;
  }

 private:
  arrow::Status Error(Span span, std::string_view message) const {
    return tokens_.source().Error(span, message);
  }

  arrow::Status Expected(std::string_view what) const {
    return tokens_.Expected(what, Concat("The form is ", open_.back()->example));
  }

  arrow::Status Expect(std::string_view token) {
    return tokens_.Accept(token) ? arrow::Status::OK() : Expected(Concat("`", token, "`"));
  }

  bool AtNewLine() const {
    const Span gap{tokens_.Since(0).end, tokens_.Peek().span.begin};
    return tokens_.source().text(gap).find_first_of("\r\n") != std::string_view::npos;
  }

  /// Moves past `label=` or `label:`.
  bool AcceptLabel(std::string_view label) {
    const Token& mark = tokens_.Peek(1);
    if (!(mark.Is("=") || mark.Is(":")) || !tokens_.Accept(label)) return false;
    tokens_.Next();
    return true;
  }

  arrow::Result<FieldPtr> ParseField(std::string name) {
    const size_t begin = tokens_.Peek().span.begin;
    ARROW_ASSIGN_OR_RAISE(TypePtr type, ParseType());
    // A `not` before a colon is the name of the next line's field.
    const bool required = !tokens_.Peek(1).Is(":") && tokens_.Accept("not");
    if (required) ARROW_RETURN_NOT_OK(tokens_.Expect("null"));
    if (required && type->id() == Type::NA) {
      return Error(tokens_.Since(begin), "a field of type null cannot be `not null`");
    }
    return arrow::field(std::move(name), std::move(type), !required);
  }

  arrow::Result<TypePtr> ParseType() {
    if (tokens_.Peek().kind != Token::Kind::kWord) return tokens_.Expected("a type");
    const Token& name = tokens_.Next();
    if (open_.size() > kMaxTypeDepth) {
      return Error(name.span, "types nest more than " + std::to_string(kMaxTypeDepth) + " deep");
    }
    for (const PlainType& plain : PlainTypes()) {
      if (name.Is(plain.name)) return plain.type;
    }
    for (const Family& family : kFamilies) {
      if (!name.Is(family.name)) continue;
      open_.push_back(&family);
      ARROW_ASSIGN_OR_RAISE(TypePtr type, ParseParameters(family.id));
      open_.pop_back();
      return type;
    }
    if (name.Is("extension") && AcceptJsonExtension()) return arrow::extension::json();
    std::string message = "unknown type " + Abridged(name.text);
    if (const auto suggestion = SuggestType(name.text)) {
      message += Concat(". Did you mean ", *suggestion, "?");
    }
    return Error(name.span, message);
  }

  bool AcceptJsonExtension() {
    return std::ranges::all_of(std::array{"<", "arrow", ".", "json", ">"},
                               [&](const char* token) { return tokens_.Accept(token); });
  }

  arrow::Result<TypePtr> ParseParameters(Type::type id) {
    switch (id) {
      case Type::DECIMAL32:
        return ParseDecimal(id, arrow::Decimal32Type::kMaxPrecision);
      case Type::DECIMAL64:
        return ParseDecimal(id, arrow::Decimal64Type::kMaxPrecision);
      case Type::DECIMAL128:
        return ParseDecimal(id, arrow::Decimal128Type::kMaxPrecision);
      case Type::DECIMAL256:
        return ParseDecimal(id, arrow::Decimal256Type::kMaxPrecision);
      case Type::FIXED_SIZE_BINARY:
        return ParseSize().Map([](int32_t size) { return arrow::fixed_size_binary(size); });
      case Type::DATE32:
      case Type::DATE64:
        return ParseDate(id);
      case Type::TIME32:
      case Type::TIME64:
      case Type::TIMESTAMP:
      case Type::DURATION:
        return ParseTime(id);
      case Type::STRUCT:
        return ParseStruct();
      case Type::MAP:
        return ParseMap();
      case Type::DICTIONARY:
        return ParseDictionary();
      case Type::RUN_END_ENCODED:
        return ParseRunEndEncoded();
      case Type::EXTENSION:
        return ParseJson();
      default:
        return ParseList(id);
    }
  }

  arrow::Result<int32_t> ParseInteger(std::string_view what, int32_t min, int32_t max) {
    const bool negative = min < 0 && tokens_.Accept("-");
    const std::string digits = (negative ? "-" : "") + tokens_.Peek().text;
    const char* digits_end = digits.data() + digits.size();
    int32_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits_end, value);
    if (tokens_.Peek().kind != Token::Kind::kNumber || error != std::errc() || end != digits_end ||
        value < min || value > max) {
      return Expected(std::string(what) + " from " + std::to_string(min) + " to " +
                      std::to_string(max));
    }
    tokens_.Next();
    return value;
  }

  arrow::Result<int32_t> ParseSize() {
    ARROW_RETURN_NOT_OK(Expect("["));
    // Arrow counts the bits of a value in an int.
    ARROW_ASSIGN_OR_RAISE(const int32_t size, ParseInteger("a size", 0, kMaxSize / 8));
    ARROW_RETURN_NOT_OK(Expect("]"));
    return size;
  }

  arrow::Result<TypePtr> ParseDecimal(Type::type id, int32_t digits) {
    ARROW_RETURN_NOT_OK(Expect("("));
    ARROW_ASSIGN_OR_RAISE(const int32_t precision, ParseInteger("a precision", 1, digits));
    ARROW_RETURN_NOT_OK(Expect(","));
    ARROW_ASSIGN_OR_RAISE(const int32_t scale, ParseInteger("a scale", -digits, digits));
    ARROW_RETURN_NOT_OK(Expect(")"));
    return arrow::DecimalType::Make(id, precision, scale);
  }

  arrow::Result<TypePtr> ParseDate(Type::type id) {
    if (tokens_.Accept("[")) {
      ARROW_RETURN_NOT_OK(Expect(id == Type::DATE32 ? "day" : "ms"));
      ARROW_RETURN_NOT_OK(Expect("]"));
    }
    return id == Type::DATE32 ? arrow::date32() : arrow::date64();
  }

  arrow::Result<TimeUnit::type> ParseUnit(Type::type id) {
    if (id != Type::TIME64 && tokens_.Accept("s")) return TimeUnit::SECOND;
    if (id != Type::TIME64 && tokens_.Accept("ms")) return TimeUnit::MILLI;
    if (id != Type::TIME32 && tokens_.Accept("us")) return TimeUnit::MICRO;
    if (id != Type::TIME32 && tokens_.Accept("ns")) return TimeUnit::NANO;
    if (id == Type::TIME32) return Expected("the unit s or ms");
    return Expected(id == Type::TIME64 ? "the unit us or ns" : "the unit s, ms, us or ns");
  }

  /// A zone such as America/Port-au-Prince or +01:00 is a run of tokens with no space between.
  arrow::Result<std::string> ParseZone() {
    if (!AcceptLabel("tz")) return Expected("`tz=`");
    const Token& first = tokens_.Peek();
    if (tokens_.AtEnd() || first.Is("]")) return Expected("a time zone");
    tokens_.Next();
    if (first.kind == Token::Kind::kQuotedName || first.kind == Token::Kind::kString) {
      return first.text;
    }
    while (!tokens_.AtEnd() && !tokens_.Peek().Is("]") && !tokens_.Peek().Is(",") &&
           tokens_.Peek().span.begin == tokens_.Since(0).end) {
      tokens_.Next();
    }
    return std::string(tokens_.source().text(tokens_.Since(first.span.begin)));
  }

  arrow::Result<TypePtr> ParseTime(Type::type id) {
    ARROW_RETURN_NOT_OK(Expect("["));
    ARROW_ASSIGN_OR_RAISE(const TimeUnit::type unit, ParseUnit(id));
    std::string zone;
    if (id == Type::TIMESTAMP && tokens_.Accept(",")) {
      ARROW_ASSIGN_OR_RAISE(zone, ParseZone());
    }
    ARROW_RETURN_NOT_OK(Expect("]"));
    if (id == Type::TIME32) return arrow::time32(unit);
    if (id == Type::TIME64) return arrow::time64(unit);
    return id == Type::DURATION ? arrow::duration(unit) : arrow::timestamp(unit, zone);
  }

  arrow::Result<TypePtr> ParseList(Type::type id) {
    ARROW_RETURN_NOT_OK(Expect("<"));
    std::string name = "item";
    if (tokens_.Peek().is_name() && tokens_.Peek(1).Is(":")) {
      name = tokens_.Next().text;
      tokens_.Next();
    }
    ARROW_ASSIGN_OR_RAISE(const FieldPtr item, ParseField(std::move(name)));
    ARROW_RETURN_NOT_OK(Expect(">"));
    if (id == Type::LIST) return arrow::list(item);
    if (id == Type::LARGE_LIST) return arrow::large_list(item);
    if (id == Type::LIST_VIEW) return arrow::list_view(item);
    if (id == Type::LARGE_LIST_VIEW) return arrow::large_list_view(item);
    return ParseSize().Map([&](int32_t size) { return arrow::fixed_size_list(item, size); });
  }

  arrow::Result<TypePtr> ParseStruct() {
    if (tokens_.Accept("<>")) return arrow::struct_(arrow::FieldVector{});
    ARROW_RETURN_NOT_OK(Expect("<"));
    ARROW_ASSIGN_OR_RAISE(const arrow::FieldVector fields, ParseFields());
    ARROW_RETURN_NOT_OK(Expect(">"));
    return arrow::struct_(fields);
  }

  /// Arrow prints unusual names of a map's inner fields as ('name'). They are no part of the type.
  void SkipMapFieldNames() {
    while (tokens_.Peek().Is("(") && tokens_.Peek(1).kind == Token::Kind::kString &&
           tokens_.Peek(2).Is(")")) {
      for (int i = 0; i < 3; ++i) tokens_.Next();
    }
  }

  arrow::Result<TypePtr> ParseMap() {
    ARROW_RETURN_NOT_OK(Expect("<"));
    const Span key_span = tokens_.Peek().span;
    ARROW_ASSIGN_OR_RAISE(const FieldPtr key, ParseField("key"));
    if (key->type()->id() == Type::NA) return Error(key_span, "a map's keys cannot be null");
    SkipMapFieldNames();
    ARROW_RETURN_NOT_OK(Expect(","));
    ARROW_ASSIGN_OR_RAISE(const FieldPtr value, ParseField("value"));
    SkipMapFieldNames();
    const bool sorted = tokens_.Accept(",");
    if (sorted) ARROW_RETURN_NOT_OK(Expect("keys_sorted"));
    SkipMapFieldNames();
    ARROW_RETURN_NOT_OK(Expect(">"));
    return arrow::map(key->type(), value, sorted);
  }

  arrow::Result<TypePtr> ParseTypeThat(bool (*fits)(Type::type), std::string_view rule) {
    const Span span = tokens_.Peek().span;
    ARROW_ASSIGN_OR_RAISE(TypePtr type, ParseType());
    if (!fits(type->id())) return Error(span, rule);
    return type;
  }

  arrow::Result<TypePtr> ParseDictionary() {
    ARROW_RETURN_NOT_OK(Expect("<"));
    if (!AcceptLabel("values")) return Expected("`values=`");
    ARROW_ASSIGN_OR_RAISE(const TypePtr values, ParseType());
    ARROW_RETURN_NOT_OK(Expect(","));
    if (!AcceptLabel("indices")) return Expected("`indices=`");
    ARROW_ASSIGN_OR_RAISE(const TypePtr indices,
                          ParseTypeThat(arrow::is_integer, "a dictionary's indices are integers"));
    int32_t ordered = 0;
    if (tokens_.Accept(",")) {
      if (!AcceptLabel("ordered")) return Expected("`ordered=`");
      ARROW_ASSIGN_OR_RAISE(ordered, ParseInteger("a flag", 0, 1));
    }
    ARROW_RETURN_NOT_OK(Expect(">"));
    return arrow::dictionary(indices, values, ordered == 1);
  }

  arrow::Result<TypePtr> ParseRunEndEncoded() {
    ARROW_RETURN_NOT_OK(Expect("<"));
    if (!AcceptLabel("run_ends")) return Expected("`run_ends:`");
    ARROW_ASSIGN_OR_RAISE(
        TypePtr ends, ParseTypeThat(arrow::is_run_end_type, "run ends are int16, int32 or int64"));
    ARROW_RETURN_NOT_OK(Expect(","));
    if (!AcceptLabel("values")) return Expected("`values:`");
    ARROW_ASSIGN_OR_RAISE(TypePtr values, ParseType());
    ARROW_RETURN_NOT_OK(Expect(">"));
    return arrow::run_end_encoded(std::move(ends), std::move(values));
  }

  arrow::Result<TypePtr> ParseJson() {
    if (!tokens_.Accept("<")) return arrow::extension::json();
    ARROW_ASSIGN_OR_RAISE(TypePtr storage,
                          ParseTypeThat(arrow::extension::JsonExtensionType::IsSupportedStorageType,
                                        "json is stored as string, large_string or string_view"));
    ARROW_RETURN_NOT_OK(Expect(">"));
    return arrow::extension::json(std::move(storage));
  }

  Tokens& tokens_;
  /// The types whose parameters are being read, outermost first.
  std::vector<const Family*> open_;
};

}  // namespace

arrow::Result<arrow::FieldVector> ParseColumns(Tokens& tokens) {
  return TypeParser(tokens).ParseFields();
}

}  // namespace broadhead::expr
