// Finds the shortest decimal that rounds to a given binary float, by Raffaello Giulietti's
// Schubfach method. std::to_chars gives the same digits, but is slower, and has no half floats.

#pragma once

#include <cstdint>

namespace broadhead::json::writer {

/// significand × 2^exponent, above zero, of a type no wider than double.
struct BinaryFloat {
  uint64_t significand;
  int exponent;
  /// At a power of two, the float below is only half as far away as the one above.
  bool lower_is_closer;
};

/// digits × 10^exponent. There are at most 17 digits, and the last ones may be zeros.
struct DecimalFloat {
  uint64_t digits;
  int exponent;
};

/// Of several that are equally short, the closest.
DecimalFloat Shortest(BinaryFloat value);

}  // namespace broadhead::json::writer
