#include "expr/list_search.h"

#include <functional>
#include <utility>

#include <arrow/array/array_nested.h>
#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>
#include <arrow/extension/json.h>
#include <arrow/scalar.h>

#include "broadhead/list.h"
#include "broadhead/select.h"
#include "expr/comparison.h"
#include "expr/concat.h"
#include "expr/fallible.h"
#include "expr/indices.h"
#include "expr/json_text.h"
#include "expr/literals.h"
#include "expr/type_text.h"

namespace broadhead::expr {
namespace {

using arrow::Datum;

// The places of the arguments.
constexpr size_t kLists = 0;
constexpr size_t kNeedles = 1;
constexpr size_t kStart = 2;

/// TRUE, or NULL where the value is null.
arrow::Result<Datum> TrueOrNull(const Datum& values, arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const Datum valid, CallArrow("is_valid", {values}, pool));
  return CallArrow("or_kleene", {valid, arrow::MakeNullScalar(arrow::boolean())}, pool);
}

/// For each of `rows` lists, which of its elements equal its needle. A `stride` of 0 makes the one
/// list serve every row.
template <typename ListArray>
arrow::Result<Datum> MatchLists(const ListArray& lists, int64_t rows, int64_t stride, Datum needles,
                                arrow::MemoryPool* pool) {
  const auto length_of = [&](int64_t row) -> int64_t {
    return lists.IsValid(row * stride) ? lists.value_length(row * stride) : 0;
  };
  int64_t total = 0;
  for (int64_t row = 0; row < rows; ++row) total += length_of(row);
  ARROW_ASSIGN_OR_RAISE(Indices offsets, Indices::Make(rows + 1, pool));
  ARROW_ASSIGN_OR_RAISE(Indices places, Indices::Make(total, pool));
  ARROW_ASSIGN_OR_RAISE(Indices owners, Indices::Make(total, pool));
  offsets.Append(0);
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t i = 0, length = length_of(row); i < length; ++i) {
      places.Append(lists.value_offset(row * stride) + i);
      owners.Append(row);
    }
    offsets.Append(places.size());
  }

  ARROW_ASSIGN_OR_RAISE(Datum elements, Unencoded(lists.values(), pool));
  ARROW_ASSIGN_OR_RAISE(elements, Take(*elements.make_array(), *places.ToArray(), pool));
  if (needles.is_array()) {
    ARROW_ASSIGN_OR_RAISE(needles, Take(*needles.make_array(), *owners.ToArray(), pool));
  }
  ARROW_ASSIGN_OR_RAISE(Datum matches, Compare(Comparison::kNotDistinct, elements, needles, pool));
  ARROW_ASSIGN_OR_RAISE(const Datum present, TrueOrNull(elements, pool));
  ARROW_ASSIGN_OR_RAISE(matches, CallArrow("and", {matches, present}, pool));
  ARROW_ASSIGN_OR_RAISE(const Datum valid, CallArrow("is_valid", {lists}, pool));
  return std::make_shared<arrow::LargeListArray>(arrow::large_list(arrow::boolean()), rows,
                                                 offsets.buffer(), matches.make_array(),
                                                 stride == 1 ? valid.array()->buffers[1] : nullptr);
}

/// Restates a search that no kernel can do, such as one in JSON text, as a search for TRUE in lists
/// that say which elements match. Nulls stay nulls on both sides, and so keep their meaning.
arrow::Result<Arguments> AsSearchForTrue(Arguments arguments, arrow::MemoryPool* pool) {
  const Datum needles = arguments[kNeedles];
  const bool one_list = arguments[kLists].is_scalar();
  std::shared_ptr<arrow::Array> lists;
  if (one_list) {
    ARROW_ASSIGN_OR_RAISE(lists, arrow::MakeArrayFromScalar(*arguments[kLists].scalar(), 1, pool));
  } else {
    lists = arguments[kLists].make_array();
  }
  const auto match = [&]<typename ListArray>(const ListArray& typed) {
    return MatchLists(typed, one_list ? needles.length() : typed.length(), one_list ? 0 : 1,
                      needles, pool);
  };
  const auto match_any_layout = [&] {
    switch (lists->type_id()) {
      case arrow::Type::LIST:
        return match(static_cast<const arrow::ListArray&>(*lists));
      case arrow::Type::LARGE_LIST:
        return match(static_cast<const arrow::LargeListArray&>(*lists));
      case arrow::Type::LIST_VIEW:
        return match(static_cast<const arrow::ListViewArray&>(*lists));
      case arrow::Type::LARGE_LIST_VIEW:
        return match(static_cast<const arrow::LargeListViewArray&>(*lists));
      default:
        return match(static_cast<const arrow::FixedSizeListArray&>(*lists));
    }
  };
  ARROW_ASSIGN_OR_RAISE(arguments[kLists], match_any_layout());
  if (one_list && needles.is_scalar()) {
    ARROW_ASSIGN_OR_RAISE(arguments[kLists], arguments[kLists].make_array()->GetScalar(0));
  }
  ARROW_ASSIGN_OR_RAISE(arguments[kNeedles], TrueOrNull(needles, pool));
  return arguments;
}

/// Runs `search` by way of AsSearchForTrue. That spells out a constant list for each row, so the
/// rows then go a few at a time.
arrow::Result<Datum> SearchForTrue(const Kernel& search, const Arguments& arguments,
                                   arrow::MemoryPool* pool) {
  constexpr int64_t kElementsAtOnce = 1 << 16;
  const auto run = [&](const Arguments& part) -> arrow::Result<Datum> {
    ARROW_ASSIGN_OR_RAISE(const Arguments restated, AsSearchForTrue(part, pool));
    return search(restated, pool);
  };
  if (arguments[kLists].is_array() || arguments[kNeedles].is_scalar()) return run(arguments);

  const int64_t length = arguments[kLists].scalar_as<arrow::BaseListScalar>().value->length();
  const int64_t step = 1 + kElementsAtOnce / (length + 1);
  if (arguments[kNeedles].length() <= step) return run(arguments);
  arrow::ArrayVector results;
  for (int64_t first = 0; first < arguments[kNeedles].length(); first += step) {
    Arguments part = arguments;
    for (Datum& argument : part) {
      if (argument.is_array()) argument = argument.array()->Slice(first, step);
    }
    ARROW_ASSIGN_OR_RAISE(const Datum result, run(part));
    results.push_back(result.make_array());
  }
  return arrow::Concatenate(results, pool);
}

/// Lists, or values of the null type. JSON text gives the elements of its arrays.
arrow::Result<NodePtr> BindLists(const Binder& binder, const Syntax& syntax,
                                 const TypePtr& wanted = nullptr) {
  ARROW_ASSIGN_OR_RAISE(NodePtr node, binder.Bind(syntax, wanted));
  node = MakeUnencoded(std::move(node));
  if (IsList(*node->type()) || node->type()->id() == arrow::Type::NA) return node;
  if (!IsJson(*node->type())) return binder.WrongType(syntax, *node, "a list");
  const auto elements = [](const Arguments& in, arrow::MemoryPool* pool) -> arrow::Result<Datum> {
    return JsonElements(*in[0].make_array(), pool);
  };
  return MakeCall(arrow::list(arrow::extension::json()), elements, {std::move(node)});
}

arrow::Result<std::vector<NodePtr>> BindArguments(const Binder& binder, const Syntax& call) {
  const Syntax& lists_syntax = *call.operands[kLists];
  const Syntax& needles_syntax = *call.operands[kNeedles];
  NodePtr lists;
  NodePtr needles;
  if (lists_syntax.is_literal() && !needles_syntax.is_literal()) {
    ARROW_ASSIGN_OR_RAISE(needles, binder.Bind(needles_syntax));
    ARROW_ASSIGN_OR_RAISE(lists,
                          BindLists(binder, lists_syntax, arrow::list(Unencoded(needles->type()))));
  } else {
    ARROW_ASSIGN_OR_RAISE(lists, BindLists(binder, lists_syntax));
    ARROW_ASSIGN_OR_RAISE(needles, binder.Bind(needles_syntax, ElementType(*lists->type())));
  }
  if (!Comparable(ElementType(*lists->type()), needles->type())) {
    return binder.WrongType(
        needles_syntax, *needles,
        Concat("a value that compares with ", Abridged(FormatType(*ElementType(*lists->type())))));
  }
  std::vector<NodePtr> arguments = {std::move(lists), MakeUnencoded(std::move(needles))};
  if (call.operands.size() > kStart) {
    const Syntax& syntax = *call.operands[kStart];
    ARROW_ASSIGN_OR_RAISE(NodePtr start, binder.Bind(syntax));
    arguments.push_back(MakeUnencoded(std::move(start)));
    const arrow::Type::type id = arguments[kStart]->type()->id();
    // A column that held only nulls fails no sooner than one of integers would, so a guard works.
    if (!arrow::is_integer(id) && (id != arrow::Type::NA || syntax.is_literal())) {
      return binder.WrongType(syntax, *arguments[kStart], "an integer start");
    }
  }
  return arguments;
}

arrow::Result<NodePtr> BindSearch(const Binder& binder, const Syntax& call, TypePtr result_type,
                                  Kernel search) {
  ARROW_ASSIGN_OR_RAISE(std::vector<NodePtr> arguments, BindArguments(binder, call));
  if (arguments[kLists]->type()->id() == arrow::Type::NA) return MakeNull(result_type);
  const bool has_json = FamilyOf(ElementType(*arguments[kLists]->type())) == Family::kJson ||
                        FamilyOf(arguments[kNeedles]->type()) == Family::kJson;
  if (has_json || !CheckTypes(search, arguments).ok()) {
    search = std::bind_front(SearchForTrue, std::move(search));
  }
  return binder.Call(call, std::move(result_type), std::move(search), std::move(arguments));
}

}  // namespace

arrow::Result<NodePtr> BindArrayHas(const Binder& binder, const Syntax& call) {
  return BindSearch(binder, call, arrow::boolean(), [](const Arguments& in, auto* pool) {
    return ArrayHas(in[kLists], in[kNeedles], pool);
  });
}

arrow::Result<NodePtr> BindArrayPosition(const Binder& binder, const Syntax& call) {
  const auto search = [](const Arguments& in, arrow::MemoryPool* pool) {
    const Datum start = in.size() > kStart ? in[kStart] : Datum(int64_t{1});
    return ArrayPosition(in[kLists], in[kNeedles], start, pool);
  };
  ARROW_ASSIGN_OR_RAISE(NodePtr node, BindSearch(binder, call, arrow::uint64(), search));
  if (call.operands.size() <= kStart) return node;
  return MakeFallible(std::move(node), binder.source(), call.span);
}

arrow::Result<NodePtr> BindArrayPositions(const Binder& binder, const Syntax& call) {
  return BindSearch(binder, call, arrow::list(arrow::uint64()),
                    [](const Arguments& in, auto* pool) {
                      return ArrayPositions(in[kLists], in[kNeedles], pool);
                    });
}

}  // namespace broadhead::expr
