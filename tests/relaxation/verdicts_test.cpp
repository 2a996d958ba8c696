// What the relaxation decides, what it says, and how it stops.
#include <boost/test/unit_test.hpp>
#include <map>
#include <set>

#include "engine/rules/replay.hpp"
#include "engine/rules/stage_file.hpp"
#include "reductions/dimacs.hpp"
#include "reductions/formula_model.hpp"
#include "reductions/sat/families.hpp"
#include "reductions/sat/reduce.hpp"
#include "tests/fixtures/files.hpp"
#include "tests/fixtures/locations.hpp"
#include "tests/relaxation/samples.hpp"

namespace seize::testing {
namespace {

Stage ring_stage(int size) {
  return reductions::sat::reduce(reductions::sat::ring_formula(size)).stage;
}

// A win is replayed.
std::string verdict_of(const Stage& stage, const Budget& budget = Budget()) {
  const Relaxed result = relax(stage, budget);
  if (result.refutation) return "loss";
  if (!result.plan) return "undecided";
  return replay(stage, *result.plan).won() ? "win" : "a plan that fails";
}

}  // namespace

BOOST_AUTO_TEST_CASE(formulas_are_decided_in_each_variant_and_when_scrambled) {
  using reductions::sat::Options;
  Random random(1);
  std::set<std::string> seen;
  for (int seed = 0; seed < 12; ++seed) {
    const auto formula = seed < 4 ? reductions::sat::ring_formula(4 + seed)
                                  : reductions::sat::random_formula(4 + seed, seed);
    const std::string expected = reductions::find_model(formula) ? "win" : "loss";
    seen.insert(expected);
    for (const Options& options :
         {Options{}, Options{.counters = false}, Options{.durability = 4},
          Options{.counters = false, .durability = 4}, Options{.leader = true}}) {
      const Stage stage = reductions::sat::reduce(formula, options).stage;
      BOOST_TEST_INFO_SCOPE("seed " << seed << ", counters " << options.counters);
      BOOST_TEST(verdict_of(stage) == expected);
      Stage other = scrambled(stage, random);
      // Without counters, the proof of a loss needs enemies to prefer the Lord to her equals.
      if (!options.counters) std::swap(other.units.front(), other.units[other.find_lord()]);
      BOOST_TEST(verdict_of(other, Budget({.threads = 3})) == expected);
    }
  }
  BOOST_TEST(seen.size() == 2);
}

BOOST_AUTO_TEST_CASE(work_on_rings_is_linear) {
  for (const int parity : {0, 1}) {
    const auto small = relax(ring_stage(20 + parity)).counters;
    const auto large = relax(ring_stage(160 + parity)).counters;
    BOOST_TEST(large.passes == small.passes);
    BOOST_TEST(large.sweeps == small.sweeps);
    BOOST_TEST(large.states < 9 * small.states);
    BOOST_TEST(large.plan_tries <= 9 * small.plan_tries);
  }
}

// Here a variable's option clears several literals at once, and would hide their landmarks.
BOOST_AUTO_TEST_CASE(one_pass_finds_the_landmarks_in_stretches_or_whole) {
  Random random(2);
  for (int seed = 1; seed <= 4; ++seed) {
    const auto formula = reductions::sat::random_formula(40, seed);
    const Stage stage = scrambled(reductions::sat::reduce(formula).stage, random);
    for (const int moves : {0, 8}) {
      const Relaxed result = relax(stage, Budget({.threads = 2}), {.stretch_moves = moves});
      BOOST_TEST(result.plan.has_value() == reductions::find_model(formula).has_value());
      BOOST_TEST(result.refutation.has_value() != result.plan.has_value());
      BOOST_TEST(result.counters.passes <= 2);
      BOOST_TEST(result.counters.tiles_cut > 0);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_loss_names_only_the_enemies_to_blame) {
  const auto formula = reductions::parse_dimacs("p cnf 3 3\n1 0\n-1 0\n2 3 0\n").formula;
  const Stage stage = reductions::sat::reduce(formula).stage;
  const relaxation::Refutation result = relax(stage).refutation.value();
  BOOST_REQUIRE(result.culprits.size() == 2);
  BOOST_TEST(result.reason == "the enemies " + stage.units[result.culprits[0]].name + " and " +
                                  stage.units[result.culprits[1]].name + " cannot all be cleared");
  for (const UnitId culprit : result.culprits) {
    Stage without = stage;
    without.units.erase(without.units.begin() + culprit);
    BOOST_TEST(verdict_of(without) == "win");
  }
}

BOOST_AUTO_TEST_CASE(other_losses_say_why) {
  const auto reason = [](const std::string& rest) {
    return relax(parse_stage("stage 1\nplayer Lord 0 0 hp=1 mov=2 lord\n" + rest))
        .refutation.value()
        .reason;
  };
  BOOST_TEST(reason("map\n.#.\nend\nthrone 2 0") == "the lord cannot reach the throne");
  BOOST_TEST(reason("map\n......\nend\nthrone 5 0\nrounds 2") == "a win takes at least 3 rounds");
  BOOST_TEST(reason("map\n...\nend\nthrone 2 0\nenemy Wall 1 0 hp=1 mov=0") ==
             "the enemy Wall cannot be cleared");
  BOOST_TEST(reason("map\n.#.\nend\nobjective rout\nenemy Hermit 2 0 hp=1") ==
             "the enemy Hermit cannot be cleared");
}

BOOST_AUTO_TEST_CASE(a_plan_keeps_to_the_round_limit) {
  Stage stage = ring_stage(4);
  const Relaxed free = relax(stage);
  stage.rounds = free.plan.value().rounds();
  BOOST_TEST(verdict_of(stage) == "win");
  stage.rounds = free.lower_bound;
  BOOST_TEST(verdict_of(stage) != "a plan that fails");
  stage.rounds = free.lower_bound - 1;
  BOOST_TEST(verdict_of(stage) == "loss");
}

// In each, the first models count on a touch that kills nothing, or on no help at all.
BOOST_AUTO_TEST_CASE(plans_are_found_where_the_relaxation_promises_too_much) {
  const Stage sound =
      reductions::sat::reduce(
          reductions::parse_dimacs(read_file(source_path("examples/figure4.cnf"))).formula)
          .stage;
  const auto verdict_with = [&](const std::string& name, auto change) {
    Stage stage = sound;
    change(*std::ranges::find(stage.units, name, &Unit::name));
    return verdict_of(stage);
  };
  BOOST_TEST(verdict_with("Lord", [](Unit& unit) { unit.hp = unit.max_hp = 2; }) == "win");
  BOOST_TEST(verdict_with("V1", [](Unit& unit) { unit.uses = 1; }) == "win");
  BOOST_TEST(verdict_with("V2", [](Unit& unit) { unit.range = {3, 3}; }) == "win");
}

BOOST_AUTO_TEST_CASE(a_wrong_first_round_is_a_dead_end) {
  const Stage stage =
      reductions::sat::reduce(reductions::parse_dimacs("p cnf 1 1\n1 0\n").formula).stage;
  const Board board(stage.map);
  Game game(stage, board);
  BOOST_TEST(!relaxation::is_dead_end(stage, board, game.position(), std::nullopt, Budget()));
  game.enemy_phase();  // The variable's unit stays among its snipers.
  BOOST_TEST(relaxation::is_dead_end(stage, board, game.position(), std::nullopt, Budget()));
}

BOOST_AUTO_TEST_CASE(a_spent_budget_gives_no_verdict) {
  for (const Stage& stage : {ring_stage(40), ring_stage(41)}) {
    BOOST_TEST(verdict_of(stage, Budget({.threads = 2, .seconds = 0})) == "undecided");
    const Budget tight({.memory_bytes = 700'000});
    BOOST_TEST(verdict_of(stage, tight) == "undecided");
    BOOST_TEST(tight.available_bytes() == 700'000);
  }
}

BOOST_AUTO_TEST_CASE(the_outside_sat_stages_are_decided, NEEDS_SHARED) {
  Random random(1);
  for (const Row& row : read_tsv(shared_path("stages/sat/expected.tsv"))) {
    BOOST_TEST_CONTEXT(row.at("file")) {
      const Stage stage = load_stage(shared_path("stages/sat/" + row.at("file")));
      BOOST_TEST(verdict_of(stage) == row.at("verdict"));
      BOOST_TEST(verdict_of(scrambled(stage, random)) == row.at("verdict"));
    }
  }
}

// Its own Clause lures it for nothing, and one that has no job left shoots it as it passes.
BOOST_AUTO_TEST_CASE(a_literal_that_outranges_its_clause_is_hunted_down) {
  BOOST_TEST(verdict_of(ring_stage(3)) == "loss");
  for (const std::string name : {"L1.1", "L3.1"}) {  // the second's hunter crosses a long corridor
    Stage stage = ring_stage(3);
    const auto literal = std::ranges::find(stage.units, name, &Unit::name);
    BOOST_REQUIRE(literal != stage.units.end());
    literal->range = {2, 3};
    BOOST_TEST(verdict_of(stage) == "win", name);
  }
}

BOOST_AUTO_TEST_CASE(the_outside_mutants_are_decided, NEEDS_SHARED) {
  int newly_decided = 0;
  for (const Row& row : read_tsv(shared_path("stages/mutants/expected.tsv"))) {
    const std::string verdict =
        verdict_of(load_stage(shared_path("stages/mutants/" + row.at("file"))));
    if (row.at("verdict") == "?") {
      newly_decided += int{verdict == "win" || verdict == "loss"};
    } else {
      BOOST_TEST(verdict == row.at("verdict"), row.at("file") << " gives " << verdict);
    }
  }
  BOOST_TEST(newly_decided == 8);
}

BOOST_AUTO_TEST_CASE(the_outside_corpus_is_never_contradicted, NEEDS_SHARED) {
  std::map<std::string, int> counts;
  for (const std::string folder : {"stages/small/", "stages/gadgets/", "stages/qbf/"}) {
    for (const Row& row : read_tsv(shared_path(folder + "expected.tsv"))) {
      const std::string verdict = verdict_of(load_stage(shared_path(folder + row.at("file"))));
      BOOST_TEST((verdict == "undecided" || verdict == row.at("verdict")),
                 row.at("file") << " gives " << verdict);
      ++counts[verdict];
    }
  }
  BOOST_TEST(counts["win"] >= 70);
  BOOST_TEST(counts["loss"] >= 22);
}

}  // namespace seize::testing
