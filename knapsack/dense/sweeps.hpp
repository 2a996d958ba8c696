// The inner loops of the dynamic programs, compiled for each instruction set and chosen at run
// time.
//
// A sweep updates cells [begin, end) of a table in place. Both ends are multiples of `granule`,
// cell 0 is aligned for any vector, and the `granule` cells before it may be read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>

#include "knapsack/kernels.hpp"

namespace seize::knapsack::dense {

// No vector has more lanes than this.
inline constexpr std::size_t granule = 64;

// One or more items of which at most one is taken, in rising order of both weight and profit.
using Decision = std::span<const Item>;

template <typename Lane>
struct Sweeps {
  // cell[c] = max(cell[c], cell[c - weight] + profit) over the items, from the top down, so that
  // every cell read still has its old value.
  void (*take_once)(Lane* cells, std::size_t begin, std::size_t end, Decision decision);
  // The same from the bottom up, so that the item can follow itself. It weighs `granule` or more.
  void (*take_repeatedly)(Lane* cells, std::size_t begin, std::size_t end, const Item& item);
};

// The widest lane is signed because AVX2 compares 64-bit lanes only that way.
using SweepsByLane = std::tuple<Sweeps<std::uint16_t>, Sweeps<std::uint32_t>, Sweeps<std::int64_t>>;

[[nodiscard]] const SweepsByLane& best_sweeps();

}  // namespace seize::knapsack::dense
