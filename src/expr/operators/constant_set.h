// The constants of a long IN list, arranged once so that each row costs one look-up.

#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_set>
#include <utility>

#include "expr/binder.h"
#include "expr/digits.h"

namespace broadhead::expr {

class ConstantSet {
 public:
  /// For values of `type`, which is not encoded.
  explicit ConstantSet(TypePtr type) : type_(std::move(type)) {}

  /// False if `candidate`, which was bound to meet the type, has to be compared with each row.
  arrow::Result<bool> Add(const Operand& candidate);

  /// Call it after the last Add.
  arrow::Status Finish();

  /// Whether each value of an array equals a member, as `=` has it.
  arrow::Result<arrow::Datum> Contains(const arrow::Datum& values, arrow::MemoryPool* pool) const;

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  bool AddForJson(const Syntax& literal);
  arrow::Result<arrow::Datum> ContainsJson(const arrow::Array& texts,
                                           arrow::MemoryPool* pool) const;

  TypePtr type_;
  /// Values as they are stored; for JSON text, the characters of strings.
  std::unordered_set<std::string, Hash, std::equal_to<>> bytes_;
  /// For JSON text.
  std::set<Digits> numbers_;
  /// For lists, structs and the like: the members one by one, until Finish makes them one list.
  arrow::ArrayVector nested_;
  arrow::Datum all_nested_;
};

}  // namespace broadhead::expr
