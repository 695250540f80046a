#include "io/columnar/joined.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <parquet/metadata.h>

namespace broadhead::io {
namespace {

/// Where the last thing that the footer points to ends.
int64_t DataEnd(const parquet::FileMetaData& footer) {
  int64_t end = 4;
  for (int group = 0; group < footer.num_row_groups(); ++group) {
    const auto row_group = footer.RowGroup(group);
    for (int column = 0; column < row_group->num_columns(); ++column) {
      const auto chunk = row_group->ColumnChunk(column);
      const auto reach = [&](int64_t start, int64_t length) {
        if (!__builtin_add_overflow(start, length, &start)) end = std::max(end, start);
      };
      reach(chunk->has_dictionary_page() ? chunk->dictionary_page_offset()
                                         : chunk->data_page_offset(),
            chunk->total_compressed_size());
      reach(chunk->bloom_filter_offset().value_or(0), chunk->bloom_filter_length().value_or(0));
      for (const auto& index : {chunk->GetColumnIndexLocation(), chunk->GetOffsetIndexLocation()}) {
        if (index) reach(index->offset, index->length);
      }
    }
  }
  return end;
}

/// 0 outside of `bytes`.
template <typename T>
int64_t NumberAt(std::string_view bytes, int64_t offset) {
  T number = 0;
  if (offset >= 0 && offset <= std::ssize(bytes) - int64_t{sizeof number}) {
    std::memcpy(&number, bytes.data() + offset, sizeof number);
  }
  return number;
}

/// The same for the footer of an IPC file, or 0 if it points to nothing. Arrow does not tell, so
/// this reads the flatbuffer: the table Footer of the format's File.fbs.
int64_t DataEnd(std::string_view footer) {
  constexpr int kDictionaries = 2;
  constexpr int kRecordBatches = 3;
  constexpr int64_t kBlockBytes = 24;
  const int64_t table = NumberAt<uint32_t>(footer, 0);
  const int64_t slots = table - NumberAt<int32_t>(footer, table);
  int64_t end = 0;
  for (const int field : {kDictionaries, kRecordBatches}) {
    const int64_t slot = 4 + 2 * field;
    if (slot >= NumberAt<uint16_t>(footer, slots)) continue;
    const int64_t link = table + NumberAt<uint16_t>(footer, slots + slot);
    if (link == table) continue;
    const int64_t blocks = link + NumberAt<uint32_t>(footer, link);
    const int64_t count = std::min(NumberAt<uint32_t>(footer, blocks), std::ssize(footer));
    for (int64_t i = 0; i < count; ++i) {
      const int64_t block = blocks + 4 + i * kBlockBytes;
      int64_t reach = NumberAt<int64_t>(footer, block);
      if (!__builtin_add_overflow(reach, NumberAt<int32_t>(footer, block + 8), &reach) &&
          !__builtin_add_overflow(reach, NumberAt<int64_t>(footer, block + 16), &reach)) {
        end = std::max(end, reach);
      }
    }
  }
  return end;
}

/// Fails if one file's closing `magic` meets another's opening one, from `earliest` to `latest`.
arrow::Status RefuseSeam(arrow::io::RandomAccessFile& file, int64_t earliest, int64_t latest,
                         const std::string& magic, std::string_view format) {
  const int64_t width = std::ssize(magic);
  if (latest < 2 * width) return arrow::Status::OK();
  const int64_t from = std::max<int64_t>(earliest - width, 0);
  ARROW_ASSIGN_OR_RAISE(const auto bytes, file.ReadAt(from, latest + width - from));
  if (std::string_view(*bytes).find(magic + magic) == std::string_view::npos) {
    return arrow::Status::OK();
  }
  return arrow::Status::Invalid("these are several ", format,
                                " files joined; give each as an input of its own");
}

}  // namespace

arrow::Status RefuseJoinedParquet(arrow::io::RandomAccessFile& file,
                                  const parquet::FileMetaData& footer) {
  constexpr int64_t kAfterFooter = 8;
  ARROW_ASSIGN_OR_RAISE(const int64_t size, file.GetSize());
  const int64_t start = size - kAfterFooter - footer.size() - std::min(DataEnd(footer), size);
  return RefuseSeam(file, start, start, "PAR1", "Parquet");
}

arrow::Status RefuseJoinedArrow(arrow::io::RandomAccessFile& file) {
  constexpr int64_t kAfterFooter = 10;
  // For the end marker, which not every writer makes, and for padding.
  constexpr int64_t kSlack = 256;
  ARROW_ASSIGN_OR_RAISE(const int64_t size, file.GetSize());
  ARROW_ASSIGN_OR_RAISE(const auto ending, file.ReadAt(size - kAfterFooter, kAfterFooter));
  const int64_t footer_size = NumberAt<int32_t>(std::string_view(*ending), 0);
  const int64_t footer_start = size - kAfterFooter - footer_size;
  ARROW_ASSIGN_OR_RAISE(const auto footer, file.ReadAt(footer_start, footer_size));
  const int64_t data_end = DataEnd(std::string_view(*footer));
  const int64_t latest = footer_start - std::min(data_end, footer_start);
  // A file with no batch still has its schema, which the footer holds too.
  const int64_t unlisted = data_end == 0 ? 2 * footer_size : 0;
  return RefuseSeam(file, latest - unlisted - kSlack, latest, "ARROW1", "Arrow");
}

}  // namespace broadhead::io
