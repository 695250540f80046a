// AND, OR, NOT and IS NULL, with SQL's three truth values. They do without Arrow's kernels, whose
// registry takes milliseconds to start.

#include "expr/operators/operators.h"

#include <arrow/array/array_primitive.h>
#include <arrow/scalar.h>

#include "broadhead/select.h"
#include "kernels/apply.h"

namespace broadhead::expr {
namespace {

/// The truth values of 64 rows. A row in neither word is NULL.
struct Truths {
  uint64_t is_true;
  uint64_t is_false;

  static Truths Of(const Argument& conditions, int64_t first) {
    const uint64_t known = conditions.validity().Word(first);
    const uint64_t values = conditions.rows.Select(conditions.view.bits()).Word(first);
    return {known & values, known & ~values};
  }
};

/// Runs `truths_at(call, first)`, which gives the Truths of the rows from `first` on.
template <typename TruthsAt>
arrow::Result<arrow::Datum> ApplyLogic(const Arguments& in, arrow::MemoryPool* pool,
                                       TruthsAt truths_at) {
  const auto kernel = [&](const KernelCall& call) -> DataResult {
    ARROW_ASSIGN_OR_RAISE(const BufferPtr known, AllocateBits(call.length(), pool));
    ARROW_ASSIGN_OR_RAISE(const BufferPtr values, AllocateBits(call.length(), pool));
    for (int64_t first = 0; first < call.length(); first += 64) {
      const Truths truths = truths_at(call, first);
      const uint64_t rows = simd::FirstBits(call.length() - first);
      known->mutable_data_as<uint64_t>()[first / 64] = (truths.is_true | truths.is_false) & rows;
      values->mutable_data_as<uint64_t>()[first / 64] = truths.is_true & rows;
    }
    return arrow::ArrayData::Make(arrow::boolean(), call.length(), {known, values});
  };
  return Apply("condition", kernel, in, pool);
}

class Junction final : public Node {
 public:
  /// One operand with the `decisive` value settles a row: false for AND, true for OR.
  Junction(bool decisive, std::vector<NodePtr> operands)
      : Node(arrow::boolean(), AnyCanFail(operands)),
        decisive_(decisive),
        operands_(std::move(operands)) {}

  arrow::Result<arrow::Datum> Evaluate(const Rows& rows) const override {
    ARROW_ASSIGN_OR_RAISE(arrow::Datum result, operands_.front()->Evaluate(rows));
    for (size_t i = 1; i < operands_.size(); ++i) {
      if (result.is_scalar() && result.scalar()->Equals(arrow::BooleanScalar(decisive_))) break;
      const Node& operand = *operands_[i];
      ARROW_ASSIGN_OR_RAISE(const arrow::Datum next,
                            operand.can_fail() && result.is_array()
                                ? EvaluateWhereUndecided(operand, result, rows)
                                : operand.Evaluate(rows));
      ARROW_ASSIGN_OR_RAISE(result, Join(result, next, rows.pool));
    }
    return result;
  }

 private:
  arrow::Result<arrow::Datum> Join(const arrow::Datum& left, const arrow::Datum& right,
                                   arrow::MemoryPool* pool) const {
    return ApplyLogic({left, right}, pool, [this](const KernelCall& call, int64_t first) {
      const Truths a = Truths::Of(call[0], first);
      const Truths b = Truths::Of(call[1], first);
      return decisive_ ? Truths{a.is_true | b.is_true, a.is_false & b.is_false}
                       : Truths{a.is_true & b.is_true, a.is_false | b.is_false};
    });
  }

  /// Runs `operand` on the rows that `so_far` leaves undecided. The others get arbitrary values.
  arrow::Result<arrow::Datum> EvaluateWhereUndecided(const Node& operand,
                                                     const arrow::Datum& so_far,
                                                     const Rows& rows) const {
    const arrow::BooleanArray truth(so_far.array());
    const int64_t decided = decisive_ ? truth.true_count() : truth.false_count();
    if (decided == truth.length()) return so_far;
    if (decided == 0) return operand.Evaluate(rows);

    ARROW_ASSIGN_OR_RAISE(Indices undecided, Indices::Make(truth.length() - decided, rows.pool));
    ARROW_ASSIGN_OR_RAISE(Indices way_back, Indices::Make(truth.length(), rows.pool));
    for (int64_t row = 0; row < truth.length(); ++row) {
      const bool open = truth.IsNull(row) || truth.Value(row) != decisive_;
      way_back.Append(open ? undecided.size() : 0);
      if (open) undecided.Append(row);
    }
    ARROW_ASSIGN_OR_RAISE(arrow::Datum values, EvaluateAt(operand, rows, undecided.ToArray()));
    if (values.is_scalar()) return values;
    return Take(*values.make_array(), *way_back.ToArray(), rows.pool);
  }

  bool decisive_;
  std::vector<NodePtr> operands_;
};

}  // namespace

NodePtr MakeAnd(std::vector<NodePtr> conditions) {
  return std::make_shared<Junction>(false, std::move(conditions));
}

NodePtr MakeOr(std::vector<NodePtr> conditions) {
  return std::make_shared<Junction>(true, std::move(conditions));
}

NodePtr MakeNot(NodePtr condition) {
  const auto invert = [](const Arguments& arguments, arrow::MemoryPool* pool) {
    return ApplyLogic(arguments, pool, [](const KernelCall& call, int64_t first) {
      const Truths given = Truths::Of(call[0], first);
      return Truths{given.is_false, given.is_true};
    });
  };
  return MakeCall(arrow::boolean(), invert, {std::move(condition)});
}

NodePtr MakeIsNull(NodePtr value) {
  const auto is_null = [](const Arguments& arguments, arrow::MemoryPool* pool) {
    return ApplyLogic(arguments, pool, [](const KernelCall& call, int64_t first) {
      const uint64_t valid = call[0].validity().Word(first);
      return Truths{~valid, valid};
    });
  };
  return MakeCall(arrow::boolean(), is_null, {MakeUnencoded(std::move(value))});
}

}  // namespace broadhead::expr
