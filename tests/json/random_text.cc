#include "json/random_text.h"

#include <algorithm>
#include <vector>

#include <arrow/extension/json.h>
#include <arrow/type.h>

namespace broadhead::test {

RandomText::Type RandomText::RowType(int depth) {
  const std::vector<std::string> names = {"a", "ab", "é", std::string(20, 'k'),
                                          std::string(60, 'k')};
  arrow::FieldVector fields;
  for (const std::string& name : names) {
    if (!fields.empty() && OneIn(3)) continue;
    const Type type = AnyType(depth - 1);
    fields.push_back(arrow::field(name, type, /*nullable=*/!OneIn(noise)));
  }
  return arrow::struct_(fields);
}

RandomText::Type RandomText::AnyType(int depth) {
  if (depth > 0 && OneIn(2)) {
    switch (Below(6)) {
      case 0:
        return arrow::map(arrow::utf8(), AnyType(depth - 1));
      case 1:
        return arrow::fixed_size_list(AnyType(depth - 1), 2);
      case 2:
      case 3:
        return arrow::list(AnyType(depth - 1));
      default:
        return RowType(depth);
    }
  }
  static const std::vector<Type> kLeaves = {arrow::boolean(),
                                            arrow::int16(),
                                            arrow::int64(),
                                            arrow::float32(),
                                            arrow::float64(),
                                            arrow::decimal128(38, 19),
                                            arrow::utf8(),
                                            arrow::utf8(),
                                            arrow::extension::json(),
                                            arrow::timestamp(arrow::TimeUnit::NANO, "UTC")};
  return kLeaves[Below(kLeaves.size())];
}

std::string RandomText::Space() {
  if (spacing == 0 || !OneIn(4)) return "";
  return spacing == 1 ? Pick({" ", " ", " \t "}) : Pick({" ", "\n", "\n    ", "\r\n", "\r"});
}

std::string RandomText::Digits(int most) {
  std::string digits = std::to_string(1 + Below(9));
  for (int more = Below(most); more > 0; --more) digits += static_cast<char>('0' + Below(10));
  return digits;
}

std::string RandomText::String() {
  std::string text = "\"";
  for (int pieces = Below(OneIn(8) ? 30 : 4); pieces > 0; --pieces) {
    text += Pick({"a", "some more text", "{[,:", "é", "語", "🏹", "\\n", "\\\"", "\\\\", "\\u00e9",
                  "\\ud83c\\udff9"});
  }
  return text + '"';
}

std::string RandomText::Members(const arrow::DataType& type) {
  arrow::FieldVector fields = type.fields();
  if (OneIn(4)) std::ranges::rotate(fields, fields.begin() + Below(fields.size()));
  if (OneIn(noise)) fields.push_back(fields[0]);
  if (OneIn(noise)) fields.push_back(arrow::field("other", AnyType(2)));
  std::string text;
  for (const auto& field : fields) {
    if (OneIn(8)) continue;
    for (const std::string& part : {Space(), '"' + field->name() + '"', Space(), std::string(":"),
                                    Space(), Value(*field->type()), Space(), std::string(",")}) {
      text += part;
    }
  }
  return text;
}

// Braces fix the order of evaluation, so that a seed gives the same text under any compiler.
std::string RandomText::Value(const arrow::DataType& type) {
  const auto join = [](std::initializer_list<std::string> parts) {
    std::string text;
    for (const std::string& part : parts) text += part;
    return text;
  };
  const auto enclose = [&](const char* open, std::string parts, const char* close) {
    if (!parts.empty()) parts.pop_back();
    return open + parts + Space() + close;
  };
  if (OneIn(10)) return "null";
  if (OneIn(noise)) {
    if (OneIn(2)) return Value(*AnyType(1));
    return Pick({"{}", "[]", "NaN", "-0", "\"12\"", "\"-\"", "1e999", "9007199254740993",
                 "18446744073709551615", "1234567890123456789012345678901234567891",
                 "\"2029-11-05T08:09:10\"", "\"9999-11-05T08:09:10Z\""});
  }
  std::string parts;
  switch (type.id()) {
    case arrow::Type::BOOL:
      return Pick({"true", "false"});
    case arrow::Type::INT16:
    case arrow::Type::INT64:
      return join({Pick({"", "", "-"}), Digits(type.byte_width() == 2 ? 4 : 18)});
    case arrow::Type::FLOAT:
    case arrow::Type::DOUBLE:
    case arrow::Type::DECIMAL128:
      return join({Pick({"", "-"}), OneIn(3) ? "0" : Digits(9), OneIn(4) ? "" : "." + Digits(17),
                   Pick({"", "", "", "e2", "E-2"})});
    case arrow::Type::TIMESTAMP:
      return join({"\"2029-11-0", Digits(1), "T08:09:1", Digits(1), OneIn(2) ? "" : "." + Digits(9),
                   Pick({"Z", "Z", "+01:00"}), "\""});
    case arrow::Type::STRING:
      return String();
    case arrow::Type::STRUCT:
      return enclose("{", Members(type), "}");
    case arrow::Type::MAP:
      for (int i = Below(4); i > 0; --i) {
        parts += join({Space(), "\"", std::to_string(OneIn(noise) ? 1 : i), "\":", Space(),
                       Value(*type.field(0)->type()->field(1)->type()), ","});
      }
      return enclose("{", parts, "}");
    case arrow::Type::LIST:
    case arrow::Type::FIXED_SIZE_LIST:
      for (int i = type.id() == arrow::Type::LIST || OneIn(noise) ? Below(4) : 2; i > 0; --i) {
        parts += join({Space(), Value(*type.field(0)->type()), Space(), ","});
      }
      return enclose("[", parts, "]");
    default:
      return Value(*AnyType(1));
  }
}

std::string RandomText::Mutate(std::string text) {
  for (int edits = 1 + Below(2); edits > 0; --edits) {
    const int place = Below(text.size() + 1);
    const size_t dropped = OneIn(10) ? std::string::npos : Below(3);
    text.replace(place, dropped, Pick({"",   "",     "\"",   "\\",   "{",       "}",   "[", "]",
                                       ",",  ":",    " ",    "0",    "-",       ".",   "e", "x",
                                       "\t", "\x01", "\x80", "\xE2", "\\ud800", "null"}));
  }
  return text;
}

}  // namespace broadhead::test
