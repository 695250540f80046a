// JSON that takes every kind of column, and each of the decoder's ways with a value.

#pragma once

#include <string>
#include <string_view>

#include "broadhead/json/options.h"

namespace broadhead::test {

inline constexpr std::string_view kSampleSchema =
    "n: int64, x: double, s: string, l: list<list<bool>>, m: map<string, int8>, j: json, "
    "t: timestamp[us], d: decimal128(10, 2), b: binary, o: struct<a: string_view, b: float>, "
    "e: dictionary<values=string, indices=int8>";

/// Five lines a time. One is not JSON, and the others fit kSampleSchema.
inline std::string SampleText(int times) {
  std::string text;
  for (int i = 0; i < times; ++i) {
    text +=
        R"({"n":)" + std::to_string(i * 1'234'567) + R"(,"x":-12.5e-3,"s":")" +
        std::string(i % 70, 'a') +
        R"(","l":[[true,null],[]],"m":{"k\t":1},"j":[NaN,{}]})"
        "\n"
        R"({"t":"2030-01-02T03:04:05.678Z","d":"1.25","b":"Ym93","e":"x","s":"é\u00e9\n"})"
        "\n"
        R"({ "o": {"a": "long enough to leave a view", "b": 1, "c": [{"z": 0}]}, "n": 1, "n": 2 })"
        "\n"
        "{\"s\": oops}\n"
        "{\"j\":7}\n";
  }
  return text;
}

inline json::Options Skipping(int64_t batch_rows = 1000) {
  json::Options options;
  options.on_bad_row = json::OnBadRow::kSkip;
  options.batch_rows = batch_rows;
  return options;
}

}  // namespace broadhead::test
