// An expression as it is written, before names and types are known.

#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "broadhead/field_path.h"
#include "types/text/source.h"

namespace broadhead::expr {

/// Every walk over a tree may recurse, since the parser makes none that is deeper. A chain of ANDs
/// or of ORs is one level, however long.
constexpr int kMaxExpressionDepth = 128;

enum class Comparison {
  kEqual,
  kNotEqual,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,
  kNotDistinct,
};

enum class Arithmetic {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kQuotient,   ///< Cut towards zero.
  kRemainder,  ///< With the sign of the left side.
  kModulo,     ///< With the sign of the right side. It has no operator.
};

struct Name {
  std::string text;
  Span span;
};

/// The names without their places in the text.
FieldPath KeysOf(std::span<const Name> path);

/// The names with dots between them, and without quotes.
std::string Dotted(std::span<const Name> path);

/// The function that a path stands for unless a column is spelt so: "today" for `CURRENT_DATE`, and
/// "now" for `CURRENT_TIMESTAMP`. Empty for any other path.
std::string_view ClockFunction(const SourceText& source, std::span<const Name> path);

/// Some forms have no kind of their own. `a @> b`, `a -> b`, `a ~ b`, `a[i:j]`, `{k: v}` and
/// `MAP {k: v}` are calls, `a IS TRUE` is a comparison, `DATE '...'` is a cast, and
/// `a NOT IN (...)` and its like lie under a kNot.
struct Syntax {
  /// Each with its operands.
  enum class Kind {
    kNull,
    kTrue,
    kFalse,
    kNumber,
    kString,
    kInterval,
    kList,        ///< The items.
    kField,       ///< None. The path starts at a column, or at the parameter of a lambda.
    kMember,      ///< The value that the path starts at, which is no kField.
    kSubscript,   ///< The list or map; the position or key.
    kCall,        ///< The arguments.
    kLambda,      ///< The body. Only ever the argument of a call.
    kCompare,     ///< The two sides.
    kIsNull,      ///< The value.
    kIn,          ///< The value; each candidate.
    kBetween,     ///< The value; the two bounds.
    kLike,        ///< The text; the pattern; the escape character, if one is given.
    kIlike,       ///< The same.
    kNot,         ///< The condition.
    kAnd,         ///< Two or more conditions.
    kOr,          ///< The same.
    kSign,        ///< The value after a `+` or a `-`.
    kArithmetic,  ///< The two sides.
    kConcat,      ///< The two sides of `||`.
    kCase,        ///< A condition and a result for each WHEN; the result of ELSE, or a kNull.
    kCaseOf,      ///< The value that each WHEN is compared with; then as kCase.
    kCast,        ///< The value.
  };

  Kind kind = Kind::kNull;
  Span span;
  /// A number with its sign, the characters of a string, the counts and units of an interval, the
  /// name of a function, the parameter of a lambda, or the symbol of a kSign.
  std::string text;
  /// Of a kField or a kMember.
  std::vector<Name> path;
  /// Of a kCompare.
  Comparison comparison = Comparison::kEqual;
  /// Of a kArithmetic.
  Arithmetic arithmetic = Arithmetic::kAdd;
  /// Of a kCast.
  std::shared_ptr<arrow::DataType> type;
  /// Of a kCast: whether a value that does not convert becomes NULL.
  bool is_try = false;
  std::vector<std::unique_ptr<Syntax>> operands;
  /// The levels from here down to the deepest leaf.
  int height = 1;

  /// A list is a literal if all its items are.
  bool is_literal() const {
    return kind <= Kind::kList && std::ranges::all_of(operands, &Syntax::is_literal);
  }
};

/// `*` or `a.b.*`, with what may follow it.
struct Star {
  struct Renaming {
    Name from;
    Name to;
  };
  struct Replacement {
    std::unique_ptr<Syntax> value;
    Name name;
  };

  /// The struct whose fields it stands for; null for the row.
  std::unique_ptr<Syntax> of;
  std::vector<Name> excluded;
  std::vector<Replacement> replaced;
  std::vector<Renaming> renamed;
};

struct SelectItem {
  /// Null for a star.
  std::unique_ptr<Syntax> value;
  Star star = {};
  std::optional<Name> alias;
  /// Without the alias, or the options of a star.
  Span span;
};

arrow::Result<std::unique_ptr<Syntax>> ParseSyntax(const SourceText& source);
arrow::Result<std::vector<SelectItem>> ParseSelectItems(const SourceText& source);

}  // namespace broadhead::expr
