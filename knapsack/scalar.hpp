// The textbook form of each kernel in kernels.hpp, a cell at a time, for tests to compare with.
//
// Nothing is checked: weights may not be negative, the optimum must fit in 63 bits, and an
// unbounded item with a profit must have a weight.
#pragma once

#include <cstdint>
#include <span>

#include "knapsack/kernels.hpp"

namespace seize::knapsack::scalar {

[[nodiscard]] ValueTable zero_one_table(std::span<const Item> items, std::int64_t capacity);
[[nodiscard]] ValueTable bounded_table(std::span<const BoundedItem> items, std::int64_t capacity);
[[nodiscard]] ValueTable unbounded_table(std::span<const Item> items, std::int64_t capacity);
[[nodiscard]] ValueTable multiple_choice_table(std::span<const Group> groups,
                                               std::int64_t capacity);

}  // namespace seize::knapsack::scalar
