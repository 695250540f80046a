#include <algorithm>
#include <array>
#include <utility>

#include "expr/concat.h"
#include "expr/lexer.h"
#include "expr/syntax.h"

namespace broadhead::expr {
namespace {

using Kind = Syntax::Kind;
using SyntaxPtr = std::unique_ptr<Syntax>;
using Operands = std::vector<SyntaxPtr>;

/// How tightly an operator holds its operands, loosest first, as in PostgreSQL.
enum class Precedence { kNone, kOr, kAnd, kNot, kIs, kComparison };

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

std::optional<Comparison> AsComparison(const Token& token) {
  for (const auto& [symbol, comparison] : kComparisons) {
    if (token.Is(symbol)) return comparison;
  }
  return std::nullopt;
}

Precedence InfixPrecedence(const Token& token) {
  if (token.Is("OR")) return Precedence::kOr;
  if (token.Is("AND")) return Precedence::kAnd;
  if (token.Is("IS")) return Precedence::kIs;
  return AsComparison(token) ? Precedence::kComparison : Precedence::kNone;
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
    if (!tokens_.AtEnd()) return ExpectedAfterValue("a comparison, AND, OR or the end");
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

  arrow::Status TooDeep(Span span) const {
    return tokens_.source().Error(
        span, Concat("expressions nest at most ", std::to_string(kMaxExpressionDepth), " deep"));
  }

  arrow::Status ExpectedAfterValue(std::string_view what) const {
    const Token& found = tokens_.Peek();
    if (found.Is("&&")) return tokens_.Expected(what, "Did you mean AND?");
    if (found.Is("||")) return tokens_.Expected(what, "Did you mean OR?");
    if (found.Is("-") && found.span.begin == tokens_.Since(0).end) {
      return tokens_.Expected(what, "A name with a hyphen needs double quotes");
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
    while (InfixPrecedence(tokens_.Peek()) > floor) {
      ARROW_ASSIGN_OR_RAISE(left, ParseInfix(std::move(left), begin));
    }
    --depth_;
    return left;
  }

  arrow::Result<SyntaxPtr> ParseInfix(SyntaxPtr left, size_t begin) {
    const Precedence precedence = InfixPrecedence(tokens_.Peek());
    if (precedence == Precedence::kIs) return ParseIs(std::move(left), begin);
    if (precedence == Precedence::kComparison) return ParseComparison(std::move(left), begin);
    const bool is_and = precedence == Precedence::kAnd;
    Operands operands = OperandsOf(std::move(left));
    while (tokens_.Accept(is_and ? "AND" : "OR")) {
      ARROW_ASSIGN_OR_RAISE(SyntaxPtr operand, Parse(precedence));
      operands.push_back(std::move(operand));
    }
    return Make(is_and ? Kind::kAnd : Kind::kOr, begin, std::move(operands));
  }

  arrow::Result<SyntaxPtr> ParseRightSide(SyntaxPtr left, size_t begin, Comparison comparison,
                                          Precedence precedence) {
    ARROW_ASSIGN_OR_RAISE(SyntaxPtr right, Parse(precedence));
    ARROW_ASSIGN_OR_RAISE(SyntaxPtr syntax, Make(Kind::kCompare, begin,
                                                 OperandsOf(std::move(left), std::move(right))));
    syntax->comparison = comparison;
    return syntax;
  }

  arrow::Result<SyntaxPtr> ParseComparison(SyntaxPtr left, size_t begin) {
    const Comparison comparison = AsComparison(tokens_.Next()).value_or(Comparison::kEqual);
    auto syntax = ParseRightSide(std::move(left), begin, comparison, Precedence::kComparison);
    if (syntax.ok() && AsComparison(tokens_.Peek())) {
      return tokens_.source().Error(tokens_.Peek().span,
                                    "comparisons do not chain. Join them with AND");
    }
    return syntax;
  }

  arrow::Result<SyntaxPtr> ParseIs(SyntaxPtr left, size_t begin) {
    tokens_.Next();
    bool negated = tokens_.Accept("NOT");
    SyntaxPtr test;
    if (tokens_.Accept("NULL")) {
      ARROW_ASSIGN_OR_RAISE(test, Make(Kind::kIsNull, begin, OperandsOf(std::move(left))));
    } else if (tokens_.Accept("DISTINCT")) {
      ARROW_RETURN_NOT_OK(tokens_.Expect("FROM"));
      ARROW_ASSIGN_OR_RAISE(
          test, ParseRightSide(std::move(left), begin, Comparison::kNotDistinct, Precedence::kIs));
      negated = !negated;
    } else {
      return tokens_.Expected("NULL or DISTINCT FROM");
    }
    if (!negated) return test;
    return Make(Kind::kNot, begin, OperandsOf(std::move(test)));
  }

  arrow::Result<SyntaxPtr> ParseOperand() {
    const size_t begin = Here();
    if (tokens_.Accept("NOT")) {
      ARROW_ASSIGN_OR_RAISE(SyntaxPtr operand, Parse(Precedence::kNot));
      return Make(Kind::kNot, begin, OperandsOf(std::move(operand)));
    }
    if (tokens_.Accept("(")) {
      ARROW_ASSIGN_OR_RAISE(SyntaxPtr inner, Parse());
      if (!tokens_.Accept(")")) return ExpectedAfterValue("`)`");
      return inner;
    }
    if (tokens_.Accept("[")) return ParseSequence(Kind::kList, begin, "]");
    if (tokens_.Peek().kind == Token::Kind::kWord && tokens_.Peek(1).Is("(")) {
      const Token& name = tokens_.Next();
      tokens_.Next();
      return ParseSequence(Kind::kCall, begin, ")", name.text);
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
      ARROW_ASSIGN_OR_RAISE(SyntaxPtr item, Parse());
      items.push_back(std::move(item));
    }
    return Make(kind, begin, std::move(items), name);
  }

  arrow::Result<SyntaxPtr> ParseLeaf() {
    const size_t begin = Here();
    const Token& token = tokens_.Peek();
    if (tokens_.Accept("NULL")) return Make(Kind::kNull, begin);
    if (tokens_.Accept("TRUE")) return Make(Kind::kTrue, begin);
    if (tokens_.Accept("FALSE")) return Make(Kind::kFalse, begin);
    if (token.kind == Token::Kind::kString)
      return Make(Kind::kString, begin, {}, tokens_.Next().text);
    const bool has_sign = token.Is("-") || token.Is("+");
    if (tokens_.Peek(has_sign ? 1 : 0).kind == Token::Kind::kNumber) {
      if (has_sign) tokens_.Next();
      return Make(Kind::kNumber, begin, {}, Concat(token.Is("-") ? "-" : "", tokens_.Next().text));
    }
    if (token.Is("AND") || token.Is("OR") || token.Is("IS") || token.Is("AS")) {
      return tokens_.Expected("a value", "A column of that name needs double quotes");
    }
    if (!token.is_name()) return tokens_.Expected("a value");
    return ParseField();
  }

  arrow::Result<SyntaxPtr> ParseField() {
    const size_t begin = Here();
    std::vector<Name> path;
    do {
      if (path.size() == kMaxExpressionDepth) return TooDeep(tokens_.Peek().span);
      ARROW_ASSIGN_OR_RAISE(Name name, ParseName());
      path.push_back(std::move(name));
    } while (tokens_.Accept("."));
    ARROW_ASSIGN_OR_RAISE(SyntaxPtr field, Make(Kind::kField, begin));
    field->path = std::move(path);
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
