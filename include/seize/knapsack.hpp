// Exact solutions of the 0-1, bounded, unbounded and multiple-choice knapsack problems.
//
// A negative weight, count or capacity throws BadInput, and so does an optimum that cannot be shown
// to fit in 63 bits. Profits may be negative.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <vector>

#include "seize/common.hpp"

namespace seize {
inline namespace v1 {

struct Item {
  static constexpr std::int64_t any_number = std::numeric_limits<std::int64_t>::max();

  std::int64_t profit = 0;
  std::int64_t weight = 0;
  std::int64_t copies = 1;  // at most this many may be taken
};

struct Packing {
  std::int64_t profit = 0;
  std::int64_t weight = 0;
  std::vector<std::int64_t> counts;  // copies taken of each item
};

struct Selection {
  std::int64_t profit = 0;
  std::int64_t weight = 0;
  std::vector<std::size_t> picks;  // the index of the item taken from each group
};

// Thrown when the time or memory of Resources runs out.
class OutOfResources : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// If every item has one copy, any capacity will do. Otherwise, and for the functions below, memory
// grows with the capacity, and time with items x capacity.
[[nodiscard]] Packing pack(const std::vector<Item>& items, std::int64_t capacity,
                           const Resources& resources = {});

// Entry c, from 0 to `capacity`, is the greatest profit of a packing that weighs at most c.
[[nodiscard]] std::vector<std::int64_t> best_profits(const std::vector<Item>& items,
                                                     std::int64_t capacity,
                                                     const Resources& resources = {});

// Takes exactly one item from each group, whatever its `copies`. Empty if no selection fits.
[[nodiscard]] std::optional<Selection> pack_one_of_each(
    const std::vector<std::vector<Item>>& groups, std::int64_t capacity,
    const Resources& resources = {});

}  // namespace v1
}  // namespace seize
