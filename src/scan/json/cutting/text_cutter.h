// Cuts JSON text into parts, where it can at a place where a record seems to start.

#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <arrow/buffer.h>
#include <arrow/result.h>

#include "broadhead/reader.h"
#include "scan/pipeline/part.h"

namespace broadhead::scan {

/// The next bytes of a part from `from` on, few enough to stay in the cache. They may lie in
/// `scratch`.
arrow::Result<std::string_view> ReadPiece(const Part& part, int64_t from,
                                          std::unique_ptr<arrow::Buffer>& scratch,
                                          arrow::MemoryPool* pool);

/// The failure of a split whose `side`, "start" or "end", is not between records.
arrow::Status WrongSplit(const std::string& source, int64_t offset, std::string_view side);

/// Except in a pipe, the cuts depend on the text and on `split_bytes` alone.
class TextCutter final : public Cutter {
 public:
  /// `has_envelope` says that the records lie in an array that the text does not open with.
  TextCutter(PassInput input, bool has_envelope, const ReadOptions& options,
             arrow::MemoryPool* pool);

  Part Next() override;

 private:
  arrow::Status Open();
  arrow::Status CheckStartOfSplit() const;
  Part::Ending LastEnding() const;
  arrow::Status CutFile(Part& part);
  arrow::Result<std::optional<int64_t>> FindLineCutInFile(int64_t from) const;
  arrow::Result<std::optional<int64_t>> FindItemCutInFile(int64_t from) const;
  void LookAtOpening(std::string_view text);
  arrow::Status CutStream(Part& part);
  arrow::Status FillFromStream(std::span<char> room, Part& part);
  void NoteSearch(Cut found);

  PassInput source_;
  const int64_t part_bytes_;
  const int threads_;
  arrow::MemoryPool* const pool_;

  int64_t offset_ = 0;
  /// What the last part ended at.
  Cut cut_ = Cut::kNone;
  /// How far to look for a cut of each kind.
  int64_t line_reach_ = 0;
  int64_t item_reach_ = 0;
  /// Set if the records may be items of an array. Empty if their first key is not known.
  std::optional<std::string> first_key_;

  std::shared_ptr<arrow::io::RandomAccessFile> file_;
  int64_t end_ = 0;

  std::shared_ptr<fs::Input::Stream> stream_;
  /// What was read past the last cut.
  std::shared_ptr<arrow::Buffer> tail_;
  int64_t stored_bytes_ = 0;
  bool is_silent_ = true;
};

}  // namespace broadhead::scan
