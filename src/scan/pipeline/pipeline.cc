#include "scan/pipeline/pipeline.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <utility>

#include <arrow/util/thread_pool.h>

namespace broadhead::scan {
namespace {

// The memory for work in hand: three parts a thread, so that none idles behind a slow one, but no
// more than this.
constexpr int64_t kPartsPerThread = 3;
constexpr int64_t kMostWindowBytes = 64 << 20;

// Only one thread can inflate a compressed file, so the others go on to the next ones. What they
// make has to wait for its turn, in this much more memory.
constexpr int64_t kLookaheadBytes = 64 << 20;

constexpr int64_t kLargestSplit = int64_t{1} << 30;

int64_t WindowBytes(int threads, int64_t split_bytes) {
  // One part at a time stays in the cache.
  if (threads == 1) return 1;
  const int64_t part = PartQueue::BytesHeldByPart(split_bytes);
  return std::min(kPartsPerThread * threads * part, std::max(kMostWindowBytes, 2 * part));
}

}  // namespace

class Pipeline::Scheduler : public std::enable_shared_from_this<Scheduler> {
 public:
  Scheduler(Pass pass, const ReadOptions& options)
      : pass_(std::move(pass)),
        threads_(ThreadsOf(options)),
        split_bytes_(options.split_bytes),
        window_(WindowBytes(threads_, split_bytes_)),
        stop_token_(options.stop_token) {}

  std::optional<ScanBatch> Next() {
    Lock lock(mutex_);
    while (!closed_) {
      if (stop_token_.IsStopRequested()) return Deliver(Abandon(lock));
      RenewQueues();
      if (queues_.empty()) break;
      if (std::optional<ScanBatch> batch = queues_.front().TakeBatch()) {
        return Deliver(std::move(*batch));
      }
      if (!RunTask(lock, /*is_caller=*/true)) task_ended_.wait(lock);
    }
    if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
    return std::nullopt;
  }

  void Rewind() {
    Lock lock(mutex_);
    task_ended_.wait(lock, [this] { return running_tasks_ == 0; });
    if (closed_) return;
    for (; queues_.size() > 1; --next_input_) queues_.pop_back();
    queues_.front().Rewind();
  }

  void Resume(std::unique_ptr<PartFormat> format) {
    const Lock lock(mutex_);
    // A task that threw has left decoders of the old format.
    if (!closed_) pass_.format = std::move(format);
    paused_ = false;
  }

  void Close() {
    Lock lock(mutex_);
    closed_ = true;
    task_ended_.wait(lock, [this] { return running_tasks_ == 0; });
    queues_.clear();
    pass_ = {};
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct Work {
    PartQueue* queue;
    PartQueue::Task task;
  };

  ScanBatch Deliver(ScanBatch batch) {
    paused_ = batch.misfit_part != nullptr;
    closed_ = !batch.status.ok() && !paused_;
    Recruit();
    return batch;
  }

  // The last batch of a pass that is stopped.
  ScanBatch Abandon(Lock& lock) {
    paused_ = true;
    task_ended_.wait(lock, [this] { return running_tasks_ == 0; });
    ScanBatch last = closed_ || queues_.empty() ? ScanBatch() : queues_.front().Abandon();
    last.status = stop_token_.Poll();
    return last;
  }

  void RenewQueues() {
    while (!queues_.empty() && queues_.front().done()) queues_.pop_front();
    while (next_input_ < pass_.inputs.size() && std::ssize(queues_) < int64_t{2} * threads_) {
      queues_.emplace_back(pass_, next_input_++, split_bytes_);
    }
  }

  // Earlier inputs go first. The first has a budget of its own, so that later ones cannot stall it.
  std::optional<Work> FindWork(bool is_caller) {
    if (closed_ || paused_) return std::nullopt;
    int64_t total_bytes = 0;
    for (const PartQueue& queue : queues_) total_bytes += queue.bytes_held();
    for (PartQueue& queue : queues_) {
      const bool is_first = &queue == &queues_.front();
      const int64_t shared = window_ + (queue.is_sequential() ? kLookaheadBytes : 0);
      const int64_t own = queue.has_stored_batches() && threads_ > 1 ? shared : window_;
      const int64_t budget = is_first ? own : shared - (total_bytes - queue.bytes_held());
      if (const auto task = queue.FindTask(budget, /*may_block=*/is_caller && is_first)) {
        return Work{&queue, *task};
      }
    }
    return std::nullopt;
  }

  bool RunTask(Lock& lock, bool is_caller) {
    const std::optional<Work> work = FindWork(is_caller);
    if (!work.has_value()) return false;
    work->queue->Begin(work->task);
    ++running_tasks_;
    try {
      Recruit();
      lock.unlock();
      work->queue->Run(work->task);
      lock.lock();
      if (!closed_) work->queue->End(work->task);
    } catch (const std::exception&) {
      // It would end the process if it left a worker, and there may be no memory for a status.
      if (!lock.owns_lock()) lock.lock();
      if (!std::exchange(closed_, true)) thrown_ = std::current_exception();
    }
    --running_tasks_;
    task_ended_.notify_one();
    return true;
  }

  // One worker at a time; each calls the next if there is work for more.
  void Recruit() {
    if (workers_ + 1 >= threads_ || !FindWork(/*is_caller=*/false).has_value()) return;
    // If the pool refuses, the caller does the work.
    if (arrow::internal::GetCpuThreadPool()
            ->Spawn([self = shared_from_this()] { self->Serve(); })
            .ok()) {
      ++workers_;
    }
  }

  void Serve() {
    Lock lock(mutex_);
    while (RunTask(lock, /*is_caller=*/false)) continue;
    --workers_;
  }

  Pass pass_;
  const int threads_;
  const int64_t split_bytes_;
  const int64_t window_;
  const arrow::StopToken stop_token_;

  std::mutex mutex_;
  std::condition_variable task_ended_;
  std::deque<PartQueue> queues_;
  size_t next_input_ = 0;
  int workers_ = 0;
  int running_tasks_ = 0;
  bool paused_ = false;
  bool closed_ = false;
  std::exception_ptr thrown_;
};

int ThreadsOf(const ReadOptions& options) {
  return options.threads > 0 ? options.threads : arrow::GetCpuThreadPoolCapacity();
}

arrow::Status ValidateParallelism(const ReadOptions& options) {
  if (options.threads < 0) {
    return AsUsageError(arrow::Status::Invalid("threads is ", options.threads, ", below 0"));
  }
  if (options.split_bytes < 1 || options.split_bytes > kLargestSplit) {
    return AsUsageError(arrow::Status::Invalid("split_bytes must be from 1 to ", kLargestSplit,
                                               ", not ", options.split_bytes));
  }
  return arrow::Status::OK();
}

Pipeline::Pipeline(Pass pass, const ReadOptions& options)
    : scheduler_(std::make_shared<Scheduler>(std::move(pass), options)) {}

std::optional<ScanBatch> Pipeline::Next() { return scheduler_->Next(); }

void Pipeline::Rewind() { scheduler_->Rewind(); }

void Pipeline::Resume(std::unique_ptr<PartFormat> format) { scheduler_->Resume(std::move(format)); }

void Pipeline::Close() { scheduler_->Close(); }

}  // namespace broadhead::scan
