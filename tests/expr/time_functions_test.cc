// What the functions of time do where DuckDB is no guide.

#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include <arrow/array/array_base.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>

#include "base/concat.h"
#include "broadhead/expression.h"
#include "expr/evaluate.h"
#include "support/check.h"

namespace broadhead {
namespace {

using test::Ok;
using test::Sample;

TEST(TimeFunctions, NowIsOneInstantHoweverOftenItIsBound) {
  const Sample one;
  const Expression now = Ok(ParseExpression("now()"));
  const auto evaluate = [&] {
    return Ok(Ok(now.Bind(*one.batch().schema())).Evaluate(one.batch()));
  };
  const auto first = evaluate();
  EXPECT_EQ(one.Truth("now() > TIMESTAMPTZ '2025-01-01'"), "T");
  EXPECT_TRUE(first->Equals(*evaluate()));
}

TEST(TimeFunctions, NowIsTheInstantThatTheParserIsGiven) {
  const Sample one;
  const std::chrono::sys_seconds instant(std::chrono::seconds(86'401));
  const Expression holds =
      Ok(ParseExpression("epoch(now()) = 86401 AND CURRENT_DATE = '1970-01-02'", instant));
  const auto truth = Ok(Ok(holds.Bind(*one.batch().schema())).Evaluate(one.batch()));
  EXPECT_EQ(Ok(truth->GetScalar(0))->ToString(), "true");
}

TEST(TimeFunctions, TakeStringsThatSpellTimes) {
  const Sample rows(
      "s: string_view, oslo: timestamp[s, tz=Europe/Oslo]",
      R"([{"s": "2024-05-01T23:30:00.123456789+02:00", "oslo": "2024-05-01T22:30:00Z"},
                        {"s": "2024-05-02", "oslo": "2024-05-01T22:30:00Z"}, {"s": "soon"}, {}])");
  EXPECT_EQ(rows.Json("hour(s)"), "21 0 null null");
  EXPECT_EQ(rows.Json("date_trunc('day', s)"),
            R"("2024-05-01T00:00:00Z" "2024-05-02T00:00:00Z" null null)");
  EXPECT_EQ(rows.Json("strftime(s, '%n')"), R"("123456789" "000000000" null null)");
  EXPECT_EQ(rows.Json("s + INTERVAL '1 day'"),
            R"("2024-05-02T21:30:00.123456789Z" "2024-05-03T00:00:00Z" null null)");
  EXPECT_EQ(rows.Json("date_diff('day', s, oslo)"), "1 0 null null");
  EXPECT_EQ(rows.Json("minute(oslo - s)"), "59 30 null null");
  EXPECT_EQ(Sample().Json("year(concat('0001', '-01-01T00:00:00Z'))"), "1");
  EXPECT_EQ(Sample().Json("'2024-05-01 08:00' + INTERVAL '1 hour'"), R"("2024-05-01T09:00:00")");
  EXPECT_EQ(Sample().Json("epoch_ms('1970-01-02')"), "86400000");
}

TEST(TimeFunctions, CountTheStringsThatSpellNoTime) {
  const Sample rows =
      Sample("v: string",
             R"([{"v": "\"2024-05-01\""}, {"v": "\"\""}, {"v": "7"}, {"v": "null"}, {}])")
          .AsJson({"v"});
  EXPECT_EQ(rows.Json("year(v)"), "2024 null null null null");
  PassedOver passed_over;
  const BoundExpression year = Ok(Ok(ParseExpression("year(v)")).Bind(*rows.batch().schema()));
  Ok(year.Evaluate(rows.batch(), arrow::default_memory_pool(), &passed_over));
  EXPECT_EQ(passed_over.Warnings(),
            std::vector<std::string>{"year(v) passed over 1 value of v for not being a time"});
}

TEST(TimeFunctions, TakeTheNullTypeInEachPlace) {
  const Sample rows("n: null", "[{}]");
  for (const char* call :
       {"year(n)", "epoch(n)", "epoch_us(n)", "date_trunc('day', n)",
        "date_diff('hour', n, TIME '01:00')", "time_bucket('1 day', n)", "timezone(n, now())",
        "timezone('UTC', n)", "strftime(n, '%Y')", "strftime(n)", "strptime(n, '%Y')", "to_days(n)",
        "date_add(n, INTERVAL '1 day')"}) {
    EXPECT_EQ(rows.Json(call), "null") << call;
  }
}

TEST(TimeFunctions, PointAtABadConstantWhateverTheTime) {
  const Sample rows("n: null, i: int64, s: string", "[{}]");
  EXPECT_TRUE(rows.Refuses("date_trunc('huor', n)",
                           "column 12: 'huor' is no part of a time. Did you mean 'hour'?"));
  EXPECT_TRUE(
      rows.Refuses("date_part(s, n)", "column 11: expected a part such as 'day' in single"));
  EXPECT_TRUE(rows.Refuses("date_diff('era', n, n)", "column 11: this part is no unit"));
  EXPECT_TRUE(
      rows.Refuses("strftime(n, '%Y-%ä')", "column 13: the format has the unknown specifier %ä."));
  EXPECT_TRUE(rows.Refuses("strptime(n, ['%Y', '%-'])", "column 20: the format ends in a %"));
  EXPECT_TRUE(rows.Refuses("timezone('Mars/Base', n)", "column 10: the time zone 'Mars/Base'"));
  EXPECT_TRUE(
      rows.Refuses("time_bucket(INTERVAL '1 month 1 day', n)", "column 13: expected a positive"));
  EXPECT_TRUE(rows.Refuses("time_bucket(i, n)", "column 13: expected a positive"));
  EXPECT_TRUE(rows.Refuses("year('soon')", "column 6: expected a valid date"));
  EXPECT_TRUE(rows.Refuses("year(i)", "i is int64. Use to_timestamp"));
  EXPECT_TRUE(rows.Refuses("year(TIME '01:00')", "has no year"));
  EXPECT_TRUE(rows.Refuses("week(INTERVAL '1 day')", "has no week"));
}

TEST(TimeFunctions, NameTheRowThatFails) {
  const Sample rows("s: string", R"([{"s": "UTC"}, {"s": "Mars/Base"}])");
  EXPECT_TRUE(rows.Fails("timezone(s, now())", R"(row: {"s":"Mars/Base"})"));
  EXPECT_TRUE(
      rows.Fails("strptime(s, '%Z')", "'Mars/Base' is no time in this format. try_strptime"));
}

TEST(TimeFunctions, FailWhereTheResultOverflows) {
  const Sample rows("t: timestamp[ns], s: string",
                    R"([{"t": -9223372036854775808, "s": "0001-01-01"}])");
  for (const char* call : {"date_trunc('day', t)", "time_bucket('1 hour', t)",
                           "timezone('-01:00', t::timestamp[ns, tz=UTC])", "epoch_ns(s)",
                           "s + INTERVAL '1 day'", "to_days(1e300)", "to_days('NaN'::DOUBLE)"}) {
    EXPECT_TRUE(rows.Fails(call, "overflow")) << call;
  }
  EXPECT_TRUE(rows.Fails("strptime(s, '%F%n')", "from 1677 to 2262"));
  EXPECT_TRUE(rows.Fails("INTERVAL '1 day' / 0", "division by zero"));
}

TEST(TimeFunctions, AnHourThatTheClocksRepeatStaysTwoHours) {
  const Sample rows("t: timestamp[s, tz=Europe/Oslo]",
                    R"([{"t": "2054-10-25T00:30:00Z"}, {"t": "2054-10-25T01:30:00Z"}])");
  EXPECT_EQ(rows.Json("strftime(date_trunc('hour', t), '%H:%M%z')"), R"("02:00+02" "02:00+01")");
  EXPECT_EQ(rows.Json("date_diff('hour', date_trunc('day', t), t)"), "2 3");
}

TEST(TimeFunctions, ReadAndWriteWhatLogsHave) {
  const Sample one;
  EXPECT_EQ(one.Json("strptime('May  1 2024 08:00Z', '%b %e %Y %H:%M%z')"),
            R"("2024-05-01T08:00:00Z")");
  EXPECT_EQ(one.Json("strptime('2024 13 Sun', '%Y %W %a')"), R"("2024-03-31T00:00:00")");
  EXPECT_EQ(one.Json("strptime('1.000000007', '%S.%n')"), R"("1900-01-01T00:00:01.000000007")");
  EXPECT_EQ(one.Json("try_strptime('2024 +10:90', '%Y %z')"), "null");
  EXPECT_EQ(one.Json("strftime(DATE '2024-05-01', '%F|%e')"), R"("2024-05-01| 1")");
  EXPECT_EQ(one.Json("strftime(TIME '18:05', '%-I:%M %p')"), R"("6:05 PM")");
}

TEST(TimeFunctions, ScaleAnIntervalWithoutLosingANanosecond) {
  for (const auto& [scaled, exact] : std::vector<std::pair<std::string, std::string>>{
           {"INTERVAL '9000000000000000002 ns' * 0.5", "4500000000000000001 ns"},
           {"INTERVAL '9000000000000000003 ns' / -3", "-3000000000000000001 ns"},
           {"INTERVAL '9223372036854775807 ns' * 1.0", "9223372036854775807 ns"},
           {"INTERVAL '1 ns' / 0.0009765625", "1024 ns"},
           {"INTERVAL '1 ns' * 1e18", "1000000000000000000 ns"},
           {"INTERVAL '3 us' / 6", "1 us"},
           {"INTERVAL '-3 us' / 6", "-1 us"},
           {"INTERVAL '1 month 1 ms' / 80", "9 hours 13 us"},
           {"INTERVAL '1 month' / 3", "10 days"},
           {"INTERVAL '1 month' * (-1 / 3)", "-10 days"},
           {"INTERVAL '1 month 1 day' * 1.25", "1 month 8 days 18 hours"},
           {"INTERVAL '1 month 1 ns' * 5e-324", "0 days"},
           {"INTERVAL '1 month 1 ns' / 1e308", "0 days"},
           {"INTERVAL '1 day' / 'Infinity'::DOUBLE", "0 days"}}) {
    EXPECT_EQ(Sample().Truth(Concat(scaled, " = INTERVAL '", exact, "'")), "T") << scaled;
  }
  for (const char* scaled :
       {"INTERVAL '1 ns' * 1e19", "INTERVAL '1 ns' / 5e-324", "INTERVAL '1 month' * -3e9",
        "INTERVAL '1 day' * 'Infinity'::DOUBLE"}) {
    EXPECT_TRUE(Sample().Fails(scaled, "overflow")) << scaled;
  }
}

TEST(TimeFunctions, ALengthOfTimeFromNullsIsNoNumber) {
  const Sample rows("n: null", "[{}]");
  for (const char* condition :
       {"(n - n) / 2 > INTERVAL '1 hour'", "now() + to_seconds(n) * 2 > now()",
        "now() - INTERVAL (n) HOUR / 7 < now()", "-(n - n) * 2 = INTERVAL '1 day'"}) {
    EXPECT_EQ(rows.Truth(condition), "N") << condition;
  }
}

TEST(TimeFunctions, EpochIsTheNearestDouble) {
  const Sample rows("t: timestamp[ns]",
                    R"([{"t": 1118000000}, {"t": -1118000000}, {"t": 1738317600857000123}])");
  EXPECT_EQ(rows.Truth("epoch(t) IN (1.118, -1.118, 1738317600.857000123::DOUBLE)"), "TTT");
}

TEST(TimeFunctions, AColumnOfIntervalsMayBeFinerThanTheTimestamp) {
  const Sample rows("t: timestamp[s], ms: int64", R"([{"t": 0, "ms": 1500}])");
  EXPECT_EQ(rows.Json("t + ms * INTERVAL '1 millisecond'"), R"("1970-01-01T00:00:01.500")");
  EXPECT_EQ(rows.Json("t + INTERVAL '1 month' * 0.7"), R"("1970-01-22T00:00:00")");
}

}  // namespace
}  // namespace broadhead
