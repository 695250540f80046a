// Floats and decimals as JSON. Each function returns the end of what it wrote, and may overwrite up
// to 24 bytes past that.

#pragma once

#include <cstdint>
#include <string_view>

namespace broadhead::json::writer {

/// As in -2.2250738585072014e-308.
inline constexpr int64_t kMaxFloatBytes = 24;

/// A sign, the 77 digits of 256 bits, and a point or an exponent.
inline constexpr int64_t kMaxDecimalBytes = 96;

/// These write the shortest digits that read back to the float with these `bits`.
char* WriteDouble(uint64_t bits, char* out);
char* WriteFloat(uint32_t bits, char* out);
char* WriteHalfFloat(uint16_t bits, char* out);

/// The number `unscaled` × 10^-scale, where `unscaled` is an integer's text.
char* WriteDecimal(std::string_view unscaled, int32_t scale, char* out);

}  // namespace broadhead::json::writer
