// Arrow's operators differ from ours: they narrow literals, refuse some pairs of types, and
// evaluate both sides of a guard. So an expression is exported as a call of our evaluator. A scan
// cannot see into that, so the simple conditions that it could skip files by stand beside it.

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <utility>

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/type_traits.h>

#include "base/exceptions.h"
#include "broadhead/functions.h"
#include "expr/bind/literals.h"
#include "expr/operators/equality/comparison.h"
#include "expr/operators/field_paths.h"
#include "expr/parse/syntax.h"
#include "expr/parse/time_literal.h"
#include "interop/arrow_registry.h"

namespace broadhead {
namespace expr {
namespace {

namespace cp = arrow::compute;
using Kind = Syntax::Kind;
using Native = std::optional<cp::Expression>;

/// Arrow walks its trees by recursion, and simplifies them again for every file.
constexpr size_t kMaxTerms = 32;

void CollectConjuncts(const Syntax& syntax, std::vector<const Syntax*>& conjuncts) {
  if (syntax.kind != Kind::kAnd) return conjuncts.push_back(&syntax);
  for (const auto& operand : syntax.operands) CollectConjuncts(*operand, conjuncts);
}

/// Whether `syntax` only tests fields against literals. It then gives a boolean, and cannot fail.
bool IsSimple(const Syntax& syntax) {
  const auto is_field = [](const auto& it) { return it->kind == Kind::kField; };
  const auto is_leaf = [&](const auto& it) { return is_field(it) || it->is_literal(); };
  switch (syntax.kind) {
    case Kind::kNot:
    case Kind::kAnd:
    case Kind::kOr:
      return std::ranges::all_of(syntax.operands, [](const auto& it) { return IsSimple(*it); });
    case Kind::kCompare:
    case Kind::kIn:
    case Kind::kBetween:
    case Kind::kIsNull:
      return std::ranges::all_of(syntax.operands, is_leaf) &&
             std::ranges::count_if(syntax.operands, is_field) == 1;
    default:
      return false;
  }
}

/// Restates simple conditions with Arrow's own operators, where they mean the same.
class Translator {
 public:
  Translator(const SourceText& source, const arrow::Schema& schema)
      : source_(source), schema_(schema) {}

  Native Translate(const Syntax& syntax) const {
    const auto& operands = syntax.operands;
    std::vector<Native> terms;
    switch (syntax.kind) {
      case Kind::kCompare:
        return Compare(syntax.comparison, *operands[0], *operands[1]);
      case Kind::kBetween:
        return Join({Compare(Comparison::kGreaterOrEqual, *operands[0], *operands[1]),
                     Compare(Comparison::kLessOrEqual, *operands[0], *operands[2])},
                    Kind::kAnd);
      case Kind::kIn:
        for (size_t i = 1; i < operands.size(); ++i) {
          terms.push_back(Compare(Comparison::kEqual, *operands[0], *operands[i]));
        }
        return Join(terms, Kind::kOr);
      case Kind::kAnd:
      case Kind::kOr:
        for (const auto& operand : operands) terms.push_back(Translate(*operand));
        return Join(terms, syntax.kind);
      default:
        return std::nullopt;
    }
  }

 private:
  static Native Join(const std::vector<Native>& terms, Kind junction) {
    if (terms.size() > kMaxTerms) return std::nullopt;
    std::vector<cp::Expression> all;
    for (const Native& term : terms) {
      if (!term) return std::nullopt;
      all.push_back(*term);
    }
    return junction == Kind::kAnd ? cp::and_(all) : cp::or_(all);
  }

  /// Not floats: Parquet's statistics leave NaN out, and a scan would go by them.
  static bool ComparesAlike(arrow::Type::type id) {
    return arrow::is_integer(id) || arrow::is_string(id) || id == arrow::Type::BOOL ||
           id == arrow::Type::DATE32 || id == arrow::Type::TIMESTAMP;
  }

  /// The literal must have the very type of the field, or Arrow would cast one of them.
  Native Compare(Comparison comparison, const Syntax& left, const Syntax& right) const {
    const bool field_leads = left.kind == Kind::kField;
    const Syntax& field = field_leads ? left : right;
    const Syntax& literal = field_leads ? right : left;
    if (comparison == Comparison::kNotDistinct || field.kind != Kind::kField ||
        !literal.is_literal()) {
      return std::nullopt;
    }
    // Arrow would not go on to a field that is spelt with dots.
    if (WaysToFollow({KeysOf(field.path)}, schema_).size() > 1) return std::nullopt;
    std::vector<arrow::FieldRef> names;
    TypePtr type = arrow::struct_(schema_.fields());
    for (const Name& name : field.path) {
      if (type->id() != arrow::Type::STRUCT) return std::nullopt;
      const auto child = static_cast<const arrow::StructType&>(*type).GetFieldByName(name.text);
      if (child == nullptr) return std::nullopt;
      type = child->type();
      names.emplace_back(name.text);
    }
    const auto value = LiteralValue(source_, literal, type);
    if (!ComparesAlike(type->id()) || !value.ok() || !(*value)->type->Equals(*type)) {
      return std::nullopt;
    }
    // Arrow would compare the bytes of two times.
    if (arrow::is_string(type->id()) && SpelledInstant(literal.text)) return std::nullopt;
    std::vector<cp::Expression> sides = {cp::field_ref(arrow::FieldRef(std::move(names))),
                                         cp::literal(*value)};
    if (!field_leads) std::swap(sides[0], sides[1]);
    return cp::call(kArrowComparisons[static_cast<size_t>(comparison)], std::move(sides));
  }

  const SourceText& source_;
  const arrow::Schema& schema_;
};

/// Only a `schema` tells that `log.level` also reads a column "log.level", or that CURRENT_DATE is
/// no column. Without one, each path starts at a column.
arrow::Result<cp::Expression> Evaluated(const Expression& expression, const arrow::Schema* schema) {
  std::set<std::string> columns;
  for (const FieldPath& path :
       schema != nullptr ? expression.UsedFields(*schema) : expression.UsedFields())
    columns.insert(path.front());
  if (!columns.empty()) return CallEvaluator(expression, columns);
  const auto row = arrow::RecordBatch::Make(arrow::schema({}), 1, arrow::ArrayVector{});
  ARROW_ASSIGN_OR_RAISE(const BoundExpression bound, expression.Bind(*row->schema()));
  ARROW_ASSIGN_OR_RAISE(const auto value, bound.Evaluate(*row));
  ARROW_ASSIGN_OR_RAISE(auto scalar, value->GetScalar(0));
  return cp::literal(std::move(scalar));
}

/// `schema` is null if it is not known.
arrow::Result<cp::Expression> Export(const Expression& expression, const arrow::Schema* schema) {
  ARROW_RETURN_NOT_OK(RegisterFunctions());
  const SourceText source("expression", expression.text(), expression.now());
  ARROW_ASSIGN_OR_RAISE(const auto root, ParseSyntax(source));
  std::vector<const Syntax*> conjuncts;
  CollectConjuncts(*root, conjuncts);

  std::vector<cp::Expression> terms;
  for (const Syntax* conjunct : conjuncts) {
    if (!IsSimple(*conjunct) || terms.size() == kMaxTerms) continue;
    if (Native native =
            schema != nullptr ? Translator(source, *schema).Translate(*conjunct) : std::nullopt) {
      terms.push_back(std::move(*native));
      continue;
    }
    // On a partition's columns alone, a scan can still work this out for a whole file.
    ARROW_ASSIGN_OR_RAISE(const Expression alone,
                          ParseExpression(source.text(conjunct->span), source.now()));
    ARROW_ASSIGN_OR_RAISE(terms.emplace_back(), Evaluated(alone, schema));
  }
  // The rest may rely on the simple conditions as guards, so it keeps them.
  if (terms.size() < conjuncts.size()) {
    ARROW_ASSIGN_OR_RAISE(terms.emplace_back(), Evaluated(expression, schema));
  }
  return cp::and_(terms);
}

}  // namespace
}  // namespace expr

arrow::Result<arrow::compute::Expression> ToArrowExpression(const Expression& expression) try {
  return expr::Export(expression, nullptr);
} catch (const std::exception& error) {
  return StatusOf(error);
}

arrow::Result<arrow::compute::Expression> ToArrowExpression(const Expression& expression,
                                                            const arrow::Schema& schema) try {
  ARROW_RETURN_NOT_OK(expression.Bind(schema));
  return expr::Export(expression, &schema);
} catch (const std::exception& error) {
  return StatusOf(error);
}

}  // namespace broadhead
