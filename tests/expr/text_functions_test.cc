// What the functions of text and of patterns do where DuckDB is no guide.

#include <string>

#include "base/concat.h"
#include "expr/evaluate.h"

namespace broadhead {
namespace {

using test::Sample;

TEST(TextFunctions, ReadTheStringsInJsonTextAndGiveNullForTheRest) {
  const Sample rows = Sample("v: string, n: string", R"([{"v": "\"\\u00c4b\"", "n": "1"},
      {"v": "12", "n": "null"}, {"v": "[1, 2, 3]"}, {"v": "null"}, {}])")
                          .AsJson({"v", "n"});
  EXPECT_EQ(rows.Json("lower(v)"), R"("äb" null null null null)");
  EXPECT_EQ(rows.Json("left(v, n)"), R"("Ä" null null null null)");
  EXPECT_EQ(rows.Json("left('abc', v)"), R"(null "abc" null null null)");
  EXPECT_EQ(Sample().Json("[left('ab', '1.5'::JSON), left('ab', '99999999999999999999'::JSON)]"),
            R"([null,"ab"])");
  EXPECT_EQ(rows.Json("length(v)"), "2 null 3 null null");
  EXPECT_EQ(rows.Json("concat(v, '!')"), R"("Äb!" "12!" "[1, 2, 3]!" "!" "!")");
  EXPECT_EQ(rows.Json("regexp_extract(v, '^.')"), R"("Ä" null null null null)");
  EXPECT_EQ(rows.Truth("contains(v, 'b')"), "TNNNN");
  EXPECT_EQ(rows.Truth("regexp_matches('xÄb', v)"), "TNNNN");
  EXPECT_EQ(rows.Type("upper(v)"), "string");
}

TEST(TextFunctions, AnOctalEscapeEndsAfterThreeDigits) {
  const Sample rows("s: string", R"([{"s": "x"}, {"s": "aab"}])");
  EXPECT_EQ(rows.Truth(R"(regexp_matches(s, 'ab\141|x'))"), "TF");
  EXPECT_EQ(rows.Json(R"(regexp_replace(s, 'a\141(b)', '\1'))"), R"("x" "b")");
}

TEST(TextFunctions, TakeTheNullTypeInEachPlace) {
  const Sample rows("n: null", "[{}, {}]");
  for (const char* call :
       {"lower(n)", "length(n)", "substring('a', n)", "lpad('a', 3, n)", "contains('a', n)",
        "contains(n, 'a')", "string_split(n, ',')", "concat_ws(n, 'a')", "md5(n)",
        "regexp_matches(n, 'a.')", "regexp_matches('a', n)", "regexp_matches('a', NULL)",
        "regexp_extract(n, '(a)', ['x'])", "regexp_extract('a', n, 1)",
        "regexp_extract_all(n, 'a')", "regexp_replace('a', 'a', n)",
        "regexp_split_to_array('a', n)"}) {
    EXPECT_EQ(rows.Json(call), "null null") << call;
  }
}

TEST(TextFunctions, AMatchNeverSpansTwoRows) {
  const Sample rows("s: string",
                    R"([{"s": "xxa"}, {"s": "bab"}, {"s": "a"}, {"s": ""}, {}, {"s": "ba"},
                                     {"s": "b"}, {"s": "ab"}])");
  EXPECT_EQ(rows.Truth("contains(s, 'ab')"), "FTFFNFFT");
  EXPECT_EQ(rows.Truth("regexp_matches(s, 'ab$')"), "FTFFNFFT");
}

TEST(TextFunctions, TakeAnyCount) {
  const Sample rows("least: int64, most: uint64",
                    R"([{"least": -9223372036854775808, "most": 18446744073709551615}])");
  EXPECT_EQ(rows.Json("[left('äb', least), right('äb', least), substr('äb', most), "
                      "substr('äb', least, least), split_part('äb', '', least), lpad('äb', least), "
                      "repeat('', most)]"),
            R"(["","","","","","",""])");
  EXPECT_EQ(rows.Json("[left('äb', most), right('äb', most), substr('äb', least), "
                      "substr('äb', 3, least)]"),
            R"(["äb","äb","äb","äb"])");
}

TEST(TextFunctions, RefuseAHugeResultBeforeTheyTakeMemory) {
  const Sample rows("s: string, l: large_string",
                    R"([{"s": "ab", "l": "ab"}, {"s": "cd", "l": "cd"}])");
  for (const char* call :
       {"repeat(s, 600000000)", "repeat(s, 9223372036854775807)", "lpad(s, 2000000000, 'ä')",
        "rpad(l, 9223372036854775807)", "replace(repeat(s, 3000), 'a', repeat('x', 1000000))",
        "regexp_replace(repeat(s, 3000), 'a', repeat('x', 1000000), 'g')"}) {
    EXPECT_TRUE(rows.Run(call).status().IsCapacityError()) << call;
  }
  EXPECT_TRUE(rows.Fails("lpad(s, 3, '')", "the fill is empty"));
}

TEST(TextFunctions, PointAtAnArgumentOfAnotherType) {
  const Sample rows("i: int8, s: string, t: timestamp[s]", "[{}]");
  EXPECT_TRUE(rows.Refuses("lower(t)", "column 7: expected a string, but t is timestamp[s]"));
  EXPECT_TRUE(rows.Refuses("left(s, s)", "column 9: expected an integer count"));
  EXPECT_TRUE(rows.Refuses("concat_ws(s, [i])", "column 14: expected a string"));
  EXPECT_TRUE(rows.Refuses("regexp_matches(i, 'a')", "column 16: expected a string"));
}

TEST(TextFunctions, BindEachArgumentOnce) {
  const std::string nested = test::Repeat("concat([1], ", 40) + "[n]" + test::Repeat(")", 40);
  EXPECT_EQ(Sample("n: int8", "[{}]").Json(Concat("length(", nested, ")")), "41");
}

TEST(PatternFunctions, PointAtABadConstantWhateverTheText) {
  const Sample rows("n: null, s: string", "[{}]");
  EXPECT_TRUE(rows.Refuses("regexp_matches(n, '(a')",
                           "column 19: this is no regular expression: missing )"));
  EXPECT_TRUE(rows.Refuses("regexp_full_match(n, 'a)(b')", "column 22: this is no regular"));
  EXPECT_TRUE(rows.Refuses("regexp_matches(n, 'a(?=b)')", "no lookaround or backreference"));
  EXPECT_TRUE(rows.Refuses(R"(regexp_matches(n, 'a\C'))", "could split a character"));
  EXPECT_TRUE(rows.Refuses("regexp_matches(n, 'a', 'x')", "column 24: expected options among"));
  EXPECT_TRUE(rows.Refuses("regexp_matches(n, 'a', 'g')", "only regexp_replace"));
  EXPECT_TRUE(rows.Refuses("regexp_matches(n, 'a', s)", "expected options in single quotes"));
  EXPECT_TRUE(
      rows.Refuses("regexp_extract(n, '[(]a', 1)", "column 19: the pattern has no group 1"));
  EXPECT_TRUE(
      rows.Refuses("regexp_extract(n, 'a', 10)", "column 24: expected the number of a group"));
  EXPECT_TRUE(rows.Refuses("regexp_extract(n, '(a)(b)', ['x', 'x'])", "cannot have one name"));
  EXPECT_TRUE(rows.Refuses(R"(regexp_replace(n, 'a', '\n'))", "column 24: in a replacement"));
  EXPECT_TRUE(rows.Refuses(R"(regexp_replace(n, '(a)', '\2'))", "has no group 2"));
  for (const char* pattern :
       {"\\", "[", "[a-", "[\\", "(?", "(?P<", "\\p", "\\x{", "a{2}{3}", "*"}) {
    EXPECT_TRUE(rows.Refuses(Concat("regexp_matches(n, '", pattern, "')"), "no regular expression"))
        << pattern;
  }
}

TEST(PatternFunctions, FailOnlyInTheRowWithABadPattern) {
  const Sample rows("p: string, r: string", R"([{"p": "a+", "r": "\\0"}, {"p": "(", "r": "\\1"}])");
  EXPECT_TRUE(rows.Fails("regexp_matches('a', p)", R"(row: {"p":"(")"));
  EXPECT_TRUE(rows.Fails("regexp_replace('a', 'a', r)", "has no group 1"));
  EXPECT_EQ(rows.Truth("p <> '(' AND regexp_matches('a', p)"), "TF");
}

TEST(PatternFunctions, NeverSplitACharacter) {
  const Sample one;
  EXPECT_EQ(one.Json(R"(regexp_replace('aäb cd', '\B', '-'))"), R"("aäb c-d")");
  EXPECT_TRUE(one.Fails(R"(regexp_replace('aäb', '\B', '-', 'g'))", "within a character"));
}

TEST(PatternFunctions, DoNotBacktrack) {
  EXPECT_EQ(Sample().Truth("regexp_matches(repeat('a', 5000) || '!', '^(a+)+$')"), "F");
}

TEST(PatternFunctions, SeekNoEmptyMatchRightAfterAnother) {
  const Sample one;
  EXPECT_EQ(one.Json("regexp_extract_all('abb', 'b*')"), R"(["","bb"])");
  EXPECT_EQ(one.Json("regexp_split_to_array('', ' *')"), R"([""])");
  EXPECT_EQ(one.Json("regexp_split_to_array('a b', ' *')"), R"(["a","b"])");
  EXPECT_EQ(one.Json("regexp_extract_all('ab', '(a)|b', 1)"), R"(["a",""])");
}

}  // namespace
}  // namespace broadhead
