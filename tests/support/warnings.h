// The warnings of an inference, as the sentences that a user reads.

#pragma once

#include <string>
#include <vector>

#include "broadhead/json/infer.h"

namespace broadhead::test {

inline std::vector<std::string> WarningsOf(const json::Inference& inference) {
  std::vector<std::string> sentences;
  sentences.reserve(inference.warnings.size());
  for (const auto& warning : inference.warnings) sentences.push_back(warning.message);
  return sentences;
}

}  // namespace broadhead::test
