// Ways to decode and summarize that the reader, the tests and the benchmark need, and users do not.

#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "broadhead/json/decoder.h"
#include "broadhead/json/infer.h"

namespace broadhead::json {

class RecordStream;

/// How much of its work a decoder does.
enum class Effort {
  kDecode,
  /// It meets the same faults and misfits and counts the same, but its batches have no rows.
  kCheck,
  /// For text that a check has found to be valid, with no key twice. Once a record has given the
  /// wanted keys, only its end is looked for.
  kSkim,
};

struct DecoderMode {
  Effort effort = Effort::kDecode;
  /// Sends every record through the tape. The result is the same.
  bool force_tape = false;
  /// Lets OnBadRow::kSkip pass only text that is not JSON, and fails on a record that does not fit.
  /// It serves to try out a schema.
  bool misfit_is_fatal = false;
  /// Set if inference added fields to this schema of the user's. Those round no number.
  std::shared_ptr<arrow::Schema> partial_schema = nullptr;
};

/// As Decoder::Make.
arrow::Result<std::unique_ptr<Decoder>> MakeDecoder(
    const std::shared_ptr<arrow::Schema>& schema, const Options& options, DecoderMode mode,
    arrow::MemoryPool* pool = arrow::default_memory_pool());

/// As the public Decode, with a fresh `decoder`.
arrow::Result<std::shared_ptr<arrow::Table>> Decode(std::string_view text, Decoder& decoder);

/// For those who cut an input into parts. An EvolvingDecoder cannot serve them.
RecordStream& StreamOf(Decoder& decoder);
RecordStream& StreamOf(Summary& summary);

/// As Summary::Merge, for a part that has `line_ends` before it in its source, summarized or not.
arrow::Status MergeAfterLines(Summary& whole, const Summary& later, int64_t line_ends);

/// A summary that takes in `rows` records, and ignores the text after them.
arrow::Result<std::unique_ptr<Summary>> MakeSampler(const Options& options, int64_t rows,
                                                    arrow::MemoryPool* pool);

/// As Summary::Infer, but where `given` has a map or a struct, objects are that, whatever their
/// keys.
arrow::Result<Inference> InferAround(const arrow::Schema& given, const Summary& summary);

}  // namespace broadhead::json
