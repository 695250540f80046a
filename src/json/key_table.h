// Numbers the keys of an object.

#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "simd/words.h"

namespace broadhead::json {

/// A name with its first 16 bytes at hand, which settle most lookups with no branch on its length.
class Key {
 public:
  static constexpr size_t kHeadBytes = 16;

  static Key InPaddedText(std::string_view name) { return {name, name.data()}; }

  static Key Anywhere(std::string_view name) {
    char head[kHeadBytes] = {};
    name.copy(head, kHeadBytes);
    return {name, head};
  }

  uint64_t Hash() const {
    uint64_t hash = Mix(Mix(kSeed ^ head_[0]) ^ head_[1]);
    for (size_t i = kHeadBytes; i < name_.size(); i += 8) {
      hash = Mix(hash ^ simd::LoadWord(name_.data() + std::min(i, name_.size() - 8)));
    }
    return hash;
  }

 private:
  friend class KeyTable;

  // Differs from run to run, so that no input can be built to make all its keys collide.
  static const uint64_t kSeed;

  Key(std::string_view name, const char* head) : name_(name) {
    const size_t in_first = std::min<size_t>(name.size(), 8);
    const size_t in_second = std::min(name.size(), kHeadBytes) - in_first;
    head_[0] = simd::LoadWord(head) & simd::FirstBytes(in_first);
    head_[1] = simd::LoadWord(head + 8) & simd::FirstBytes(in_second);
  }

  static uint64_t Mix(uint64_t word) {
    const __uint128_t product = __uint128_t{word} * 0x9E3779B97F4A7C15;
    return static_cast<uint64_t>(product >> 64) ^ static_cast<uint64_t>(product);
  }

  std::string_view name_;
  uint64_t head_[2];
};

/// Gives names the numbers 0, 1, 2 and so on, in the order that they are added.
class KeyTable {
 public:
  static constexpr int kAbsent = -1;

  int size() const { return static_cast<int>(names_.size()); }
  const std::string& name(int index) const { return names_[index]; }

  int Find(const Key& key) const {
    if (slots_.empty()) return kAbsent;
    for (size_t place = key.Hash();; ++place) {
      const Slot& slot = slots_[place & (slots_.size() - 1)];
      if (slot.index == kAbsent) return kAbsent;
      const uint64_t difference = (slot.head[0] ^ key.head_[0]) | (slot.head[1] ^ key.head_[1]) |
                                  (slot.length ^ key.name_.size());
      if (difference == 0 && (slot.length <= Key::kHeadBytes || names_[slot.index] == key.name_)) {
        return slot.index;
      }
    }
  }

  /// The name must be new. Returns its number.
  int Add(std::string_view name);

 private:
  struct Slot {
    uint64_t head[2] = {};
    uint32_t length = 0;
    int index = kAbsent;
  };

  void Place(int index);

  std::vector<Slot> slots_;
  std::vector<std::string> names_;
};

}  // namespace broadhead::json
