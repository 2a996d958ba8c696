// The shape of a fight's integer programs: counts that must meet a few covering
// rows (an enemy's HP), and are tied together by budgets (mana, items, time).
#pragma once

#include <cstdint>
#include <vector>

#include "knapsack/planners/integer_program.hpp"

namespace seize::planners {

using Counts = std::vector<std::int64_t>;

// terms >= demand, with positive coefficients.
struct Cover {
  Terms terms;
  std::int64_t demand = 0;
};

// terms <= limit.
struct BudgetRow {
  Terms terms;
  std::int64_t limit = 0;
};

struct CoverProblem {
  Counts most;  // By variable; each is an integer from 0 to this.
  std::vector<Cover> covers;
  std::vector<BudgetRow> budgets;
  // Sums of variables to branch on before single ones, which only moves a fraction to a like one.
  std::vector<Terms> totals;

  // By variable, how many covers it is in.
  [[nodiscard]] std::vector<int> cover_counts() const {
    std::vector<int> counts(most.size());
    for (const Cover& cover : covers) {
      for (const Term& term : cover.terms) ++counts[term.variable];
    }
    return counts;
  }
};

struct Range {
  std::int64_t low = 0;
  std::int64_t high = 0;

  [[nodiscard]] bool holds(std::int64_t count) const { return low <= count && count <= high; }
};

// A part of the search space: a range for each variable, then for each total.
using Box = std::vector<Range>;

}  // namespace seize::planners
