// What differs between JSON on one side and Parquet and Arrow on the other: where the schema comes
// from, and how parts become rows.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "broadhead/json/infer.h"
#include "broadhead/reader.h"
#include "fs/input/dataset.h"
#include "scan/pipeline/part.h"

namespace broadhead::scan {

/// How much of the input an inferred schema is to fit.
struct Sampling {
  enum class Kind {
    kAllRows,
    /// The same, where the first block is known to be no guide to the rest.
    kAllRowsWithoutGuess,
    /// The same, in a pass that none follows, so that a pipe need not be kept.
    kAllRowsOnce,
    /// The first block. Falls back to all rows if more rows could change the schema unnoticed.
    kGuessFromFirstBlock,
    kGuessFromFirstRows,
    /// The options' `infer_rows`, for good.
    kFirstRows,
    /// All rows of files and the first of pipes, for good.
    kLive,
  };

  Kind kind = Kind::kAllRows;
  /// For kGuessFromFirstRows and kFirstRows, as in SampleSize.
  int64_t rows = 0;
  int64_t enough_rows = 0;
};

struct SourceSchema {
  enum class State {
    /// By the user or by the files.
    kGiven,
    /// From the first rows. A misfit proves it wrong.
    kGuessed,
    /// Inferred, for good. A misfit is a bad row.
    kFinal,
  };

  State state = State::kGiven;
  /// With the columns of folders, and without the filename column.
  std::shared_ptr<arrow::Schema> schema;
  /// The columns that the inputs themselves may have, in the types to read them in.
  std::shared_ptr<arrow::Schema> stored;
  json::RowShape row_shape = json::RowShape::kAuto;
  /// Whether it is a guess that Source::Grow may add to.
  bool can_grow = false;
  /// Whether no record was found, so that nothing is known of any column that was not given.
  bool found_no_record = false;
  /// One with no field concerns the whole input.
  std::vector<json::Inference::Warning> warnings;
  /// Added to the reason of each misfit.
  std::string misfit_advice;
};

class Source {
 public:
  virtual ~Source() = default;

  /// The schema of the dataset's inputs, and of those that are skipped but have a part in it.
  virtual arrow::Result<SourceSchema> FindSchema(const fs::Dataset& dataset,
                                                 const Sampling& sampling) = 0;

  /// After a guess from the first block: a schema that adds to the last one what `misfit` needs,
  /// and changes no type but null. Nothing if there is none. `bytes_before` of text have fitted.
  virtual arrow::Result<std::optional<SourceSchema>> Grow(const fs::Dataset& /*dataset*/,
                                                          const MisfitPart& /*misfit*/,
                                                          int64_t /*bytes_before*/) {
    return std::nullopt;
  }

  /// Whether small files may be read in runs.
  virtual bool reads_runs() const { return false; }

  /// Reads `wanted`, a part of the `stored` columns of the schema that was found last.
  virtual arrow::Result<std::unique_ptr<PartFormat>> Open(
      const SourceSchema& schema, const std::shared_ptr<arrow::Schema>& wanted) = 0;
};

/// Whether the inputs are JSON. If not they are Parquet or Arrow, since a mix is an error. It waits
/// for the first bytes of a pipe that is the first input.
arrow::Result<bool> AreJson(const fs::Dataset& dataset, const ReadOptions& options);

/// The source that suits the inputs. The options must outlive a source.
arrow::Result<std::unique_ptr<Source>> MakeSource(const fs::Dataset& dataset,
                                                  const ReadOptions& options, bool reads_only_json,
                                                  arrow::MemoryPool* pool);
std::unique_ptr<Source> MakeJsonSource(const ReadOptions& options, arrow::MemoryPool* pool);
std::unique_ptr<Source> MakeColumnarSource(const ReadOptions& options, arrow::MemoryPool* pool);

}  // namespace broadhead::scan
