#include "search/source.h"

#include <algorithm>
#include <utility>

#include <arrow/extension/json.h>
#include <arrow/type.h>

#include "scan/columns/input_columns.h"
#include "scan/json/decode_text.h"

namespace broadhead::search {
namespace {

// A batch is still in the cache when it is searched.
constexpr int64_t kBatchBytes = 512 << 10;

class TextSource final : public scan::Source {
 public:
  TextSource(std::vector<json::ExtractedColumn> fields, const ReadOptions& options,
             arrow::MemoryPool* pool)
      : fields_(std::move(fields)), options_(options), pool_(pool) {}

  arrow::Result<scan::SourceSchema> FindSchema(const fs::Dataset& dataset,
                                               const scan::Sampling& /*sampling*/) override {
    arrow::FieldVector texts;
    for (const json::ExtractedColumn& field : fields_)
      texts.push_back(arrow::field(field.name, arrow::extension::json(arrow::utf8_view())));
    scan::SourceSchema found;
    found.stored = arrow::schema(std::move(texts));
    found.schema = scan::WithPartitionColumns(*found.stored, dataset.partition_fields, nullptr);
    return found;
  }

  bool reads_runs() const override { return true; }

  arrow::Result<std::unique_ptr<scan::PartFormat>> Open(
      const scan::SourceSchema& /*schema*/, const std::shared_ptr<arrow::Schema>& wanted) override {
    std::vector<json::ExtractedColumn> fields;
    for (const auto& column : wanted->fields())
      fields.push_back(*std::ranges::find(fields_, column->name(), &json::ExtractedColumn::name));
    const auto make_decoder =
        [chosen = std::move(fields), pool = pool_](
            const json::Options& options) -> arrow::Result<std::unique_ptr<json::Decoder>> {
      return json::MakeExtractor(chosen, options, pool);
    };
    json::Options decoding = options_.json;
    decoding.batch_bytes = std::min(decoding.batch_bytes, kBatchBytes);
    return scan::DecodeText(make_decoder, std::move(decoding), options_, pool_);
  }

 private:
  const std::vector<json::ExtractedColumn> fields_;
  const ReadOptions& options_;
  arrow::MemoryPool* const pool_;
};

}  // namespace

std::unique_ptr<scan::Source> MakeSource(std::vector<json::ExtractedColumn> fields,
                                         const ReadOptions& options, arrow::MemoryPool* pool) {
  return std::make_unique<TextSource>(std::move(fields), options, pool);
}

}  // namespace broadhead::search
