// SQL scalar expressions: parsed from text, bound to a schema, and run a batch at a time.

#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "broadhead/export.h"
#include "broadhead/field_path.h"

namespace broadhead {

class SourceText;

namespace expr {
class Node;
class Projection;
class Unnest;
struct SelectItem;
struct Syntax;
}  // namespace expr

/// Counts the values that comparisons passed over for being of another kind, such as "n/a" in
/// `status >= 500`. It serves one thread at a time.
class BROADHEAD_EXPORT PassedOver {
 public:
  /// The words of a comparison's warning, before its count and after it.
  using Wording = std::pair<std::string, std::string>;

  void Add(const Wording& comparison, int64_t count);
  void Merge(const PassedOver& other);

  /// A sentence for each comparison that has passed over any value.
  std::vector<std::string> Warnings() const;

 private:
  std::map<Wording, int64_t> counts_;
};

/// An expression whose names are resolved and whose types are known. It is cheap to copy, and any
/// number of threads may use it at once.
class BROADHEAD_EXPORT BoundExpression {
 public:
  const std::shared_ptr<arrow::DataType>& type() const;

  /// One value for each row of `batch`, which has the schema that the expression was bound to.
  arrow::Result<std::shared_ptr<arrow::Array>> Evaluate(
      const arrow::RecordBatch& batch, arrow::MemoryPool* pool = arrow::default_memory_pool(),
      PassedOver* passed_over = nullptr) const;

 private:
  friend class Expression;

  std::shared_ptr<const expr::Node> root_;
};

/// A parsed expression. Immutable, and cheap to copy.
class BROADHEAD_EXPORT Expression {
 public:
  /// The text that it was parsed from.
  std::string_view text() const;

  /// The instant that `now()` gives in it.
  std::chrono::system_clock::time_point now() const;

  /// The fields that the expression reads. Known before any schema is.
  std::vector<FieldPath> UsedFields() const;

  /// Those of `schema` that it reads. `log.level` also reads a column spelt "log.level".
  std::vector<FieldPath> UsedFields(const arrow::Schema& schema) const;

  /// Fails with a usage error that points at an unknown name or a wrong type.
  arrow::Result<BoundExpression> Bind(const arrow::Schema& schema) const;

  /// As Bind, and also requires a boolean result.
  arrow::Result<BoundExpression> BindCondition(const arrow::Schema& schema) const;

 private:
  friend BROADHEAD_EXPORT arrow::Result<Expression> ParseExpression(
      std::string_view text, std::chrono::system_clock::time_point now);

  std::shared_ptr<const SourceText> source_;
  std::shared_ptr<const expr::Syntax> root_;
};

/// A select list that is bound to a schema.
class BROADHEAD_EXPORT BoundSelectList {
 public:
  const std::shared_ptr<arrow::Schema>& schema() const { return schema_; }

  /// The same rows, with a column `a.b.c` for each field within a struct, null where the struct is.
  /// Lists, maps and structs without fields stay whole. Two columns of one name are a usage error.
  arrow::Result<BoundSelectList> Flattened() const;

  /// A row for each row of `batch`, or with `unnest` for each element.
  arrow::Result<std::shared_ptr<arrow::RecordBatch>> Evaluate(
      const arrow::RecordBatch& batch, arrow::MemoryPool* pool = arrow::default_memory_pool(),
      PassedOver* passed_over = nullptr) const;

  /// The first `limit` of the same rows. With `unnest` they come in batches of a bounded size,
  /// each computed when it is read, so `passed_over` must outlive the reader.
  arrow::Result<std::shared_ptr<arrow::RecordBatchReader>> Stream(
      const arrow::RecordBatch& batch, int64_t limit,
      arrow::MemoryPool* pool = arrow::default_memory_pool(),
      PassedOver* passed_over = nullptr) const;

 private:
  friend class SelectList;

  std::shared_ptr<arrow::Schema> schema_;
  std::shared_ptr<const expr::Projection> projection_;
  /// Null without `unnest`.
  std::shared_ptr<const expr::Unnest> unnest_;
};

/// Expressions that each make a column: `id, user.name, array_position(tags, 'db') AS rank, *`.
/// `*` and `user.*` make several, and take EXCLUDE, REPLACE and RENAME.
class BROADHEAD_EXPORT SelectList {
 public:
  /// The fields that the list reads. An empty path, from `*`, stands for every column.
  std::vector<FieldPath> UsedFields() const;

  /// Whether it calls `unnest`, so that a row may give any number of rows, or none.
  bool unnests() const;

  /// Without AS, a field is named by its last name, or by its whole path if that name is taken, and
  /// any other expression by its text. Two columns of one name are a usage error.
  arrow::Result<BoundSelectList> Bind(const arrow::Schema& schema) const;

 private:
  friend BROADHEAD_EXPORT arrow::Result<SelectList> ParseSelectList(
      std::string_view text, std::chrono::system_clock::time_point now);

  std::shared_ptr<const SourceText> source_;
  std::shared_ptr<const std::vector<expr::SelectItem>> items_;
};

/// Both fail with a usage error that points at the place in the text. `now` is what `now()`
/// gives, however often the result is bound.
BROADHEAD_EXPORT arrow::Result<Expression> ParseExpression(
    std::string_view text,
    std::chrono::system_clock::time_point now = std::chrono::system_clock::now());
BROADHEAD_EXPORT arrow::Result<SelectList> ParseSelectList(
    std::string_view text,
    std::chrono::system_clock::time_point now = std::chrono::system_clock::now());

}  // namespace broadhead
