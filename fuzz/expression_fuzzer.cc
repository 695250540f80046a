// Select lists, on a fixed batch. A result must be valid, have the type that binding promised, and
// equal the results of the rows one by one, given only the columns that the list says it uses.
// Patterns, time formats and zone rules have cases of their own: see support/notations.h.

#include <algorithm>
#include <cctype>

#include <arrow/array.h>
#include <arrow/memory_pool.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>

#include "broadhead/expression.h"
#include "broadhead/functions.h"
#include "broadhead/json/decoder.h"
#include "broadhead/schema_text.h"
#include "support/json_case.h"
#include "support/notations.h"
#include "support/random_arrays.h"

namespace broadhead::fuzz {
namespace {

using Rows = std::shared_ptr<arrow::RecordBatch>;

// A short text can ask for gigabytes.
constexpr int64_t kMostBytes = 256 << 10;

constexpr std::string_view kSchema = R"(
  i: int64, n: int8, u: uint64, f: double, h: float, d: decimal128(38, 2), b: bool, z: null
  s: string, v: string_view, y: binary, j: json, c: dictionary<values=string, indices=int8>
  r: run_end_encoded<run_ends: int32, values: int32>
  t: timestamp[us, tz=Europe/Oslo], w: timestamp[ns], a: date32, k: time64[us], p: duration[s]
  li: list<int64>, ln: large_list<int8>, lf: list_view<double>, ls: list<string>, lj: list<json>
  ll: list<list<int32>>, lo: list<struct<a: int64, b: string>>, lx: fixed_size_list<float>[2]
  o: struct<a: int64, b: list<string>>, m: map<string, int64>)";

constexpr std::string_view kRows = R"(
  [2, 1, 3, 0.5, 1.5, 2.25, true, null, "a", "a,b", "YQ==", 2, "a", 1,
   "2025-03-30T01:30:00", "2025-01-31T10:00:00", "2024-02-29", "18:30:00.5", 90,
   [1, 2, 2], [1, 2, 3], [0.5, 2], ["a", "é"], [1, "a", [2]], [[1], [2, 3]], [[1, "a"]], [3, 4],
   [1, ["a"]], {"a": 1, "b": null}]
  {}
  [-9223372036854775808, -128, 18446744073709551615, NaN, -0.0,
   -999999999999999999999999999999999999.99, false, null, "", "a string that is not inlined",
   "/w==", {"a": [1, null]}, "", 1, -9223372036854775808, 9223372036854775807, -2147483648, 0,
   -9223372036854775808, [9223372036854775807, null, -9223372036854775808], [null], [NaN, -0.0, null],
   [null, ""], [null, {"a": 1e400}], [null, [], [null]], [null, [null, null]], [null, Infinity],
   [null, null], {}]
  [0, 0, 0, -1e308, 3e38, 0, true, null, "%_\\É", "12", "", "2", "a", 0, 0, 0, 0, "23:59:59.999999",
   0, [], [], [], [], [], [], [], [0, 0], [0, []], {"": 0}])";

const Rows& FixedRows() {
  static const Rows rows = [] {
    json::Options options;
    options.framing = json::Framing::kRecords;
    return Ok(arrow::TableBatchReader(*Ok(json::Decode(kRows, Ok(ParseSchema(kSchema)), options)))
                  .Next());
  }();
  return rows;
}

Rows UsedColumns(const SelectList& list) {
  const std::vector<FieldPath> used = list.UsedFields();
  std::vector<int> indices;
  for (int i = 0; i < FixedRows()->num_columns(); ++i) {
    const auto names_it = [&](const FieldPath& path) {
      return path.empty() || path[0] == FixedRows()->column_name(i);
    };
    if (std::ranges::any_of(used, names_it)) indices.push_back(i);
  }
  return Ok(FixedRows()->SelectColumns(indices));
}

bool IsTooLarge(const arrow::Status& status) {
  return status.IsOutOfMemory() || status.IsCapacityError();
}

void CompareWithRowsAlone(const SelectList& list, const BoundSelectList& bound, Random& random) {
  arrow::ProxyMemoryPool counted(arrow::default_memory_pool());
  arrow::CappedMemoryPool pool(&counted, kMostBytes);
  const arrow::Result<Rows> whole = bound.Evaluate(*FixedRows(), &pool);
  if (IsTooLarge(whole.status())) return;
  if (whole.ok()) {
    Ok((*whole)->ValidateFull());
    EXPECT_TRUE((*whole)->schema()->Equals(bound.schema()));
  }

  const Rows used = UsedColumns(list);
  const BoundSelectList narrow = Ok(list.Bind(*used->schema()));
  int64_t done = 0;
  for (int64_t row = 0; row < used->num_rows(); ++row) {
    arrow::Result<Rows> alone;
    OnSomeTarget(random, [&] { alone = narrow.Evaluate(*used->Slice(row, 1), &pool); });
    if (IsTooLarge(alone.status()) || (!alone.ok() && !whole.ok())) return;
    const Rows rows = Ok(std::move(alone));
    if (whole.ok()) {
      EXPECT_TRUE(test::Same(*rows, *(*whole)->Slice(done, rows->num_rows()))) << row;
    }
    done += rows->num_rows();
  }
  ASSERT_TRUE(whole.ok()) << "no row fails alone, but the batch does: " << whole.status();
  EXPECT_EQ(done, (*whole)->num_rows());
}

std::string RandomExpression(Random& random, int depth);

std::string RandomList(Random& random) {
  return random.Pick({"li",     "ln",  "lf",  "ls",     "lj",  "ll",          "lo",
                      "lx",     "j",   "o.b", "[1, n]", "[]",  "['a', NULL]", "[1.5]",
                      "[t, a]", "[d]", "[c]", "[m]",    "[u]", "[b]"});
}

std::string RandomOperand(Random& random) {
  if (random.OneIn(2)) return FixedRows()->column_name(random.Below(FixedRows()->num_columns()));
  return random.Pick({"0",
                      "1",
                      "-1",
                      "2",
                      "0.5",
                      "1e308",
                      "9223372036854775807",
                      "-9223372036854775808",
                      "18446744073709551616",
                      "NULL",
                      "TRUE",
                      "'a'",
                      "''",
                      "'%a_'",
                      "'NaN'",
                      "'DESC'",
                      "'[1]'",
                      "'2025-10-26T02:30:00'",
                      "DATE '2025-01-31'",
                      "TIME '18:30:00'",
                      "TIMESTAMPTZ '2025-01-31T10:00:00Z'",
                      "INTERVAL '1 month -2 hours'",
                      "INTERVAL 2 WEEK",
                      "INTERVAL '1 nanosecond'"});
}

std::string RandomCall(Random& random, int depth) {
  using Parameter = Function::Parameter;
  using Role = Parameter::Role;
  const Function& function = Functions()[random.Below(Functions().size())];
  std::string arguments;
  for (const Parameter& parameter : function.parameters()) {
    if (parameter.count != Parameter::Count::kOne && random.OneIn(2)) break;
    arguments += arguments.empty() ? "" : ", ";
    if (parameter.role == Role::kLambda) {
      arguments += random.Pick({"i -> ", "s -> ", "x -> x = ", "x -> x IS NULL OR "});
      arguments += RandomExpression(random, depth);
    } else if (parameter.role == Role::kList) {
      arguments +=
          depth > 0 && random.OneIn(3) ? RandomCall(random, depth - 1) : RandomList(random);
    } else if (parameter.role == Role::kMap && !random.OneIn(4)) {
      arguments += 'm';
    } else if (parameter.role == Role::kInteger && !random.OneIn(4)) {
      arguments += random.Pick({"i", "n", "u", "r", "1", "-2", "3"});
    } else {
      arguments += RandomExpression(random, depth);
    }
  }
  return std::string(function.name()) + "(" + arguments + ")";
}

/// Fills a form, in which # is an expression, $ a list and ~ a type.
std::string Fill(std::string_view form, Random& random, int depth) {
  std::string text;
  for (const char c : form) {
    text += c == '#'   ? RandomExpression(random, depth)
            : c == '$' ? RandomList(random)
            : c == '~' ? RandomType(random, 1)
                       : std::string(1, c);
  }
  return text;
}

std::string RandomExpression(Random& random, int depth) {
  if (depth == 0 || random.OneIn(4)) return RandomOperand(random);
  if (random.OneIn(3)) return RandomCall(random, depth - 1);
  const std::string form = random.Pick({"# + #",
                                        "# - #",
                                        "# * #",
                                        "# / #",
                                        "# % #",
                                        "- #",
                                        "# || #",
                                        "$ || #",
                                        "$ @> $",
                                        "# = #",
                                        "# < #",
                                        "# IS NULL",
                                        "# IS DISTINCT FROM #",
                                        "# IN (#, #)",
                                        "# BETWEEN # AND #",
                                        "# LIKE #",
                                        "# NOT ILIKE # ESCAPE '_'",
                                        "b AND # > #",
                                        "b OR # <= #",
                                        "NOT #",
                                        "$[#]",
                                        "$[#:#]",
                                        "m[#]",
                                        "#.a",
                                        "[#, #]",
                                        "MAP {#: #}",
                                        "#::~",
                                        "CAST(# AS ~)",
                                        "$::list<~>",
                                        "#::TEXT",
                                        "unnest($)",
                                        "CASE WHEN b THEN # ELSE # END",
                                        "CASE # WHEN # THEN # END",
                                        "parse_json(#, '~')",
                                        "try_cast(# AS ~)",
                                        "# -> #",
                                        "# ->> '$.a[*]'",
                                        "{a: #, b: #}",
                                        "INTERVAL (#) HOUR",
                                        "trim(LEADING # FROM #)",
                                        "abs(#)",
                                        "utf8_upper(#)",
                                        "max_element_wise(#, #)"});
  return "(" + Fill(form, random, depth - 1) + ")";
}

}  // namespace

bool Check(std::string_view input, Random& random) {
  if (IsNotationCase(input)) {
    CheckNotation(input, random);
    return true;
  }
  const auto expression = ParseExpression(input);
  if (!expression.ok()) ExpectUsageError(expression.status());
  const auto list = ParseSelectList(input);
  if (!list.ok()) {
    ExpectUsageError(list.status());
    EXPECT_FALSE(expression.ok()) << "it is an expression, but no select list: " << list.status();
    return true;
  }
  const auto bound = list->Bind(*FixedRows()->schema());
  if (bound.ok()) CompareWithRowsAlone(*list, *bound, random);
  return true;
}

std::string Mutate(const std::string& input, Random& random) {
  if (IsNotationCase(input)) return MutateNotation(input, random);
  if (input.empty() || random.OneIn(3)) return RandomExpression(random, 1 + random.Below(2));
  const auto is_in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  const auto place = input.begin() + random.Below(input.size());
  auto begin = std::find_if(place, input.end(), is_in_word);
  while (begin != input.begin() && is_in_word(begin[-1])) --begin;
  const auto end = std::find_if_not(begin, input.end(), is_in_word);
  const bool is_called = end != input.end() && *end == '(';
  const std::string word = is_called
                               ? std::string(Functions()[random.Below(Functions().size())].name())
                               : RandomExpression(random, random.Below(2));
  return std::string(input.begin(), begin).append(word).append(end, input.end());
}

}  // namespace broadhead::fuzz

// Binding computes constants, with the default pool. This makes that pool refuse large requests.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizer chose the name.
extern "C" const char* __asan_default_options() {
  return "allocator_may_return_null=1:max_allocation_size_mb=32";
}
