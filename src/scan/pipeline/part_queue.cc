#include "scan/pipeline/part_queue.h"

#include <algorithm>
#include <utility>

#include "fs/follow/follower.h"
#include "scan/pipeline/followed_parts.h"

namespace broadhead::scan {
namespace {

// What a batch takes even if it is empty.
constexpr int64_t kBatchBytes = 1 << 10;

int64_t BytesHeldBy(const std::vector<ScanBatch>& batches) {
  int64_t bytes = 0;
  for (const ScanBatch& batch : batches) bytes += batch.bytes_held;
  return bytes;
}

}  // namespace

PartQueue::PartQueue(const Pass& pass, size_t input, int64_t part_bytes)
    : pass_(pass),
      index_(input),
      input_(pass.inputs[input]),
      part_bytes_(BytesHeldByPart(part_bytes)),
      cutter_(CutByFollowedFile(pass.format->MakeCutter(input, input_), input_.input)) {}

int64_t PartQueue::BytesHeldByPart(int64_t part_bytes) {
  return std::max<int64_t>(part_bytes, 256 << 10);
}

std::optional<PartQueue::Task> PartQueue::FindTask(int64_t budget, bool may_block) {
  if (ended_) return std::nullopt;
  // A silent pipe may stay so for hours, so first give out all that it has said.
  const bool may_cut =
      !input_.input.must_wait_its_turn() || (may_block && (!pipe_is_silent_ || slots_.empty()));
  if (may_cut && !cutting_ && !all_cut_ && bytes_held() < budget) return Task{Task::Kind::kCut};
  if (slots_.empty()) return std::nullopt;

  if (slots_.front().state != Slot::State::kBusy && ready_bytes_ < budget) {
    return Task{Task::Kind::kLead, &slots_.front()};
  }
  // While parts end in the middle of a record, speculation does not pay.
  if (front_cut_ == Cut::kNone || bytes_held() >= 2 * budget) return std::nullopt;
  const auto free = std::find_if(slots_.begin() + 1, slots_.end(), [](const Slot& slot) {
    return slot.state == Slot::State::kWaiting && slot.part.cut != Cut::kNone;
  });
  if (free == slots_.end()) return std::nullopt;
  return Task{Task::Kind::kSpeculate, &*free};
}

void PartQueue::Begin(const Task& task) {
  if (task.kind == Task::Kind::kCut) {
    cutting_ = true;
    slot_bytes_ += part_bytes_;
  } else {
    task.slot->state = Slot::State::kBusy;
  }
}

void PartQueue::Run(const Task& task) {
  if (task.kind == Task::Kind::kCut) {
    cut_ = cutter_->Next();
  } else {
    Decode(*task.slot, task.kind == Task::Kind::kLead ? leader_ : task.slot->decoder);
  }
}

void PartQueue::End(const Task& task) {
  switch (task.kind) {
    case Task::Kind::kCut: {
      cutting_ = false;
      all_cut_ = cut_.ending != Part::Ending::kMoreFollows;
      pipe_is_silent_ = cut_.fell_silent;
      is_sequential_ = cut_.file == nullptr;
      has_stored_batches_ = cut_.batch != nullptr;
      slot_bytes_ -= part_bytes_;
      Slot& slot = slots_.emplace_back();
      slot.part = std::move(cut_);
      SetBytesHeld(slot, std::max(part_bytes_, slot.part.batch_bytes));
      break;
    }
    case Task::Kind::kLead:
      Accept(*task.slot);
      break;
    case Task::Kind::kSpeculate: {
      Slot& slot = *task.slot;
      slot.state = Slot::State::kSpeculated;
      // A file's text takes no memory once it is decoded, but a stream's may be needed again.
      SetBytesHeld(slot, BytesHeldBy(slot.batches) + slot.bytes_held / (is_sequential_ ? 1 : 4));
      break;
    }
  }
  CheckSpeculations();
}

void PartQueue::Rewind() {
  leader_ = nullptr;
  leader_start_ = front_;
  for (Slot& slot : slots_) {
    slot.state = Slot::State::kWaiting;
    slot.decoder = nullptr;
    slot.batches.clear();
    SetBytesHeld(slot, part_bytes_);
  }
  ended_ = false;
}

ScanBatch PartQueue::Abandon() {
  if (ended_ || leader_ == nullptr || !input_.input.is_pipe()) return {};
  ScanBatch batch = leader_->Abandon();
  Locate(batch);
  if (!batch.status.ok()) batch.notices.push_back(batch.status.message());
  return batch;
}

std::optional<ScanBatch> PartQueue::TakeBatch() {
  if (ready_.empty()) return std::nullopt;
  ScanBatch batch = std::move(ready_.front());
  ready_.pop_front();
  ready_bytes_ -= batch.bytes_held;
  return batch;
}

// A part that is left unfinished waits for the leader, which its decoder may by then have become.
void PartQueue::Decode(Slot& slot, std::unique_ptr<PartDecoder>& decoder) const {
  if (decoder == nullptr) {
    const arrow::Status made = pass_.format->MakeDecoder(input_.input, slot.part).Value(&decoder);
    if (!made.ok()) {
      slot.batches.emplace_back().status = made;
      return;
    }
    if (&decoder == &leader_ && slot.part.offset > 0) decoder->StartedAt(front_);
  }
  for (int64_t bytes = 0; bytes < kMostTaskBytes;) {
    ScanBatch& batch = slot.batches.emplace_back(decoder->Next(slot.part));
    batch.input = index_;
    batch.followed_file = slot.part.followed_file;
    if (batch.rows != nullptr) pass_.process(batch);
    if (batch.ends_part) {
      batch.stored_bytes = slot.part.stored_bytes;
      batch.notices.insert(batch.notices.end(), slot.part.notices.begin(), slot.part.notices.end());
      batch.status &= slot.part.failure;
    }
    if (batch.ends_part || !batch.status.ok()) return;
    bytes += batch.bytes_held;
  }
}

void PartQueue::SetBytesHeld(Slot& slot, int64_t bytes) {
  slot_bytes_ += bytes - std::exchange(slot.bytes_held, bytes);
}

// Judges the parts that were decoded ahead, now that the leader has reached them.
void PartQueue::CheckSpeculations() {
  while (!ended_ && !slots_.empty() && slots_.front().state == Slot::State::kSpeculated) {
    Slot& slot = slots_.front();
    if (CanTakeOver(slot)) {
      RetireLeader();
      leader_ = std::move(slot.decoder);
      leader_start_ = front_;
      leader_->StartedAt(front_);
      Accept(slot);
    } else {
      slot.state = Slot::State::kLeftToLeader;
      slot.decoder = nullptr;
      slot.batches.clear();
    }
  }
}

bool PartQueue::CanTakeOver(const Slot& slot) const {
  if (slot.decoder == nullptr || slot.part.cut != front_cut_) return false;
  // What is wrong with the text of an array, and how that is worded, depends on its earlier lines.
  const DataError* const error = FindDataError(slot.batches.back().status);
  if (front_cut_ == Cut::kBeforeItem && error != nullptr && !error->is_misfit) return false;
  return slot.decoder->AgreesWith(*leader_);
}

bool PartQueue::StopAtMisfit(Slot& slot) {
  const DataError* const error = FindDataError(slot.batches.back().status);
  if (!pass_.may_resume || error == nullptr || !error->is_misfit) return false;
  if (front_is_published_ || front_cut_ == Cut::kNone) return false;
  slot.part.cut = front_cut_;
  ScanBatch stop;
  stop.status = slot.batches.back().status;
  stop.misfit_part = std::make_unique<MisfitPart>(MisfitPart{input_.input, slot.part, front_});
  Publish(std::move(stop));
  return true;
}

// `slot` is the first, and the leader has decoded some of it.
void PartQueue::Accept(Slot& slot) {
  slot.state = Slot::State::kLeftToLeader;
  if (StopAtMisfit(slot)) return;
  front_is_published_ = !slot.batches.back().ends_part;
  for (ScanBatch& batch : std::exchange(slot.batches, {})) Publish(std::move(batch));
  if (ended_ || front_is_published_) return;

  front_cut_ = leader_->cut();
  front_ = leader_->position();
  if (front_.line_ends == 0) front_.columns += leader_start_.columns;
  front_.line_ends += leader_start_.line_ends;
  if (slot.part.ending != Part::Ending::kMoreFollows) {
    RetireLeader();
    ended_ = true;
  }
  SetBytesHeld(slot, 0);
  slots_.pop_front();
}

void PartQueue::RetireLeader() {
  ScanBatch last = std::exchange(leader_, nullptr)->Retire();
  if (last.summary != nullptr || !last.status.ok()) Publish(std::move(last));
}

void PartQueue::Publish(ScanBatch batch) {
  Locate(batch);
  if (!batch.status.ok()) ended_ = true;
  batch.bytes_held += kBatchBytes;
  ready_bytes_ += batch.bytes_held;
  ready_.push_back(std::move(batch));
}

void PartQueue::Locate(ScanBatch& batch) const {
  for (json::Reject& reject : batch.rejects) Locate(reject.error.place);
  if (auto& mismatch = batch.schema_match.mismatch) Locate(mismatch->place);
  if (const DataError* found = FindDataError(batch.status)) {
    DataError error = *found;
    Locate(error.place);
    batch.status = error.ToStatus();
  }
}

// A split cannot know its lines.
void PartQueue::Locate(Place& place) const {
  if (input_.range.has_value()) {
    place.line = place.column = 0;
  } else {
    if (place.line == 1 && place.column > 0) place.column += leader_start_.columns;
    place.line += leader_start_.line_ends;
  }
  if (fs::Follower* follower = input_.input.follower()) follower->origins().Locate(place);
}

}  // namespace broadhead::scan
