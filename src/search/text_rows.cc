#include "search/text_rows.h"

#include <numeric>
#include <utility>

#include <arrow/array/array_binary.h>
#include <arrow/extension_type.h>

#include "broadhead/json/writer.h"
#include "types/traits.h"

namespace broadhead::search {
namespace {

template <typename Strings>
TextColumn ViewsOf(std::shared_ptr<arrow::Array> array) {
  const auto& strings = static_cast<const Strings&>(*array);
  Texts texts(strings.length());
  for (int64_t row = 0; row < strings.length(); ++row) {
    if (strings.IsValid(row)) texts[row] = strings.GetView(row);
  }
  return {std::move(texts), {std::move(array)}};
}

}  // namespace

arrow::Result<TextColumn> TextColumn::Of(std::shared_ptr<arrow::Array> values,
                                         arrow::MemoryPool* pool) {
  if (IsJson(*values->type())) {
    const auto& storage = static_cast<const arrow::ExtensionArray&>(*values).storage();
    if (storage->type_id() == arrow::Type::STRING_VIEW)
      return ViewsOf<arrow::StringViewArray>(storage);
  }
  ARROW_ASSIGN_OR_RAISE(values, json::ToJson(*values, {}, pool));
  return ViewsOf<arrow::LargeStringArray>(std::move(values));
}

TextRows TextRows::Take(std::span<const int64_t> rows) const {
  TextRows taken = {std::ssize(rows)};
  for (const TextColumn& column : columns) {
    Texts texts(column.texts.empty() ? 0 : rows.size());
    for (size_t i = 0; i < texts.size(); ++i) texts[i] = column.texts[rows[i]];
    taken.columns.push_back({std::move(texts), column.owners});
  }
  return taken;
}

TextRows TextRows::Slice(int64_t first, int64_t count) const {
  RowNumbers rows(count);
  std::iota(rows.begin(), rows.end(), first);
  return Take(rows);
}

}  // namespace broadhead::search
