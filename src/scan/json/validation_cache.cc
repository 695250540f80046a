#include "scan/json/validation_cache.h"

#include <algorithm>
#include <memory>
#include <utility>

#include <arrow/util/thread_pool.h>

#include "base/parallel.h"

namespace broadhead {

std::shared_ptr<ValidationCache> MakeValidationCache() {
  return std::make_shared<ValidationCache>();
}

std::optional<ValidationCache::Stamps> ValidationCache::StampsOf(std::span<const fs::Input> inputs,
                                                                 int threads) {
  Stamps stamps(inputs.size());
  const auto stamp = [&](int index) {
    fs::Input input = inputs[index];
    // A file that seems empty is read to whatever end it turns out to have.
    if (input.stored_size().value_or(0) == 0) return arrow::Status::OK();
    ARROW_ASSIGN_OR_RAISE(const std::string version, input.Version());
    if (!version.empty()) stamps[index] = version + " " + input.address();
    return arrow::Status::OK();
  };
  // The pass meets any failure again, in order.
  const bool has_all = ParallelFor(static_cast<int>(inputs.size()), threads,
                                   *arrow::internal::GetCpuThreadPool(), stamp)
                           .ok() &&
                       std::ranges::none_of(stamps, &std::string::empty);
  return has_all ? std::optional(std::move(stamps)) : std::nullopt;
}

void ValidationCache::Add(const Stamps& stamps) {
  const std::scoped_lock lock(mutex_);
  stamps_.insert(stamps.begin(), stamps.end());
}

bool ValidationCache::HasAll(std::span<const fs::Input> inputs, int threads) const {
  if (const std::scoped_lock lock(mutex_); stamps_.empty()) return false;
  const std::optional<Stamps> stamps = StampsOf(inputs, threads);
  const std::scoped_lock lock(mutex_);
  return stamps &&
         std::ranges::all_of(*stamps, [&](const auto& one) { return stamps_.contains(one); });
}

}  // namespace broadhead
