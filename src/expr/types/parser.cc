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
#include "expr/types/names.h"

namespace broadhead::expr {
namespace {

using arrow::TimeUnit;
using arrow::Type;
using TypePtr = std::shared_ptr<arrow::DataType>;
using FieldPtr = std::shared_ptr<arrow::Field>;

constexpr int32_t kMaxSize = std::numeric_limits<int32_t>::max();
constexpr std::string_view kQuoteAdvice =
    "A name with other characters than letters, digits and _ needs double quotes";

size_t DepthOf(const arrow::DataType& type) {
  size_t depth = 0;
  for (const FieldPtr& field : type.fields()) depth = std::max(depth, DepthOf(*field->type()) + 1);
  return depth;
}

class TypeParser {
 public:
  TypeParser(Tokens& tokens, bool takes_sql) : tokens_(tokens), takes_sql_(takes_sql) {}

  arrow::Result<TypePtr> ParseType() {
    ARROW_ASSIGN_OR_RAISE(TypePtr type, ParseNamedType());
    while (takes_sql_ && tokens_.Peek().Is("[")) {
      if (open_.size() + DepthOf(*type) >= kMaxTypeDepth) return TooDeep(tokens_.Peek().span);
      ARROW_ASSIGN_OR_RAISE(type, ParseBrackets(type));
    }
    return type;
  }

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

  arrow::Status TooDeep(Span span) const {
    return Error(span, "types nest more than " + std::to_string(kMaxTypeDepth) + " deep");
  }

  arrow::Status Expected(std::string_view what) const {
    if (open_.empty()) return tokens_.Expected(what);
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

  arrow::Result<TypePtr> ParseNamedType() {
    if (tokens_.Peek().kind != Token::Kind::kWord) return tokens_.Expected("a type");
    const Token& name = tokens_.Next();
    if (open_.size() > kMaxTypeDepth) return TooDeep(name.span);
    if (takes_sql_) {
      ARROW_ASSIGN_OR_RAISE(TypePtr type, ParseSqlType(name));
      if (type != nullptr) return type;
    }
    if (TypePtr plain = FindPlainType(name.text)) return plain;
    if (const TypeFamily* family = FindTypeFamily(name.text)) {
      open_.push_back(family);
      ARROW_ASSIGN_OR_RAISE(TypePtr type, ParseParameters(family->id));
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

  /// Whether Arrow's `[ms]` comes next, rather than the brackets of a list.
  bool AtUnit() const {
    return tokens_.Peek().Is("[") && (!takes_sql_ || tokens_.Peek(1).kind == Token::Kind::kWord);
  }

  /// Null if `name` does not open a type of SQL.
  arrow::Result<TypePtr> ParseSqlType(const Token& name) {
    if (name.Is("double") && tokens_.Accept("precision")) return arrow::float64();
    TypePtr type = FindSqlType(name.text);
    if (type == nullptr || (name.Is("timestamp") && AtUnit())) return nullptr;
    if (type->id() == Type::DECIMAL128 && tokens_.Peek().Is("(")) {
      return ParseDecimal(Type::DECIMAL128, arrow::Decimal128Type::kMaxPrecision);
    }
    if (tokens_.Peek().Is("(")) {
      return Error(tokens_.Peek().span, Concat(name.text, " takes no length or precision here"));
    }
    if (arrow::is_signed_integer(type->id()) && tokens_.Accept("unsigned")) {
      return FindPlainType(Concat("u", type->name()));
    }
    if (name.Is("timestamp") && (tokens_.Peek().Is("with") || tokens_.Peek().Is("without"))) {
      if (tokens_.Next().Is("with")) type = FindSqlType("timestamptz");
      ARROW_RETURN_NOT_OK(tokens_.Expect("TIME"));
      ARROW_RETURN_NOT_OK(tokens_.Expect("ZONE"));
    }
    return type;
  }

  /// `[]` makes a list of `item`, and `[3]` one of a fixed size.
  arrow::Result<TypePtr> ParseBrackets(const TypePtr& item) {
    if (!tokens_.Peek(1).Is("]")) {
      return ParseSize().Map([&](int32_t size) { return arrow::fixed_size_list(item, size); });
    }
    tokens_.Next();
    tokens_.Next();
    return arrow::list(item);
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
    if (takes_sql_ && tokens_.Accept(")")) return arrow::DecimalType::Make(id, precision, 0);
    ARROW_RETURN_NOT_OK(Expect(","));
    ARROW_ASSIGN_OR_RAISE(const int32_t scale, ParseInteger("a scale", -digits, digits));
    ARROW_RETURN_NOT_OK(Expect(")"));
    return arrow::DecimalType::Make(id, precision, scale);
  }

  arrow::Result<TypePtr> ParseDate(Type::type id) {
    if (AtUnit()) {
      tokens_.Next();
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
  bool takes_sql_;
  /// The types whose parameters are being read, outermost first.
  std::vector<const TypeFamily*> open_;
};

}  // namespace

arrow::Result<arrow::FieldVector> ParseColumns(Tokens& tokens) {
  return TypeParser(tokens, /*takes_sql=*/false).ParseFields();
}

arrow::Result<TypePtr> ParseCastType(Tokens& tokens) {
  return TypeParser(tokens, /*takes_sql=*/true).ParseType();
}

}  // namespace broadhead::expr
