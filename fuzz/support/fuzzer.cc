#include "support/fuzzer.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include <arrow/memory_pool.h>
#include <arrow/util/crc32.h>

#include "broadhead/error.h"
#include "broadhead/text.h"
#include "broadhead/version.h"

namespace broadhead::fuzz {

void ExpectUsageError(const arrow::Status& status) {
  EXPECT_TRUE(IsUsageError(status)) << status.ToString();
  std::string message = status.message();
  std::erase(message, '\n');
  EXPECT_EQ(message, Printable(message));
}

void OnSomeTarget(Random& random, const std::function<void()>& work) {
  static const std::vector<std::string> targets = SupportedSimdTargets();
  const std::string original(SimdTarget());
  Ok(PinSimdTarget(targets[random.Below(targets.size())]));
  work();
  Ok(PinSimdTarget(original));
}

}  // namespace broadhead::fuzz

extern "C" {

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  GTEST_FLAG_SET(throw_on_failure, true);
  // The sanitizer cannot see into Arrow's other allocators.
  setenv("ARROW_DEFAULT_MEMORY_POOL", "system", /*replace=*/1);
  EXPECT_EQ(arrow::default_memory_pool()->backend_name(), "system");
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  broadhead::fuzz::Random random(arrow::internal::crc32(0, data, size));
  return broadhead::fuzz::Check({reinterpret_cast<const char*>(data), size}, random) ? 0 : -1;
}

size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size, unsigned seed) {
  broadhead::fuzz::Random random(seed);
  if (random.OneIn(3)) return LLVMFuzzerMutate(data, size, max_size);
  const std::string changed = broadhead::fuzz::Mutate({data, data + size}, random);
  return changed.copy(reinterpret_cast<char*>(data), max_size);
}
}
