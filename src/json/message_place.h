// How errors and warnings tell which message they are about.

#pragma once

#include <cstdint>
#include <string>

#include "broadhead/error.h"

namespace broadhead::json {

inline Place InMessage(Place place, int64_t index) {
  place.source += (place.source.empty() ? "message " : ", message ") + std::to_string(index);
  return place;
}

}  // namespace broadhead::json
