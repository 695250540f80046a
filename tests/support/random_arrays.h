// Seeded random arrays of any type.

#pragma once

#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include <arrow/type_fwd.h>

namespace broadhead::test {

/// A type of each layout and width, and some that nest them.
std::vector<std::shared_ptr<arrow::DataType>> KernelTypes();

struct RandomOptions {
  /// At every level that may be null, the entries of a dictionary included.
  double null_share = 0.15;
  /// Values come from a fixed palette of this size, so that equal ones are common. The palette has
  /// values that differ in a single byte, both zeros, and several NaNs.
  int palette = 12;
  /// For the outermost lists; those within them are short.
  int max_list_length = 5;
};

class RandomArrays {
 public:
  explicit RandomArrays(uint64_t seed) : engine_(seed) {}

  int64_t Below(int64_t limit) { return static_cast<int64_t>(engine_() % limit); }
  bool Chance(double share) { return static_cast<double>(Below(1000)) < 1000 * share; }

  std::shared_ptr<arrow::Array> Make(const std::shared_ptr<arrow::DataType>& type, int64_t length,
                                     const RandomOptions& options = {});

 private:
  std::shared_ptr<arrow::ArrayData> MakeData(const arrow::Field& field, int64_t length,
                                             const RandomOptions& options);

  void AddLists(const std::vector<bool>& valid, RandomOptions options, arrow::ArrayData& data);
  void AddBytes(const std::vector<bool>& valid, int palette, arrow::ArrayData& data);
  void AddUnions(const RandomOptions& options, arrow::ArrayData& data);
  void AddIndices(const RandomOptions& options, arrow::ArrayData& data);
  void AddRuns(const RandomOptions& options, arrow::ArrayData& data);

  std::mt19937_64 engine_;
};

/// A text for each row, such that two rows are not distinct exactly if their texts are equal.
/// Layout and encoding leave no trace in it, and a null of any kind is "null".
std::vector<std::string> KeysOf(const arrow::Array& array);

/// The same, except that 0.0 and -0.0 differ.
std::vector<std::string> ExactKeysOf(const arrow::Array& array);

}  // namespace broadhead::test
