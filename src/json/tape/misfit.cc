#include "json/tape/misfit.h"

#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "base/options.h"
#include "broadhead/text.h"
#include "json/columns/layouts.h"
#include "json/scan/syntax_error.h"

namespace broadhead::json {
namespace {

std::string Expected(const Column& column) {
  const arrow::DataType& type = *column.field().type();
  switch (column.kind()) {
    case Column::Kind::kStruct:
    case Column::Kind::kMap:
      return "an object";
    case Column::Kind::kList:
      if (type.id() != arrow::Type::FIXED_SIZE_LIST) return "an array";
      return "an array of length " +
             std::to_string(static_cast<const arrow::FixedSizeListType&>(type).list_size());
    default:
      return Printable(type.ToString());
  }
}

std::string Found(const Record& record, const Token& token) {
  if (token.kind == TokenKind::kObject) return "an object";
  if (token.kind == TokenKind::kArray) {
    return "an array of length " + std::to_string(Children(token).Count());
  }
  return (token.kind == TokenKind::kString ? "the string " : "") + Abbreviate(record.Source(token));
}

std::string Why(const Column& column, Fit fit, const Options& options) {
  switch (fit) {
    case Fit::kMalformed:
      if (arrow::is_temporal(PlainLayout(column.field().type())->id()) ||
          PlainLayout(column.field().type())->id() == arrow::Type::DURATION) {
        return ", which is not in an ISO 8601 form of that type";
      }
      return std::string(", which is not ") +
             (options.binary == BinaryEncoding::kHex ? "hexadecimal" : "base64") + " (see " +
             Mention(Option::kBinary) + ")";
    case Fit::kOutOfRange:
      return ", which is out of range";
    case Fit::kFraction:
      return ", which is not a whole number";
    case Fit::kTooPrecise:
      return ", which is more precise than the type";
    case Fit::kNoSuchTime:
      return ", and there is no such date or time";
    case Fit::kCompactDate:
      return ", which looks like a date without its hyphens rather than a count since 1970; read "
             "the field as a string or an integer";
    case Fit::kUnclearLocalTime:
      return ", which a change of that zone's clocks skips or repeats; give it an offset";
    case Fit::kWrongLength:
      return column.kind() == Column::Kind::kOtherScalar ? ", which has another length" : "";
    default:
      return "";
  }
}

}  // namespace

std::string DescribeMisfit(const Column& column, const Record& record, const Token& token, Fit fit,
                           const Options& options) {
  return "expected " + Expected(column) + ", found " + Found(record, token) +
         Why(column, fit, options);
}

}  // namespace broadhead::json
