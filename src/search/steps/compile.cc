#include "search/steps/compile.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "base/concat.h"
#include "expr/select/column_names.h"
#include "expr/select/unnest.h"

namespace broadhead::search {
namespace {

using expr::Syntax;
using SyntaxPtr = std::unique_ptr<Syntax>;
using Source = std::shared_ptr<const SourceText>;

/// The field that the value of `syntax` is a part of, if it is one.
const Syntax* FieldAround(const Syntax& syntax) {
  if (syntax.kind == Syntax::Kind::kMember || syntax.kind == Syntax::Kind::kSubscript)
    return FieldAround(*syntax.operands[0]);
  return syntax.kind == Syntax::Kind::kField ? &syntax : nullptr;
}

class Compiler {
 public:
  Compiler(const QueryOptions& query, SourceText::Time now,
           const std::vector<std::string>& folder_keys, const Destination& destination,
           Columns& columns)
      : query_(query),
        now_(now),
        folder_keys_(folder_keys),
        destination_(destination),
        columns_(columns) {}

  arrow::Result<Program> Run() && {
    if (query_.where) {
      const auto source = std::make_shared<const SourceText>("expression", *query_.where, now_);
      ARROW_ASSIGN_OR_RAISE(SyntaxPtr condition, expr::ParseSyntax(*source));
      ARROW_RETURN_NOT_OK(AddCondition(source, std::move(condition)));
    }
    if (query_.select || !destination_.only_counts) {
      list_ = std::make_shared<const SourceText>("select list", query_.select.value_or("*"), now_);
      ARROW_RETURN_NOT_OK(AddSelectList());
    }
    if (!destination_.only_counts) {
      layout_.flattens = query_.flatten;
      layout_.lets_clashes_pass = destination_.is_live;
      for (const int column : layout_.Columns()) Carry(column, program_.levels.size() - 1);
      program_.layout = std::move(layout_);
    }
    return std::move(program_);
  }

 private:
  /// Each term of an AND is a formula of its own, which decodes only the rows that those before it
  /// keep.
  arrow::Status AddCondition(const Source& source, SyntaxPtr condition) {
    if (condition->kind == Syntax::Kind::kAnd) {
      for (SyntaxPtr& term : condition->operands)
        ARROW_RETURN_NOT_OK(AddCondition(source, std::move(term)));
      return arrow::Status::OK();
    }
    ARROW_ASSIGN_OR_RAISE(Formula formula, Formula::Make(source, std::move(condition),
                                                         Purpose::kCondition, columns_));
    program_.levels[0].conditions.push_back(std::move(formula));
    return arrow::Status::OK();
  }

  arrow::Status AddSelectList() {
    ARROW_ASSIGN_OR_RAISE(std::vector<expr::SelectItem> items, expr::ParseSelectItems(*list_));
    std::vector<expr::ColumnName> names;
    for (const expr::SelectItem& item : items) {
      if (item.value != nullptr) names.push_back(expr::ColumnName::Of(*list_, item));
    }
    ARROW_ASSIGN_OR_RAISE(const std::vector<std::string> settled, expr::SettleNames(*list_, names));
    for (const auto& calls : expr::FindUnnests(items)) ARROW_RETURN_NOT_OK(AddUnnests(calls));

    size_t next = 0;
    for (expr::SelectItem& item : items) {
      if (item.value == nullptr) {
        ARROW_ASSIGN_OR_RAISE(layout_.items.emplace_back(), MembersOf(item));
        continue;
      }
      ARROW_ASSIGN_OR_RAISE(const int column, ColumnOf(std::move(item.value)));
      layout_.items.emplace_back(RecordLayout::Field{settled[next], column, names[next].full});
      ++next;
    }
    return arrow::Status::OK();
  }

  arrow::Status AddUnnests(const std::vector<const Syntax*>& calls) {
    const size_t level = program_.levels.size() - 1;
    for (const Syntax* found : calls) {
      auto& call = const_cast<Syntax&>(*found);  // The items are this compiler's own.
      PassedOver::Wording wording = PassingOver(call.span, *call.operands[0], "arrays");
      ARROW_ASSIGN_OR_RAISE(const int lists, ColumnOf(std::move(call.operands[0])));
      Carry(lists, level);
      const int elements = columns_.ReplaceUnnest(*list_, call, lists, level + 1);
      program_.levels[level].unnests.push_back({lists, elements, std::move(wording)});
    }
    program_.levels.emplace_back();
    return arrow::Status::OK();
  }

  arrow::Result<RecordLayout::Members> MembersOf(expr::SelectItem& item) {
    expr::Star& star = item.star;
    RecordLayout::Members members = {};
    // The path that the star's own names go on from, if it has one.
    std::optional<std::vector<expr::Name>> path;
    if (star.of == nullptr) {
      path.emplace();
      members = {.column = columns_.OfPath({}), .appended = PathColumns()};
    } else {
      const std::vector<expr::Name> written = star.of->path;
      members.passed_over = PassingOver(item.span, *star.of, "objects");
      ARROW_ASSIGN_OR_RAISE(members.column, ColumnOf(std::move(star.of)));
      if (columns_.all()[members.column].path) path = written;
    }

    const auto want = [&](const expr::Name& name) {
      if (path) {
        std::vector<expr::Name> whole = *path;
        whole.push_back(name);
        columns_.OfField(list_, whole);
      } else {
        columns_.WantWithin(list_, name, members.column);
      }
      return name.text;
    };
    for (const expr::Name& name : star.excluded) members.excluded.insert(want(name));
    for (const auto& [from, to] : star.renamed) members.renamed[want(from)] = to.text;
    for (auto& [value, name] : star.replaced) {
      ARROW_ASSIGN_OR_RAISE(members.replaced[want(name)], ColumnOf(std::move(value)));
    }
    return members;
  }

  std::vector<RecordLayout::PathColumn> PathColumns() {
    std::vector<RecordLayout::PathColumn> appended;
    for (const std::string& key : folder_keys_) {
      // To read it is to check that the records agree with it.
      const int column = columns_.OfPath({key});
      if (!destination_.has_folders) appended.push_back({key, column, /*is_folder=*/true});
    }
    if (const std::string& name = query_.read.filename_column; !name.empty())
      appended.push_back({name, columns_.OfPath({name}), /*is_folder=*/false});
    return appended;
  }

  /// A field keeps its own column, and so its text.
  arrow::Result<int> ColumnOf(SyntaxPtr value) {
    const Syntax* const field = FieldAround(*value);
    if (field == value.get() && expr::ClockFunction(*list_, field->path).empty())
      return columns_.OfField(list_, *field);
    std::optional<int> origin;
    if (field != nullptr) {
      const int around = columns_.OfField(list_, *field);
      origin = columns_.all()[around].origin;
    }

    ARROW_ASSIGN_OR_RAISE(Formula formula,
                          Formula::Make(list_, std::move(value), Purpose::kOutput, columns_));
    const size_t level = formula.level();
    for (const Bindings::Operand& operand : formula.operands()) Carry(operand.column, level);
    const int column = columns_.AddComputed(origin, level);
    program_.levels[level].computed.push_back({std::move(formula), column});
    return column;
  }

  /// Has each unnest between the level of `column` and the level `reader` pass the column on.
  void Carry(int column, size_t reader) {
    for (size_t level = columns_.all()[column].level; level < reader; ++level) {
      std::vector<int>& carried = program_.levels[level].carried;
      if (std::ranges::count(carried, column) == 0) carried.push_back(column);
    }
  }

  PassedOver::Wording PassingOver(Span around, const Syntax& value, std::string_view kind) const {
    return {Abridged(list_->text(around)) + " passed over ",
            Concat(" of ", Abridged(list_->text(value.span)), ", since it takes only ", kind)};
  }

  const QueryOptions& query_;
  const SourceText::Time now_;
  const std::vector<std::string>& folder_keys_;
  const Destination& destination_;
  Columns& columns_;

  Source list_;
  Program program_ = {std::vector<Program::Level>(1), std::nullopt};
  RecordLayout layout_;
};

}  // namespace

arrow::Result<Program> Compile(const QueryOptions& query, SourceText::Time now,
                               const std::vector<std::string>& folder_keys,
                               const Destination& destination, Columns& columns) {
  return Compiler(query, now, folder_keys, destination, columns).Run();
}

}  // namespace broadhead::search
