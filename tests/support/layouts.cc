#include "support/layouts.h"

#include <numeric>
#include <random>
#include <string>

#include <arrow/array.h>
#include <arrow/buffer.h>
#include <arrow/extension_type.h>
#include <arrow/type.h>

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
};

constexpr Style kStyles[] = {{"sliced", true, false, 0},
                             {"junk under nulls", false, true, 0},
                             {"sliced, junk and unaligned", true, true, 1}};

class Rebuilder {
 public:
  explicit Rebuilder(const Style& style) : style_(style) {}

  // The given rows of `source`, which count from its offset.
  std::shared_ptr<arrow::ArrayData> Rebuild(const arrow::ArrayData& source,
                                            std::vector<int64_t> rows) {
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
    std::vector<bool> valid;
    for (int64_t& row : rows) {
      valid.push_back(source.IsValid(row));
      if (style_.junk && !valid.back()) row = Below(source.length);
    }

    auto data = arrow::ArrayData::Make(source.type, length, {nullptr}, 0, offset);
    if (source.GetNullCount() > 0) {
      data->buffers[0] = BitmapOf(valid);
      data->null_count = arrow::kUnknownNullCount;
    }
    AddContents(source, rows, valid, *data);
    for (auto& buffer : data->buffers) {
      if (buffer != nullptr) buffer = Fenced(std::string_view(*buffer), style_.gap);
    }
    return data;
  }

 private:
  int64_t Below(int64_t limit) { return static_cast<int64_t>(engine_() % limit); }

  void AddContents(const arrow::ArrayData& source, std::vector<int64_t> rows,
                   const std::vector<bool>& valid, arrow::ArrayData& data) {
    const arrow::DataType& type = *source.type;
    for (int64_t& row : rows) row += source.offset;
    if (type.id() == arrow::Type::STRUCT) {
      for (const auto& child : source.child_data) data.child_data.push_back(Rebuild(*child, rows));
    } else if (type.id() == arrow::Type::BOOL) {
      std::vector<bool> bits(rows.size());
      for (size_t i = 0; i < rows.size(); ++i) {
        bits[i] = (style_.junk && !valid[i]) ||
                  arrow::bit_util::GetBit(source.buffers[1]->data(), rows[i]);
      }
      data.buffers.push_back(BitmapOf(bits));
    } else if (arrow::offset_bit_width(type.id()) > 0) {
      AddRuns(source, rows, data);
    } else {
      const int width = type.byte_width();
      std::string bytes;
      for (size_t i = 0; i < rows.size(); ++i) {
        if (style_.junk && !valid[i] && Below(2) == 0) {
          bytes.append(width, '\xA5');
        } else {
          bytes.append(source.GetValues<char>(1, rows[i] * width), width);
        }
      }
      data.buffers.push_back(arrow::Buffer::FromString(std::move(bytes)));
    }
  }

  void AddRuns(const arrow::ArrayData& source, const std::vector<int64_t>& rows,
               arrow::ArrayData& data) {
    const bool is_large = arrow::offset_bit_width(source.type->id()) == 64;
    const auto offset_at = [&](int64_t i) -> int64_t {
      return is_large ? *source.GetValues<int64_t>(1, i) : *source.GetValues<int32_t>(1, i);
    };
    std::vector<int64_t> inner;
    const auto append = [&](int64_t row) {
      for (int64_t i = offset_at(row); i < offset_at(row + 1); ++i) inner.push_back(i);
    };
    for (int i = 0; style_.junk && !rows.empty() && i < 3; ++i) append(rows[Below(rows.size())]);
    std::vector<int64_t> offsets = {std::ssize(inner)};
    for (const int64_t row : rows) {
      append(row);
      offsets.push_back(std::ssize(inner));
    }
    data.buffers.push_back(OffsetsFor(*source.type, offsets));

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
    Rebuilder rebuilder(style);
    Arrays rebuilt;
    for (const auto& array : arrays) {
      std::vector<int64_t> rows(array->length());
      std::iota(rows.begin(), rows.end(), 0);
      rebuilt.push_back(arrow::MakeArray(rebuilder.Rebuild(*array->data(), std::move(rows))));
      // Arrow's own code is not made for odd addresses.
      if (style.gap == 0) {
        ASSERT_TRUE(Same(*rebuilt.back(), *array));
      }
    }
    ForEachTarget([&] { check(rebuilt); });
  }
}

}  // namespace broadhead::test
