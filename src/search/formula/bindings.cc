#include "search/formula/bindings.h"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include <arrow/extension/json.h>
#include <arrow/type.h>

#include "base/concat.h"
#include "broadhead/error.h"
#include "expr/bind/binder.h"
#include "expr/operators/json_text.h"
#include "search/formula/exemplar.h"

namespace broadhead::search {

/// One way to read a value.
struct Reading {
  TypePtr type;
  /// Tells its field from those of the value's other readings.
  std::string_view suffix;
  bool passes_over = false;
};

namespace {

using Role = Use::Role;

// Keys that never repeat make a signature a row, so the cache starts anew at this size. A binding
// takes some tens of bytes for each byte of its signature.
constexpr int64_t kMostCachedBytes = 512 << 10;
constexpr int64_t kLeastEntryBytes = 256;

std::string_view DescribeKind(std::string_view value) {
  switch (expr::KindOfJson(value)) {
    case expr::JsonKind::kBool:
      return "booleans";
    case expr::JsonKind::kNumber:
      return "numbers";
    case expr::JsonKind::kString:
      return "strings";
    case expr::JsonKind::kArray:
      return "arrays";
    case expr::JsonKind::kObject:
      return "objects";
    default:
      return "null";
  }
}

/// Whether a type other than JSON text would only cost time, or spell the value anew.
bool StaysJson(std::string_view exemplar, Role role) {
  switch (expr::KindOfJson(exemplar)) {
    case expr::JsonKind::kObject:
      return role == Role::kText || role >= Role::kWhole;
    case expr::JsonKind::kArray:
      return role >= Role::kWhole;
    case expr::JsonKind::kNumber:
      return role == Role::kJson;
    default:
      return false;
  }
}

/// In the order to try them in. The last always binds.
arrow::Result<std::vector<Reading>> ReadingsOf(std::string_view exemplar, const ValueTypes& types,
                                               Role role) {
  if (IsNull(exemplar)) return std::vector<Reading>{{arrow::null(), ""}};
  const bool is_array = exemplar.starts_with('[');
  const Reading as_json = {arrow::extension::json(), " as JSON",
                           /*passes_over=*/role < Role::kText && !is_array};
  const Reading as_null = {arrow::null(), " as NULL", /*passes_over=*/true};
  if (StaysJson(exemplar, role)) return std::vector{as_json, as_null};
  if (role == Role::kMapOperand && exemplar.starts_with('{')) {
    ARROW_ASSIGN_OR_RAISE(TypePtr map, MapTypeOf(exemplar));
    return std::vector<Reading>{{std::move(map), " as a map"}, as_null};
  }

  std::vector<Reading> readings = {{types.plain, ""}};
  if (types.timed != nullptr) {
    // A timestamp would be written anew, in UTC, so it comes first only where it is computed with.
    const bool is_computed_with =
        role < Role::kText && exemplar.find('{') == std::string_view::npos;
    readings.insert(is_computed_with ? readings.begin() : readings.end(),
                    {types.timed, " as a time"});
  }
  // A cast of JSON text binds for any kind, and would then fail on this one.
  if (role != Role::kCastOperand) readings.push_back(as_json);
  readings.push_back(as_null);
  return readings;
}

}  // namespace

/// Chooses a reading for each use, under one signature.
class Bindings::Chooser {
 public:
  explicit Chooser(const Bindings& owner) : owner_(owner) {}

  arrow::Result<Binding> Choose(std::string_view signature) && {
    ARROW_RETURN_NOT_OK(ListReadings(signature));
    ARROW_RETURN_NOT_OK(Fit(choices_));
    for (const Choice& choice : choices_) {
      if (choice.reading().passes_over) binding_.passed_over.push_back(WordingOf(choice));
    }
    return std::move(binding_);
  }

 private:
  struct Choice {
    const Reading& reading() const { return readings[chosen]; }

    const Use* use;
    const Operand* operand;
    std::string_view exemplar;
    std::vector<Reading> readings;
    size_t chosen = 0;
  };

  arrow::Status ListReadings(std::string_view signature) {
    struct Value {
      const Operand* operand;
      std::string_view exemplar;
      ValueTypes types;
    };
    std::map<int, Value> by_column;
    for (const Operand& operand : owner_.operands_) {
      const std::string_view exemplar = signature.substr(0, signature.find('\n'));
      signature.remove_prefix(exemplar.size() + 1);
      ARROW_ASSIGN_OR_RAISE(ValueTypes types, ValueTypes::Of(exemplar));
      by_column.emplace(operand.column, Value{&operand, exemplar, std::move(types)});
    }
    for (const Use& use : owner_.uses_) {
      const Value& value = by_column.at(use.column);
      ARROW_ASSIGN_OR_RAISE(auto readings, ReadingsOf(value.exemplar, value.types, use.role));
      choices_.push_back({&use, value.operand, value.exemplar, std::move(readings)});
    }
    return arrow::Status::OK();
  }

  /// Gives each of `some` the first reading that binds, while those after them are NULL. Halving
  /// finds the few that need another than their first, however many there are.
  arrow::Status Fit(std::span<Choice> some) {
    for (Choice& choice : some) choice.chosen = 0;
    arrow::Status bound = Bind();
    if (!IsUsageError(bound) || some.empty()) return bound;
    if (some.size() == 1) {
      while (IsUsageError(bound) && some[0].chosen + 1 < some[0].readings.size()) {
        ++some[0].chosen;
        bound = Bind();
      }
      return bound;
    }
    const std::span<Choice> later = some.subspan(some.size() / 2);
    for (Choice& choice : later) choice.chosen = choice.readings.size() - 1;
    ARROW_RETURN_NOT_OK(Fit(some.first(some.size() / 2)));
    return Fit(later);
  }

  arrow::Status Bind() {
    binding_.own = ScopeOf(/*is_outer=*/false);
    binding_.outer = ScopeOf(/*is_outer=*/true);
    if (binding_.outer.columns.empty()) return BindWith(BinderOf(binding_.own));
    std::vector<const expr::Syntax*> elements;
    for (const Choice& choice : choices_) {
      if (!choice.operand->is_outer) elements.push_back(choice.use->field);
    }
    const expr::Binder outer = BinderOf(binding_.outer);
    return BindWith(outer.WithUnnests(*binding_.own.schema, elements));
  }

  /// Also points each of those uses at its field.
  Scope ScopeOf(bool is_outer) const {
    std::set<std::string> known;
    arrow::FieldVector fields;
    std::vector<int> columns;
    for (const Choice& choice : choices_) {
      if (choice.operand->is_outer != is_outer) continue;
      const std::string name = Concat(choice.operand->name, choice.reading().suffix);
      choice.use->field->path = {{name, choice.use->field->span}};
      if (!known.insert(name).second) continue;
      fields.push_back(arrow::field(name, choice.reading().type));
      columns.push_back(choice.use->column);
    }
    return {arrow::schema(std::move(fields)), std::move(columns)};
  }

  expr::Binder BinderOf(const Scope& scope) const {
    return {owner_.source_, *scope.schema, expr::MissingField::kNull};
  }

  arrow::Status BindWith(const expr::Binder& binder) {
    const expr::Syntax& root = *owner_.root_;
    return (owner_.purpose_ == Purpose::kCondition ? binder.BindCondition(root) : binder.Bind(root))
        .Value(&binding_.node);
  }

  PassedOver::Wording WordingOf(const Choice& choice) const {
    const SourceText& source = *owner_.source_;
    const bool stands_alone = choice.use->field == owner_.root_.get();
    return {stands_alone ? "the condition passed over "
                         : Abridged(source.text(choice.use->around)) + " passed over ",
            Concat(" of ", Abridged(source.text(choice.use->field->span)),
                   ", since it cannot take these ", DescribeKind(choice.exemplar))};
  }

  const Bindings& owner_;
  std::vector<Choice> choices_;
  Binding binding_;
};

Bindings::Bindings(std::shared_ptr<const SourceText> source, std::unique_ptr<expr::Syntax> root,
                   Purpose purpose, Columns& columns)
    : source_(std::move(source)),
      root_(std::move(root)),
      purpose_(purpose),
      uses_(FindUses(source_, *root_, purpose, columns)) {
  for (const Use& use : uses_) {
    auto operand = std::ranges::find(operands_, use.column, &Operand::column);
    if (operand == operands_.end())
      operand = operands_.insert(operand, {use.column, columns.all()[use.column].name, true});
    operand->is_opaque = operand->is_opaque && use.role >= Role::kWhole;
    level_ = std::max(level_, columns.all()[use.column].level);
  }
  for (Operand& operand : operands_)
    operand.is_outer = columns.all()[operand.column].level < level_;
}

arrow::Result<std::shared_ptr<const Binding>> Bindings::For(const std::string& signature) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = cache_.find(signature); found != cache_.end()) return found->second;
  ARROW_ASSIGN_OR_RAISE(Binding binding, Chooser(*this).Choose(signature));
  if (cached_bytes_ > kMostCachedBytes) {
    cache_.clear();
    cached_bytes_ = 0;
  }
  cached_bytes_ += std::max<int64_t>(std::ssize(signature), kLeastEntryBytes);
  return cache_[signature] = std::make_shared<const Binding>(std::move(binding));
}

}  // namespace broadhead::search
