#include "scan/json/validation_cache.h"

#include <algorithm>
#include <memory>
#include <tuple>
#include <utility>

#include <arrow/type.h>
#include <arrow/util/thread_pool.h>

#include "base/parallel.h"
#include "fs/local/file_version.h"

namespace broadhead {

std::shared_ptr<ValidationCache> MakeValidationCache() {
  return std::make_shared<ValidationCache>();
}

bool ValidationCache::Rules::operator==(const Rules& other) const {
  const auto of_text = [](const json::Options& it) {
    return std::tie(it.framing, it.records_path, it.row_shape, it.strict, it.invalid_text,
                    it.null_values, it.max_depth, it.max_record_bytes);
  };
  return of_text(options) == of_text(other.options) && schema->Equals(*other.schema);
}

std::optional<ValidationCache::Stamps> ValidationCache::StampsOf(std::span<const fs::Input> inputs,
                                                                 int threads) {
  Stamps stamps(inputs.size());
  const auto stamp = [&](int index) {
    fs::Input input = inputs[index];
    // A file that seems empty is read to whatever end it turns out to have.
    if (input.stored_size().value_or(0) == 0) return arrow::Status::OK();
    ARROW_ASSIGN_OR_RAISE(const std::string version, input.Version());
    if (version.empty()) return arrow::Status::OK();
    // If the file has grown since a reading came to its end, its passes stop short of this version.
    stamps[index] = version + " " + std::to_string(*input.stored_size()) + " " +
                    (input.status() ? fs::InodeStamp(*input.status()) : "") + " " + input.address();
    return arrow::Status::OK();
  };
  // The pass meets any failure again, in order.
  const bool has_all = ParallelFor(static_cast<int>(inputs.size()), threads,
                                   *arrow::internal::GetCpuThreadPool(), stamp)
                           .ok() &&
                       std::ranges::none_of(stamps, &std::string::empty);
  return has_all ? std::optional(std::move(stamps)) : std::nullopt;
}

void ValidationCache::Add(const Stamps& stamps, Rules rules) {
  const std::scoped_lock lock(mutex_);
  if (rules_ != rules) stamps_.clear();
  rules_ = std::move(rules);
  stamps_.insert(stamps.begin(), stamps.end());
}

bool ValidationCache::HasAll(std::span<const fs::Input> inputs, const Rules& rules,
                             int threads) const {
  if (const std::scoped_lock lock(mutex_); rules_ != rules) return false;
  const std::optional<Stamps> stamps = StampsOf(inputs, threads);
  const std::scoped_lock lock(mutex_);
  return stamps && rules_ == rules &&
         std::ranges::all_of(*stamps, [&](const auto& one) { return stamps_.contains(one); });
}

}  // namespace broadhead
