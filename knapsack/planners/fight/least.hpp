// The least number at which a monotone question has an answer.
#pragma once

#include <algorithm>
#include <cstdint>

namespace seize::planners {

// The least n in [low, high] with holds(n), or high + 1. It gallops up from `low`,
// so it is quick when the answer is near. Its last success is at the answer, and
// unless the answer is `low`, it has seen a failure just below.
template <typename Predicate>
std::int64_t least_that(std::int64_t low, std::int64_t high, const Predicate& holds) {
  const std::int64_t start = low;
  bool bracketed = false;
  while (low <= high) {
    const std::int64_t probe =
        bracketed ? low + (high - low) / 2 : std::min(high, low + (low - start) / 3 * 2);
    if (holds(probe)) {
      high = probe - 1;
      bracketed = true;
    } else {
      low = probe + 1;
    }
  }
  return low;
}

}  // namespace seize::planners
