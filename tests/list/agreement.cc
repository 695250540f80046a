#include "list/agreement.h"

#include <algorithm>
#include <string>

#include <arrow/array/array_dict.h>
#include <arrow/array/array_nested.h>
#include <arrow/array/array_primitive.h>
#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>
#include <arrow/chunked_array.h>

#include "support/buffers.h"
#include "support/check.h"

namespace broadhead::test {
namespace {

using arrow::Datum;

ArrayPtr Twice(const ArrayPtr& values) { return Ok(arrow::Concatenate({values, values})); }

ArrayPtr ListsOf(const TypePtr& type, const arrow::ListArray& like, const ArrayPtr& elements,
                 arrow::BufferVector buffers) {
  std::vector<bool> valid(like.length());
  for (int64_t row = 0; row < like.length(); ++row) valid[row] = like.IsValid(row);
  buffers.insert(buffers.begin(), BitmapOf(valid));
  return arrow::MakeArray(
      arrow::ArrayData::Make(type, like.length(), std::move(buffers), {elements->data()}));
}

std::vector<int64_t> OffsetsOf(const arrow::ListArray& lists) {
  return {lists.raw_value_offsets(), lists.raw_value_offsets() + lists.length() + 1};
}

// Every entry stands twice, and the nulls are among the entries.
ArrayPtr InDictionary(const ArrayPtr& values) {
  std::vector<int32_t> indices(values->length());
  for (int64_t i = 0; i < values->length(); ++i) indices[i] = i + i % 2 * values->length();
  return std::make_shared<arrow::DictionaryArray>(
      arrow::dictionary(arrow::int32(), values->type()),
      std::make_shared<arrow::Int32Array>(values->length(), arrow::Buffer::FromVector(indices)),
      Twice(values));
}

ArrayPtr AsLarge(const arrow::ListArray& lists) {
  const TypePtr type = arrow::large_list(lists.type()->field(0));
  return ListsOf(type, lists, lists.values(), {OffsetsFor(*type, OffsetsOf(lists))});
}

// Rows come from two copies of the elements in turn, and null rows cover some of the first.
template <typename Offset, typename ViewType>
ArrayPtr AsViews(const arrow::ListArray& lists) {
  const int64_t count = lists.values()->length();
  std::vector<Offset> offsets(lists.length());
  std::vector<Offset> sizes(lists.length());
  for (int64_t row = 0; row < lists.length(); ++row) {
    offsets[row] = lists.IsValid(row) ? lists.value_offset(row) + (row + 1) % 2 * count : 0;
    sizes[row] = lists.IsValid(row) ? lists.value_length(row) : std::min<int64_t>(count, 7);
  }
  return ListsOf(std::make_shared<ViewType>(lists.type()->field(0)), lists, Twice(lists.values()),
                 {arrow::Buffer::FromVector(offsets), arrow::Buffer::FromVector(sizes)});
}

// Deals the elements out anew, so these are other lists.
ArrayPtr AsFixed(const arrow::ListArray& lists) {
  ArrayPtr elements = lists.values();
  const int size = elements->length() > 0 ? 3 : 0;
  while (elements->length() < size * lists.length()) elements = Twice(elements);
  return ListsOf(arrow::fixed_size_list(lists.type()->field(0), size), lists, elements, {});
}

ArrayPtr WithElementsInDictionary(const arrow::ListArray& lists) {
  const ArrayPtr elements = InDictionary(lists.values());
  return ListsOf(arrow::list(elements->type()), lists, elements,
                 {OffsetsFor(*lists.type(), OffsetsOf(lists))});
}

Arrays Restated(Arrays arguments, ArrayPtr (*restate)(const arrow::ListArray&)) {
  for (ArrayPtr& argument : arguments) {
    if (argument->type_id() != arrow::Type::LIST) continue;
    argument = restate(static_cast<const arrow::ListArray&>(*argument));
  }
  return arguments;
}

Values RowsOf(const Datum& datum, int64_t rows) {
  if (datum.is_scalar()) return Values(rows, ValueOf(*datum.scalar()));
  Values values;
  for (const ArrayPtr& chunk : datum.chunks()) {
    Ok(chunk->ValidateFull());
    for (Value& value : ValuesOf(*chunk)) values.push_back(std::move(value));
  }
  return values;
}

class Checker {
 public:
  Checker(const Function& function, const Reference& reference, double tolerance)
      : function_(function), reference_(reference), tolerance_(tolerance) {}

  void CheckEveryWay(const char* form, const Arrays& arguments) const {
    SCOPED_TRACE(form);
    const Function::Result first = Check({arguments.begin(), arguments.end()});
    ForEachLayoutAndTarget(arguments, [&](const Arrays& in) {
      // Where Arrow finds the results equal, the slow reference need not be asked again.
      const Function::Result again = function_({in.begin(), in.end()});
      if (first.ok() && again.ok() && Same(*again->make_array(), *first->make_array())) return;
      (void)Check({in.begin(), in.end()});
    });

    std::vector<Datums> others(3);
    for (size_t i = 0; i < arguments.size(); ++i) {
      const int64_t rows = arguments[i]->length();
      others[0].emplace_back(InChunks(*arguments[i], /*seed=*/i));
      others[1].emplace_back(arguments[i]->Slice(0, 0));
      others[2].emplace_back(Ok(arguments[i]->GetScalar(rows - 1)));
      for (int64_t row = 0; row < std::min<int64_t>(rows, 2); ++row) {
        others.emplace_back(arguments.begin(), arguments.end())[i] =
            Ok(arguments[i]->GetScalar(row));
      }
    }
    for (const Datums& other : others) {
      const Function::Result result = Check(other);
      if (!first.ok() || !result.ok()) continue;
      EXPECT_EQ(*result->type(), *first->type());
      EXPECT_EQ(result->is_scalar(), std::ranges::all_of(other, &Datum::is_scalar));
    }
  }

  Function::Result Check(const Datums& arguments) const {
    int64_t rows = 1;
    std::string shapes;
    for (const Datum& argument : arguments) {
      if (!argument.is_scalar()) rows = argument.length();
      shapes += arrow::ToString(argument.kind()) + " of " + argument.type()->ToString() + "; ";
    }
    SCOPED_TRACE(shapes);
    std::vector<Values> inputs(rows);
    for (const Datum& argument : arguments) {
      Values values = RowsOf(argument, rows);
      for (int64_t row = 0; row < rows; ++row) inputs[row].push_back(std::move(values[row]));
    }
    Function::Result result = function_(arguments);
    Compare(result, inputs);
    return result;
  }

 private:
  void Compare(const Function::Result& result, const std::vector<Values>& inputs) const {
    Values expected;
    bool is_refused = false;
    for (const Values& row : inputs) {
      try {
        expected.push_back(reference_(row));
      } catch (const Refusal& refusal) {
        if (FailsWith(result, refusal.what())) return;
        is_refused = true;
      }
    }
    ASSERT_FALSE(is_refused) << "the reference refuses what gave " << result.status();
    ASSERT_TRUE(result.ok()) << result.status();
    const Values actual = RowsOf(*result, std::ssize(inputs));
    ASSERT_EQ(actual.size(), expected.size());
    for (size_t row = 0; row < actual.size(); ++row) {
      ASSERT_TRUE(actual[row].IsSameAs(expected[row], tolerance_))
          << "row " << row << " of " << Value(inputs[row]) << " gave " << actual[row] << " and not "
          << expected[row];
    }
  }

  const Function& function_;
  const Reference& reference_;
  double tolerance_;
};

}  // namespace

Function::Function(Result (*function)(In, Pool))
    : call_([=](const Datums& in, Pool pool) { return function(in.at(0), pool); }) {}

Function::Function(Result (*function)(In, In, Pool))
    : call_([=](const Datums& in, Pool pool) { return function(in[0], in.at(1), pool); }) {}

Function::Function(Result (*function)(In, In, In, Pool))
    : call_([=](const Datums& in, Pool pool) { return function(in[0], in[1], in.at(2), pool); }) {}

Function::Function(Result (*function)(In, In, In, In, Pool))
    : call_([=](const Datums& in, Pool pool) {
        return function(in[0], in[1], in[2], in.at(3), pool);
      }) {}

void ExpectAgreement(const Function& function, const Reference& reference, const Arrays& arguments,
                     const AgreementOptions& options) {
  const Checker checker(function, reference, options.tolerance);
  checker.CheckEveryWay("as given", arguments);
  const auto is_list = [](const ArrayPtr& array) { return array->type_id() == arrow::Type::LIST; };
  if (std::ranges::any_of(arguments, is_list)) {
    checker.CheckEveryWay("large", Restated(arguments, AsLarge));
    checker.CheckEveryWay("views", Restated(arguments, AsViews<int32_t, arrow::ListViewType>));
    checker.CheckEveryWay("large views",
                          Restated(arguments, AsViews<int64_t, arrow::LargeListViewType>));
    checker.CheckEveryWay("fixed size", Restated(arguments, AsFixed));
    if (options.dictionaries) {
      checker.CheckEveryWay("encoded elements", Restated(arguments, WithElementsInDictionary));
    }
  }
  if (options.dictionaries) {
    Arrays encoded;
    for (const ArrayPtr& argument : arguments) encoded.push_back(InDictionary(argument));
    checker.CheckEveryWay("encoded arguments", encoded);
  }

  const Datums datums(arguments.begin(), arguments.end());
  if (!function(datums).ok()) return;
  ExpectCleanOutOfMemory([&](auto* pool) { return function(datums, pool).status(); });
}

void ExpectAgreementAsGiven(const Function& function, const Reference& reference,
                            const Arrays& arguments) {
  (void)Checker(function, reference, 0).Check({arguments.begin(), arguments.end()});
}

void ExpectResult(const Function& function, const Arrays& arguments, const TypePtr& type,
                  std::string_view json) {
  const ArrayPtr expected = ArrayOf(type, json);
  ForEachLayoutAndTarget(arguments, [&](const Arrays& in) {
    const ArrayPtr actual = Ok(function({in.begin(), in.end()})).make_array();
    EXPECT_EQ(actual->type()->ToString(), type->ToString());
    EXPECT_TRUE(Same(*actual, *expected));
  });
}

std::vector<TypePtr> ElementTypes() {
  return {arrow::null(), arrow::boolean(), arrow::float64(), arrow::utf8(),
          arrow::struct_({arrow::field("id", arrow::int16(), /*nullable=*/false),
                          arrow::field("tags", arrow::list(arrow::utf8()))})};
}

}  // namespace broadhead::test
