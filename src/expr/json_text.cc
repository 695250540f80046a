#include "expr/json_text.h"

#include <limits>

#include <arrow/array/array_binary.h>
#include <arrow/array/array_nested.h>
#include <arrow/array/concatenate.h>
#include <arrow/array/util.h>
#include <arrow/buffer_builder.h>
#include <arrow/extension/json.h>
#include <arrow/table.h>

#include "broadhead/json/decoder.h"
#include "expr/arrow_compute.h"

namespace broadhead::expr {
namespace {

constexpr std::string_view kWhitespace = " \t\r\n";

/// Decodes the rows that hold a value of `kind` into `type`, and makes the others null.
arrow::Result<std::shared_ptr<arrow::Array>> DecodeKind(const arrow::Array& array, JsonKind kind,
                                                        const TypePtr& type,
                                                        arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(const arrow::Datum cast, Cast(array, arrow::large_utf8(), pool));
  const arrow::LargeStringArray texts(cast.array());
  arrow::BufferBuilder records(pool);
  bool any = false;
  for (int64_t row = 0; row < texts.length(); ++row) {
    const std::string_view text = texts.IsValid(row) ? TrimJson(texts.GetView(row)) : "null";
    const bool wanted = KindOfJson(text) == kind;
    ARROW_RETURN_NOT_OK(records.Append(R"({"v":)"));
    ARROW_RETURN_NOT_OK(records.Append(wanted ? text : "null"));
    ARROW_RETURN_NOT_OK(records.Append("}\n"));
    any = any || wanted;
  }
  if (!any) return arrow::MakeArrayOfNull(type, texts.length(), pool);

  json::Options options;
  options.source = "JSON text";
  // The text has passed the limits of whoever read it, and here lies one level deeper.
  options.max_depth = std::numeric_limits<int32_t>::max() - 1;
  const std::string_view bytes(records.data_as<char>(), records.length());
  ARROW_ASSIGN_OR_RAISE(
      const auto table,
      json::Decode(bytes, arrow::schema({arrow::field("v", type)}), options, pool));
  if (table->num_rows() != texts.length()) {
    return arrow::Status::Invalid("a row of JSON text holds more than one value");
  }
  const arrow::ArrayVector& chunks = table->column(0)->chunks();
  return chunks.size() == 1 ? chunks[0] : arrow::Concatenate(chunks, pool);
}

}  // namespace

bool IsJson(const arrow::DataType& type) {
  return type.id() == arrow::Type::EXTENSION &&
         static_cast<const arrow::ExtensionType&>(type).extension_name() == "arrow.json";
}

std::string_view TrimJson(std::string_view text) {
  const size_t begin = text.find_first_not_of(kWhitespace);
  if (begin == std::string_view::npos) return {};
  return text.substr(begin, text.find_last_not_of(kWhitespace) + 1 - begin);
}

JsonKind KindOfJson(std::string_view text) {
  switch (text.empty() ? 'n' : text.front()) {
    case 'n':
      return JsonKind::kNull;
    case 't':
    case 'f':
      return JsonKind::kBool;
    case '"':
      return JsonKind::kString;
    case '[':
      return JsonKind::kArray;
    case '{':
      return JsonKind::kObject;
    default:
      return JsonKind::kNumber;
  }
}

arrow::Result<std::shared_ptr<arrow::LargeStringArray>> JsonStrings(const arrow::Array& texts,
                                                                    arrow::MemoryPool* pool) {
  ARROW_ASSIGN_OR_RAISE(auto strings, DecodeKind(texts, JsonKind::kString, arrow::utf8(), pool));
  ARROW_ASSIGN_OR_RAISE(const arrow::Datum large, Cast(strings, arrow::large_utf8(), pool));
  return std::make_shared<arrow::LargeStringArray>(large.array());
}

arrow::Result<std::shared_ptr<arrow::Array>> JsonElements(const arrow::Array& texts,
                                                          arrow::MemoryPool* pool) {
  return DecodeKind(texts, JsonKind::kArray, arrow::list(arrow::extension::json()), pool);
}

arrow::Result<std::shared_ptr<arrow::Array>> JsonMember(const arrow::Array& texts,
                                                        const std::string& key,
                                                        arrow::MemoryPool* pool) {
  const TypePtr type = arrow::struct_({arrow::field(key, arrow::extension::json())});
  ARROW_ASSIGN_OR_RAISE(const auto objects, DecodeKind(texts, JsonKind::kObject, type, pool));
  return static_cast<const arrow::StructArray&>(*objects).GetFlattenedField(0, pool);
}

}  // namespace broadhead::expr
