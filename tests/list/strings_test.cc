// array_to_string and string_to_array.

#include <string>
#include <vector>

#include <arrow/array/array_base.h>
#include <arrow/array/util.h>
#include <arrow/type.h>
#include <gtest/gtest.h>

#include "broadhead/list.h"
#include "list/agreement.h"
#include "support/check.h"
#include "support/random_arrays.h"

namespace broadhead::test {
namespace {

using arrow::Datum;

void AddLeaves(const Value& list, const Value& null_text, std::vector<std::string>& leaves) {
  for (const Value& item : list.items()) {
    if (item.is_nested()) {
      AddLeaves(item, null_text, leaves);
    } else if (!item.is_null()) {
      leaves.push_back(item.is_integer() ? std::to_string(item.integer()) : item.bytes());
    } else if (!null_text.is_null()) {
      leaves.push_back(null_text.bytes());
    }
  }
}

Value JoinedText(const Values& row) {
  if (row[0].is_null() || row[1].is_null()) return {};
  std::vector<std::string> leaves;
  AddLeaves(row[0], row[2], leaves);
  std::string text;
  for (size_t i = 0; i < leaves.size(); ++i)
    text.append(i > 0 ? row[1].bytes() : "").append(leaves[i]);
  return text;
}

// For ASCII text.
Value Pieces(const Values& row) {
  if (row[0].is_null()) return {};
  const std::string& text = row[0].bytes();
  const std::string separator = row[1].is_null() ? "" : row[1].bytes();
  Values pieces;
  for (size_t begin = 0, end = 0; end < text.size(); begin = end + separator.size()) {
    end = row[1].is_null()    ? begin + 1
          : separator.empty() ? text.size()
                              : std::min(text.find(separator, begin), text.size());
    const Value piece = text.substr(begin, end - begin);
    pieces.push_back(piece.Matches(row[2]) ? Value() : piece);
  }
  return pieces;
}

// Strings of few letters, so that separators are common and overlap.
ArrayPtr Words(RandomArrays& random, const TypePtr& type, int rows, int longest) {
  std::string json;
  for (int row = 0; row < rows; ++row) {
    std::string word = "\"";
    for (int64_t left = random.Below(longest + 1); left > 0; --left) word += "aab"[random.Below(3)];
    json.append(row > 0 ? "," : "[").append(random.Chance(0.15) ? "null" : word.append("\""));
  }
  return ArrayOf(type, json.append("]"));
}

std::string TextOf(const TypePtr& element, std::string_view json) {
  const Datum text = Ok(ArrayToString(ScalarOf(arrow::list(element), json), Datum(" ")));
  return text.scalar()->ToString();
}

TEST(ArrayToString, AgreesWithAReference) {
  RandomArrays random(31);
  for (const TypePtr& element :
       {arrow::null(), arrow::utf8(), arrow::large_utf8(), arrow::utf8_view(), arrow::int32(),
        arrow::list(arrow::fixed_size_list(arrow::utf8(), 2))}) {
    SCOPED_TRACE(element->ToString());
    ExpectAgreement(
        ArrayToString, JoinedText,
        {random.Make(arrow::list(element), 16, {.palette = 40}),
         Words(random, arrow::utf8(), 16, 12), Words(random, arrow::utf8_view(), 16, 3)});
  }
}

TEST(ArrayToString, PrintsEachKindOfValue) {
  EXPECT_EQ(
      TextOf(arrow::float64(), "[1.0, -0.0, 0.1, 1e-7, -1e23, 9007199254740992, NaN, Inf, -Inf]"),
      "1 -0 0.1 0.0000001 -100000000000000000000000 9007199254740992 NaN inf -inf");
  EXPECT_EQ(TextOf(arrow::float64(), "[-5e-324]"), std::string("-0.").append(323, '0').append("5"));
  EXPECT_EQ(TextOf(arrow::float32(), "[0.1, 1.5e20]"), "0.1 150000000000000000000");
  EXPECT_EQ(TextOf(arrow::float16(), "[1.5]"), "1.5");
  EXPECT_EQ(TextOf(arrow::uint64(), "[18446744073709551615, null]"), "18446744073709551615");
  EXPECT_EQ(TextOf(arrow::boolean(), "[true, false]"), "true false");
  EXPECT_EQ(TextOf(arrow::decimal128(5, 2), R"(["-1.50"])"), "-1.50");
  EXPECT_EQ(TextOf(arrow::date32(), "[1]"), "1970-01-02");
}

TEST(ArrayToString, RefusesWhatHasNoTextAndTooMuchText) {
  EXPECT_TRUE(FailsWith(ArrayToString(ArrayOf(arrow::list(arrow::binary()), "[]"), Datum(",")),
                        "array_to_string: elements of type binary have no plain text"));
  const auto lists =
      Ok(arrow::MakeArrayFromScalar(*ScalarOf(arrow::list(arrow::int8()), "[1, 2]"), 3000));
  EXPECT_TRUE(FailsWith(ArrayToString(lists, Datum(0)), "expected a string for the separator"));
  EXPECT_TRUE(FailsWith(ArrayToString(lists, Datum(std::string(1 << 20, ' '))),
                        "more bytes than 32-bit offsets can count in row 2047"));
}

TEST(StringToArray, AgreesWithAReference) {
  RandomArrays random(32);
  for (const TypePtr& type : {arrow::utf8(), arrow::large_utf8(), arrow::utf8_view()}) {
    SCOPED_TRACE(type->ToString());
    // The first two separators are also tried as scalars.
    for (const char* json : {R"(["b", "aa", "", null, "ab", "a", "baab", "b"])",
                             R"([null, "", "a", "b", "a", "b", "a", "b"])",
                             R"(["aabaa", "aaaaaaaaa", "a", "b", "a", "b", "a", "b"])"}) {
      ExpectAgreement(
          StringToArray, Pieces,
          {Words(random, type, 8, 150), ArrayOf(type, json), Words(random, type, 8, 2)});
    }
  }
}

TEST(StringToArray, SplitsIntoWholeCharacters) {
  const auto none = ArrayOf(arrow::null(), "[null, null]");
  ExpectResult(StringToArray, {ArrayOf(arrow::utf8(), R"(["aé€😀", ""])"), none, none},
               arrow::list(arrow::utf8()), R"([["a", "é", "€", "😀"], []])");
}

TEST(StringToArray, FindsSeparatorsAcrossALongText) {
  std::string text;
  for (int i = 0; i < 5000; ++i) text.append(i > 0 ? ", " : "").append(std::to_string(i));
  const Datum pieces = Ok(StringToArray(Datum(text), Datum(", ")));
  EXPECT_EQ(pieces.scalar_as<arrow::ListScalar>().value->length(), 5000);
  EXPECT_EQ(Ok(ArrayToString(pieces, Datum(", "))), Datum(text));
}

TEST(StringToArray, RefusesOtherTypesAndTooMuchText) {
  EXPECT_TRUE(FailsWith(StringToArray(Datum(1), Datum(",")),
                        "string_to_array: expected a string for the text, found int32"));
  const auto separators = Ok(arrow::MakeArrayFromScalar(arrow::StringScalar(""), 3000));
  EXPECT_TRUE(FailsWith(StringToArray(Datum(std::string(1 << 20, ' ')), separators),
                        "more bytes than 32-bit offsets can count in row 2047"));
}

}  // namespace
}  // namespace broadhead::test
