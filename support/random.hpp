// Seeded random numbers that are the same on every platform, which the distributions of <random>
// and std::shuffle are not. The generator is SplitMix64 (Steele, Lea and Flood, 2014).
#pragma once

#include <cstdint>
#include <utility>

namespace seize {

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
    return z ^ (z >> 31);
  }
  // 0 to bound - 1.
  std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>((static_cast<__uint128_t>(next()) * bound) >> 64);
  }
  // Both ends included.
  int between(int low, int high) {
    return low + static_cast<int>(below(static_cast<std::uint64_t>(high - low) + 1));
  }
  bool percent(int chance) { return between(1, 100) <= chance; }

  template <class Sequence>
  const auto& pick(const Sequence& items) {
    return items[below(items.size())];
  }
  template <class Sequence>
  void shuffle(Sequence& items) {
    for (auto left = items.size(); left > 1; --left) std::swap(items[left - 1], items[below(left)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace seize
