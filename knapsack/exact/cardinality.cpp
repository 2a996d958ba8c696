#include "knapsack/exact/cardinality.hpp"

#include <algorithm>
#include <cmath>

namespace seize::knapsack::exact {
namespace {

constexpr int most_tolls_tried = 12;

// The bound at one toll. It is convex in the toll, and this is its tangent there.
struct Tangent {
  std::int64_t toll = 0;
  Wide bound = 0;
  double slope = 0;
};

class TolledProblem {
 public:
  explicit TolledProblem(const Remainder& rest) : rest_(rest) {
    scratch_.reserve(rest.entries.size());
  }

  Tangent at(std::int64_t toll, std::size_t limit) {
    const Greedy greedy = greedy_of(rest_.capacity, [&](const Entry& entry) {
      return Item{entry.profit - toll, entry.weight};
    });
    Tangent tangent{toll, Wide{toll} * limit + greedy.profit,
                    static_cast<double>(limit) - static_cast<double>(greedy.count)};
    if (greedy.count < scratch_.size()) {
      const Item critical = scratch_[greedy.count];
      tangent.bound += Wide{greedy.room} * critical.profit / critical.weight;
      tangent.slope -= static_cast<double>(greedy.room) / static_cast<double>(critical.weight);
    }
    return tangent;
  }

  std::size_t most_items() {
    return greedy_of(rest_.capacity,
                     [](const Entry& entry) {
                       return Item{1, entry.weight};
                     })
        .count;
  }

  // One more than the number of the largest profits that stay within `profit`.
  std::size_t fewest_items_to_beat(std::int64_t profit) {
    std::vector<Entry>& entries = scratch_;
    entries.clear();
    for (const Entry& entry : rest_.entries) {
      // Weighs its profit, and is the more efficient the larger that is.
      entries.push_back({{entry.profit - 1, entry.profit}});
    }
    return partition_greedy(entries, profit).count + 1;
  }

 private:
  template <typename Recast>
  Greedy greedy_of(std::int64_t capacity, const Recast& recast) {
    scratch_.clear();
    for (const Entry& entry : rest_.entries) {
      if (const Item item = recast(entry); item.profit > 0) scratch_.push_back({item});
    }
    return partition_greedy(scratch_, capacity);
  }

  const Remainder& rest_;
  std::vector<Entry> scratch_;
};

// The least bound found between two tolls, by trying the one where their tangents cross.
Wide least_bound(TolledProblem& problem, std::size_t limit, Tangent low, Tangent high) {
  Wide least = std::min(low.bound, high.bound);
  for (int tried = 0; tried < most_tolls_tried; ++tried) {
    const std::int64_t width = high.toll - low.toll;
    if (width < 2 || low.slope >= 0 || high.slope <= 0) break;
    const auto rise = static_cast<double>(high.bound - low.bound);
    const double share =
        (high.slope - rise / static_cast<double>(width)) / (high.slope - low.slope);
    const auto step = static_cast<Wide>(std::round(share * static_cast<double>(width)));
    const Tangent middle =
        problem.at(low.toll + narrow(std::clamp<Wide>(step, 1, width - 1)), limit);
    least = std::min(least, middle.bound);
    (middle.slope < 0 ? low : high) = middle;
  }
  return least;
}

}  // namespace

std::int64_t cardinality_bound(const Remainder& rest, std::int64_t profit) {
  if (rest.entries.empty()) return std::max(profit, rest.settled.profit);
  TolledProblem problem(rest);
  const std::int64_t largest = std::ranges::max(rest.entries, {}, &Item::profit).profit;

  const std::size_t most = problem.most_items();
  Tangent free = problem.at(0, most);
  Wide bound = free.bound;
  if (free.slope < 0) {
    bound = least_bound(problem, most, free, problem.at(largest, most));
  } else if (profit >= rest.settled.profit) {
    const std::size_t fewest = problem.fewest_items_to_beat(profit - rest.settled.profit);
    free.slope += static_cast<double>(fewest) - static_cast<double>(most);
    if (free.slope > 0) {
      const std::int64_t subsidy = std::min(largest, max_value - largest);
      bound = least_bound(problem, fewest, problem.at(-subsidy, fewest), free);
    }
  }
  return narrow(std::max<Wide>(profit, rest.settled.profit + bound));
}

}  // namespace seize::knapsack::exact
