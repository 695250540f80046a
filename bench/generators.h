// Seeded makers of records, one for each shape that stresses a decoder in its own way.

#pragma once

#include <random>
#include <string>
#include <vector>

namespace broadhead::bench {

struct Generator {
  std::string name;
  /// Schema text.
  std::string schema;
  /// One compact record.
  std::string (*record)(std::mt19937_64& random);
};

std::vector<Generator> Generators();

}  // namespace broadhead::bench
