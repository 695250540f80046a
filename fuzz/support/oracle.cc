#include "support/oracle.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>
#include <string>

#include <arrow/array.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <arrow/type_traits.h>
#include <simdjson.h>

#include "broadhead/json/tape.h"
#include "support/fuzzer.h"

namespace broadhead::fuzz {
namespace {

using Element = simdjson::dom::element;
using json::TokenKind;

/// The result lasts as long as `parser`, until its next use.
std::optional<Element> Parse(simdjson::dom::parser& parser, std::string_view text) {
  Element root;
  if (parser.parse(simdjson::padded_string(text)).get(root) != simdjson::SUCCESS) return {};
  return root;
}

/// Keeps two digits of each run outside strings, and so the grammar of numbers but not their size.
std::string WithSmallNumbers(std::string_view text) {
  std::string small;
  bool in_string = false;
  int digits = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    digits = !in_string && text[i] >= '0' && text[i] <= '9' ? digits + 1 : 0;
    if (digits <= 2) small += text[i];
    if (text[i] == '"') in_string = !in_string;
    if (in_string && text[i] == '\\' && i + 1 < text.size()) small += text[++i];
  }
  return small;
}

/// Returns the token that follows those of `element`.
const json::Token* ExpectTokens(const json::Tape& tape, const json::Token* token, Element element) {
  const json::Token* next = token + 1;
  TokenKind kind = TokenKind::kNull;
  if (element.is_array()) {
    kind = TokenKind::kArray;
    for (const Element item : simdjson::dom::array(element)) next = ExpectTokens(tape, next, item);
  } else if (element.is_object()) {
    kind = TokenKind::kObject;
    for (const auto [key, value] : simdjson::dom::object(element)) {
      EXPECT_EQ(tape.Unescape(*next), key);
      next = ExpectTokens(tape, next + 1, value);
    }
  } else if (element.is_string()) {
    kind = TokenKind::kString;
    EXPECT_EQ(tape.Unescape(*token), std::string_view(element));
  } else if (element.is_bool()) {
    kind = static_cast<bool>(element) ? TokenKind::kTrue : TokenKind::kFalse;
  } else if (element.is_number()) {
    kind = element.is_int64() || element.is_uint64() ? TokenKind::kInteger : TokenKind::kFraction;
  }
  EXPECT_EQ(token->kind, kind);
  EXPECT_EQ(token->extent, next - token);
  return next;
}

std::map<std::string_view, Element> LastOfEachKey(Element object) {
  std::map<std::string_view, Element> members;
  for (const auto [key, value] : simdjson::dom::object(object)) members[key] = value;
  return members;
}

void ExpectValue(const arrow::Scalar& scalar, Element element);

void ExpectSourceText(const arrow::Scalar& scalar, Element element) {
  simdjson::dom::parser parser;
  const auto again = Parse(parser, static_cast<const arrow::BaseBinaryScalar&>(scalar).view());
  ASSERT_TRUE(again.has_value());
  EXPECT_EQ(simdjson::minify(*again), simdjson::minify(element));
}

void ExpectStruct(const arrow::StructScalar& scalar, Element element) {
  if (element.is_array()) {
    const simdjson::dom::array items(element);
    ASSERT_EQ(items.size(), scalar.value.size());
    for (size_t i = 0; i < items.size(); ++i) ExpectValue(*scalar.value[i], items.at(i));
    return;
  }
  const auto members = LastOfEachKey(element);
  for (int i = 0; i < scalar.type->num_fields(); ++i) {
    if (const auto member = members.find(scalar.type->field(i)->name()); member != members.end()) {
      ExpectValue(*scalar.value[i], member->second);
    } else {
      EXPECT_FALSE(scalar.value[i]->is_valid);
    }
  }
}

void ExpectList(const arrow::Array& items, Element element) {
  if (element.is_array()) {
    const simdjson::dom::array expected(element);
    ASSERT_EQ(items.length(), expected.size());
    int64_t i = 0;
    for (const Element item : expected) ExpectValue(*Ok(items.GetScalar(i++)), item);
    return;
  }
  const auto members = LastOfEachKey(element);
  const auto& entries = static_cast<const arrow::StructArray&>(items);
  ASSERT_EQ(entries.length(), members.size());
  if (entries.field(0)->type_id() != arrow::Type::STRING) return;
  for (int64_t i = 0; i < entries.length(); ++i) {
    const auto key = static_cast<const arrow::StringArray&>(*entries.field(0)).GetView(i);
    ExpectValue(*Ok(entries.field(1)->GetScalar(i)), members.at(key));
  }
}

void ExpectNumber(const arrow::Scalar& scalar, Element element) {
  const arrow::Type::type id = scalar.type->id();
  const double number = element;
  if (id == arrow::Type::DOUBLE) {
    EXPECT_EQ(static_cast<const arrow::DoubleScalar&>(scalar).value, number);
  } else if (id == arrow::Type::FLOAT) {
    // By way of a double it is rounded twice, which can move it by one step.
    EXPECT_FLOAT_EQ(static_cast<const arrow::FloatScalar&>(scalar).value,
                    static_cast<float>(number));
  } else if (arrow::is_integer(id) && (element.is_int64() || element.is_uint64())) {
    EXPECT_EQ(scalar.ToString(), simdjson::minify(element));
  } else if (arrow::is_integer(id) || arrow::is_decimal(id)) {
    EXPECT_EQ(std::strtod(scalar.ToString().c_str(), nullptr), number);
  }
}

void ExpectTime(const arrow::Scalar& scalar, std::string_view text) {
  if (scalar.type->id() == arrow::Type::TIMESTAMP) {
    const std::string& zone = static_cast<const arrow::TimestampType&>(*scalar.type).timezone();
    if (!zone.empty() && zone != "UTC") return;
  }
  if (const auto expected = arrow::Scalar::Parse(scalar.type, text); expected.ok()) {
    EXPECT_TRUE(scalar.Equals(**expected)) << text << " became " << scalar.ToString();
  }
}

void ExpectValue(const arrow::Scalar& scalar, Element element) {
  ASSERT_EQ(scalar.is_valid, !element.is_null()) << element;
  if (!scalar.is_valid) return;
  const arrow::Type::type id = scalar.type->id();
  if (id == arrow::Type::DICTIONARY) {
    ExpectValue(*Ok(static_cast<const arrow::DictionaryScalar&>(scalar).GetEncodedValue()),
                element);
  } else if (id == arrow::Type::RUN_END_ENCODED) {
    ExpectValue(*static_cast<const arrow::RunEndEncodedScalar&>(scalar).value, element);
  } else if (id == arrow::Type::EXTENSION) {
    ExpectSourceText(*static_cast<const arrow::ExtensionScalar&>(scalar).value, element);
  } else if (id == arrow::Type::STRUCT) {
    ExpectStruct(static_cast<const arrow::StructScalar&>(scalar), element);
  } else if (arrow::is_nested(id)) {
    ExpectList(*static_cast<const arrow::BaseListScalar&>(scalar).value, element);
  } else if (arrow::is_string(id) || id == arrow::Type::STRING_VIEW) {
    if (!element.is_string()) return ExpectSourceText(scalar, element);
    EXPECT_EQ(static_cast<const arrow::BaseBinaryScalar&>(scalar).view(),
              std::string_view(element));
  } else if (element.is_number()) {
    ExpectNumber(scalar, element);
  } else if (!element.is_string()) {
    EXPECT_EQ(scalar.ToString(), simdjson::minify(element));
  } else if (arrow::is_temporal(id)) {
    ExpectTime(scalar, element);
  }
}

const char* TypeName(Element element) {
  if (element.is_array()) return "array";
  if (element.is_object()) return "object";
  if (element.is_string()) return "string";
  if (element.is_bool()) return "boolean";
  if (element.is_null()) return "null";
  return element.is_int64() || element.is_uint64() ? "integer" : "float";
}

void CountChildren(Element element, ValueCounts& counts) {
  const auto count = [&](Element child) {
    ++counts[TypeName(child)];
    CountChildren(child, counts);
  };
  if (element.is_array()) {
    for (const Element item : simdjson::dom::array(element)) count(item);
  } else if (element.is_object()) {
    for (const auto& [key, value] : LastOfEachKey(element)) count(value);
  }
}

}  // namespace

bool IsJson(std::string_view text) {
  static simdjson::dom::parser parser;
  return Parse(parser, text).has_value() || Parse(parser, WithSmallNumbers(text)).has_value();
}

void ExpectSameTokens(std::string_view text) {
  static simdjson::dom::parser parser;
  const auto root = Parse(parser, text);
  if (!root.has_value()) return;
  json::Options options;
  options.framing = json::Framing::kRecords;
  const json::Tape tape = Ok(json::Tape::Parse(text, options));
  ExpectTokens(tape, tape.tokens().data(), *root);
}

void ExpectRowOf(std::string_view record, const arrow::RecordBatch& rows, int64_t row,
                 json::RowShape shape) {
  static simdjson::dom::parser parser;
  const auto root = Parse(parser, record);
  if (!root.has_value()) return;
  const auto values = shape == json::RowShape::kValue ? rows.column(0) : Ok(rows.ToStructArray());
  ExpectValue(*Ok(values->GetScalar(row)), *root);
}

bool CountValuesWithin(std::string_view record, ValueCounts& counts) {
  static simdjson::dom::parser parser;
  const auto root = Parse(parser, record);
  if (root.has_value()) CountChildren(*root, counts);
  return root.has_value();
}

}  // namespace broadhead::fuzz
