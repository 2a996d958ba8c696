// The prunings under searches that share work, forget, spill and resume. Dominance leans on what
// the search does with other states, and symmetry on how it finds its trail, so each of these could
// break an argument that holds step by step.
#include <boost/test/unit_test.hpp>

#include "engine/pruning/pruned_space.hpp"
#include "engine/rules/stage_file.hpp"
#include "engine/solve.hpp"
#include "search/best_first.hpp"
#include "search/checkpoints.hpp"
#include "support/team.hpp"
#include "tests/fixtures/files.hpp"

namespace seize::testing {
namespace {

using pruning::Technique;

// Twins who die in either order, and a Lord and a staff that wear down.
constexpr const char* courtyard = R"(stage 1
map
.........
...#..#..
.........
end
throne 8 1
player Lord 0 1 hp=12 atk=4 def=1 mov=2 lord
player Cleric 0 0 hp=6 def=2 mov=2 range=none heal=3 heal-uses=2
enemy Boss 8 1 hp=7 atk=3 def=1 mov=0
enemy Raider1 5 0 hp=5 atk=3 mov=2
enemy Raider2 6 2 hp=5 atk=3 mov=2
)";

// The same on fewer tiles, since IDDFS does much of its work again.
Stage narrow_courtyard() {
  Stage stage = parse_stage(courtyard);
  for (int x = 0; x < 5; ++x) stage.map.set_floor({x, 2}, false);
  for (int x = 6; x < 9; ++x) stage.map.set_floor({x, 0}, false);
  return stage;
}

// `run` solves a stage. It must prove the fewest rounds, and that one round less is a loss.
template <class Run>
void check_hardship(Algorithm algorithm, Run run) {
  Stage stage = algorithm == Algorithm::iddfs ? narrow_courtyard() : parse_stage(courtyard);
  const Rounds fewest = solve(stage, {.optimal = true, .plain = true}, Budget()).rounds;
  for (const bool can_win : {true, false}) {
    BOOST_TEST_INFO_SCOPE(to_string(algorithm) << (can_win ? "" : " with one round less"));
    if (!can_win) stage.rounds = fewest - 1;
    // The bounds would leave too few states for any hardship.
    const Solution found =
        run(stage, {.optimal = true,
                    .search = {.algorithm = algorithm},
                    .pruning = {.off = pruning::Techniques().with(Technique::bounds)}});
    BOOST_TEST(to_string(found.verdict) == (can_win ? "win" : "loss"));
    BOOST_TEST(found.optimal == can_win);
    if (can_win) BOOST_TEST(found.rounds == fewest);
    BOOST_TEST(found.counters[Technique::dominance] > 0U);
    BOOST_TEST(found.counters[Technique::symmetry] > 0U);
  }
}

}  // namespace

BOOST_AUTO_TEST_CASE(pruning_is_exact_on_many_threads) {
  for (const Algorithm algorithm : {Algorithm::bfs, Algorithm::iddfs}) {
    check_hardship(algorithm, [](const Stage& stage, SolveOptions options) {
      options.search.parallel_grain = 4;
      return solve(stage, options, Budget({.threads = 4}));
    });
  }
}

BOOST_AUTO_TEST_CASE(best_first_search_on_many_threads_never_claims_too_much) {
  const Stage stage = parse_stage(courtyard);
  const Rounds fewest = solve(stage, {.optimal = true, .plain = true}, Budget()).rounds;
  for (const Rounds limit : {fewest - 1, fewest + 3}) {
    const Budget budget({.threads = 4});
    const packed::Rulebook rules(stage);
    const pruning::PrunedSpace space(rules, {.off = pruning::Techniques().with(Technique::bounds)},
                                     budget);
    search::BestFirst search(space, space.heuristics(), limit, budget);
    std::atomic<bool> has_shortest = false;
    Team(budget.threads()).run([&](unsigned /*thread*/) {
      while (!search.is_over()) {
        const search::Trail win = search.step().win;
        if (!win.empty() && win.back().round + 1 == fewest) has_shortest = true;
      }
    });
    BOOST_TEST(search.lower_bound() == fewest);
    BOOST_TEST(has_shortest == (limit >= fewest));
  }
}

BOOST_AUTO_TEST_CASE(a_saved_search_with_a_lower_limit_is_only_a_rung) {
  Stage stage = narrow_courtyard();
  const Rounds fewest = solve(stage, {.optimal = true, .plain = true}, Budget()).rounds;
  const TempDir directory;
  const auto solve_within = [&](const Limits& limits) {
    search::Checkpoints checkpoints({directory.path(), 0.002});
    return solve(stage,
                 {.optimal = true,
                  .plain = true,
                  .search = {.algorithm = Algorithm::bfs, .checkpoints = &checkpoints}},
                 Budget(limits));
  };
  stage.rounds = fewest - 1;
  BOOST_TEST(to_string(solve_within({.states = 50}).stop) == "state-limit");
  stage.rounds.reset();
  const Solution found = solve_within({});
  BOOST_TEST(found.rounds == fewest);
  BOOST_TEST(found.optimal);
}

BOOST_AUTO_TEST_CASE(pruning_is_exact_when_the_table_forgets) {
  check_hardship(Algorithm::iddfs, [](const Stage& stage, const SolveOptions& options) {
    const Solution roomy = solve(stage, options, Budget());
    Solution cramped = solve(stage, options, Budget({.memory_bytes = 2'000'000}));
    BOOST_TEST(2 * cramped.states > 3 * roomy.states);  // it met the forgotten again
    return cramped;
  });
}

BOOST_AUTO_TEST_CASE(pruning_is_exact_on_disk) {
  check_hardship(Algorithm::bfs, [](const Stage& stage, SolveOptions options) {
    const TempDir directory;
    search::Progress progress;
    options.search.progress = &progress;
    options.search.spill_directory = directory.path();
    Solution found = solve(stage, options, Budget({.memory_bytes = 1 << 21}));
    BOOST_TEST(progress.spilled_bytes > 0U);
    return found;
  });
}

BOOST_AUTO_TEST_CASE(pruning_is_exact_when_resumed) {
  check_hardship(Algorithm::bfs, [](const Stage& stage, SolveOptions options) {
    const TempDir directory;
    const auto solve_within = [&](const Limits& limits) {
      search::Checkpoints checkpoints({directory.path()});
      options.search.checkpoints = &checkpoints;
      return solve(stage, options, Budget(limits));
    };
    const Solution first = solve_within({.memory_bytes = 1 << 20});
    BOOST_TEST(to_string(first.stop) == "memory-limit");
    BOOST_TEST(first.no_win_within > 0U);
    return solve_within({.threads = 2});
  });
}

}  // namespace seize::testing
