#include "fs/input/partition.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <utility>

#include <arrow/array/array_binary.h>
#include <arrow/array/util.h>
#include <arrow/record_batch.h>
#include <arrow/scalar.h>
#include <arrow/type.h>
#include <arrow/util/uri.h>

#include "broadhead/error.h"
#include "broadhead/json/decoder.h"
#include "broadhead/json/writer.h"
#include "broadhead/text.h"
#include "fs/input/file_names.h"
#include "json/value_column.h"

namespace broadhead::fs {
namespace {

using ArrayResult = arrow::Result<std::shared_ptr<arrow::Array>>;

std::string FolderName(const PartitionValue& folder) {
  return Printable(folder.key + "=" + folder.value.value_or(std::string(kNullMarker)));
}

std::optional<int64_t> AsPrintedInteger(std::string_view text) {
  int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return std::to_string(number) == text ? std::optional(number) : std::nullopt;
}

/// "07" gives "7", and "00.5" gives "0.5".
std::string WithoutLeadingZeros(std::string text) {
  const size_t first = text.starts_with('-') ? 1 : 0;
  const size_t end = std::min(text.find_first_not_of("0123456789", first), text.size());
  if (end == first) return text;
  return text.erase(first, std::min(text.find_first_not_of('0', first), end - 1) - first);
}

/// Converts `values` as their JSON would be. The message of a failure is only its reason.
ArrayResult ConvertAsJson(const std::shared_ptr<arrow::Array>& values, const arrow::Field& field,
                          arrow::MemoryPool* pool) {
  if (values->type()->Equals(field.type()) && (field.nullable() || values->null_count() == 0)) {
    return values;
  }
  ARROW_ASSIGN_OR_RAISE(const auto texts, json::ToJson(*values, {}, pool));
  json::Options options;
  options.framing = json::Framing::kRecords;
  options.row_shape = json::RowShape::kValue;
  const auto schema = arrow::schema({field.WithName(std::string(json::kValueColumn))});
  ARROW_ASSIGN_OR_RAISE(const auto decoder, json::Decoder::Make(schema, options, pool));
  for (int64_t i = 0; i < texts->length(); ++i) {
    const arrow::Status status = decoder->FeedMessage(texts->GetView(i));
    if (const DataError* error = FindDataError(status))
      return arrow::Status::Invalid(error->reason);
    ARROW_RETURN_NOT_OK(status);
  }
  ARROW_ASSIGN_OR_RAISE(const json::Batch batch, decoder->Flush());
  return batch.rows->column(0);
}

/// Whether `value`, an array of one, equals the folder's value once both have the type of `field`.
arrow::Result<bool> AgreesAs(const std::shared_ptr<arrow::Array>& value,
                             const PartitionValue& folder, const arrow::Field& field,
                             arrow::MemoryPool* pool) {
  const ArrayResult found = ConvertValues(value, field, pool);
  const ArrayResult expected = ValueAs(folder, field, pool);
  for (const arrow::Status& status : {found.status(), expected.status()}) {
    if (status.IsOutOfMemory()) return status;
  }
  return found.ok() && expected.ok() && (*found)->Equals(**expected);
}

/// `text` is the JSON of `value`, an array of one.
arrow::Result<bool> Agrees(const std::shared_ptr<arrow::Array>& value, std::string_view text,
                           const PartitionValue& folder, const arrow::Field& field,
                           arrow::MemoryPool* pool) {
  if (!folder.value) return false;
  if (text == WithoutLeadingZeros(*folder.value) || text == '"' + *folder.value + '"') return true;
  ARROW_ASSIGN_OR_RAISE(const bool as_column, AgreesAs(value, folder, field, pool));
  if (as_column) return true;
  return AgreesAs(value, folder, *arrow::field(field.name(), value->type()), pool);
}

}  // namespace

arrow::Result<Partition> ParsePartition(std::string_view path, const std::string& name) {
  Partition partition;
  const std::string folders = FolderOf(path);
  for (const std::string_view folder : NamesIn(folders)) {
    if (!IsPartitionName(folder)) continue;
    const size_t equals = folder.find('=');
    const std::string key = arrow::util::UriUnescape(folder.substr(0, equals));
    const std::string text = arrow::util::UriUnescape(folder.substr(equals + 1));
    const PartitionValue value = {key, text == kNullMarker ? std::nullopt : std::optional(text)};
    const PartitionValue* earlier = FindValue(partition, key);
    const char* fault = nullptr;
    if (!arrow::StringScalar(std::string(key).append("=").append(text)).ValidateFull().ok())
      fault = " is not UTF-8";
    if (earlier != nullptr && *earlier != value) fault = " gives its key a second value";
    if (fault != nullptr) {
      return arrow::Status::Invalid("cannot read ", Printable(name), ": the folder ",
                                    FolderName(value), fault,
                                    ". Rename it, or name it as the input");
    }
    if (earlier == nullptr) partition.push_back(value);
  }
  return partition;
}

const PartitionValue* FindValue(const Partition& partition, std::string_view key) {
  const auto found = std::ranges::find(partition, key, &PartitionValue::key);
  return found != partition.end() ? &*found : nullptr;
}

arrow::FieldVector InferPartitionFields(std::span<const Partition> partitions) {
  arrow::FieldVector fields;
  for (const Partition& partition : partitions) {
    for (const auto& [key, value] : partition) {
      auto field = std::ranges::find(fields, key, &arrow::Field::name);
      if (field == fields.end()) field = fields.insert(field, arrow::field(key, arrow::int64()));
      if (value && (*field)->type()->id() == arrow::Type::INT64 && !AsPrintedInteger(*value)) {
        *field = arrow::field(key, arrow::utf8());
      }
    }
  }
  return fields;
}

ArrayResult ValueAs(const PartitionValue& folder, const arrow::Field& field,
                    arrow::MemoryPool* pool) {
  std::shared_ptr<arrow::Scalar> value = arrow::MakeNullScalar(arrow::utf8());
  if (folder.value) {
    const bool is_int64 = field.type()->id() == arrow::Type::INT64;
    const auto integer = is_int64 ? AsPrintedInteger(*folder.value) : std::nullopt;
    value = integer ? arrow::MakeScalar(*integer) : arrow::MakeScalar(*folder.value);
  }
  ARROW_ASSIGN_OR_RAISE(const auto one, arrow::MakeArrayFromScalar(*value, 1, pool));
  ArrayResult converted = ConvertAsJson(one, field, pool);
  if (!converted.status().IsInvalid()) return converted;
  return converted.status().WithMessage("the folder ", FolderName(folder),
                                        " does not fit the schema: ", converted.status().message());
}

ArrayResult ConvertValues(const std::shared_ptr<arrow::Array>& values, const arrow::Field& field,
                          arrow::MemoryPool* pool) {
  if (field.type()->id() == arrow::Type::INT64 && values->type_id() != arrow::Type::INT64) {
    ARROW_ASSIGN_OR_RAISE(const auto texts, json::ToJson(*values, {}, pool));
    for (int64_t i = 0; i < texts->length(); ++i) {
      const std::string_view text = texts->GetView(i);
      if (text.starts_with('"') && !AsPrintedInteger(text.substr(1, text.size() - 2))) {
        return arrow::Status::Invalid("a string is no integer as it would be printed");
      }
    }
  }
  return ConvertAsJson(values, field, pool);
}

arrow::Status CheckAgreement(const arrow::Array& values, const PartitionValue& folder,
                             const arrow::Field& field, arrow::MemoryPool* pool) {
  const int64_t rows = values.length();
  if (values.null_count() == rows) return arrow::Status::OK();
  const bool is_constant = values.RangeEquals(values, 1, rows, 0);
  ARROW_ASSIGN_OR_RAISE(const auto texts,
                        json::ToJson(*values.Slice(0, is_constant ? 1 : rows), {}, pool));
  std::vector<std::string_view> agreeing = {"null"};
  for (int64_t i = 0; i < texts->length(); ++i) {
    const std::string_view text = texts->GetView(i);
    if (std::ranges::count(agreeing, text) > 0) continue;
    ARROW_ASSIGN_OR_RAISE(const bool agrees, Agrees(values.Slice(i, 1), text, folder, field, pool));
    if (!agrees) {
      constexpr size_t kMostShown = 60;
      return arrow::Status::Invalid("a row has ", Printable(text.substr(0, kMostShown)), " for ",
                                    Printable(folder.key), ", but lies in the folder ",
                                    FolderName(folder));
    }
    // Only a few spellings are worth remembering.
    constexpr size_t kMostSpellings = 8;
    if (agreeing.size() < kMostSpellings) agreeing.push_back(text);
  }
  return arrow::Status::OK();
}

}  // namespace broadhead::fs
