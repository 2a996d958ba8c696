#include "engine/workloads.hpp"

#include <thread>

#include "engine/census.hpp"
#include "engine/pruning/pruned_space.hpp"
#include "engine/solve.hpp"
#include "search/beam.hpp"
#include "search/best_first.hpp"
#include "support/team.hpp"

namespace seize {
namespace {

void throw_if_limited(Stop stop) {
  if (stop != Stop::none) throw Stopped(stop);
}

void count_states(Algorithm algorithm, const Stage& stage, Quota& quota, const Budget& budget) {
  Stage limited = stage;
  limited.rounds = 2;
  throw_if_limited(take_census(limited, {.algorithm = algorithm}, budget).stop);
  quota.add(1);
}

// `step` gives the work that it did, which is none if the other threads hold all that there is.
template <class Search, class Step>
void step_on_all_threads(Search& search, Step step, Quota& quota, const Budget& budget) {
  std::atomic<bool> has_failed = false;
  Team(budget.threads()).run([&](unsigned /*thread*/) {
    try {
      while (!search.is_over() && !quota.is_met() && !has_failed) {
        const std::uint64_t work = step();
        work > 0 ? quota.add(work) : std::this_thread::sleep_for(std::chrono::microseconds(100));
      }
    } catch (...) {
      has_failed = true;  // the search would never end
      throw;
    }
  });
}

}  // namespace

void bfs_workload(const Stage& stage, Quota& quota, const Budget& budget) {
  count_states(Algorithm::bfs, stage, quota, budget);
}

void iddfs_workload(const Stage& stage, Quota& quota, const Budget& budget) {
  count_states(Algorithm::iddfs, stage, quota, budget);
}

void best_first_workload(const Stage& stage, Quota& quota, const Budget& budget) {
  constexpr Rounds limit = 4;
  const packed::Rulebook rules(stage, budget);
  const pruning::PrunedSpace space(rules, {}, budget);
  search::BestFirst search(space, space.heuristics(), limit, budget);
  Quota whole_search(std::numeric_limits<std::uint64_t>::max(),
                     std::numeric_limits<double>::infinity());
  step_on_all_threads(
      search, [&] { return search.step().weighed; }, whole_search, budget);
  quota.add(1);
}

void beam_workload(const Stage& stage, Quota& quota, const Budget& budget) {
  const packed::Rulebook rules(stage, budget);
  const pruning::PrunedSpace space(rules, {}, budget);
  search::Beam search(space, space.heuristics(), {.width = 2048}, budget);
  step_on_all_threads(
      search, [&] { return search.step(); }, quota, budget);
}

void solve_workload(const Stage& stage, Quota& quota, const Budget& budget) {
  throw_if_limited(solve(stage, {}, budget).stop);
  quota.add(1);
}

}  // namespace seize
