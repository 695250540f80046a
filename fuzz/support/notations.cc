#include "support/notations.h"

#include <algorithm>
#include <ctime>
#include <tuple>
#include <vector>

#include <arrow/array.h>
#include <arrow/array/builder_binary.h>
#include <arrow/compute/api_scalar.h>
#include <arrow/compute/exec.h>
#include <arrow/compute/initialize.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <arrow/util/string.h>
#include <arrow/util/utf8.h>

#include "broadhead/expression.h"
#include "support/json_case.h"
#include "types/time/zone_file.h"

namespace broadhead::fuzz {
namespace {

namespace compute = arrow::compute;

using Column = std::shared_ptr<arrow::Array>;

std::string Quoted(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) quoted.append(c == '\'' ? 2 : 1, c);
  return quoted + "'";
}

Column ColumnOfLines(std::string_view text) {
  arrow::StringBuilder lines;
  for (const std::string_view line : LinesOf(text)) Ok(lines.Append(line));
  return Ok(lines.Finish());
}

/// `expression` knows the column as x.
arrow::Result<Column> Evaluate(const std::string& expression, const Column& column) {
  const auto rows = arrow::RecordBatch::Make(arrow::schema({arrow::field("x", column->type())}),
                                             column->length(), {column});
  ARROW_ASSIGN_OR_RAISE(const auto bound, Ok(ParseExpression(expression)).Bind(*rows->schema()));
  return bound.Evaluate(*rows);
}

/// Arrow's kernels get the pattern as it was written, and every row.
void CheckPattern(const std::string& pattern, const Column& texts, Random& random) {
  Ok(compute::Initialize());
  const std::string letters = random.Pick({"", "", "i", "s"});
  const std::string flags = letters.empty() ? "" : "(?" + letters + ")";
  const auto ours = [&](const std::string& function, const std::string& before_letters) {
    return Evaluate(function + "(x, " + Quoted(pattern) + ", " + before_letters + letters + "')",
                    texts);
  };
  const auto match = [&](const std::string& spelled) {
    const compute::MatchSubstringOptions options(spelled);
    return compute::CallFunction("match_substring_regex", {texts}, &options);
  };
  const auto replace = [&](const std::string& spelled, const std::string& replacement) {
    const compute::ReplaceSubstringOptions options(spelled, replacement);
    return compute::CallFunction("replace_substring_regex", {texts}, &options);
  };
  // Arrow has no answer if the pattern ends in an open \Q, or lacks the group.
  const auto expect = [](const arrow::Result<Column>& actual,
                         const arrow::Result<arrow::Datum>& expected) {
    if (expected.ok()) {
      EXPECT_TRUE(test::Same(*Ok(actual), *expected->make_array()));
    }
  };

  const auto matches = ours("regexp_matches", "'");
  std::ignore = ours("regexp_split_to_array", "'");
  // These can split a character, which Arrow lets pass.
  if (pattern.find("\\B") != pattern.npos || pattern.find("\\C") != pattern.npos) return;
  ASSERT_EQ(matches.ok(), match(pattern).ok()) << matches.status();
  if (!matches.ok()) return ExpectUsageError(matches.status());

  const std::string group = flags + "(?:" + pattern + ")";
  expect(matches, match(flags + pattern));
  expect(ours("regexp_full_match", "'"), match("\\A" + group + "\\z"));
  expect(ours("regexp_replace", "'<>', '"), replace("\\A((?s:.*?))" + group, "\\1<>"));
  for (const std::string replacement : {"<\\0>", "<\\1>", "<\\2\\1>"}) {
    expect(ours("regexp_replace", Quoted(replacement) + ", 'g"),
           replace(flags + pattern, replacement));
  }
}

/// Whether each specifier of `format` is one of `letters`.
bool HasOnly(std::string_view format, std::string_view letters) {
  for (size_t at = 0; (at = format.find('%', at)) != format.npos; at += 2) {
    if (at + 1 == format.size() || letters.find(format[at + 1]) == letters.npos) return false;
  }
  return true;
}

void CheckTimeFormat(const std::string& format, const Column& texts, Random& random) {
  // From 1716 to 2223, where every specifier has its usual width.
  const std::time_t seconds = static_cast<int64_t>(random.Bits() % 16'000'000'000) - 8'000'000'000;
  const Column time = Ok(arrow::MakeArrayFromScalar(
      arrow::TimestampScalar(seconds * 1'000'000, arrow::TimeUnit::MICRO), 1));
  const auto written = Evaluate("strftime(x, " + Quoted(format) + ")", time);
  if (!written.ok()) return ExpectUsageError(written.status());
  std::ignore = Evaluate("try_strptime(x, " + Quoted(format) + ")", texts);
  std::ignore = Evaluate("try_strptime(x, " + Quoted(format) + ")", *written);

  if (!HasOnly(format, "YymdejHIMSGVUWuwaAbBhpFTX%") || format.find('\0') != format.npos) return;
  std::tm parts = {};
  std::string expected(10 * format.size() + 1, '\0');
  expected.resize(
      std::strftime(expected.data(), expected.size(), format.c_str(), gmtime_r(&seconds, &parts)));
  EXPECT_EQ(static_cast<const arrow::StringArray&>(**written).GetView(0), expected);

  // %e has no fixed width, and %p does not go with %H.
  if (!HasOnly(format, "YymdjHIMSGVUWuwaAbBhFTX%")) return;
  const std::string whole = Quoted(format + "|%F %T");
  EXPECT_TRUE(test::Same(*Ok(Evaluate("strptime(strftime(x, " + whole + "), " + whole + ")", time)),
                         *time));
}

/// A file of version 2, with one transition and one type.
std::string ZoneFileOf(std::string_view rule) {
  std::string file;
  for (const size_t time_bytes : {4, 8}) {
    file.append("TZif2").append(27, '\0');
    for (int count = 0; count < 3; ++count) file.append(3, '\0').push_back('\1');
    file.append(time_bytes + 1 + 6 + 1, '\0');
  }
  return file.append("\n").append(rule).append("\n");
}

void CheckZoneRule(std::string_view rule, Random& random) {
  std::string file = ZoneFileOf(rule);
  for (int edits = random.Below(3); edits > 0; --edits)
    file[random.Below(file.size())] = static_cast<char>(random.Bits());
  if (const auto rules = ParseZoneFile(file)) {
    EXPECT_EQ(rules->periods.at(0).begin, INT64_MIN);
    EXPECT_TRUE(std::ranges::is_sorted(rules->periods, {}, &ZonePeriod::begin));
  }
}

/// Spaces part the pieces.
std::string_view PiecesOf(std::string_view notation) {
  if (notation == "format") {
    return "%Y %y %m %d %e %j %H %I %M %S %g %f %n %G %V %U %W %u %w %a %A %b %B %p %z %Z %F %T %c "
           "%-d %% % : 1 05 2024 366 May Sunday PM +02:00 Z UTC é";
  }
  if (notation == "zone") return "CET <+03> - + 1 24 167 :30 , M3.5.0 M10.1.6 J60 365 /";
  return R"re(a b ab A é É 1 . * + ? *? | ( ) () (a) (a|b) (?: (?i) (?s) (?U) (?P<n> [ ] [^ [a-c] )re"
         R"re([]a] [[:alpha:]] - { } {0} {2} {1,} {,1} ^ $ \ \d \w \b \B \A \z \. \Q \E \pL )re"
         R"re(\p{Lu} \x61 \x{e9} \141 \0)re";
}

}  // namespace

bool IsNotationCase(std::string_view input) {
  const std::string_view name = JsonCase(input).words;
  return name == "pattern" || name == "format" || name == "zone";
}

void CheckNotation(std::string_view input, Random& random) {
  const JsonCase given(input);
  const std::string line(given.schema_text);
  if (given.words == "zone") return CheckZoneRule(line, random);
  arrow::util::InitializeUTF8();
  if (!arrow::util::ValidateUTF8(input)) return;
  OnSomeTarget(random, [&] {
    if (given.words == "pattern") return CheckPattern(line, ColumnOfLines(given.text), random);
    CheckTimeFormat(line, ColumnOfLines(given.text), random);
  });
}

std::string MutateNotation(const std::string& input, Random& random) {
  const JsonCase old(input);
  std::string line(old.schema_text);
  std::string text(old.text);
  std::string& changed = random.OneIn(4) ? text : line;
  const auto pieces = arrow::internal::SplitString(PiecesOf(old.words), ' ');
  changed.replace(random.Below(changed.size() + 1), random.Below(random.OneIn(4) ? 12 : 2),
                  pieces[random.Below(pieces.size())]);
  return std::string(old.words) + '\n' + line + '\n' + text;
}

}  // namespace broadhead::fuzz
