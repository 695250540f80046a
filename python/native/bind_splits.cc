// Splits and their summaries, for broadhead.spark.

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <arrow/util/iterator.h>

#include "bindings.h"
#include "broadhead/expression.h"
#include "broadhead/query.h"
#include "broadhead/select.h"
#include "broadhead/split.h"
#include "convert.h"
#include "options.h"
#include "readers.h"
#include "session.h"
#include "streams.h"

namespace broadhead::python {
namespace {

using Instant = std::chrono::system_clock::time_point;
using ReaderResult = arrow::Result<std::shared_ptr<arrow::RecordBatchReader>>;
using SummaryResult = arrow::Result<std::unique_ptr<json::Summary>>;

nb::bytes ToBytes(const std::string& bytes) { return nb::bytes(bytes.data(), bytes.size()); }

json::RowShape ToRowShape(nb::handle number) {
  return static_cast<json::RowShape>(nb::cast<int>(number));
}

nb::tuple ToTuple(const Split& split) {
  nb::list partition;
  for (const auto& [key, value] : split.partition) {
    partition.append(nb::make_tuple(ToText(key), value ? nb::object(ToText(*value)) : nb::none()));
  }
  nb::list keys;
  for (const std::string& key : split.partition_keys) keys.append(ToText(key));
  return nb::make_tuple(
      ToBytes(split.path), split.begin, split.end ? nb::cast(*split.end) : nb::none(),
      static_cast<int>(split.row_shape), ToBytes(split.version), partition, keys, split.file_bytes);
}

Split ToSplit(nb::handle parts) {
  const nb::object end = parts[2];
  Split split = {ToString(parts[0]), nb::cast<int64_t>(parts[1]),
                 end.is_none() ? std::nullopt : std::optional(nb::cast<int64_t>(end)),
                 ToRowShape(parts[3]), ToString(parts[4])};
  for (const nb::handle folder : parts[5]) {
    const nb::object value = folder[1];
    split.partition.push_back(
        {ToString(folder[0]), value.is_none() ? std::nullopt : std::optional(ToString(value))});
  }
  for (const nb::handle key : parts[6]) split.partition_keys.push_back(ToString(key));
  split.file_bytes = nb::cast<int64_t>(parts[7]);
  return split;
}

nb::list ToTuples(const std::vector<Split>& splits) {
  nb::list tuples;
  for (const Split& split : splits) tuples.append(ToTuple(split));
  return tuples;
}

std::vector<Split> ToSplits(nb::handle tuples) {
  std::vector<Split> splits;
  for (const nb::handle parts : tuples) splits.push_back(ToSplit(parts));
  return splits;
}

/// Merges the summaries of `parts` in order. With no parts, it is that of no text.
template <typename Part, typename Summarize>
SummaryResult Merged(const std::vector<Part>& parts, const ReadOptions& options,
                     Summarize summarize) {
  if (parts.empty()) return json::Summary::Make(options.json);
  ARROW_ASSIGN_OR_RAISE(auto whole, summarize(parts.front()));
  for (size_t i = 1; i < parts.size(); ++i) {
    ARROW_ASSIGN_OR_RAISE(const auto later, summarize(parts[i]));
    ARROW_RETURN_NOT_OK(whole->Merge(*later));
  }
  return whole;
}

nb::list Plan(nb::handle inputs, int64_t split_bytes, const nb::dict& keywords) {
  const auto session = Session::Start();
  const std::vector<InputSource> sources = ToInputs(inputs, session);
  const ReadOptions options = ToReadOptions(keywords, session);
  return ToTuples(session->Run([&] { return PlanSplits(sources, split_bytes, options); }));
}

Instant ToInstant(nb::handle microseconds) {
  return Instant(std::chrono::microseconds(nb::cast<int64_t>(microseconds)));
}

nb::list Prune(nb::handle tuples, const nb::str& where, nb::handle now, nb::handle schema) {
  return ToTuples(OrRaise(PruneSplits(ToSplits(tuples), ToString(where), *ToSchema(schema),
                                      arrow::default_memory_pool(), ToInstant(now))));
}

nb::object WithPartitionColumns(nb::handle schema, nb::handle tuples) {
  return ToPython(OrRaise(AddPartitionColumns(*ToSchema(schema), ToSplits(tuples))));
}

nb::bytes Summarize(nb::handle tuples, const nb::dict& keywords) {
  const auto session = Session::Start();
  const ReadOptions options = ToReadOptions(keywords, session);
  const std::vector<Split> splits = ToSplits(tuples);
  const auto summary = session->Run([&] {
    return Merged(splits, options,
                  [&](const Split& split) { return SummarizeSplit(split, options); });
  });
  return ToBytes(summary->Serialize());
}

nb::tuple Infer(nb::handle serialized, const nb::dict& keywords) {
  const auto session = Session::Start();
  const ReadOptions options = ToReadOptions(keywords, session);
  std::vector<std::string> summaries;
  for (const nb::handle bytes : serialized) summaries.push_back(ToString(bytes));
  const json::Inference inference = session->Run([&]() -> arrow::Result<json::Inference> {
    ARROW_ASSIGN_OR_RAISE(const auto whole,
                          Merged(summaries, options, [&](const std::string& bytes) {
                            return json::Summary::Deserialize(bytes, options.json);
                          }));
    ARROW_ASSIGN_OR_RAISE(json::Inference chosen, whole->Infer());
    for (const auto& warning : chosen.warnings) options.on_notice(warning.message);
    return chosen;
  });
  return nb::make_tuple(ToPython(inference.schema), static_cast<int>(inference.row_shape));
}

/// Fails unless it is a condition on rows of `schema`.
nb::list FieldsOfCondition(const nb::str& text, nb::handle schema) {
  const Expression condition = OrRaise(ParseExpression(ToString(text)));
  const auto rows = ToSchema(schema);
  OrRaise(condition.BindCondition(*rows));
  nb::list fields;
  for (const FieldPath& path : condition.UsedFields(*rows)) {
    nb::list names;
    for (const std::string& name : path) names.append(ToText(name));
    fields.append(nb::tuple(names));
  }
  return fields;
}

ReaderResult Matching(const std::shared_ptr<arrow::RecordBatchReader>& rows,
                      const Expression& condition, const NoticeHandler& on_notice) {
  ARROW_ASSIGN_OR_RAISE(const BoundExpression bound, condition.BindCondition(*rows->schema()));
  const auto passed_over = std::make_shared<PassedOver>();
  const auto next = [rows, bound, passed_over,
                     on_notice]() -> arrow::Result<std::shared_ptr<arrow::RecordBatch>> {
    ARROW_ASSIGN_OR_RAISE(const auto batch, rows->Next());
    if (batch == nullptr) {
      for (const std::string& warning : passed_over->Warnings()) on_notice(warning);
      return nullptr;
    }
    ARROW_ASSIGN_OR_RAISE(const auto mask,
                          bound.Evaluate(*batch, arrow::default_memory_pool(), passed_over.get()));
    return Filter(*batch, *mask);
  };
  return arrow::RecordBatchReader::MakeFromIterator(arrow::MakeFunctionIterator(next),
                                                    rows->schema());
}

nb::object Open(nb::handle parts, nb::handle fields, nb::handle inferred_row_shape,
                const nb::dict& keywords) {
  const auto session = Session::Start();
  const Split split = ToSplit(parts);
  ReadOptions options = ToReadOptions(keywords, session);
  options.fields.clear();
  for (const nb::handle names : fields) {
    FieldPath& path = options.fields.emplace_back();
    for (const nb::handle name : names) path.push_back(ToString(name));
  }
  if (!inferred_row_shape.is_none()) {
    json::Inference inference;
    inference.row_shape = ToRowShape(inferred_row_shape);
    options.json = inference.ForDecoding(options.json);
  }
  std::optional<Expression> where;
  if (const nb::object text = keywords["where"]; !text.is_none())
    where = OrRaise(ParseExpression(ToString(text), ToInstant(keywords["now"])));
  return ToPython(session->Adopt(session->Run([&]() -> ReaderResult {
    ARROW_ASSIGN_OR_RAISE(auto rows, OpenSplit(split, options));
    return where ? Matching(rows, *where, options.on_notice) : rows;
  })));
}

}  // namespace

void BindSplits(nb::module_& module) {
  module.def("plan_splits", &Plan);
  module.def("prune_splits", &Prune);
  module.def("add_partition_columns", &WithPartitionColumns);
  module.def("summarize_splits", &Summarize);
  module.def("infer_from_summaries", &Infer);
  module.def("fields_of_condition", &FieldsOfCondition);
  module.def("open_split", &Open, nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
}

}  // namespace broadhead::python
