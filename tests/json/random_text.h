// Seeded random types, and JSON that fits them more or less.

#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <random>
#include <string>

#include <arrow/type_fwd.h>

namespace broadhead::test {

class RandomText {
 public:
  using Type = std::shared_ptr<arrow::DataType>;

  explicit RandomText(uint64_t seed) : engine_(seed) {}

  uint64_t Bits() { return engine_(); }
  int Below(size_t limit) { return static_cast<int>(engine_() % limit); }
  bool OneIn(int chances) { return chances > 0 && Below(chances) == 0; }
  std::string Pick(std::initializer_list<const char*> choices) {
    return choices.begin()[Below(choices.size())];
  }

  /// A struct of a few fields, nested up to `depth` levels.
  Type RowType(int depth);

  /// Valid JSON that mostly has the plain form of `type`.
  std::string Value(const arrow::DataType& type);

  /// Inserts, drops or replaces a few bytes. Adds no line end.
  std::string Mutate(std::string text);

  /// One in this many values has another type, and one in this many keys comes twice. 0 is never.
  int noise = 0;
  /// What may stand between tokens: 0 nothing, 1 spaces, 2 also line ends.
  int spacing = 0;

 private:
  Type AnyType(int depth);
  std::string Space();
  std::string Digits(int most);
  std::string String();
  std::string Members(const arrow::DataType& type);

  std::mt19937_64 engine_;
};

}  // namespace broadhead::test
