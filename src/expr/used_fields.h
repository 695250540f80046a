// The fields that expressions read, each once, in the order first met.

#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "broadhead/field_path.h"
#include "expr/parse/syntax.h"

namespace broadhead::expr {

class UsedFields {
 public:
  void Add(FieldPath path) {
    if (seen_.insert(path).second) paths_.push_back(std::move(path));
  }

  void AddFrom(const Syntax& syntax) {
    const bool is_lambda = syntax.kind == Syntax::Kind::kLambda;
    if (is_lambda) parameters_.push_back(syntax.text);
    for (const auto& operand : syntax.operands) AddFrom(*operand);
    if (is_lambda) parameters_.pop_back();
    if (syntax.kind != Syntax::Kind::kField) return;
    if (std::ranges::count(parameters_, syntax.path[0].text) > 0) return;
    Add(KeysOf(syntax.path));
  }

  void AddFrom(const SelectItem& item) {
    if (item.value != nullptr) return AddFrom(*item.value);
    const Star& star = item.star;
    for (const Star::Replacement& replacement : star.replaced) AddFrom(*replacement.value);
    if (star.of != nullptr) return AddFrom(*star.of);
    Add({});
    // Named apart, since they must be there even in an input without rows.
    for (const Name& name : star.excluded) Add({name.text});
    for (const Star::Replacement& replacement : star.replaced) Add({replacement.name.text});
    for (const Star::Renaming& renaming : star.renamed) Add({renaming.from.text});
  }

  const std::vector<FieldPath>& paths() const { return paths_; }

 private:
  /// Of the lambdas around the place that is being read. They hide columns.
  std::vector<std::string> parameters_;
  std::set<FieldPath> seen_;
  std::vector<FieldPath> paths_;
};

}  // namespace broadhead::expr
