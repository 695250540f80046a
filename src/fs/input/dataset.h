// The inputs of one scan, and the columns that their folders make.

#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <arrow/type.h>

#include "fs/input/input.h"
#include "fs/input/partition.h"

namespace broadhead::fs {

struct Dataset {
  Dataset(std::vector<Input> found = {}) : inputs(std::move(found)) {
    std::vector<Partition> partitions;
    for (const Input& input : inputs) {
      if (!input.partition().empty()) partitions.push_back(input.partition());
    }
    partition_fields = InferPartitionFields(partitions);
  }

  /// Whether it is followed files, which only a limit or a stop ends.
  bool is_endless() const { return !inputs.empty() && inputs[0].follower() != nullptr; }

  std::vector<std::string> partition_keys() const {
    return arrow::Schema(partition_fields).field_names();
  }

  bool has_pipe() const { return std::ranges::any_of(inputs, &Input::is_pipe); }

  /// `inputs`, and then the first `count` of those that are skipped.
  std::vector<Input> WithSkipped(size_t count) const {
    std::vector<Input> some = inputs;
    some.insert(some.end(), skipped.begin(), skipped.begin() + count);
    return some;
  }

  std::vector<Input> WithAllSkipped() const { return WithSkipped(skipped.size()); }

  /// Those whose rows are read.
  std::vector<Input> inputs;
  /// Those whose folders show that they hold no wanted row, or that the output has already.
  std::vector<Input> skipped;
  /// How many of those still have a part in the schema.
  size_t skipped_in_schema = 0;
  /// Inferred from the folders of all, skipped or not.
  arrow::FieldVector partition_fields;
};

}  // namespace broadhead::fs
