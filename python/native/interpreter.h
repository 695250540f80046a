// Leaving and entering the interpreter from any thread, up to and during its exit.

#pragma once

#include <functional>
#include <memory>

#include <nanobind/nanobind.h>

namespace broadhead::python {

namespace nb = nanobind;

/// Releases the GIL for a scope, if this thread holds it.
class WithoutGil {
 public:
  WithoutGil() : state_(PyGILState_Check() != 0 ? PyEval_SaveThread() : nullptr) {}
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

 private:
  PyThreadState* state_;
};

/// Runs `call` with the GIL, which this thread may or may not hold. Returns false instead if the
/// interpreter is too far into its exit. `call` must not throw.
bool WithGil(const std::function<void()>& call);

/// For its lifetime, the interpreter's exit waits a moment before it takes anything down.
class Busy {
 public:
  Busy();
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
  ~Busy();
};

/// Shuts the interpreter to threads that are not Python's, and waits for those that are Busy.
void BeginExit();

/// A reference that any thread may copy and drop, with or without the GIL.
class SharedObject {
 public:
  explicit SharedObject(nb::handle object);

  /// Using it takes the GIL.
  nb::handle get() const { return object_.get(); }

 private:
  std::shared_ptr<PyObject> object_;
};

}  // namespace broadhead::python
