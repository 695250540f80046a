#include "query/plain_layouts.h"

#include <algorithm>
#include <utility>

#include <arrow/extension_type.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>

#include "broadhead/text.h"

namespace broadhead::query {
namespace {

io::Adaptation AdaptationFor(const arrow::DataType& type, io::Nesting /*nesting*/) {
  const arrow::Type::type id = type.id();
  if (id == arrow::Type::DICTIONARY || id == arrow::Type::RUN_END_ENCODED) {
    return io::Adaptation::kValues;
  }
  if (arrow::is_binary_view_like(id) || arrow::is_list_view(id) ||
      id == arrow::Type::FIXED_SIZE_LIST) {
    return io::Adaptation::kOffsets;
  }
  return arrow::is_union(id) ? io::Adaptation::kJsonText : io::Adaptation::kNone;
}

bool IsPlain(const std::shared_ptr<arrow::Field>& field) {
  if (field->type()->id() == arrow::Type::EXTENSION) {
    return IsPlain(field->WithType(static_cast<const arrow::ExtensionType&>(*field->type()).storage_type()));
  }
  return AdaptationFor(*field->type(), {}) == io::Adaptation::kNone && std::ranges::all_of(field->type()->fields(), IsPlain);
}

}  // namespace

bool HasPlainLayouts(const arrow::Schema& schema) {
  return std::ranges::all_of(schema.fields(), IsPlain);
}

arrow::Result<io::Adapter> ToPlainLayouts(std::shared_ptr<arrow::Schema> schema,
                                          arrow::MemoryPool* pool) {
  return io::Adapter::Make({.name = "", .choose = AdaptationFor, .allows_hidden_nulls = true},
                           {nullptr, std::move(schema), {}, nullptr, pool});
}

std::vector<std::string> DescribeLayoutChanges(const arrow::Schema& original,
                                               const arrow::Schema& plain) {
  std::vector<std::string> notices;
  for (int i = 0; i < plain.num_fields(); ++i) {
    const arrow::DataType& before = *original.field(i)->type();
    const arrow::DataType& after = *plain.field(i)->type();
    if (before.Equals(after)) continue;
    notices.push_back(Printable("column " + plain.field(i)->name() + " becomes " +
                                after.ToString() + ", since rows cannot be picked from " +
                                before.ToString()));
  }
  return notices;
}

}  // namespace broadhead::query
