// The work on one input: cut it into parts, decode them, and put the results in order.
//
// One decoder, the leader, has read everything before the first waiting part, and so is always
// right. Later parts are decoded meanwhile, each by a decoder that assumes it starts between
// records. When the leader reaches such a part and stands between records, the assumption was true:
// the part's results count, and its decoder becomes the leader. Otherwise they are thrown away, and
// the leader reads on. Either way the result is that of one decoder reading the whole.

#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "scan/pipeline/part.h"

namespace broadhead::scan {

/// What all inputs of one pass share.
struct Pass {
  std::vector<PassInput> inputs;
  std::unique_ptr<PartFormat> format;
  /// Runs on the worker, for each batch that has rows.
  std::function<void(ScanBatch&)> process;
  /// Whether a misfit gives a MisfitPart, where that can be had.
  bool may_resume = false;
};

/// All methods but Run need the caller's lock.
class PartQueue {
  struct Slot;

 public:
  /// A few milliseconds of work, which waits for no other task.
  struct Task {
    enum class Kind { kCut, kLead, kSpeculate };

    Kind kind;
    Slot* slot = nullptr;
  };

  /// The pass must outlive the queue.
  PartQueue(const Pass& pass, size_t input, int64_t part_bytes);

  /// The memory that a part of text counts for.
  static int64_t BytesHeldByPart(int64_t part_bytes);

  /// The most urgent task that is free, and keeps bytes_held near `budget`. Only a thread that
  /// `may_block` is sent to read a pipe.
  std::optional<Task> FindTask(int64_t budget, bool may_block);

  void Begin(const Task& task);
  void Run(const Task& task);
  void End(const Task& task);

  /// After a MisfitPart, while no task runs: drops all decoders and results, to go on from there.
  void Rewind();

  /// When the pass is stopped, while no task runs: a notice of the lines of a pipe that the leader
  /// was holding back, which may have waited for hours and cannot be read again.
  ScanBatch Abandon();

  /// The next result in order, if it is there yet.
  std::optional<ScanBatch> TakeBatch();

  /// Whether all results are taken.
  bool done() const { return ended_ && ready_.empty(); }
  /// About how much memory its parts and results hold.
  int64_t bytes_held() const { return slot_bytes_ + ready_bytes_; }
  /// Whether its parts come only in order, as from a compressed file, so that it cannot keep many
  /// threads busy.
  bool is_sequential() const { return is_sequential_; }
  /// Whether its parts are stored batches, each of which may be larger than a usual budget.
  bool has_stored_batches() const { return has_stored_batches_; }

 private:
  struct Slot {
    enum class State { kWaiting, kBusy, kSpeculated, kLeftToLeader };

    Part part;
    State state = State::kWaiting;
    /// Set while its results are a speculation.
    std::unique_ptr<PartDecoder> decoder;
    std::vector<ScanBatch> batches;
    int64_t bytes_held = 0;
  };

  void Decode(Slot& slot, std::unique_ptr<PartDecoder>& decoder) const;
  void SetBytesHeld(Slot& slot, int64_t bytes);
  void CheckSpeculations();
  bool CanTakeOver(const Slot& slot) const;
  void Accept(Slot& slot);
  bool StopAtMisfit(Slot& slot);
  void RetireLeader();
  void Publish(ScanBatch batch);
  void Locate(ScanBatch& batch) const;
  void Locate(Place& place) const;

  const Pass& pass_;
  const size_t index_;
  const PassInput& input_;
  const int64_t part_bytes_;

  const std::unique_ptr<Cutter> cutter_;
  /// Passes from Run to End.
  Part cut_;
  bool cutting_ = false;
  bool all_cut_ = false;
  bool pipe_is_silent_ = false;
  bool is_sequential_ = false;
  bool has_stored_batches_ = false;

  std::deque<Slot> slots_;
  std::unique_ptr<PartDecoder> leader_;
  Position leader_start_;
  /// Where the first slot starts, and what that place truly is.
  Position front_;
  Cut front_cut_ = Cut::kBeforeRecord;
  bool front_is_published_ = false;

  std::deque<ScanBatch> ready_;
  bool ended_ = false;
  int64_t slot_bytes_ = 0;
  int64_t ready_bytes_ = 0;
};

}  // namespace broadhead::scan
