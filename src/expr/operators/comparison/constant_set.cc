#include "expr/operators/comparison/constant_set.h"

#include <optional>

#include <arrow/array/array_binary.h>
#include <arrow/scalar.h>
#include <arrow/type_traits.h>

#include "array/array_view.h"
#include "broadhead/list.h"
#include "expr/eval/datums.h"
#include "expr/eval/rowwise.h"
#include "expr/operators/equality/comparison.h"
#include "kernels/cast/cast.h"
#include "kernels/select/rows.h"

namespace broadhead::expr {
namespace {

using Kind = Syntax::Kind;

/// `value` as `type`, if that holds the very same value.
std::optional<arrow::Datum> Restated(const arrow::Datum& value, const TypePtr& type) {
  if (value.type()->Equals(*type)) return value;
  const auto cast_leaf = [](const ArrayPtr& leaves, const TypePtr& to, arrow::MemoryPool* pool) {
    return Cast(leaves, to, pool).Map(std::mem_fn(&arrow::Datum::make_array));
  };
  arrow::MemoryPool* const pool = arrow::default_memory_pool();
  const auto cast = CastLeaves(value, type, cast_leaf, pool);
  if (!cast.ok()) return std::nullopt;
  const auto same = Compare(Comparison::kNotDistinct, *cast, value, pool);
  return same.ok() && *same == arrow::Datum(true) ? std::optional(*cast) : std::nullopt;
}

}  // namespace

arrow::Result<bool> ConstantSet::Add(const Operand& candidate) {
  const Family family = FamilyOf(type_);
  const arrow::Datum* given = candidate.node->constant();
  if (given == nullptr || given->null_count() > 0 || !Comparable(type_, given->type())) {
    return false;
  }
  if (IsText(family)) return texts_.Add(*candidate.syntax);
  if (family == Family::kNumber && FamilyOf(given->type()) == Family::kString) return false;
  if (family == Family::kNull || family == Family::kBool) return false;
  // A literal that the type cannot hold equals none of its values.
  if (family != Family::kOther && candidate.syntax->is_literal() &&
      !given->type()->Equals(*type_)) {
    return true;
  }
  if (IsText(FamilyOf(given->type())) || IsFloatAndInferredDecimal(*type_, *given->type()))
    return false;
  const std::optional<arrow::Datum> value = Restated(*given, type_);
  if (!value.has_value()) return false;
  if (family == Family::kOther) {
    ARROW_RETURN_NOT_OK(
        AsArray(*value, arrow::default_memory_pool()).Value(&nested_.emplace_back()));
    return true;
  }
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
  if (nested_.empty()) return arrow::Status::OK();
  ARROW_ASSIGN_OR_RAISE(
      ArrayPtr all, select::Concatenate(std::exchange(nested_, {}), arrow::default_memory_pool()));
  all_nested_ = std::make_shared<arrow::ListScalar>(std::move(all));
  return arrow::Status::OK();
}

arrow::Result<arrow::Datum> ConstantSet::Contains(const arrow::Datum& values,
                                                  arrow::MemoryPool* pool) const {
  if (IsText(FamilyOf(type_))) return texts_.Contains(*values.make_array(), pool);
  if (all_nested_.is_scalar()) {
    ARROW_ASSIGN_OR_RAISE(const arrow::Datum each_alone, MakeList({values}, pool));
    ARROW_ASSIGN_OR_RAISE(const arrow::Datum found, ArrayHasAny(all_nested_, each_alone, pool));
    ARROW_ASSIGN_OR_RAISE(const arrow::Datum known, TrueOrNull(values, pool));
    return CallArrow("and", {found, known}, pool);
  }
  const RawView view(*values.array());
  const simd::Bitmap valid = view.stored_validity();
  const auto answer = [&](int64_t row) -> std::optional<bool> {
    if (!valid[row]) return std::nullopt;
    return !bytes_.empty() && bytes_.contains(view.bytes_at(row));
  };
  return GenerateBooleans(view.length(), answer, pool);
}

}  // namespace broadhead::expr
