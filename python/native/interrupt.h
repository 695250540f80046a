// Python's own handler of SIGINT only sets a flag, which work that waits for a pipe never looks at.

#pragma once

#include <memory>

#include <arrow/util/cancel.h>

namespace broadhead::python {

/// For its lifetime, SIGINT also stops `source`. It is for the main thread. A watch inside another
/// takes its place for that time.
class InterruptWatch {
 public:
  explicit InterruptWatch(std::shared_ptr<arrow::StopSource> source);
  InterruptWatch(const InterruptWatch&) = delete;
  InterruptWatch& operator=(const InterruptWatch&) = delete;
  ~InterruptWatch();

 private:
  std::shared_ptr<arrow::StopSource> source_;
  arrow::StopSource* outer_;
  bool installed_ = false;
};

}  // namespace broadhead::python
