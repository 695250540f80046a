// A library for LD_PRELOAD that makes one call on a file go wrong. It counts only the calls on
// regular files in the file system of the current folder, from 0.
//
//   FAULT_CALLS    "read", "write" or "any". To close, link or rename an output is to write.
//   FAULT_AT       The number of the call.
//   FAULT_ERRNO    The call fails with this error;
//   FAULT_SIGNAL   or this signal comes before it;
//   FAULT_SHRINK   or the file of this name is first cut to FAULT_SIZE bytes.
//   FAULT_MARK     A folder that is made if the call was reached.

// With these, the headers would rename or define the functions that are defined here.
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

std::string_view Setting(const char* name) {
  const char* const text = std::getenv(name);
  return text != nullptr ? text : "";
}

int Number(const char* name) {
  return static_cast<int>(std::strtol(Setting(name).data(), nullptr, 10));
}

bool IsOurs(int descriptor) {
  struct stat file = {};
  struct stat folder = {};
  return fstat(descriptor, &file) == 0 && stat(".", &folder) == 0 && S_ISREG(file.st_mode) &&
         file.st_dev == folder.st_dev;
}

bool IsOutput(int descriptor) {
  return IsOurs(descriptor) && (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_WRONLY;
}

/// Does the harm if it is this call's turn. Returns whether the call is to fail.
bool Strikes(std::string_view kind) {
  static std::atomic<int> calls = 0;
  const std::string_view wanted = Setting("FAULT_CALLS");
  if ((wanted != kind && wanted != "any") || calls++ != Number("FAULT_AT")) return false;
  mkdir(Setting("FAULT_MARK").data(), 0777);
  if (const int signal = Number("FAULT_SIGNAL")) kill(getpid(), signal);
  if (const std::string_view path = Setting("FAULT_SHRINK"); !path.empty()) {
    if (truncate(path.data(), Number("FAULT_SIZE")) != 0) std::abort();
  }
  errno = Number("FAULT_ERRNO");
  return errno != 0;
}

template <typename Function>
Function* Real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

extern "C" {

ssize_t pread(int descriptor, void* out, size_t size, off_t offset) {
  if (IsOurs(descriptor) && Strikes("read")) return -1;
  return Real<decltype(pread)>("pread")(descriptor, out, size, offset);
}

ssize_t write(int descriptor, const void* bytes, size_t size) {
  if (IsOurs(descriptor) && Strikes("write")) return -1;
  return Real<decltype(write)>("write")(descriptor, bytes, size);
}

// As the real one does, it frees the descriptor even if it fails.
int close(int descriptor) {
  const int error_number = IsOutput(descriptor) && Strikes("write") ? errno : 0;
  const int outcome = Real<decltype(close)>("close")(descriptor);
  if (error_number == 0) return outcome;
  errno = error_number;
  return -1;
}

int linkat(int from_folder, const char* from, int to_folder, const char* to, int flags) noexcept {
  if (Strikes("write")) return -1;
  return Real<decltype(linkat)>("linkat")(from_folder, from, to_folder, to, flags);
}

int rename(const char* from, const char* to) noexcept {
  return Strikes("write") ? -1 : Real<decltype(rename)>("rename")(from, to);
}

}  // extern "C"
