// A seeded random graph with half-played rounds, which can stop its search at a chosen moment.
#pragma once

#include <atomic>

#include "search/search.hpp"

namespace seize::testing {

struct MazeRecipe {
  search::Word rooms = 3000;  // states, most of them reachable
  std::size_t words = 1;
  search::Word seed = 1;
  bool has_exit = true;      // the last room wins
  bool is_corridor = false;  // nearly every round is forced
};

// Stops `budget` after so many more expansions.
struct Fuse {
  const Budget* budget = nullptr;
  std::atomic<std::int64_t> left = 0;
};

[[nodiscard]] std::unique_ptr<search::Space> make_maze(const MazeRecipe& recipe,
                                                       Fuse* fuse = nullptr);

// Plays the trail of a win from the start.
[[nodiscard]] bool is_true_win(const search::Space& space, const search::Result& result);

// Checks the verdict, the census, the fewest rounds if they were asked for, and the trail.
void check_same_answer(const search::Space& space, const search::Options& options,
                       const search::Result& result);

}  // namespace seize::testing
