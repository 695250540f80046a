// Round trips: of schema text, and then of rows of that schema through the JSON writer. A word
// of the case sends the rows elsewhere:
//
//   csv         To CSV or TSV, which Arrow reads back.
//   compressed  To text in gzip or zstd, which Arrow decompresses.
//   table       To a table for a terminal of some width, which must fit it and show every value.

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include <arrow/array.h>
#include <arrow/buffer.h>
#include <arrow/csv/reader.h>
#include <arrow/io/compressed.h>
#include <arrow/io/memory.h>
#include <arrow/table.h>
#include <arrow/util/compression.h>

#include "base/display_width.h"
#include "broadhead/json/tape.h"
#include "broadhead/json/writer.h"
#include "broadhead/schema_text.h"
#include "broadhead/text.h"
#include "broadhead/write.h"
#include "json/every_way.h"
#include "sink/sink.h"
#include "support/json_case.h"
#include "support/oracle.h"
#include "support/random_arrays.h"
#include "types/traits.h"

namespace broadhead::fuzz {
namespace {

using Data = std::shared_ptr<arrow::ArrayData>;
using Rows = std::shared_ptr<arrow::RecordBatch>;

void CheckSchemaText(std::string_view text) {
  const auto schema = ParseSchema(text);
  if (!schema.ok()) return ExpectUsageError(schema.status());
  const std::string printed = Ok(FormatSchema(**schema));
  const auto again = Ok(ParseSchema(printed));
  EXPECT_TRUE(again->Equals(**schema)) << printed;
  EXPECT_EQ(Ok(FormatSchema(*again)), printed);
}

/// Gives numbers and times any bits that Arrow allows, and not only those that text leads to.
Data Scramble(const Data& data, Random& random) {
  Data copy = data->Copy();
  const arrow::Type::type id = data->type->id();
  // Keys must stay distinct, and run ends in order.
  const bool keeps_first = id == arrow::Type::RUN_END_ENCODED;
  if (id == arrow::Type::MAP) {
    const Data entries = copy->child_data[0] = data->child_data[0]->Copy();
    entries->child_data[1] = Scramble(entries->child_data[1], random);
    return copy;
  }
  for (size_t i = keeps_first ? 1 : 0; i < copy->child_data.size(); ++i) {
    copy->child_data[i] = Scramble(copy->child_data[i], random);
  }
  const int width = data->type->byte_width();
  if (width <= 0 || id == arrow::Type::DICTIONARY) return copy;

  std::string bytes;
  for (int64_t i = 0; i < data->offset + data->length; ++i) {
    const int used = random.OneIn(2) ? width : random.Below(width + 1);
    for (int byte = 0; byte < used; ++byte) bytes += static_cast<char>(random.Bits());
    bytes.append(width - used, random.OneIn(2) ? '\0' : '\xFF');
  }
  copy->buffers[1] = Ok(arrow::AllocateBuffer(std::ssize(bytes)));
  bytes.copy(copy->buffers[1]->mutable_data_as<char>(), bytes.size());
  return arrow::MakeArray(copy)->ValidateFull().ok() ? copy : data;
}

/// Null if the text makes no batch.
Rows Read(std::string_view text, const test::SchemaPtr& schema, const json::Options& options) {
  const auto decoder = Ok(json::Decoder::Make(schema, options));
  if (decoder->Feed(text).ok()) std::ignore = decoder->Finish();
  return decoder->Flush().ValueOr(json::Batch{}).rows;
}

std::string Write(const arrow::RecordBatch& rows, const json::WriteOptions& options, int64_t cut) {
  const auto stream = Ok(arrow::io::BufferOutputStream::Create());
  const auto writer = Ok(json::Writer::Make(stream, options));
  Ok(writer->Write(*rows.Slice(0, cut)));
  Ok(writer->Write(*rows.Slice(cut)));
  Ok(writer->Finish());
  return Ok(stream->Finish())->ToString();
}

bool IsJsonText(const arrow::DataType& type) { return type.id() == arrow::Type::EXTENSION; }

void CheckRoundTrip(const Rows& rows, const json::WriteOptions& options, Random& random) {
  const std::string text = Write(*rows, options, 0);
  const int64_t cut = random.Below(rows->num_rows() + 1);
  OnSomeTarget(random, [&] { EXPECT_EQ(Write(*rows, options, cut), text); });

  const bool is_array = options.layout == json::Layout::kArray;
  const json::Options reading{.framing = is_array ? json::Framing::kArray : json::Framing::kRecords,
                              .strict = true,
                              .binary = options.binary,
                              .unknown_keys = json::UnknownKeys::kError};
  if (is_array) {
    EXPECT_TRUE(IsJson(text)) << text;
  } else {
    const std::vector<std::string_view> lines = LinesOf(text);
    ASSERT_EQ(lines.size(), rows->num_rows() + 1) << text;
    for (int64_t row = 0; row < rows->num_rows(); ++row) {
      EXPECT_TRUE(IsJson(lines[row])) << lines[row];
    }
  }

  const auto table = Ok(json::Decode(text, rows->schema(), reading));
  const Rows back = Ok(arrow::TableBatchReader(*table).Next());
  EXPECT_EQ(Write(*back, options, 0), text);
  // JSON text loses its line ends, so only its second trip leaves it the same.
  if (!HasType(arrow::StructType(rows->schema()->fields()), IsJsonText)) {
    EXPECT_TRUE(test::Same(*back, *rows)) << text;
  }
}

std::shared_ptr<arrow::Buffer> BytesOf(const arrow::RecordBatchVector& batches,
                                       const OutputOptions& output) {
  const auto stream = Ok(arrow::io::BufferOutputStream::Create());
  WriteRowsOptions options;
  options.threads = 1;
  options.output = output;
  options.output.stream = stream;
  Ok(WriteRows(*Ok(arrow::RecordBatchReader::Make(batches)), options));
  return Ok(stream->Finish());
}

/// A column of bytes for each of `columns`. The header is the first row.
Rows ReadCsv(const std::shared_ptr<arrow::Buffer>& text, int columns, char delimiter) {
  arrow::csv::ReadOptions reading;
  reading.use_threads = false;
  reading.block_size = static_cast<int32_t>(text->size()) + 1;
  arrow::csv::ParseOptions parsing;
  parsing.delimiter = delimiter;
  parsing.newlines_in_values = true;
  arrow::csv::ConvertOptions converting;
  converting.null_values = {""};
  converting.strings_can_be_null = true;
  converting.quoted_strings_can_be_null = false;
  for (int i = 0; i < columns; ++i)
    converting.column_types[reading.column_names.emplace_back(std::to_string(i))] = arrow::binary();
  const auto reader = Ok(arrow::csv::TableReader::Make(
      arrow::io::default_io_context(), std::make_shared<arrow::io::BufferReader>(text), reading,
      parsing, converting));
  return Ok(Ok(reader->Read())->CombineChunksToBatch());
}

std::optional<std::string> CellOf(std::string_view json, const arrow::Field& field) {
  if (json == "null") return std::nullopt;
  if (!json.starts_with('"') || IsJsonText(*Unencoded(field.type()))) return std::string(json);
  const json::Tape tape = Ok(json::Tape::Parse(json));
  return tape.Unescape(tape.tokens()[0]);
}

/// The guard only ever adds an apostrophe, and leaves no cell that starts as a formula does.
void ExpectGuarded(const arrow::RecordBatch& guarded, const arrow::RecordBatch& raw) {
  ASSERT_EQ(guarded.num_rows(), raw.num_rows());
  for (int column = 0; column < raw.num_columns(); ++column) {
    for (int64_t row = 0; row < raw.num_rows(); ++row) {
      const std::string cell =
          static_cast<arrow::BinaryArray&>(*guarded.column(column)).GetString(row);
      const std::string text = static_cast<arrow::BinaryArray&>(*raw.column(column)).GetString(row);
      EXPECT_TRUE(cell == text || cell == "'" + text) << cell;
      EXPECT_FALSE(cell.size() > 1 && (cell[0] == '=' || cell[0] == '@')) << cell;
    }
  }
}

void CheckCsv(const Rows& rows, Random& random) {
  const bool has_tabs = random.OneIn(2);
  const auto through_csv = [&](bool is_raw) {
    OutputOptions output;
    output.format = has_tabs ? OutputFormat::kTsv : OutputFormat::kCsv;
    output.raw_csv = is_raw;
    std::shared_ptr<arrow::Buffer> text;
    OnSomeTarget(random, [&] { text = BytesOf({rows}, output); });
    return ReadCsv(text, rows->num_columns(), has_tabs ? '\t' : ',');
  };
  const Rows back = through_csv(/*is_raw=*/true);
  ExpectGuarded(*through_csv(/*is_raw=*/false), *back);
  ASSERT_EQ(back->num_rows(), rows->num_rows() + 1);
  for (int column = 0; column < rows->num_columns(); ++column) {
    const auto cells = std::static_pointer_cast<arrow::BinaryArray>(back->column(column));
    const arrow::Field& field = *rows->schema()->field(column);
    // A reader drops a byte order mark at the start.
    if (!field.name().starts_with("\xEF\xBB\xBF")) {
      EXPECT_EQ(cells->GetView(0), field.name());
    }
    const auto texts = Ok(json::ToJson(*rows->column(column)));
    for (int64_t row = 0; row < rows->num_rows(); ++row) {
      const std::optional<std::string> expected = CellOf(texts->GetView(row), field);
      EXPECT_EQ(cells->GetView(row + 1), expected.value_or(""));
      EXPECT_EQ(cells->IsNull(row + 1), !expected.has_value() && rows->num_columns() > 1);
    }
  }
}

void CheckCompressed(const Rows& rows, Random& random) {
  constexpr std::array kFormats = {OutputFormat::kJsonLines, OutputFormat::kJsonArray,
                                   OutputFormat::kCsv, OutputFormat::kTsv};
  const int64_t cut = random.Below(rows->num_rows() + 1);
  const arrow::RecordBatchVector batches = {rows->Slice(0, cut), rows->Slice(cut, random.Below(4))};
  OutputOptions output;
  output.format = kFormats[random.Below(kFormats.size())];
  const auto plain = BytesOf(batches, output);

  const bool is_gzip = random.OneIn(2);
  output.compression = is_gzip ? Compression::kGzip : Compression::kZstd;
  if (random.OneIn(2)) output.compression_level = 1 + random.Below(3);
  const auto codec =
      Ok(arrow::util::Codec::Create(is_gzip ? arrow::Compression::GZIP : arrow::Compression::ZSTD));
  const auto text = Ok(arrow::io::CompressedInputStream::Make(
      codec.get(), std::make_shared<arrow::io::BufferReader>(BytesOf(batches, output))));
  EXPECT_EQ(Ok(text->Read(plain->size() + 1))->ToString(), plain->ToString());
}

/// The text of the numbers and of the strings without escapes, but for keys.
std::string PlainValuesOf(std::string_view records) {
  const json::Tape tape = Ok(json::Tape::Parse(records, {.framing = json::Framing::kRecords}));
  std::string values;
  for (const json::Token& token : tape.tokens()) {
    const size_t next = records.find_first_not_of(" \t\r\n", token.offset + token.length);
    const bool is_plain = token.kind >= json::TokenKind::kInteger &&
                          token.kind <= json::TokenKind::kString && !token.escaped;
    if (is_plain && records[next] != ':') values += tape.Source(token);
  }
  return values;
}

void CheckTable(const Rows& rows, Random& random) {
  const int width = 20 + random.Below(120);
  const auto encoder = Ok(sink::MakeTableEncoder({.schema = rows->schema(),
                                                  .options = {},
                                                  .on_notice = {},
                                                  .pool = arrow::default_memory_pool(),
                                                  .rows_trickle = random.OneIn(2),
                                                  .terminal_width = width}));
  const auto stream = Ok(arrow::io::BufferOutputStream::Create());
  const auto writer = Ok(encoder->Open(stream));
  for (int64_t row = 0; row < rows->num_rows(); ++row)
    Ok(writer->Write(Ok(encoder->Encode(rows->Slice(row, 1)))));
  Ok(writer->Finish());
  const std::string table = Ok(stream->Finish())->ToString();

  for (const std::string_view line : LinesOf(table)) {
    ASSERT_EQ(Printable(line), line);
    EXPECT_LE(DisplayWidth(line), width) << table;
  }
  // Cells are wrapped side by side, so only the counts of their characters can be compared.
  const std::string values = PlainValuesOf(Write(*rows, {}, 0));
  for (const char c : std::string_view("0123456789abcdexyzABC")) {
    EXPECT_GE(std::ranges::count(table, c), std::ranges::count(values, c)) << c << '\n' << table;
  }
}

}  // namespace

bool Check(std::string_view input, Random& random) {
  const JsonCase given(input);
  // Line ends are a part of schema text.
  CheckSchemaText(given.Says("whole") ? given.text : given.schema_text);
  const test::SchemaPtr schema = given.Schema();
  if (schema == nullptr) return true;

  json::Options options = given.Options();
  options.on_bad_row = json::OnBadRow::kNull;
  Rows rows = Read(given.text, schema, options);
  if (rows == nullptr || rows->num_rows() == 0) return true;
  if (given.Says("scramble")) {
    std::vector<Data> columns = rows->column_data();
    for (Data& column : columns) column = Scramble(column, random);
    rows = arrow::RecordBatch::Make(schema, rows->num_rows(), std::move(columns));
  }
  if (given.Says("csv") && rows->num_columns() > 0) {
    CheckCsv(rows, random);
  } else if (given.Says("compressed") && rows->num_columns() > 0) {
    CheckCompressed(rows, random);
  } else if (given.Says("table")) {
    CheckTable(rows, random);
  } else {
    CheckRoundTrip(rows,
                   {.layout = static_cast<json::Layout>(random.Below(2)),
                    .omit_nulls = random.OneIn(2),
                    .binary = static_cast<json::BinaryEncoding>(random.Below(2))},
                   random);
  }
  return true;
}

std::string Mutate(const std::string& input, Random& random) {
  return MutateJsonCase(input, random, {"scramble", "whole", "csv", "compressed", "table"});
}

}  // namespace broadhead::fuzz
