// The fields that expressions read, each once, in the order first met.

#pragma once

#include <set>
#include <utility>
#include <vector>

#include "broadhead/field_path.h"
#include "expr/syntax.h"

namespace broadhead::expr {

class UsedFields {
 public:
  void Add(FieldPath path) {
    if (seen_.insert(path).second) paths_.push_back(std::move(path));
  }

  void AddFrom(const Syntax& syntax) {
    for (const auto& operand : syntax.operands) AddFrom(*operand);
    if (syntax.kind != Syntax::Kind::kField) return;
    FieldPath path;
    for (const Name& name : syntax.path) path.push_back(name.text);
    Add(std::move(path));
  }

  const std::vector<FieldPath>& paths() const { return paths_; }

 private:
  std::set<FieldPath> seen_;
  std::vector<FieldPath> paths_;
};

}  // namespace broadhead::expr
