// The model checker on stages too wide for the audit, on several threads, and at its limits.
#include <boost/test/unit_test.hpp>

#include "engine/bmc/model_checker.hpp"
#include "engine/pruning/pruned_space.hpp"
#include "engine/rules/stage_file.hpp"
#include "engine/solve.hpp"
#include "search/anytime.hpp"
#include "tests/fixtures/locations.hpp"
#include "tests/fixtures/random_stage.hpp"

namespace seize::testing {
namespace {

const pruning::Settings bmc_alone{pruning::Techniques::all_but(pruning::Technique::bmc)};

Stage bench_trio() { return load_stage(source_path("bench/stages/trio-12x8.stage")); }

std::unique_ptr<search::ModelChecker> checker_of(const packed::Rulebook& rules, Rounds rounds,
                                                 const Budget& budget) {
  std::vector<packed::Word> start(rules.layout.words());
  rules.layout.encode(start_position(rules.layout.stage()), start.data());
  return bmc::make_model_checker(rules, start.data(), 1, rounds, budget);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(model_checking)

BOOST_AUTO_TEST_CASE(it_agrees_with_plain_search_on_crowded_stages) {
  constexpr Rounds limit = 3;
  Random random(15);
  std::array<int, 2> verdicts{};
  while (verdicts[0] + verdicts[1] < 400) {
    Stage stage = random_stage(
        random, {.width = 7, .height = 5, .enemies = 6, .range = 3, .wall_percent = 30, .stat = 7});
    stage.rounds = limit;
    const Solution plain = solve(stage, {.plain = true}, Budget({.states = 5000}));
    if (plain.verdict == Verdict::unknown || is_won_at_start(stage)) continue;
    const packed::Rulebook rules(stage);
    const auto checker = checker_of(rules, limit, no_limits());
    search::ModelChecker::Step step;
    while (!step.is_refuted && step.win.empty()) step = checker->step();
    BOOST_TEST(step.is_refuted == (plain.verdict == Verdict::loss), format_stage(stage));
    ++verdicts[step.is_refuted ? 0 : 1];
  }
  BOOST_TEST(std::ranges::min(verdicts) > 80);
}

BOOST_AUTO_TEST_CASE(threads_that_share_clauses_settle_a_wide_stage_from_both_sides) {
  Stage stage = bench_trio();
  stage.rounds = 6;
  const Solution lost = solve(stage, {.pruning = bmc_alone}, Budget({.threads = 3}));
  BOOST_TEST((lost.verdict == Verdict::loss));
  BOOST_TEST(lost.method == "bmc");
  stage.rounds = 7;
  const Solution won =
      solve(stage, {.optimal = true, .pruning = bmc_alone}, Budget({.threads = 3}));
  BOOST_TEST(won.optimal);
  BOOST_TEST(won.rounds == 7U);
  BOOST_TEST(won.method == "bmc");
}

BOOST_AUTO_TEST_CASE(a_limit_of_memory_never_leaves_a_formula_that_refutes_a_win) {
  const Stage stage = bench_trio();
  const packed::Rulebook rules(stage);
  int failures = 0;
  for (std::uint64_t bytes = 1 << 20; bytes < 1 << 26; bytes *= 2) {
    const Budget budget({.memory_bytes = bytes});
    const auto checker = checker_of(rules, 7, budget);
    for (int steps = 0; steps < 4; ++steps) {
      try {
        BOOST_TEST(!checker->step().is_refuted);
      } catch (const std::bad_alloc&) {
        ++failures;
      } catch (const Stopped&) {
        break;
      }
    }
  }
  BOOST_TEST(failures > 3);
}

BOOST_AUTO_TEST_CASE(it_works_only_on_an_open_question_with_a_limit) {
  const Stage stage = bench_trio();
  const packed::Rulebook rules(stage);
  const pruning::PrunedSpace space(rules, {}, no_limits());
  const auto is_checking = [&](search::Bracket bracket) {
    return search::AnytimeSearches(space, space.heuristics(), {}, bracket, {}, no_limits())
        .effort()
        .is_checking;
  };
  BOOST_TEST(is_checking({.limit = 7}));
  BOOST_TEST(
      is_checking({.question = search::Question::fewest_rounds, .limit = 7, .has_plan = true}));
  BOOST_TEST(!is_checking({}));
  BOOST_TEST(!is_checking({.limit = 7, .has_plan = true}));
}

BOOST_AUTO_TEST_CASE(it_declines_too_many_rounds_and_too_many_values_of_hp) {
  const Stage stage = bench_trio();
  const packed::Rulebook rules(stage);
  BOOST_TEST(static_cast<bool>(checker_of(rules, 16, no_limits())));
  BOOST_TEST(!checker_of(rules, 17, no_limits()));
  Stage tough = stage;
  tough.units.back().max_hp = max_stat;
  BOOST_TEST(!checker_of(packed::Rulebook(tough), 7, no_limits()));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace seize::testing
