#include "support/layouts.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <string>

#include <arrow/array.h>
#include <arrow/buffer.h>
#include <arrow/chunked_array.h>
#include <arrow/extension_type.h>
#include <arrow/type.h>
#include <arrow/util/ree_util.h>

#include "support/buffers.h"
#include "support/check.h"
#include "support/targets.h"

namespace broadhead::test {
namespace {

struct Style {
  const char* name;
  bool sliced;
  bool junk;
  // Bytes between each buffer and the page that cannot be read.
  int gap;
  Edge edge = Edge::kEnd;
};

constexpr Style kStyles[] = {{"at the start of a page", false, false, 0, Edge::kStart},
                             {"sliced", true, false, 0},
                             {"junk under nulls", false, true, 0},
                             {"sliced, junk and unaligned", true, true, 1}};

using RowList = std::vector<int64_t>;

RowList RowsFrom(int64_t first, int64_t count) {
  RowList rows(count);
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

int64_t IntegerAt(const arrow::ArrayData& data, int buffer, int width, int64_t i) {
  int64_t number = 0;
  std::copy_n(data.buffers[buffer]->data() + i * width, width, reinterpret_cast<uint8_t*>(&number));
  return number;
}

class Rebuilder {
 public:
  Rebuilder(const Style& style, uint64_t seed) : style_(style), engine_(seed) {}

  // The given rows of `source`, which count from its offset.
  std::shared_ptr<arrow::ArrayData> Rebuild(const arrow::ArrayData& source, RowList rows) {
    const int64_t length = std::ssize(rows);
    if (source.type->id() == arrow::Type::NA) return arrow::NullArray(length).data();
    if (source.type->id() == arrow::Type::EXTENSION) {
      arrow::ArrayData storage = source;
      storage.type = static_cast<const arrow::ExtensionType&>(*source.type).storage_type();
      auto data = Rebuild(storage, std::move(rows));
      data->type = source.type;
      return data;
    }

    int64_t offset = 0;
    if (style_.sliced && source.length > 0) {
      offset = 1 + Below(11);
      for (int64_t i = 0; i < offset; ++i) rows.insert(rows.begin(), Below(source.length));
      if (Below(2) == 0) rows.push_back(Below(source.length));
    }
    const bool has_bitmap = source.buffers[0] != nullptr && source.GetNullCount() > 0;
    std::vector<bool> valid;
    for (int64_t& row : rows) {
      valid.push_back(!has_bitmap || source.IsValid(row));
      if (style_.junk && !valid.back()) row = Below(source.length);
    }

    auto data = arrow::ArrayData::Make(source.type, length, {nullptr}, 0, offset);
    if (has_bitmap) {
      data->buffers[0] = BitmapOf(valid);
      data->null_count = arrow::kUnknownNullCount;
    }
    AddContents(source, rows, valid, *data);
    for (auto& buffer : data->buffers) {
      if (buffer != nullptr) buffer = Fenced(std::string_view(*buffer), style_.gap, style_.edge);
    }
    return data;
  }

 private:
  int64_t Below(int64_t limit) { return static_cast<int64_t>(engine_() % limit); }

  // From here on, rows have the source's offset added.
  void AddContents(const arrow::ArrayData& source, RowList rows, const std::vector<bool>& valid,
                   arrow::ArrayData& data) {
    const arrow::Type::type id = source.type->id();
    for (int64_t& row : rows) row += source.offset;
    if (id == arrow::Type::STRUCT) {
      for (const auto& child : source.child_data) data.child_data.push_back(Rebuild(*child, rows));
    } else if (id == arrow::Type::BOOL) {
      std::vector<bool> bits(rows.size());
      for (size_t i = 0; i < rows.size(); ++i) {
        bits[i] = (style_.junk && !valid[i]) ||
                  arrow::bit_util::GetBit(source.buffers[1]->data(), rows[i]);
      }
      data.buffers.push_back(BitmapOf(bits));
    } else if (id == arrow::Type::FIXED_SIZE_LIST) {
      AddFixedLists(source, rows, data);
    } else if (id == arrow::Type::RUN_END_ENCODED) {
      AddRunEnds(source, rows, data);
    } else if (arrow::is_union(id)) {
      AddUnions(source, rows, data);
    } else if (arrow::is_list_view(id)) {
      AddListViews(source, rows, data);
    } else if (arrow::offset_bit_width(id) > 0) {
      AddRuns(source, rows, data);
    } else {
      if (id == arrow::Type::DICTIONARY) {
        AddDictionary(source, rows, data);
      } else if (arrow::is_binary_view_like(id)) {
        AddByteViews(source, rows, data);
      } else {
        AddValues(source, source.type->byte_width(), rows, data);
      }
      if (style_.junk && !rows.empty()) SpoilNulls(valid, data.buffers[1]);
    }
  }

  void SpoilNulls(const std::vector<bool>& valid, std::shared_ptr<arrow::Buffer>& values) {
    std::string bytes = values->ToString();
    const size_t width = bytes.size() / valid.size();
    for (size_t i = 0; i < valid.size(); ++i) {
      if (valid[i] || Below(2) == 0) continue;
      bytes.replace(i * width, width, width, Below(2) == 0 ? '\xA5' : '\x7A');
    }
    values = arrow::Buffer::FromString(std::move(bytes));
  }

  static void AddValues(const arrow::ArrayData& source, int width, const RowList& rows,
                        arrow::ArrayData& data) {
    std::string bytes;
    for (const int64_t row : rows) bytes.append(source.GetValues<char>(1, row * width), width);
    data.buffers.push_back(arrow::Buffer::FromString(std::move(bytes)));
  }

  static void AddByteViews(const arrow::ArrayData& source, const RowList& rows,
                           arrow::ArrayData& data) {
    const auto array = arrow::MakeArray(source.Copy());
    const auto& views = static_cast<const arrow::BinaryViewArray&>(*array);
    std::vector<std::string> strings;
    for (const int64_t row : rows) {
      const int64_t i = row - source.offset;
      strings.push_back(views.IsValid(i) ? views.GetString(i) : "");
    }
    for (auto& buffer : ViewsOf(strings)) data.buffers.push_back(std::move(buffer));
  }

  void AddDictionary(const arrow::ArrayData& source, const RowList& rows, arrow::ArrayData& data) {
    const auto& type = static_cast<const arrow::DictionaryType&>(*source.type);
    const int64_t size = source.dictionary->length;
    const int64_t turn = style_.junk && !type.ordered() && size > 0 ? Below(size) : 0;
    RowList entries = RowsFrom(0, size);
    std::ranges::rotate(entries, entries.begin() + turn);
    data.dictionary = Rebuild(*source.dictionary, std::move(entries));
    std::vector<int64_t> indices;
    for (const int64_t row : rows) {
      const int64_t index = IntegerAt(source, 1, type.byte_width(), row);
      indices.push_back(index < turn ? index - turn + size : index - turn);
    }
    data.buffers.push_back(IntegersOf(type.byte_width(), indices));
  }

  void AddRunEnds(const arrow::ArrayData& source, const RowList& rows, arrow::ArrayData& data) {
    RowList entries;
    std::vector<int64_t> ends;
    const arrow::ArraySpan span(source);
    for (const int64_t row : rows) {
      const int64_t entry = arrow::ree_util::FindPhysicalIndex(span, row, 0);
      if (entries.empty() || entry != entries.back()) {
        entries.push_back(entry);
        ends.push_back(ends.empty() ? 0 : ends.back());
      }
      ++ends.back();
    }
    const auto& type = source.child_data[0]->type;
    const arrow::ArrayData plain(type, std::ssize(ends),
                                 {nullptr, IntegersOf(type->byte_width(), ends)});
    data.child_data = {Rebuild(plain, RowsFrom(0, plain.length)),
                       Rebuild(*source.child_data[1], std::move(entries))};
  }

  void AddUnions(const arrow::ArrayData& source, const RowList& rows, arrow::ArrayData& data) {
    const auto& type = static_cast<const arrow::UnionType&>(*source.type);
    const bool is_dense = type.mode() == arrow::UnionMode::DENSE;
    AddValues(source, 1, rows, data);
    std::vector<RowList> inner(type.num_fields(), is_dense ? RowList() : rows);
    if (is_dense) {
      std::vector<int64_t> offsets;
      for (const int64_t row : rows) {
        RowList& field = inner[type.child_ids()[IntegerAt(source, 1, 1, row)]];
        offsets.push_back(std::ssize(field));
        field.push_back(IntegerAt(source, 2, 4, row));
      }
      data.buffers.push_back(IntegersOf(4, offsets));
    }
    for (int i = 0; i < type.num_fields(); ++i) {
      data.child_data.push_back(Rebuild(*source.child_data[i], std::move(inner[i])));
    }
  }

  void AddFixedLists(const arrow::ArrayData& source, const RowList& rows, arrow::ArrayData& data) {
    const int size = static_cast<const arrow::FixedSizeListType&>(*source.type).list_size();
    RowList inner;
    for (const int64_t row : rows)
      std::ranges::copy(RowsFrom(row * size, size), std::back_inserter(inner));
    data.child_data.push_back(Rebuild(*source.child_data[0], std::move(inner)));
  }

  // Copies of one row share their elements.
  void AddListViews(const arrow::ArrayData& source, const RowList& rows, arrow::ArrayData& data) {
    const int width = arrow::offset_bit_width(source.type->id()) / 8;
    RowList order = rows;
    if (style_.junk) std::ranges::reverse(order);
    RowList inner;
    std::map<int64_t, int64_t> starts;
    for (const int64_t row : order) {
      if (!starts.emplace(row, std::ssize(inner)).second) continue;
      std::ranges::copy(
          RowsFrom(IntegerAt(source, 1, width, row), IntegerAt(source, 2, width, row)),
          std::back_inserter(inner));
    }
    std::vector<int64_t> offsets;
    std::vector<int64_t> sizes;
    for (const int64_t row : rows) {
      offsets.push_back(starts[row]);
      sizes.push_back(IntegerAt(source, 2, width, row));
    }
    data.buffers.push_back(IntegersOf(width, offsets));
    data.buffers.push_back(IntegersOf(width, sizes));
    data.child_data.push_back(Rebuild(*source.child_data[0], std::move(inner)));
  }

  void AddRuns(const arrow::ArrayData& source, const RowList& rows, arrow::ArrayData& data) {
    const int width = arrow::offset_bit_width(source.type->id()) / 8;
    RowList inner;
    const auto append = [&](int64_t row) {
      const int64_t end = IntegerAt(source, 1, width, row + 1);
      for (int64_t i = IntegerAt(source, 1, width, row); i < end; ++i) inner.push_back(i);
    };
    for (int i = 0; style_.junk && !rows.empty() && i < 3; ++i) append(rows[Below(rows.size())]);
    std::vector<int64_t> offsets = {std::ssize(inner)};
    for (const int64_t row : rows) {
      append(row);
      offsets.push_back(std::ssize(inner));
    }
    data.buffers.push_back(IntegersOf(width, offsets));

    if (!source.child_data.empty()) {
      data.child_data.push_back(Rebuild(*source.child_data[0], std::move(inner)));
      return;
    }
    std::string bytes;
    for (const int64_t i : inner) bytes += *source.GetValues<char>(2, i);
    data.buffers.push_back(arrow::Buffer::FromString(std::move(bytes)));
  }

  const Style& style_;
  std::mt19937_64 engine_;
};

}  // namespace

void ForEachLayoutAndTarget(const Arrays& arrays, const std::function<void(const Arrays&)>& check) {
  ForEachTarget([&] { check(arrays); });
  for (const Style& style : kStyles) {
    SCOPED_TRACE(std::string("layout: ") + style.name);
    Rebuilder rebuilder(style, /*seed=*/1);
    Arrays rebuilt;
    for (const auto& array : arrays) {
      rebuilt.push_back(
          arrow::MakeArray(rebuilder.Rebuild(*array->data(), RowsFrom(0, array->length()))));
      // Arrow's own code is not made for odd addresses.
      if (style.gap == 0) {
        ASSERT_TRUE(Same(*rebuilt.back(), *array));
      }
    }
    ForEachTarget([&] { check(rebuilt); });
  }
}

std::shared_ptr<arrow::ChunkedArray> InChunks(const arrow::Array& array, uint64_t seed) {
  std::mt19937_64 engine(seed);
  std::vector<int64_t> cuts = {0, array.length()};
  for (int i = 0; i < 3; ++i) cuts.push_back(static_cast<int64_t>(engine() % (array.length() + 1)));
  cuts.push_back(cuts[engine() % cuts.size()]);
  std::ranges::sort(cuts);

  constexpr Style kStyle = {"chunk", true, true, 0};
  Rebuilder rebuilder(kStyle, seed);
  Arrays chunks;
  for (size_t i = 0; i + 1 < cuts.size(); ++i) {
    const RowList rows = RowsFrom(cuts[i], cuts[i + 1] - cuts[i]);
    chunks.push_back(arrow::MakeArray(rebuilder.Rebuild(*array.data(), rows)));
  }
  return std::make_shared<arrow::ChunkedArray>(std::move(chunks), array.type());
}

}  // namespace broadhead::test
