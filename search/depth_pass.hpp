// One pass of iterative deepening: a parallel depth-first search to a fixed number of rounds.
//
// Threads share a table of the least depth at which each key has been met, so each key is expanded
// by one thread, and again only if it is met sooner. A shortest path is never refused, since no key
// on it can be known at a smaller depth; so whatever the table forgets, a pass finds a win within
// its limit if there is one. Each thread keeps its own stack, and gives the shallowest entry away
// when another thread is idle.
#pragma once

#include "hashing/depth_cache.hpp"
#include "search/search.hpp"
#include "search/team.hpp"

namespace seize::search {

struct PassResult {
  enum class Ending : std::uint8_t { whole, won, table_full, stopped };

  Ending ending = Ending::whole;
  Trail trail;                    // if won
  bool exhausted = false;         // if whole: more rounds would reach nothing more
  std::uint64_t work = 0;         // keys expanded
  std::uint64_t new_states = 0;   // that the table did not hold
  std::uint64_t new_entries = 0;  // the same with partials
};

// Ends with `table_full` when the table first forgets, if it could be enlarged.
[[nodiscard]] PassResult depth_pass(const Space& space, const Options& options, Rounds limit,
                                    hashing::DepthCache& table, Team& team, const Budget& budget);

}  // namespace seize::search
