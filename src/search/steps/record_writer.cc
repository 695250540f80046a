#include "search/steps/record_writer.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include <arrow/array/builder_binary.h>
#include <arrow/record_batch.h>

#include "broadhead/error.h"
#include "json/value_column.h"
#include "scan/pipeline/verbatim.h"
#include "search/steps/object_text.h"
#include "search/value_parser.h"
#include "types/text/source.h"
#include "types/text/spelling.h"

namespace broadhead::search {
namespace {

using Field = RecordLayout::Field;
using Members = RecordLayout::Members;

/// Set if the result is the records themselves.
std::optional<int> WholeRecords(const RecordLayout& layout) {
  const Members* const all =
      layout.items.size() == 1 ? std::get_if<Members>(layout.items.data()) : nullptr;
  const bool is_untouched = all != nullptr && !layout.flattens && !all->passed_over &&
                            all->appended.empty() && all->excluded.empty() &&
                            all->replaced.empty() && all->renamed.empty();
  return is_untouched ? std::optional(all->column) : std::nullopt;
}

class RecordWriter {
 public:
  RecordWriter(const RecordLayout& layout, const TextRows& rows, const Context& context)
      : layout_(layout),
        rows_(rows),
        context_(context),
        object_(layout.flattens, context.pool),
        parser_(context.pool),
        names_(context.pool),
        is_long_(layout.items.size()) {
    for (const RecordLayout::Item& item : layout.items) {
      const Field* const field = std::get_if<Field>(&item);
      keys_.push_back(field != nullptr ? QuoteName(field->name) : "");
      may_clash_ = may_clash_ || field == nullptr;
    }
  }

  /// The text lasts until the next call.
  arrow::Result<std::string_view> Write(int64_t row) {
    row_ = row;
    is_long_.assign(is_long_.size(), false);
    std::optional<ObjectText::Clash> clash;
    do {
      object_.Clear();
      for (size_t item = 0; item < layout_.items.size(); ++item)
        ARROW_RETURN_NOT_OK(
            std::visit([&](const auto& it) { return Add(it, item); }, layout_.items[item]));
      if (may_clash_) clash = object_.FindClash();
    } while (clash && (Lengthen(clash->first_item) || Lengthen(clash->second_item)));
    if (clash) ARROW_RETURN_NOT_OK(Report(clash->name));
    return object_.Close();
  }

 private:
  struct Member {
    std::string_view name;
    /// The name as JSON.
    std::string_view key;
    std::string_view value;
  };

  std::string_view ValueOf(int column) const { return rows_.columns[column].texts[row_]; }

  arrow::Status Add(const Field& field, size_t item) {
    if (is_long_[item])
      return object_.Add(QuoteName(field.long_name), ValueOf(field.column), {item});
    return object_.Add(keys_[item], ValueOf(field.column), {item});
  }

  arrow::Status Add(const Members& members, size_t item) {
    const std::string_view object = ValueOf(members.column);
    is_own_.assign(members.appended.size(), false);
    if (object.starts_with('{')) {
      ARROW_ASSIGN_OR_RAISE(const json::Record record, parser_.Parse(object));
      for (const json::Token& key : json::Children(record.root())) {
        std::string_view name;
        ARROW_RETURN_NOT_OK(names_.Read(record, key, &name));
        Member member = {name, record.Source(key), TextOf(json::ValueOfKey(key), object)};
        MergeWithFolders(members, member);
        ARROW_RETURN_NOT_OK(AddMember(members, member, {item, object.data()}));
      }
    } else if (!IsNull(object) && !members.passed_over) {
      ARROW_RETURN_NOT_OK(
          AddMember(members, {json::kValueColumn, QuoteName(json::kValueColumn), object}, {item}));
    }
    for (size_t i = 0; i < is_own_.size(); ++i) {
      const RecordLayout::PathColumn& path = members.appended[i];
      if (is_own_[i]) continue;
      ARROW_RETURN_NOT_OK(
          AddMember(members, {path.name, QuoteName(path.name), ValueOf(path.column)}, {item}));
    }
    return arrow::Status::OK();
  }

  /// A record's own key stands for the folder's column, whose value fills in a null.
  void MergeWithFolders(const Members& members, Member& own) {
    for (size_t i = 0; i < is_own_.size(); ++i) {
      const RecordLayout::PathColumn& path = members.appended[i];
      if (!path.is_folder || path.name != own.name) continue;
      is_own_[i] = true;
      if (IsNull(own.value)) own.value = ValueOf(path.column);
    }
  }

  arrow::Status AddMember(const Members& members, Member member, ObjectText::Origin origin) {
    if (members.excluded.contains(member.name)) return arrow::Status::OK();
    if (const auto replaced = members.replaced.find(member.name);
        replaced != members.replaced.end())
      member.value = ValueOf(replaced->second);
    if (const auto renamed = members.renamed.find(member.name); renamed != members.renamed.end())
      return object_.Add(QuoteName(renamed->second), member.value, {origin.item});
    return object_.Add(member.key, member.value, origin);
  }

  /// Gives a field its long name. False if it has that already, or if the item is no field.
  bool Lengthen(size_t item) {
    if (!std::holds_alternative<Field>(layout_.items[item]) || is_long_[item]) return false;
    is_long_[item] = true;
    return true;
  }

  arrow::Status Report(const std::string& name) const {
    if (layout_.lets_clashes_pass) {
      context_.passed_over->Add({"wrote ", " under a name that its record has twice"}, 1);
      return arrow::Status::OK();
    }
    return AsUsageError(
        arrow::Status::Invalid("two columns would be named ", Abridged(SpellName(name)),
                               ". Give one another name, or leave it out with * EXCLUDE (...)"));
  }

  const RecordLayout& layout_;
  const TextRows& rows_;
  const Context& context_;
  /// For each item that is a field, its name as JSON.
  std::vector<std::string> keys_;
  /// False for a list of plain fields, whose names were settled when it was compiled.
  bool may_clash_ = layout_.flattens;

  ObjectText object_;
  ValueParser parser_;
  json::StringReader names_;
  int64_t row_ = 0;
  /// For each item, whether it has its long name in this row.
  std::vector<bool> is_long_;
  /// For each appended column, whether the object at hand has it too.
  std::vector<bool> is_own_;
};

void CountNonObjects(const RecordLayout& layout, const TextRows& rows, PassedOver& passed_over) {
  const auto is_other = [](std::string_view value) {
    return !IsNull(value) && !value.starts_with('{');
  };
  for (const RecordLayout::Item& item : layout.items) {
    const Members* const members = std::get_if<Members>(&item);
    if (members != nullptr && members->passed_over)
      passed_over.Add(*members->passed_over,
                      std::ranges::count_if(rows.columns[members->column].texts, is_other));
  }
}

}  // namespace

std::vector<int> RecordLayout::Columns() const {
  std::vector<int> columns;
  for (const Item& item : items) {
    columns.push_back(std::visit([](const auto& it) { return it.column; }, item));
    const Members* const members = std::get_if<Members>(&item);
    if (members == nullptr) continue;
    for (const PathColumn& path : members->appended) columns.push_back(path.column);
    for (const auto& [name, column] : members->replaced) columns.push_back(column);
  }
  return columns;
}

arrow::Result<std::shared_ptr<arrow::RecordBatch>> WriteRecords(const RecordLayout& layout,
                                                                const TextRows& rows,
                                                                const Context& context) {
  arrow::StringViewBuilder records(context.pool);
  ARROW_RETURN_NOT_OK(records.Reserve(rows.size));
  if (const std::optional<int> column = WholeRecords(layout)) {
    for (const std::string_view record : rows.columns[*column].texts)
      ARROW_RETURN_NOT_OK(records.Append(record));
  } else {
    RecordWriter writer(layout, rows, context);
    for (int64_t row = 0; row < rows.size; ++row) {
      ARROW_ASSIGN_OR_RAISE(const std::string_view record, writer.Write(row));
      ARROW_RETURN_NOT_OK(records.Append(record));
    }
    CountNonObjects(layout, rows, *context.passed_over);
  }
  ARROW_ASSIGN_OR_RAISE(auto texts, records.Finish());
  return arrow::RecordBatch::Make(scan::VerbatimSchema(), rows.size, {std::move(texts)});
}

}  // namespace broadhead::search
