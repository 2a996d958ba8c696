// The covering knapsack: the cheapest bundle of bounded items whose sizes reach a demand.
//
// It prices the columns of cover_solver.hpp, thousands of times a fight, with real
// costs and sizes up to 2^63. So it is a branch and bound, not a table.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace seize::planners {

struct CoverItem {
  std::int64_t size = 1;  // Positive.
  double cost = 0;
  std::int64_t fewest = 0;
  std::int64_t most = 0;
};

struct CheapestCover {
  // No bundle costs less, up to the rounding of a sum. Infinite if none reaches the demand.
  double lower_bound = 0;
  // By item, the best bundle found under the cutoff; empty if none was.
  std::vector<std::int64_t> counts;
};

CheapestCover cheapest_cover(std::span<const CoverItem> items, std::int64_t demand, double cutoff);

}  // namespace seize::planners
