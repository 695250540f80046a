#include <algorithm>
#include <array>
#include <utility>

#include "expr/concat.h"
#include "expr/interval_literal.h"
#include "expr/lexer.h"
#include "expr/syntax.h"
#include "expr/type_text.h"
#include "expr/types/names.h"

namespace broadhead::expr {
namespace {

using Kind = Syntax::Kind;
using SyntaxPtr = std::unique_ptr<Syntax>;
using Operands = std::vector<SyntaxPtr>;

/// How tightly an operator holds its operands, loosest first, as in PostgreSQL.
enum class Precedence {
  kNone,
  kOr,
  kAnd,
  kNot,
  kIs,
  kComparison,
  kPredicate,
  kOther,
  kSum,
  kProduct,
  kSign,
};

constexpr auto kComparisons = std::to_array<std::pair<std::string_view, Comparison>>({
    {"=", Comparison::kEqual},
    {"==", Comparison::kEqual},
    {"<>", Comparison::kNotEqual},
    {"!=", Comparison::kNotEqual},
    {"<", Comparison::kLess},
    {"<=", Comparison::kLessOrEqual},
    {">", Comparison::kGreater},
    {">=", Comparison::kGreaterOrEqual},
});

constexpr auto kArithmetic = std::to_array<std::pair<std::string_view, Arithmetic>>({
    {"+", Arithmetic::kAdd},
    {"-", Arithmetic::kSubtract},
    {"*", Arithmetic::kMultiply},
    {"/", Arithmetic::kDivide},
    {"%", Arithmetic::kRemainder},
});

template <typename Meaning, size_t kSize>
std::optional<Meaning> LookUp(const std::array<std::pair<std::string_view, Meaning>, kSize>& table,
                              const Token& token) {
  for (const auto& [symbol, meaning] : table) {
    if (token.Is(symbol)) return meaning;
  }
  return std::nullopt;
}

bool IsAnyOf(const Token& token, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return token.Is(word); });
}

bool IsReserved(const Token& token) { return IsAnyOf(token, {"AND", "OR", "IS", "AS"}); }

bool CanStartValue(const Token& token) {
  if (token.kind == Token::Kind::kSymbol) return IsAnyOf(token, {"(", "[", "-", "+"});
  return token.kind != Token::Kind::kEnd && !IsReserved(token);
}

Precedence InfixPrecedence(const Tokens& tokens) {
  const Token& token = tokens.Peek();
  if (token.Is("OR")) return Precedence::kOr;
  if (token.Is("AND")) return Precedence::kAnd;
  if (token.Is("IS")) return Precedence::kIs;
  if (LookUp(kComparisons, token)) return Precedence::kComparison;
  if (IsAnyOf(tokens.Peek(token.Is("NOT") ? 1 : 0), {"IN", "BETWEEN", "LIKE", "ILIKE"})) {
    return Precedence::kPredicate;
  }
  if (IsAnyOf(token, {"||", "@>", "<@"})) return Precedence::kOther;
  if (IsAnyOf(token, {"+", "-"})) return Precedence::kSum;
  return LookUp(kArithmetic, token) ? Precedence::kProduct : Precedence::kNone;
}

template <typename... Items>
Operands OperandsOf(Items... items) {
  Operands operands;
  (operands.push_back(std::move(items)), ...);
  return operands;
}

class Parser {
 public:
  explicit Parser(Tokens tokens) : tokens_(std::move(tokens)) {}

  arrow::Result<SyntaxPtr> ParseWhole() {
    ARROW_ASSIGN_OR_RAISE(SyntaxPtr syntax, Parse());
    if (!tokens_.AtEnd()) return ExpectedAfterValue("an operator or the end");
    return syntax;
  }

  arrow::Result<std::vector<SelectItem>> ParseItems() {
    std::vector<SelectItem> items;
    do {
      ARROW_ASSIGN_OR_RAISE(SelectItem item, ParseItem());
      items.push_back(std::move(item));
    } while (tokens_.Accept(",") && !tokens_.AtEnd());
    if (tokens_.AtEnd()) return items;
    return ExpectedAfterValue(items.back().value && !items.back().alias ? "`,` or AS" : "`,`");
  }

 private:
  size_t Here() const { return tokens_.Peek().span.begin; }

  arrow::Status Error(Span span, std::string_view message) const {
    return tokens_.source().Error(span, message);
  }

  arrow::Status TooDeep(Span span) const {
    return Error(span, Concat("expressions nest at most ", std::to_string(kMaxExpressionDepth),
                              " deep. Each operator of a chain is a level, except for AND and OR"));
  }

  arrow::Status ExpectedAfterValue(std::string_view what) const {
    const Token& found = tokens_.Peek();
    if (found.Is("&&")) return tokens_.Expected(what, "Did you mean AND?");
    if (found.Is("->")) {
      return tokens_.Expected(
          what, "A lambda is an argument, and has one parameter. A field takes a dot");
    }
    if (found.kind == Token::Kind::kNumber && found.text.starts_with('.')) {
      return tokens_.Expected(what, "A name that starts with a digit needs double quotes");
    }
    return tokens_.Expected(what);
  }

  /// A node that covers the tokens taken since `begin`.
  arrow::Result<SyntaxPtr> Make(Kind kind, size_t begin, Operands operands = {},
                                std::string text = {}) const {
    auto syntax = std::make_unique<Syntax>();
    syntax->kind = kind;
    syntax->span = tokens_.Since(begin);
    syntax->text = std::move(text);
    syntax->operands = std::move(operands);
    for (const SyntaxPtr& operand : syntax->operands) {
      syntax->height = std::max(syntax->height, operand->height + 1);
    }
    if (syntax->height > kMaxExpressionDepth) return TooDeep(syntax->span);
    return syntax;
  }

  arrow::Result<SelectItem> ParseItem() {
    const size_t begin = Here();
    SelectItem item;
    if (!tokens_.Accept("*")) {
      ARROW_ASSIGN_OR_RAISE(item.value, Parse());
    }
    item.span = tokens_.Since(begin);
    if (item.value && tokens_.Accept("AS")) {
      ARROW_ASSIGN_OR_RAISE(item.alias, ParseName());
    }
    return item;
  }

  /// Reads an expression whose operators all hold tighter than `floor`.
  arrow::Result<SyntaxPtr> Parse(Precedence floor = Precedence::kNone) {
    if (++depth_ > kMaxExpressionDepth) return TooDeep(tokens_.Peek().span);
    const size_t begin = Here();
    ARROW_ASSIGN_OR_RAISE(SyntaxPtr left, ParseOperand());
    while (InfixPrecedence(tokens_) > floor) {
      ARROW_ASSIGN_OR_RAISE(left, ParseInfix(OperandsOf(std::move(left)), begin));
    }
    --depth_;
    return left;
  }

  arrow::Status ParseInto(Operands& operands, Precedence floor = Precedence::kNone) {
    return Parse(floor).Value(&operands.emplace_back());
  }

  arrow::Status Expect(std::string_view word_or_symbol) {
    if (tokens_.Accept(word_or_symbol)) return arrow::Status::OK();
    return ExpectedAfterValue(Concat("`", word_or_symbol, "`"));
  }

  // The next five get the left operand, which starts at `begin`, as the first of `operands`.

  arrow::Result<SyntaxPtr> ParseInfix(Operands operands, size_t begin) {
    const Precedence precedence = InfixPrecedence(tokens_);
    if (precedence == Precedence::kIs) return ParseIs(std::move(operands), begin);
    if (precedence == Precedence::kPredicate) return ParsePredicate(std::move(operands), begin);
    if (precedence >= Precedence::kComparison) return ParseBinary(std::move(operands), begin);
    const bool is_and = precedence == Precedence::kAnd;
    while (tokens_.Accept(is_and ? "AND" : "OR")) {
      ARROW_RETURN_NOT_OK(ParseInto(operands, precedence));
    }
    return Make(is_and ? Kind::kAnd : Kind::kOr, begin, std::move(operands));
  }

  arrow::Result<SyntaxPtr> MakeComparison(Operands operands, size_t begin, Comparison comparison) {
    ARROW_ASSIGN_OR_RAISE(SyntaxPtr syntax, Make(Kind::kCompare, begin, std::move(operands)));
    syntax->comparison = comparison;
    return syntax;
  }

  arrow::Result<SyntaxPtr> ParseBinary(Operands operands, size_t begin) {
    const Precedence precedence = InfixPrecedence(tokens_);
    const Token& symbol = tokens_.Next();
    ARROW_RETURN_NOT_OK(ParseInto(operands, precedence));
    if (const auto comparison = LookUp(kComparisons, symbol)) {
      if (LookUp(kComparisons, tokens_.Peek())) {
        return Error(tokens_.Peek().span, "comparisons do not chain. Join them with AND");
      }
      return MakeComparison(std::move(operands), begin, *comparison);
    }
    if (const auto arithmetic = LookUp(kArithmetic, symbol)) {
      ARROW_ASSIGN_OR_RAISE(SyntaxPtr syntax, Make(Kind::kArithmetic, begin, std::move(operands)));
      syntax->arithmetic = *arithmetic;
      return syntax;
    }
    if (symbol.Is("||")) return Make(Kind::kConcat, begin, std::move(operands));
    if (symbol.Is("<@")) std::ranges::reverse(operands);
    return Make(Kind::kCall, begin, std::move(operands), "array_has_all");
  }

  arrow::Result<SyntaxPtr> ParseIs(Operands operands, size_t begin) {
    tokens_.Next();
    const bool negated = tokens_.Accept("NOT");
    if (tokens_.Accept("NULL")) {
      return NegateIf(negated, Make(Kind::kIsNull, begin, std::move(operands)));
    }
    const bool distinct = tokens_.Accept("DISTINCT");
    if (distinct) {
      ARROW_RETURN_NOT_OK(tokens_.Expect("FROM"));
      ARROW_RETURN_NOT_OK(ParseInto(operands, Precedence::kIs));
    } else if (IsAnyOf(tokens_.Peek(), {"TRUE", "FALSE"})) {
      ARROW_RETURN_NOT_OK(ParseLeaf().Value(&operands.emplace_back()));
    } else {
      return tokens_.Expected("NULL, TRUE, FALSE or DISTINCT FROM");
    }
    return NegateIf(negated != distinct,
                    MakeComparison(std::move(operands), begin, Comparison::kNotDistinct));
  }

  arrow::Result<SyntaxPtr> ParsePredicate(Operands operands, size_t begin) {
    const bool negated = tokens_.Accept("NOT");
    const Token& word = tokens_.Next();
    Kind kind = Kind::kIn;
    if (word.Is("IN")) {
      if (!tokens_.Accept("(")) return tokens_.Expected("`(`", "array_has looks in a list");
      do {
        ARROW_RETURN_NOT_OK(ParseInto(operands));
      } while (tokens_.Accept(","));
      if (!tokens_.Accept(")")) return ExpectedAfterValue("`,` or `)`");
    } else if (word.Is("BETWEEN")) {
      kind = Kind::kBetween;
      ARROW_RETURN_NOT_OK(ParseInto(operands, Precedence::kPredicate));
      ARROW_RETURN_NOT_OK(Expect("AND"));
      ARROW_RETURN_NOT_OK(ParseInto(operands, Precedence::kPredicate));
    } else {
      kind = word.Is("LIKE") ? Kind::kLike : Kind::kIlike;
      ARROW_RETURN_NOT_OK(ParseInto(operands, Precedence::kPredicate));
      if (tokens_.Accept("ESCAPE"))
        ARROW_RETURN_NOT_OK(ParseInto(operands, Precedence::kPredicate));
    }
    return NegateIf(negated, Make(kind, begin, std::move(operands)));
  }

  arrow::Result<SyntaxPtr> NegateIf(bool negated, arrow::Result<SyntaxPtr> test) const {
    if (!negated || !test.ok()) return test;
    const size_t begin = (*test)->span.begin;
    return Make(Kind::kNot, begin, OperandsOf(std::move(*test)));
  }

  arrow::Result<SyntaxPtr> ParseOperand() {
    const size_t begin = Here();
    const bool has_sign =
        IsAnyOf(tokens_.Peek(), {"-", "+"}) && tokens_.Peek(1).kind != Token::Kind::kNumber;
    if (has_sign || tokens_.Peek().Is("NOT")) {
      const Token& prefix = tokens_.Next();
      ARROW_ASSIGN_OR_RAISE(SyntaxPtr operand,
                            Parse(has_sign ? Precedence::kSign : Precedence::kNot));
      if (prefix.Is("+")) return operand;
      return Make(has_sign ? Kind::kNegate : Kind::kNot, begin, OperandsOf(std::move(operand)));
    }
    ARROW_ASSIGN_OR_RAISE(SyntaxPtr value, ParsePrimary());
    while (IsAnyOf(tokens_.Peek(), {".", "[", "::"})) {
      ARROW_ASSIGN_OR_RAISE(value, ParseSuffix(std::move(value), begin));
    }
    return value;
  }

  arrow::Result<SyntaxPtr> ParseSuffix(SyntaxPtr value, size_t begin) {
    if (tokens_.Accept(".")) return ParseMember(std::move(value), begin);
    if (tokens_.Accept("::")) {
      ARROW_ASSIGN_OR_RAISE(auto type, ParseCastType(tokens_));
      return MakeCast(std::move(value), std::move(type), begin);
    }
    tokens_.Next();
    Operands operands = OperandsOf(std::move(value));
    do {
      ARROW_RETURN_NOT_OK(ParseInto(operands));
    } while (tokens_.Accept(":"));
    ARROW_RETURN_NOT_OK(Expect("]"));
    if (operands.size() == 2) return Make(Kind::kSubscript, begin, std::move(operands));
    return Make(Kind::kCall, begin, std::move(operands), "array_slice");
  }

  arrow::Result<SyntaxPtr> ParseMember(SyntaxPtr value, size_t begin) {
    if (value->path.empty()) {
      ARROW_ASSIGN_OR_RAISE(value, Make(Kind::kMember, begin, OperandsOf(std::move(value))));
    }
    // Each name is a step of its own when the expression runs.
    if (++value->height > kMaxExpressionDepth) return TooDeep(tokens_.Peek().span);
    ARROW_RETURN_NOT_OK(ParseName().Value(&value->path.emplace_back()));
    value->span = tokens_.Since(begin);
    return value;
  }

  arrow::Result<SyntaxPtr> MakeCast(SyntaxPtr value, std::shared_ptr<arrow::DataType> type,
                                    size_t begin) const {
    ARROW_ASSIGN_OR_RAISE(SyntaxPtr cast, Make(Kind::kCast, begin, OperandsOf(std::move(value))));
    cast->type = std::move(type);
    return cast;
  }

  /// A word is a keyword only where no column could stand, so that most need no quotes.
  arrow::Result<SyntaxPtr> ParsePrimary() {
    const size_t begin = Here();
    const Token& token = tokens_.Peek();
    const Token& next = tokens_.Peek(1);
    if (tokens_.Accept("(")) {
      ARROW_ASSIGN_OR_RAISE(SyntaxPtr inner, Parse());
      ARROW_RETURN_NOT_OK(Expect(")"));
      return inner;
    }
    if (tokens_.Accept("[")) return ParseSequence(Kind::kList, begin, "]");
    if (CanStartValue(next) && tokens_.Accept("CASE")) return ParseCase(begin);
    if (next.Is("(") && tokens_.Accept("CAST")) return ParseCast(begin);
    if (next.Is("{") && tokens_.Accept("MAP")) return ParseMap(begin);
    const bool before_string = next.kind == Token::Kind::kString;
    if ((before_string || next.kind == Token::Kind::kNumber) && tokens_.Accept("INTERVAL")) {
      return ParseInterval(begin);
    }
    if (before_string && IsAnyOf(token, {"DATE", "TIME", "TIMESTAMP", "TIMESTAMPTZ"})) {
      tokens_.Next();
      ARROW_ASSIGN_OR_RAISE(SyntaxPtr text, ParseLeaf());
      return MakeCast(std::move(text), FindSqlType(token.text), begin);
    }
    if (token.kind == Token::Kind::kWord && next.Is("(")) {
      tokens_.Next();
      tokens_.Next();
      return ParseSequence(Kind::kCall, begin, ")", token.text);
    }
    return ParseLeaf();
  }

  arrow::Result<SyntaxPtr> ParseSequence(Kind kind, size_t begin, std::string_view close,
                                         const std::string& name = {}) {
    Operands items;
    while (!tokens_.Accept(close)) {
      if (!items.empty() && !tokens_.Accept(",")) {
        return ExpectedAfterValue(Concat("`,` or `", close, "`"));
      }
      ARROW_ASSIGN_OR_RAISE(SyntaxPtr item, kind == Kind::kCall ? ParseArgument() : Parse());
      items.push_back(std::move(item));
    }
    return Make(kind, begin, std::move(items), name);
  }

  arrow::Result<SyntaxPtr> ParseArgument() {
    const size_t begin = Here();
    const bool enclosed = tokens_.Peek().Is("(") && tokens_.Peek(2).Is(")");
    const Token& parameter = tokens_.Peek(enclosed ? 1 : 0);
    if (!parameter.is_name() || !tokens_.Peek(enclosed ? 3 : 1).Is("->")) return Parse();
    while (!tokens_.Accept("->")) tokens_.Next();
    ARROW_ASSIGN_OR_RAISE(SyntaxPtr body, Parse());
    return Make(Kind::kLambda, begin, OperandsOf(std::move(body)), parameter.text);
  }

  arrow::Result<SyntaxPtr> ParseCase(size_t begin) {
    Operands operands;
    const bool has_subject = !tokens_.Peek().Is("WHEN");
    if (has_subject) ARROW_RETURN_NOT_OK(ParseInto(operands));
    ARROW_RETURN_NOT_OK(Expect("WHEN"));
    do {
      ARROW_RETURN_NOT_OK(ParseInto(operands));
      ARROW_RETURN_NOT_OK(Expect("THEN"));
      ARROW_RETURN_NOT_OK(ParseInto(operands));
    } while (tokens_.Accept("WHEN"));
    const bool has_else = tokens_.Accept("ELSE");
    ARROW_ASSIGN_OR_RAISE(SyntaxPtr otherwise, has_else ? Parse() : Make(Kind::kNull, Here()));
    operands.push_back(std::move(otherwise));
    if (!tokens_.Accept("END")) return ExpectedAfterValue(has_else ? "END" : "WHEN, ELSE or END");
    return Make(has_subject ? Kind::kCaseOf : Kind::kCase, begin, std::move(operands));
  }

  arrow::Result<SyntaxPtr> ParseCast(size_t begin) {
    tokens_.Next();
    ARROW_ASSIGN_OR_RAISE(SyntaxPtr value, Parse());
    ARROW_RETURN_NOT_OK(Expect("AS"));
    ARROW_ASSIGN_OR_RAISE(auto type, ParseCastType(tokens_));
    ARROW_RETURN_NOT_OK(tokens_.Expect(")"));
    return MakeCast(std::move(value), std::move(type), begin);
  }

  arrow::Result<SyntaxPtr> ParseMap(size_t begin) {
    tokens_.Next();
    Operands keys;
    Operands values;
    while (!tokens_.Accept("}")) {
      if (!keys.empty() && !tokens_.Accept(",")) return ExpectedAfterValue("`,` or `}`");
      ARROW_RETURN_NOT_OK(ParseInto(keys));
      ARROW_RETURN_NOT_OK(Expect(":"));
      ARROW_RETURN_NOT_OK(ParseInto(values));
    }
    ARROW_ASSIGN_OR_RAISE(SyntaxPtr key_list, Make(Kind::kList, begin, std::move(keys)));
    ARROW_ASSIGN_OR_RAISE(SyntaxPtr value_list, Make(Kind::kList, begin, std::move(values)));
    return Make(Kind::kCall, begin, OperandsOf(std::move(key_list), std::move(value_list)), "map");
  }

  arrow::Result<SyntaxPtr> ParseInterval(size_t begin) {
    const Token& count = tokens_.Next();
    std::string text = count.text;
    if (tokens_.Peek().kind == Token::Kind::kWord && IsIntervalUnit(tokens_.Peek().text)) {
      text += Concat(" ", tokens_.Next().text);
    }
    const arrow::Status status = ParseIntervalLiteral(text).status();
    if (!status.ok()) return Error(count.span, status.message());
    return Make(Kind::kInterval, begin, {}, std::move(text));
  }

  arrow::Result<SyntaxPtr> ParseLeaf() {
    const size_t begin = Here();
    const Token& token = tokens_.Peek();
    if (tokens_.Accept("NULL")) return Make(Kind::kNull, begin);
    if (tokens_.Accept("TRUE")) return Make(Kind::kTrue, begin);
    if (tokens_.Accept("FALSE")) return Make(Kind::kFalse, begin);
    if (token.kind == Token::Kind::kString) {
      return Make(Kind::kString, begin, {}, tokens_.Next().text);
    }
    const bool has_sign = token.Is("-") || token.Is("+");
    if (tokens_.Peek(has_sign ? 1 : 0).kind == Token::Kind::kNumber) {
      if (has_sign) tokens_.Next();
      return Make(Kind::kNumber, begin, {}, Concat(token.Is("-") ? "-" : "", tokens_.Next().text));
    }
    if (IsReserved(token)) {
      return tokens_.Expected("a value", "A column of that name needs double quotes");
    }
    if (!token.is_name()) return tokens_.Expected("a value");
    ARROW_ASSIGN_OR_RAISE(Name name, ParseName());
    ARROW_ASSIGN_OR_RAISE(SyntaxPtr field, Make(Kind::kField, begin));
    field->path.push_back(std::move(name));
    return field;
  }

  arrow::Result<Name> ParseName() {
    if (!tokens_.Peek().is_name()) return tokens_.Expected("a name");
    const Token& token = tokens_.Next();
    return Name{token.text, token.span};
  }

  Tokens tokens_;
  int depth_ = 0;
};

}  // namespace

arrow::Result<std::unique_ptr<Syntax>> ParseSyntax(const Source& source) {
  ARROW_ASSIGN_OR_RAISE(Tokens tokens, Tokens::Make(source));
  return Parser(std::move(tokens)).ParseWhole();
}

arrow::Result<std::vector<SelectItem>> ParseSelectItems(const Source& source) {
  ARROW_ASSIGN_OR_RAISE(Tokens tokens, Tokens::Make(source));
  return Parser(std::move(tokens)).ParseItems();
}

}  // namespace broadhead::expr
