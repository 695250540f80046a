#include "expr/operators/constant_set.h"

#include <arrow/array/array_binary.h>
#include <arrow/array/concatenate.h>
#include <arrow/scalar.h>
#include <arrow/type_traits.h>

#include "broadhead/list.h"
#include "core/array_view.h"
#include "expr/comparison.h"
#include "expr/json_text.h"
#include "expr/operators/answers.h"
#include "expr/values.h"

namespace broadhead::expr {

using Kind = Syntax::Kind;

arrow::Result<bool> ConstantSet::Add(const Operand& candidate) {
  const Family family = FamilyOf(type_);
  const arrow::Datum* value = candidate.node->constant();
  if (value == nullptr || value->null_count() > 0 || !Comparable(type_, value->type()))
    return false;
  if (family == Family::kJson) return AddForJson(*candidate.syntax);
  if (compare::IsList(*type_) && value->type()->Equals(*type_)) {
    ARROW_RETURN_NOT_OK(
        AsArray(*value, arrow::default_memory_pool()).Value(&lists_.emplace_back()));
    return true;
  }
  if (family == Family::kNull || family == Family::kBool || family == Family::kOther) return false;
  // A literal that the type cannot hold equals none of its values.
  if (!value->type()->Equals(*type_)) return candidate.syntax->is_literal();
  // Any other float may be a NaN, which does not equal itself.
  const bool is_float = arrow::is_floating(type_->id());
  if (is_float && candidate.syntax->kind != Kind::kNumber) return false;

  ARROW_ASSIGN_OR_RAISE(const ArrayPtr one, AsArray(*value, arrow::default_memory_pool()));
  std::string bytes(RawView(*one->data()).bytes_at(0));
  bytes_.insert(bytes);
  constexpr char kSignBit = '\x80';
  if (is_float && bytes.find_first_not_of('\0') >= bytes.size() - 1 &&
      (bytes.back() & ~kSignBit) == 0) {
    bytes.back() ^= kSignBit;
    bytes_.insert(bytes);
  }
  return true;
}

arrow::Status ConstantSet::Finish() {
  if (lists_.empty()) return arrow::Status::OK();
  ARROW_ASSIGN_OR_RAISE(ArrayPtr all, arrow::Concatenate(std::exchange(lists_, {})));
  all_lists_ = std::make_shared<arrow::ListScalar>(std::move(all));
  return arrow::Status::OK();
}

bool ConstantSet::AddForJson(const Syntax& literal) {
  if (literal.kind == Kind::kString) bytes_.insert(literal.text);
  if (literal.kind == Kind::kNumber) numbers_.insert(Digits::Parse(literal.text));
  return literal.kind == Kind::kString || literal.kind == Kind::kNumber;
}

arrow::Result<arrow::Datum> ConstantSet::Contains(const arrow::Datum& values,
                                                  arrow::MemoryPool* pool) const {
  if (IsJson(*type_)) return ContainsJson(*values.make_array(), pool);
  if (all_lists_.is_scalar()) {
    ARROW_ASSIGN_OR_RAISE(const arrow::Datum each_alone, MakeList({values}, pool));
    ARROW_ASSIGN_OR_RAISE(const arrow::Datum found, ArrayHasAny(all_lists_, each_alone, pool));
    ARROW_ASSIGN_OR_RAISE(const arrow::Datum known, CallArrow("true_unless_null", {values}, pool));
    return CallArrow("and", {found, known}, pool);
  }
  const RawView view(*values.array());
  const simd::Bitmap valid = view.stored_validity();
  const auto answer = [&](int64_t row) -> std::optional<bool> {
    if (!valid[row]) return std::nullopt;
    return !bytes_.empty() && bytes_.contains(view.bytes_at(row));
  };
  return AnswerEach(view.length(), answer, pool);
}

arrow::Result<arrow::Datum> ConstantSet::ContainsJson(const arrow::Array& texts,
                                                      arrow::MemoryPool* pool) const {
  ARROW_ASSIGN_OR_RAISE(const auto strings, JsonStrings(texts, pool));
  const RawView view(*texts.data());
  const auto answer = [&](int64_t row) -> std::optional<bool> {
    const std::string_view text = texts.IsValid(row) ? TrimJson(view.bytes_at(row)) : "null";
    const JsonKind kind = KindOfJson(text);
    if (kind == JsonKind::kNull) return std::nullopt;
    if (kind == JsonKind::kString) return bytes_.contains(strings->GetView(row));
    return kind == JsonKind::kNumber && numbers_.contains(Digits::Parse(text));
  };
  return AnswerEach(view.length(), answer, pool);
}

}  // namespace broadhead::expr
