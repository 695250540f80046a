// An expression as it is written, before names and types are known.

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <arrow/result.h>

#include "expr/source.h"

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

struct Name {
  std::string text;
  Span span;
};

struct Syntax {
  enum class Kind {
    kNull,
    kTrue,
    kFalse,
    kNumber,
    kString,
    kList,
    kField,
    kCall,
    kCompare,
    kIsNull,
    kNot,
    kAnd,
    kOr,
  };

  Kind kind = Kind::kNull;
  Span span;
  /// A number with its sign, the characters of a string, or the name of a function.
  std::string text;
  /// Of a kField.
  std::vector<Name> path;
  /// Of a kCompare.
  Comparison comparison = Comparison::kEqual;
  std::vector<std::unique_ptr<Syntax>> operands;
  /// The levels from here down to the deepest leaf.
  int height = 1;

  bool is_literal() const { return kind <= Kind::kList; }
};

struct SelectItem {
  /// Null for `*`.
  std::unique_ptr<Syntax> value;
  std::optional<Name> alias;
  Span span;
};

arrow::Result<std::unique_ptr<Syntax>> ParseSyntax(const Source& source);
arrow::Result<std::vector<SelectItem>> ParseSelectItems(const Source& source);

}  // namespace broadhead::expr
