// The rows that a search works on. Each value is JSON text, as it was written.

#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "broadhead/expression.h"

namespace broadhead::search {

/// A value for each row. An absent one is empty.
using Texts = std::vector<std::string_view>;
using RowNumbers = std::vector<int64_t>;

/// Texts, with the arrays that hold their bytes.
struct TextColumn {
  /// The text of `values`: their own if they are JSON text in views, and otherwise their JSON.
  static arrow::Result<TextColumn> Of(std::shared_ptr<arrow::Array> values,
                                      arrow::MemoryPool* pool);

  Texts texts;
  std::vector<std::shared_ptr<arrow::Array>> owners = {};
};

struct TextRows {
  TextRows Take(std::span<const int64_t> rows) const;
  TextRows Slice(int64_t first, int64_t count) const;

  int64_t size = 0;
  /// Numbered as in Columns. A column that is not yet computed has no texts.
  std::vector<TextColumn> columns = {};
};

/// What every step of a search is given.
struct Context {
  arrow::MemoryPool* pool;
  PassedOver* passed_over;
};

/// Whether two values are one and the same, as a record's field is beside each of its elements.
inline bool IsSameView(std::string_view left, std::string_view right) {
  return left.data() == right.data() && left.size() == right.size();
}

inline bool IsNull(std::string_view value) { return value.empty() || value.front() == 'n'; }

}  // namespace broadhead::search
