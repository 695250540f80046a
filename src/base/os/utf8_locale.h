// Lends a thread a UTF-8 locale, for the C library's character widths and libarchive's names.

#pragma once

#include <locale.h>

#ifdef __APPLE__
#include <xlocale.h>
#endif

namespace broadhead::os {

/// While it lives, the C library takes this thread's text for UTF-8. The locale of the process is
/// not ours to set.
class Utf8Locale {
 public:
  Utf8Locale() : before_(::uselocale(Get())) {}
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { ::uselocale(before_); }

 private:
#ifdef __APPLE__
  static constexpr const char* kName = "en_US.UTF-8";
#else
  static constexpr const char* kName = "C.UTF-8";
#endif

  /// Null if the system lacks it, and uselocale(3) then changes nothing.
  static locale_t Get() {
    static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, kName, nullptr);
    return utf8;
  }

  locale_t before_;
};

}  // namespace broadhead::os
