#include "expr/list_search.h"

#include <algorithm>
#include <utility>

#include <arrow/array/array_base.h>
#include <arrow/array/concatenate.h>
#include <arrow/scalar.h>

#include "broadhead/list.h"
#include "broadhead/select.h"
#include "expr/comparison.h"
#include "expr/json_keys.h"
#include "expr/literals.h"
#include "expr/values.h"
#include "list/elements.h"

namespace broadhead::expr {
namespace {

using arrow::Datum;
using list::Elements;

// The places of the arguments.
constexpr size_t kLists = 0;
constexpr size_t kSought = 1;

/// TRUE, or NULL where the value is null.
arrow::Result<Datum> TrueOrNull(const Datum& values, arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const Datum valid, CallArrow("is_valid", {values}, pool));
  return CallArrow("or_kleene", {valid, arrow::MakeNullScalar(arrow::boolean())}, pool);
}

/// The values at `rows`. A scalar serves them all.
arrow::Result<Datum> Spread(const Datum& values, const arrow::Array& rows,
                            arrow::MemoryPool* pool) {
  if (values.is_scalar()) return values;
  return Take(*values.make_array(), rows, pool);
}

/// Runs `step`, which gives an array, on `rows_at_once` rows at a time, and joins what it gives.
/// The result is a scalar if all arguments are.
template <typename Step>
arrow::Result<Datum> InPieces(Values arguments, int64_t rows_at_once, arrow::MemoryPool* pool,
                              const Step& step) {
  const auto array = std::ranges::find_if(arguments, &Datum::is_array);
  const int64_t rows = array == arguments.end() ? 1 : array->length();
  arrow::ArrayVector pieces;
  for (int64_t first = 0; first < rows || pieces.empty(); first += rows_at_once) {
    Arguments piece(arguments.begin(), arguments.end());
    for (Datum& argument : piece) {
      if (argument.is_array()) argument = argument.array()->Slice(first, rows_at_once);
    }
    ARROW_ASSIGN_OR_RAISE(const Datum result, step(piece, std::min(rows_at_once, rows - first)));
    pieces.push_back(result.make_array());
  }
  return ScalarIf(array == arguments.end(),
                  pieces.size() == 1 ? pieces[0] : arrow::Concatenate(pieces, pool));
}

/// A constant list is spelt out for each row, so the rows then go a few at a time.
int64_t RowsAtOnce(const Datum& lists) {
  constexpr int64_t kElementsAtOnce = 1 << 16;
  if (lists.is_array()) return lists.length() + 1;
  const auto* list = dynamic_cast<const arrow::BaseListScalar*>(lists.scalar().get());
  return 1 + kElementsAtOnce / (list != nullptr ? list->value->length() + 1 : 1);
}

/// Restates a search as one for TRUE, in lists that say which elements match. Nulls stay nulls on
/// both sides, and so keep their meaning.
template <typename Search>
arrow::Result<Datum> SearchForTrue(Values arguments, arrow::MemoryPool* pool,
                                   const Search& search) {
  const auto step = [&](Arguments& in, int64_t rows) -> arrow::Result<Datum> {
    ARROW_ASSIGN_OR_RAISE(const Elements elements, Elements::Of(in[kLists], rows, pool));
    ARROW_ASSIGN_OR_RAISE(const Datum values, Unencoded(Datum(elements.values()), pool));
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr owners, elements.Rows());
    ARROW_ASSIGN_OR_RAISE(const Datum needles, Spread(in[kSought], *owners, pool));
    ARROW_ASSIGN_OR_RAISE(Datum matches, Compare(Comparison::kNotDistinct, values, needles, pool));
    ARROW_ASSIGN_OR_RAISE(const Datum present, TrueOrNull(values, pool));
    ARROW_ASSIGN_OR_RAISE(matches, CallArrow("and", {matches, present}, pool));
    ARROW_ASSIGN_OR_RAISE(in[kLists], elements.Transform(matches));
    ARROW_ASSIGN_OR_RAISE(in[kSought], TrueOrNull(in[kSought], pool));
    return search(in);
  };
  return InPieces(arguments, RowsAtOnce(arguments[kLists]), pool, step);
}

/// Whether, for some wanted element, being in the list is `found`.
arrow::Result<Datum> AnyWantedIs(bool found, Values arguments, arrow::MemoryPool* pool) {
  // A list is copied for each element that is sought in it.
  constexpr int64_t kCopiesAtOnce = 1 << 10;
  const auto position = [pool](const Arguments& in) {
    return ArrayPosition(in[kLists], in[kSought], Datum(int64_t{1}), pool);
  };
  const auto step = [&](const Arguments& in, int64_t rows) -> arrow::Result<Datum> {
    const auto seek = [&](const Arguments& some, int64_t /*count*/) -> arrow::Result<Datum> {
      ARROW_ASSIGN_OR_RAISE(const Datum lists, Spread(in[kLists], *some[0].make_array(), pool));
      return SearchForTrue(Arguments{lists, some[1]}, pool, position);
    };
    ARROW_ASSIGN_OR_RAISE(const Elements wanted, Elements::Of(in[kSought], rows, pool));
    ARROW_ASSIGN_OR_RAISE(const Datum values, Unencoded(Datum(wanted.values()), pool));
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr owners, wanted.Rows());
    ARROW_ASSIGN_OR_RAISE(const Datum positions,
                          InPieces(Arguments{owners, values}, kCopiesAtOnce, pool, seek));
    ARROW_ASSIGN_OR_RAISE(const Datum tests,
                          CallArrow(found ? "is_valid" : "is_null", {positions}, pool));
    ARROW_ASSIGN_OR_RAISE(const ArrayPtr any, wanted.AnyMatch(tests));
    ARROW_ASSIGN_OR_RAISE(const Datum present, TrueOrNull(in[kLists], pool));
    return CallArrow("and", {any, present}, pool);
  };
  return InPieces(arguments, RowsAtOnce(arguments[kSought]), pool, step);
}

bool BothHaveJsonKeys(Values lists) {
  return std::ranges::all_of(lists,
                             [](const Datum& it) { return HasJsonKeys(ElementType(*it.type())); });
}

/// The kernel hashes the keys, where AnyWantedIs compares each element with each.
arrow::Result<Datum> RunOnJsonKeys(const FunctionEntry& function, Values lists,
                                   arrow::MemoryPool* pool) {
  Arguments keys;
  for (const Datum& it : lists)
    ARROW_RETURN_NOT_OK(JsonKeysOf(it, pool).Value(&keys.emplace_back()));
  return function.Run(keys, pool);
}

}  // namespace

arrow::Result<Datum> SearchByValue(const FunctionEntry& search, Values arguments,
                                   arrow::MemoryPool* pool) {
  return SearchForTrue(arguments, pool, [&](const Arguments& in) { return search.Run(in, pool); });
}

arrow::Result<Datum> HasAnyByValue(const FunctionEntry& function, Values arguments,
                                   arrow::MemoryPool* pool) {
  if (BothHaveJsonKeys(arguments)) return RunOnJsonKeys(function, arguments, pool);
  return AnyWantedIs(/*found=*/true, arguments, pool);
}

arrow::Result<Datum> HasAllByValue(const FunctionEntry& function, Values arguments,
                                   arrow::MemoryPool* pool) {
  if (BothHaveJsonKeys(arguments)) return RunOnJsonKeys(function, arguments, pool);
  ARROW_ASSIGN_OR_RAISE(const Datum lacks, AnyWantedIs(/*found=*/false, arguments, pool));
  return CallArrow("invert", {lacks}, pool);
}

}  // namespace broadhead::expr
