#include "support/targets.h"

#include <string>

#include "broadhead/version.h"
#include "support/check.h"

namespace broadhead::test {

void ForEachTarget(const std::function<void()>& check) {
  const std::string original(SimdTarget());
  for (const std::string& target : SupportedSimdTargets()) {
    SCOPED_TRACE("target " + target);
    Ok(PinSimdTarget(target));
    check();
  }
  Ok(PinSimdTarget(original));
}

}  // namespace broadhead::test
