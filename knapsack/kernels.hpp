// Dynamic programming for the 0-1, bounded, unbounded and multiple-choice knapsack problems.
//
// `pack_*` returns an optimal packing, and `*_table` the optimum for every capacity from 0 up to
// the one given. Both take time in proportion to items x capacity, and memory in proportion to the
// capacity alone. For a 0-1 problem with a large capacity, use solver.hpp.
//
// Weights, counts and capacities may not be negative; profits may. Any number of threads may call
// these functions at once. They throw
//   std::invalid_argument  for a negative weight, count or capacity,
//   std::overflow_error    if the optimum cannot be shown to fit in 63 bits,
//   LimitReached           if Options::memory_bytes is too little or Options::should_stop says so.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace seize::knapsack {

struct Item {
  std::int64_t profit = 0;
  std::int64_t weight = 0;

  friend bool operator==(const Item&, const Item&) = default;
};

// An item of which up to `count` copies may be taken.
struct BoundedItem {
  std::int64_t profit = 0;
  std::int64_t weight = 0;
  std::int64_t count = 0;
};

// Items of which exactly one must be taken. Add Item{0, 0} to make that "at most one".
using Group = std::vector<Item>;

struct Options {
  unsigned threads = 1;  // At most; small tables use one.
  std::uint64_t memory_bytes = std::uint64_t{1} << 30;
  unsigned min_lane_bits = 16;  // Lanes have 16, 32 or 64 bits: the fewest that cannot overflow.
  std::function<bool()> should_stop = nullptr;  // Polled on the calling thread; must not throw.
};

class LimitReached : public std::runtime_error {
 public:
  enum class Cause : std::uint8_t { memory, stopped };

  explicit LimitReached(Cause cause)
      : std::runtime_error(cause == Cause::memory ? "the knapsack needs more memory than allowed"
                                                  : "the knapsack was stopped before its end"),
        cause_(cause) {}
  [[nodiscard]] Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

struct Packing {
  std::int64_t value = 0;
  std::int64_t weight = 0;
  std::vector<std::int64_t> counts;  // Copies taken of each item.
};

struct Choice {
  std::int64_t value = 0;
  std::int64_t weight = 0;
  std::vector<std::size_t> picks;  // The index of the item taken from each group.
};

[[nodiscard]] Packing pack_zero_one(std::span<const Item> items, std::int64_t capacity,
                                    const Options& options = {});
[[nodiscard]] Packing pack_bounded(std::span<const BoundedItem> items, std::int64_t capacity,
                                   const Options& options = {});
// A weightless item with a positive profit has no optimum, and gives std::overflow_error.
[[nodiscard]] Packing pack_unbounded(std::span<const Item> items, std::int64_t capacity,
                                     const Options& options = {});
// Empty if no choice fits.
[[nodiscard]] std::optional<Choice> pack_multiple_choice(std::span<const Group> groups,
                                                         std::int64_t capacity,
                                                         const Options& options = {});

// Entry c is the greatest profit of a packing that weighs at most c.
using ValueTable = std::vector<std::int64_t>;

// The entry of a multiple-choice table where no choice fits.
inline constexpr std::int64_t infeasible = std::numeric_limits<std::int64_t>::min();

[[nodiscard]] ValueTable zero_one_table(std::span<const Item> items, std::int64_t capacity,
                                        const Options& options = {});
[[nodiscard]] ValueTable bounded_table(std::span<const BoundedItem> items, std::int64_t capacity,
                                       const Options& options = {});
[[nodiscard]] ValueTable unbounded_table(std::span<const Item> items, std::int64_t capacity,
                                         const Options& options = {});
[[nodiscard]] ValueTable multiple_choice_table(std::span<const Group> groups, std::int64_t capacity,
                                               const Options& options = {});

// The instruction set that the kernels use on this machine, such as "AVX2".
[[nodiscard]] std::string_view simd_target();

}  // namespace seize::knapsack
