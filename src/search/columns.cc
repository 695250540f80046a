#include "search/columns.h"

#include <algorithm>
#include <utility>

#include "types/text/spelling.h"

namespace broadhead::search {

int Columns::OfPath(const FieldPath& path) {
  const auto [found, is_new] = by_path_.try_emplace(path, std::ssize(columns_));
  if (!is_new) return found->second;
  std::string name;
  for (const std::string& key : path) name.append(name.empty() ? "" : ".").append(SpellName(key));
  return Add({std::move(name), path, found->second});
}

int Columns::OfField(const std::shared_ptr<const SourceText>& source,
                     const std::vector<expr::Name>& path) {
  const FieldPath keys = expr::KeysOf(path);
  const bool is_new = !by_path_.contains(keys);
  const int column = OfPath(keys);
  if (is_new && expr::ClockFunction(*source, path).empty())
    wanted_.push_back({source, path, column});
  return column;
}

int Columns::OfField(const std::shared_ptr<const SourceText>& source, const expr::Syntax& field) {
  const auto unnest = by_unnest_.find(&field);
  return unnest != by_unnest_.end() ? unnest->second : OfField(source, field.path);
}

int Columns::AddComputed(std::optional<int> origin, size_t level) {
  return Add({.origin = origin, .level = level});
}

int Columns::ReplaceUnnest(const SourceText& source, expr::Syntax& call, int lists, size_t level) {
  std::string name(source.text(call.span));
  while (std::ranges::count(columns_, name, &Column::name) > 0) name += ' ';
  call.kind = expr::Syntax::Kind::kField;
  call.path = {{name, call.span}};
  call.operands.clear();
  return by_unnest_[&call] =
             Add({.name = std::move(name), .origin = columns_[lists].origin, .level = level});
}

void Columns::WantWithin(const std::shared_ptr<const SourceText>& source, const expr::Name& name,
                         int column) {
  if (const std::optional<int> origin = columns_[column].origin)
    wanted_.push_back({source, {name}, *origin, /*is_within=*/true});
}

int Columns::Add(Column column) {
  columns_.push_back(std::move(column));
  return static_cast<int>(columns_.size()) - 1;
}

}  // namespace broadhead::search
