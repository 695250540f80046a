// Inference at the cost of decoding. A record that decodes under the schema so far would change
// nothing, so only the first block and the parts with a misfit are summarized.
//
// That is exact while each such part only adds fields, or gives a type to one that was all null,
// and the inference stays stable: every record that was not summarized then fits the new schema
// too.

#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "broadhead/json/infer.h"
#include "broadhead/reader.h"
#include "scan/pipeline/part.h"

namespace broadhead::scan {

class GrowingGuess {
 public:
  /// Null if more rows could change the schema of the first block unnoticed. The options must
  /// outlive the guess.
  static arrow::Result<std::unique_ptr<GrowingGuess>> FromFirstBlock(
      std::span<const fs::Input> inputs, const ReadOptions& options, arrow::MemoryPool* pool);

  const json::Inference& inference() const { return inference_; }
  json::Summary& summary() const { return *summary_; }

  /// Takes in the part, which came after `bytes_before` of text. False if the guess cannot grow to
  /// fit it, or has grown so often that a summary of all rows is cheaper. It is then of no more
  /// use.
  arrow::Result<bool> Grow(const MisfitPart& misfit, int64_t bytes_before);

  /// Checks all of `inputs`, and grows as it must. If true, its inference is that of all rows.
  arrow::Result<bool> GrowToFit(std::span<const fs::Input> inputs);

  /// Whether GrowToFit has met no text that is invalid or has a key twice.
  bool found_only_valid_text() const { return flaws_ == 0; }

 private:
  GrowingGuess(const ReadOptions& options, arrow::MemoryPool* pool)
      : options_(options), pool_(pool) {}

  arrow::Status Summarize(const MisfitPart& misfit);
  arrow::Result<std::unique_ptr<PartFormat>> Checkers() const;

  const ReadOptions& options_;
  arrow::MemoryPool* pool_;
  std::unique_ptr<json::Summary> summary_;
  json::Inference inference_;
  /// What growing has cost, in bytes of text that could have been decoded instead.
  int64_t cost_ = 0;
  int64_t flaws_ = 0;
};

/// Decoders for which any misfit is a failure, since it proves a guess wrong.
arrow::Result<std::unique_ptr<PartFormat>> DecodeUnderGuess(std::shared_ptr<arrow::Schema> schema,
                                                            json::Options decoding,
                                                            json::DecoderMode mode,
                                                            const ReadOptions& options,
                                                            arrow::MemoryPool* pool);

}  // namespace broadhead::scan
