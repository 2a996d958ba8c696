// Arithmetic that cannot overflow, and the checks that every entry point of the library shares.
#pragma once

#include <cstdint>
#include <limits>
#include <stdexcept>

#include "knapsack/kernels.hpp"

namespace seize::knapsack {

// Holds any product of two 64-bit values, and any sum of them that fits in memory.
__extension__ using Wide = __int128;

inline constexpr std::int64_t max_value = std::numeric_limits<std::int64_t>::max();

[[nodiscard]] inline std::int64_t narrow(Wide value) {
  if (value > max_value || value < -max_value) {
    throw std::overflow_error("the profits can add up to 2^63 or more");
  }
  return static_cast<std::int64_t>(value);
}

// Whether `a` yields more profit for its weight than `b`. A weightless item beats all others.
[[nodiscard]] inline bool more_efficient(const Item& a, const Item& b) {
  return Wide{a.profit} * b.weight > Wide{b.profit} * a.weight;
}

inline void require_not_negative(std::int64_t amount) {
  if (amount < 0) {
    throw std::invalid_argument("a knapsack's weights, counts and capacity may not be negative");
  }
}

inline void require_memory(Wide bytes, const Options& options) {
  if (bytes > options.memory_bytes) throw LimitReached(LimitReached::Cause::memory);
}

[[nodiscard]] inline bool stop_requested(const Options& options) {
  return options.should_stop && options.should_stop();
}

inline void require_not_stopped(const Options& options) {
  if (stop_requested(options)) throw LimitReached(LimitReached::Cause::stopped);
}

}  // namespace seize::knapsack
