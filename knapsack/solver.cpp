#include "knapsack/solver.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "knapsack/checks.hpp"
#include "knapsack/dense/table.hpp"
#include "knapsack/exact/bundles.hpp"
#include "knapsack/exact/cardinality.hpp"
#include "knapsack/exact/core.hpp"
#include "knapsack/exact/sparse.hpp"

namespace seize::knapsack {
namespace {

using exact::Entry;
using exact::Incumbent;
using exact::Problem;
using exact::Remainder;

// Work is counted in states of a list, each of which takes about as long as this many table bytes.
constexpr std::int64_t table_bytes_per_state = 200;
// The first turn of the core is long enough to pay for the bounds that follow it.
constexpr std::uint64_t first_turn_states = 8192;
constexpr std::uint64_t first_turn_states_per_item = 4;
constexpr std::uint64_t turn_growth = 4;
// The sparse method joins in when the core has proved not to be enough. Its lists are at their
// full width for only a few steps, so that width is this much more than its share of the work.
constexpr std::uint64_t first_sparse_turn_states = 32768;
constexpr std::uint64_t sparse_width_factor = 16;
// Recovery's passes over a row cost about as much as this many items.
constexpr std::size_t recovery_items = 100;

// Gives the methods their turns at one problem.
class Portfolio {
 public:
  Portfolio(const Problem& problem, const Options& options)
      : problem_(problem),
        options_(options),
        best_{problem.greedy_profit(), {}},
        bound_(problem.fractional_bound()) {}

  // Returns the method that proved best() optimal.
  Method solve(Method allowed) {
    if (allowed != Method::sparse) core_.emplace(problem_, best_, options_);
    sparse_alive_ = allowed != Method::core;
    std::uint64_t work = first_turn_states + first_turn_states_per_item * problem_.entries().size();
    for (;; work *= turn_growth) {
      if (core_turn(work)) return Method::core;
      const Remainder rest = problem_.remainder(best_.profit);
      bound_ = std::min(bound_, cardinality_bound(rest, best_.profit));
      if (best_.profit >= bound_) return core_ ? Method::core : Method::sparse;
      const bool last_resort = !core_ && !sparse_alive_;
      if (allowed == Method::automatic && (last_resort || dense_costs_less(rest, work))) {
        solve_densely(rest);
        return Method::dense;
      }
      if (last_resort) throw LimitReached(LimitReached::Cause::memory);
      if (sparse_turn(rest, work)) return Method::sparse;
    }
  }

  [[nodiscard]] const Incumbent& best() const { return best_; }

 private:
  // Runs a turn, and returns nothing if it ran out of memory.
  template <typename Turn>
  static std::optional<bool> within_memory(const Turn& turn) {
    try {
      return turn();
    } catch (const LimitReached& limit) {
      if (limit.cause() != LimitReached::Cause::memory) throw;
      return std::nullopt;
    }
  }

  bool core_turn(std::uint64_t work) {
    require_not_stopped(options_);
    if (!core_) return false;
    const std::optional<bool> proved = within_memory([&] { return core_->run(work, bound_); });
    if (!proved) {
      core_.reset();
    } else if (!*proved) {
      core_->pair_with_outside_items();
    }
    return proved.value_or(false);
  }

  bool sparse_turn(const Remainder& rest, std::uint64_t work) {
    const std::size_t width = sparse_width_factor * work / (rest.entries.size() + 1);
    if (!sparse_alive_ || (core_ && work < first_sparse_turn_states)) return false;
    Options options = options_;
    options.memory_bytes -= core_ ? core_->bytes() : 0;
    const std::optional<bool> proved =
        within_memory([&] { return search_sparse(rest, width, best_, options); });
    // While the core holds memory, there may be more at a later turn.
    sparse_alive_ = proved || core_;
    return proved.value_or(false);
  }

  [[nodiscard]] bool dense_costs_less(const Remainder& rest, std::uint64_t work) const {
    // Twice the bound, since the kernels choose their lanes by a looser one.
    const Wide profit = std::min<Wide>(Wide{2} * (bound_ - rest.settled.profit), max_value);
    const Wide row_bytes = dense::with_lane_for(narrow(profit), options_, [&]<typename Lane>(Lane) {
      return dense::Table<Lane>::bytes(rest.capacity);
    });
    // Recovery needs two rows, and sweeps each item twice.
    return 2 * row_bytes <= options_.memory_bytes &&
           2 * row_bytes * (rest.entries.size() + recovery_items) <=
               Wide{work} * turn_growth * table_bytes_per_state;
  }

  void solve_densely(const Remainder& rest) {
    core_.reset();
    const exact::Bundles bundles = bundle(rest);
    const Packing packing = pack_zero_one(bundles.items(), rest.capacity, options_);
    if (rest.settled.profit + packing.value <= best_.profit) return;
    best_ = {rest.settled.profit + packing.value, rest.settled.flips};
    for (std::size_t bundle = 0; bundle < packing.counts.size(); ++bundle) {
      if (packing.counts[bundle] != 0) bundles.flip(bundle, best_.flips);
    }
  }

  const Problem& problem_;
  const Options& options_;
  Incumbent best_;
  std::int64_t bound_;
  std::optional<exact::CoreSearch> core_;
  bool sparse_alive_ = false;
};

// Divides a field by its greatest common divisor, and returns that. Bounds are rounded down to
// whole numbers, so they are the tighter for it.
std::int64_t divide_by_gcd(std::span<Entry> entries, std::int64_t Item::*field) {
  std::int64_t divisor = 0;
  for (const Entry& entry : entries) {
    divisor = std::gcd(divisor, entry.*field);
    if (divisor == 1) return 1;
  }
  for (Entry& entry : entries) entry.*field /= divisor;
  return divisor;
}

// Adds up the marked items afresh: they must fit, and be worth what was proved.
void certify(const Problem& problem, std::span<const std::uint8_t> taken, std::int64_t profit) {
  Wide total_profit = 0;
  Wide total_weight = 0;
  for (const Entry& entry : problem.entries()) {
    total_profit += entry.profit * taken[entry.id];
    total_weight += entry.weight * taken[entry.id];
  }
  if (total_profit != profit || total_weight > problem.capacity()) {
    throw std::logic_error("the knapsack's packing does not match its optimum");
  }
}

// Marks an optimal subset of entries that do not all fit, and returns the method that found it.
Method choose(std::vector<Entry> entries, std::int64_t capacity, const Options& options,
              Method method, std::vector<std::uint8_t>& taken) {
  divide_by_gcd(entries, &Item::profit);
  capacity /= divide_by_gcd(entries, &Item::weight);
  if (method == Method::dense) {
    const std::vector<Item> items(entries.begin(), entries.end());
    const Packing packing = pack_zero_one(items, capacity, options);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      taken[entries[i].id] = packing.counts[i] != 0 ? 1 : 0;
    }
    return method;
  }
  const Problem problem(std::move(entries), capacity);
  Portfolio portfolio(problem, options);
  method = portfolio.solve(method);
  for (const Entry& entry : problem.packed()) taken[entry.id] = 1;
  for (const std::size_t id : portfolio.best().flips) taken[id] ^= 1U;
  certify(problem, taken, portfolio.best().profit);
  return method;
}

}  // namespace

std::string_view to_string(Method method) {
  switch (method) {
    case Method::core:
      return "core";
    case Method::sparse:
      return "sparse";
    case Method::dense:
      return "dense";
    case Method::automatic:
      break;
  }
  return "auto";
}

Solution solve(std::span<const Item> items, std::int64_t capacity, const Options& options,
               Method method) {
  require_not_negative(capacity);
  std::vector<std::uint8_t> taken(items.size());
  std::vector<Entry> entries;
  entries.reserve(items.size());
  Wide total_profit = 0;
  Wide total_weight = 0;
  for (std::size_t id = 0; id < items.size(); ++id) {
    const Item& item = items[id];
    require_not_negative(item.weight);
    if (item.profit > 0 && item.weight <= capacity) {
      total_profit += item.profit;
      total_weight += item.weight;
      if (item.weight == 0) {
        taken[id] = 1;
      } else {
        entries.push_back({item, id});
      }
    }
  }
  static_cast<void>(narrow(total_profit));

  Solution solution;
  if (total_weight > capacity) {
    solution.method = choose(std::move(entries), capacity, options, method, taken);
  } else {
    solution.method = method == Method::automatic ? Method::core : method;
    for (const Entry& entry : entries) taken[entry.id] = 1;
  }
  for (std::size_t id = 0; id < items.size(); ++id) {
    if (taken[id] != 0) {
      solution.items.push_back(id);
      solution.value += items[id].profit;
      solution.weight += items[id].weight;
    }
  }
  if (solution.weight > capacity) throw std::logic_error("the knapsack's packing does not fit");
  return solution;
}

}  // namespace seize::knapsack
