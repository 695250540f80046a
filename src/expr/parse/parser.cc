#include "expr/parse/parser.h"

#include "base/concat.h"
#include "types/text/spelling.h"

namespace broadhead::expr {

arrow::Result<SyntaxPtr> Parser::ParseWhole() {
  ARROW_ASSIGN_OR_RAISE(SyntaxPtr syntax, Parse());
  if (!tokens_.AtEnd()) return ExpectedAfterValue("an operator or the end");
  return syntax;
}

arrow::Status Parser::Error(Span span, std::string_view message) const {
  return tokens_.source().Error(span, message);
}

arrow::Status Parser::TooDeep(Span span) const {
  return Error(span, Concat("expressions nest at most ", std::to_string(kMaxExpressionDepth),
                            " deep. Each operator of a chain is a level, except for AND and OR"));
}

arrow::Status Parser::ExpectedAfterValue(std::string_view what) const {
  const Token& found = tokens_.Peek();
  if (found.Is("&&")) return tokens_.Expected(what, "Did you mean AND?");
  if (AtSpread()) {
    return Error(tokens_.Peek(1).span,
                 "`.*` can only end an item of a select list. Name each field, or leave out `.*` "
                 "for the whole struct");
  }
  if (found.Is(":=")) return tokens_.Expected(what, "Only struct_pack takes named arguments");
  if (found.kind == Token::Kind::kNumber && found.text.starts_with('.')) {
    return tokens_.Expected(what, "A name that starts with a digit needs double quotes");
  }
  return tokens_.Expected(what);
}

arrow::Result<SyntaxPtr> Parser::Make(Kind kind, size_t begin, Operands operands,
                                      std::string text) const {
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

arrow::Status Parser::Expect(std::string_view word_or_symbol) {
  if (tokens_.Accept(word_or_symbol)) return arrow::Status::OK();
  return ExpectedAfterValue(Concat("`", word_or_symbol, "`"));
}

arrow::Result<Name> Parser::ParseName() {
  if (!tokens_.Peek().is_name()) return tokens_.Expected("a name");
  const Token& token = tokens_.Next();
  return Name{token.text, token.span};
}

FieldPath KeysOf(std::span<const Name> path) {
  FieldPath keys(path.size());
  std::ranges::transform(path, keys.begin(), &Name::text);
  return keys;
}

std::string Dotted(std::span<const Name> path) {
  std::string dotted = path[0].text;
  for (const Name& name : path.subspan(1)) dotted.append(".").append(name.text);
  return dotted;
}

std::string_view ClockFunction(const SourceText& source, std::span<const Name> path) {
  // As it is written, since a name in quotes is always a column.
  const std::string_view word = path.size() == 1 ? source.text(path[0].span) : "";
  if (EqualsIgnoringCase(word, "CURRENT_DATE")) return "today";
  return EqualsIgnoringCase(word, "CURRENT_TIMESTAMP") ? "now" : "";
}

arrow::Result<std::unique_ptr<Syntax>> ParseSyntax(const SourceText& source) {
  ARROW_ASSIGN_OR_RAISE(Tokens tokens, Tokens::Make(source));
  return Parser(std::move(tokens)).ParseWhole();
}

arrow::Result<std::vector<SelectItem>> ParseSelectItems(const SourceText& source) {
  ARROW_ASSIGN_OR_RAISE(Tokens tokens, Tokens::Make(source));
  return Parser(std::move(tokens)).ParseItems();
}

}  // namespace broadhead::expr
