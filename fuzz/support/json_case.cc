#include "support/json_case.h"

#include <algorithm>

#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/string.h>

#include "broadhead/json/decoder.h"
#include "broadhead/schema_text.h"

namespace broadhead::fuzz {
namespace {

// A fixed size costs its memory in every row, null or not.
constexpr double kMostRowBytes = 4096;

double SlotBytes(const arrow::DataType& type) {
  if (type.id() == arrow::Type::DICTIONARY) {
    return SlotBytes(*static_cast<const arrow::DictionaryType&>(type).value_type());
  }
  double bytes = std::max(type.byte_width(), 1);
  for (const auto& field : type.fields()) bytes += SlotBytes(*field->type());
  if (type.id() != arrow::Type::FIXED_SIZE_LIST) return bytes;
  return bytes * std::max(static_cast<const arrow::FixedSizeListType&>(type).list_size(), 1);
}

std::string_view TakeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

const std::string& PickFrom(const std::vector<std::string>& choices, Random& random) {
  return choices[random.Below(choices.size())];
}

std::vector<std::string> Words(std::string_view text) {
  const auto words = arrow::internal::SplitString(text, ' ');
  return {words.begin(), words.end()};
}

std::string RandomValue(Random& random) {
  static const auto kEdges = Words(
      R"(null true false 0 -0 -0.0 127 128 -129 255 32768 65504 65520 2147483648 4294967296 )"
      R"(9007199254740993 9223372036854775807 -9223372036854775808 18446744073709551615 )"
      R"(99999999999999999999999999999999999999 1e38 3.4028236e38 1.7976931348623159e308 5e-324 )"
      R"(1e-400 0e99999999999999999999 6.3e1 100e-2 0.00000000000000000000001e23 12345678 )"
      R"(1234567890123456 1.2345678 NaN -Infinity "NaN" "true" "63" "-1.50" "N/A" "" "QUJD" "QQ==" )"
      R"("_-8" "00ff41" "\u0000" "\ud800" "\udc00\ud800" "\u0061" "\/\b\f" "2024-02-29" )"
      R"("0000-01-01T00:00:00Z" "9999-12-31T23:59:59.999999999-23:59" "2262-04-11T23:47:16.854775807" )"
      R"("1677-09-21T00:12:43.145224192" "2025-03-30T02:30:00" "2025-10-26T02:30+0100" "23:59:59.5" )"
      R"("08:09" "P1W2DT3H4M5.5S" "-PT90M" [] {} [[]] [1,2] [null] [["a",1]] [{"key":"a","value":1}] )"
      R"({"a":1,"a":2} {"1":1,"1.0":2} {"a":{"b":[]}})");
  return random.OneIn(4) ? random.Value(*random.RowType(1)->field(0)->type())
                         : PickFrom(kEdges, random);
}

/// Puts `word` in place of the first string, number or name that follows one of `marks`.
void ReplaceAfter(std::string& text, const char* marks, const std::string& word, Random& random) {
  const size_t mark = text.find_first_of(marks, random.Below(text.size() + 1));
  if (mark == std::string::npos) return;
  const size_t begin = std::min(text.find_first_not_of(' ', mark + 1), text.size());
  const size_t end = text[begin] == '"' ? text.find('"', begin + 1) + 1
                                        : text.find_first_of(",:<>[]{}( \n", begin);
  const bool opens = end < text.size() && std::string_view("<[{(").find(text[end]) != text.npos;
  if (end >= begin && !opens) text.replace(begin, end - begin, word);
}

void ToggleWord(std::string& words, const std::string& word) {
  if (const size_t place = words.find(word); place != std::string::npos) {
    words.erase(place, word.size() + 1);
  } else {
    words.insert(0, word + " ");
  }
}

}  // namespace

JsonCase::JsonCase(std::string_view input)
    : words(TakeLine(input)), schema_text(TakeLine(input)), text(input) {}

json::Options JsonCase::Options() const {
  json::Options options;
  if (Says("records")) options.framing = json::Framing::kRecords;
  if (Says("array")) options.framing = json::Framing::kArray;
  if (Says("envelope")) options.records_path = {"data", "items"};
  if (Says("values")) options.row_shape = json::RowShape::kValue;
  if (Says("replace")) options.invalid_text = json::InvalidText::kReplace;
  if (Says("blanks")) options.null_values = {"N/A", ""};
  if (Says("hex")) options.binary = json::BinaryEncoding::kHex;
  if (Says("known")) options.unknown_keys = json::UnknownKeys::kError;
  if (Says("skip")) options.on_bad_row = json::OnBadRow::kSkip;
  if (Says("null")) options.on_bad_row = json::OnBadRow::kNull;
  if (Says("mixed")) options.mixed = json::MixedType::kString;
  if (Says("shallow")) options.max_depth = 3;
  if (Says("short")) options.max_record_bytes = 48;
  if (Says("narrow")) options.max_columns = 3;
  options.strict = Says("strict");
  options.conversions = !Says("exact");
  options.infer_timestamps = !Says("timeless");
  return options;
}

std::shared_ptr<arrow::Schema> JsonCase::Schema() const {
  auto schema = ParseSchema(schema_text).ValueOr(nullptr);
  if (schema == nullptr || SlotBytes(arrow::StructType(schema->fields())) > kMostRowBytes) {
    return nullptr;
  }
  const arrow::Status taken = json::Decoder::Make(schema, Options()).status();
  if (taken.ok()) return schema;
  ExpectUsageError(taken);
  return nullptr;
}

std::string RandomType(Random& random, int depth) {
  static const auto kLeaves = Words(
      "null bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 halffloat float double "
      "decimal32(9,2) decimal64(18,-3) decimal128(38,0) decimal128(5,7) decimal256(76,38) string "
      "large_string string_view binary large_binary binary_view fixed_size_binary[3] date32 date64 "
      "time32[s] time32[ms] time64[us] time64[ns] timestamp[s] timestamp[ms,tz=+05:30] "
      "timestamp[us,tz=Europe/Oslo] timestamp[ns,tz=UTC] duration[s] duration[ns] json "
      "json<string_view>");
  static const auto kNestings = Words(
      "list<T> list<T> large_list<T> list_view<T> large_list_view<T> fixed_size_list<T>[2] "
      "struct<a:T> struct<a:T,b:T> map<string,T> map<T,T> dictionary<values=T,indices=int32> "
      "run_end_encoded<run_ends:int32,values:T>");
  if (depth == 0 || !random.OneIn(3)) return PickFrom(kLeaves, random);
  std::string type;
  for (const char c : PickFrom(kNestings, random)) {
    type += c == 'T' ? RandomType(random, depth - 1) : std::string(1, c);
  }
  return type;
}

std::string MutateJsonCase(const std::string& input, Random& random,
                           const std::vector<std::string>& more_words) {
  static const auto kWords = Words(
      "records array envelope values replace blanks hex known skip null mixed shallow short narrow "
      "strict exact timeless");
  const JsonCase old(input);
  std::string words(old.words);
  std::string schema(old.schema_text);
  std::string text(old.text);
  random.noise = 20;
  random.spacing = random.Below(3);
  const int choice = random.Below(20);
  if (choice == 0) {
    const auto row = random.RowType(random.Below(3));
    schema = Ok(FormatSchema(arrow::Schema(row->fields())));
    std::erase(schema, '\n');
    text.clear();
    for (int rows = 1 + random.Below(4); rows > 0; --rows) text += random.Value(*row) + '\n';
  } else if (choice < 4) {
    const bool is_own = !more_words.empty() && random.OneIn(2);
    ToggleWord(words, PickFrom(is_own ? more_words : kWords, random));
  } else if (choice < 8) {
    const std::string type = RandomType(random, 2);
    ReplaceAfter(schema, ":<", type + (random.OneIn(8) ? " not null" : ""), random);
  } else if (choice < 10) {
    // The direct path learns from one record what to expect of the next.
    text.insert(0, std::string(LinesOf(text)[random.Below(LinesOf(text).size())]) + '\n');
  } else if (choice < 12) {
    text = random.Mutate(text);
  } else {
    ReplaceAfter(text, random.OneIn(4) ? "[,\n" : ":", RandomValue(random), random);
  }
  return words + '\n' + schema + '\n' + text;
}

std::vector<std::string_view> LinesOf(std::string_view text) {
  return arrow::internal::SplitString(text, '\n');
}

bool CanCompareBatches(const arrow::Schema& schema) {
  return !HasType(arrow::StructType(schema.fields()), [](const arrow::DataType& type) {
    if (type.id() != arrow::Type::DICTIONARY) return false;
    const arrow::DataType& values = *static_cast<const arrow::DictionaryType&>(type).value_type();
    return type.bit_width() == 8 || values.id() == arrow::Type::HALF_FLOAT ||
           !(arrow::is_primitive(values.id()) || arrow::is_base_binary_like(values.id()));
  });
}

bool HasType(const arrow::DataType& type, bool (*matches)(const arrow::DataType&)) {
  if (matches(type)) return true;
  if (type.id() == arrow::Type::DICTIONARY) {
    return HasType(*static_cast<const arrow::DictionaryType&>(type).value_type(), matches);
  }
  return std::ranges::any_of(type.fields(),
                             [&](const auto& field) { return HasType(*field->type(), matches); });
}

}  // namespace broadhead::fuzz
