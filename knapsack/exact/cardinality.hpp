// An upper bound from the number of items in a packing (Martello and Toth, 1997).
//
// No packing has more items than the lightest that fit, and none beats the incumbent with fewer
// than the most profitable that would. Where the fractional optimum breaks one of these limits, as
// it does when profit is weight plus a constant, the limit is priced in: for k the limit and any
// toll t of the right sign, a packing's profit is at most t k + the sum of (profit - t) over its
// items, and Dantzig's bound covers that sum. Every toll is sound; the search only finds a good
// one.
#pragma once

#include <cstdint>

#include "knapsack/exact/problem.hpp"

namespace seize::knapsack::exact {

// At least `profit`, and at least the profit of every packing of the remainder that beats it.
[[nodiscard]] std::int64_t cardinality_bound(const Remainder& rest, std::int64_t profit);

}  // namespace seize::knapsack::exact
