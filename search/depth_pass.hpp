// One pass of iterative deepening: a parallel depth-first search to a fixed number of rounds.
//
// Threads share a table of the least depth at which each key has been met, so each key is expanded
// by one thread, and again only if it is met sooner. A shortest path is never refused, since no key
// on it can be known at a smaller depth; so whatever the table forgets, a pass finds a win within
// its limit if there is one. Each thread keeps its own stack, and gives the shallowest entry away
// when another thread is idle.
//
// Depths are kept from one pass to the next. Each is the length of a real path, whatever was pruned
// when it was found. It only refuses a key that is met deeper still, which is on no shortest path
// and so on no shortest win. The prunings, dominance and dead ends among them, promise to keep a
// shortest win with the rounds that are left in this pass. Each key of that win is met at its least
// depth, and a key that only an earlier pass has met there is expanded again.
#pragma once

#include "hashing/depth_cache.hpp"
#include "search/search.hpp"
#include "support/team.hpp"

namespace seize::search {

// Keys to be expanded. Each is followed by a word: twice its depth, plus one if it is a partial.
struct Task {
  std::vector<Word> path;  // the states that lead to them, by depth
  std::vector<Word> stack;
};

// With the table, all that a paused pass needs to go on.
struct PassRemainder {
  std::vector<Task> tasks;
  std::int64_t at_horizon = 0;  // states met at the limit and never sooner
  Rounds least_excess = never;  // as in Successors
};

struct PassResult {
  // A pass pauses when the budget stops or a checkpoint is due.
  enum class Ending : std::uint8_t { whole, won, table_full, paused };

  Ending ending = Ending::whole;
  Trail trail;              // if won
  PassRemainder remainder;  // if paused
  Rounds least_excess =
      1;  // if whole: any win passes the limit by so much; `never` if there is none
  std::uint64_t work = 0;         // keys expanded
  std::uint64_t new_states = 0;   // that the table did not hold
  std::uint64_t new_entries = 0;  // the same with partials
};

// Ends with `table_full` when the table first forgets, if it could be enlarged. Given a
// remainder, it goes on with that pass. With no team it stays on this thread.
[[nodiscard]] PassResult depth_pass(const Space& space, const Options& options, Rounds limit,
                                    hashing::DepthCache& table, Team* team, const Budget& budget,
                                    std::optional<PassRemainder> remainder);

}  // namespace seize::search
