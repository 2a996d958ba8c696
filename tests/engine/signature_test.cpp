// The work signature: what each search does on one thread with fixed inputs. A refactoring leaves
// these counts alone. A commit that changes one should mean to, and say why.
#include <fmt/core.h>

#include <boost/test/unit_test.hpp>

#include "engine/packed/stage_model.hpp"
#include "engine/rules/stage_file.hpp"
#include "engine/solve.hpp"
#include "reductions/families.hpp"
#include "search/search.hpp"
#include "tests/fixtures/locations.hpp"

namespace seize::testing {
namespace {

class CountingModel : public packed::StageModel {
 public:
  CountingModel(const packed::Rulebook& rules, std::uint64_t& expansions)
      : StageModel(rules), expansions_(&expansions) {}

  void expand(const hashing::Word* key, search::Successors& out) {
    ++*expansions_;
    StageModel::expand(key, out);
  }

 private:
  std::uint64_t* expansions_;
};

std::string signature(const Stage& stage, const search::Options& options) {
  const packed::Rulebook rules(stage);
  std::uint64_t expansions = 0;
  const auto result =
      search::run(search::space_of(CountingModel(rules, expansions)), options, Budget());
  return fmt::format("{} bits, {} states, {} expansions", rules.layout.state_bits(), result.states,
                     expansions);
}

// The answer, and the counter of each technique that did something.
std::string solved(const Stage& stage, const SolveOptions& options) {
  const Solution found = solve(stage, options, Budget());
  std::string text =
      fmt::format("{} {} by {}", to_string(found.verdict), found.rounds, found.method);
  if (options.search.algorithm != Algorithm::automatic) {
    text += fmt::format(", {} states", found.states);
  }
  for (const auto& info : pruning::all_techniques) {
    const std::uint64_t count = found.counters[info.technique];
    if (count > 0) text += fmt::format(", {} {}", info.name, count);
  }
  return text;
}

Stage bench_stage(const std::string& name) {
  return load_stage(source_path("bench/stages/" + name + ".stage"));
}

Stage generated(std::string_view family, int size, std::uint64_t seed = 1) {
  return reductions::generate(reductions::find_family(family), size, seed).stage;
}

}  // namespace

BOOST_AUTO_TEST_CASE(the_work_signature_is_unchanged) {
  using search::Algorithm;
  using search::Question;
  const Stage skirmish = load_stage(source_path("examples/skirmish.stage"));
  BOOST_TEST(signature(skirmish, {Algorithm::bfs, Question::census, 1}) ==
             "53 bits, 2700 states, 3269 expansions");
  BOOST_TEST(signature(skirmish, {Algorithm::iddfs, Question::census, 1}) ==
             "53 bits, 2700 states, 4677 expansions");

  const Stage duo = bench_stage("duo-10x7");
  BOOST_TEST(signature(duo, {Algorithm::bfs, Question::census, 5}) ==
             "51 bits, 89766 states, 421507 expansions");
  BOOST_TEST(signature(duo, {Algorithm::iddfs, Question::fewest_rounds, 4}) ==
             "51 bits, 26915 states, 293761 expansions");

  const Stage doubling = generated("qbf-doubling", 9);
  BOOST_TEST(signature(doubling, {Algorithm::deep, Question::fewest_rounds}) ==
             "78 bits, 466785 states, 38172 expansions");
}

BOOST_AUTO_TEST_CASE(the_signature_of_each_complete_search_is_unchanged) {
  const SolveOptions bfs{.optimal = true, .search = {.algorithm = Algorithm::bfs}};
  BOOST_TEST(solved(bench_stage("duo-10x7"), bfs) ==
             "win 7 by bfs, 94302 states, ordering 52525, dominance 259533");
  BOOST_TEST(solved(bench_stage("raiders"), bfs) ==
             "win 4 by bfs, 4636 states, symmetry 6189, dominance 1615");
  BOOST_TEST(solved(bench_stage("lanes"), bfs) ==
             "win 3 by bfs, 244 states, ordering 34680, zones 11265");

  const SolveOptions iddfs{.optimal = true, .search = {.algorithm = Algorithm::iddfs}};
  BOOST_TEST(solved(bench_stage("duo-10x7"), iddfs) ==
             "win 7 by iddfs, 440 states, bounds 74189, ordering 114, dominance 148");
  BOOST_TEST(solved(bench_stage("raiders"), iddfs) ==
             "win 4 by iddfs, 1242 states, bounds 55517, symmetry 1788, dominance 428");

  const SolveOptions deep{.optimal = true, .search = {.algorithm = Algorithm::deep}};
  BOOST_TEST(solved(generated("qbf-doubling", 6), deep) == "win 8967 by deep, 37774 states");
}

BOOST_AUTO_TEST_CASE(the_signature_of_each_anytime_search_is_unchanged) {
  using pruning::Technique;
  const auto off = pruning::Techniques().with(Technique::relaxation);
  BOOST_TEST(solved(bench_stage("trio-12x8"), {.pruning = {off.with(Technique::best_first)}}) ==
             "win 7 by beam, bounds 43068, dominance 133, beam 5286");
  const SolveOptions best_first{.optimal = true, .pruning = {off.with(Technique::beam)}};
  BOOST_TEST(solved(bench_stage("raiders"), best_first) ==
             "win 4 by best-first, symmetry 122, best-first 1470");
  BOOST_TEST(solved(bench_stage("chapter-15x10"), {}) ==
             "win 6 by beam, relaxation 8783, bounds 73801, dominance 3, beam 5324, "
             "best-first 271");
}

BOOST_AUTO_TEST_CASE(the_signature_of_the_relaxation_is_unchanged) {
  BOOST_TEST(solved(generated("sat-ring", 5), {}) ==
             "loss 0 by relaxation, relaxation 2311, corridors 170");
  BOOST_TEST(solved(generated("sat-random", 12), {}) ==
             "loss 0 by relaxation, relaxation 8016, corridors 574");
  BOOST_TEST(solved(generated("sat-ring", 4), {}) ==
             "win 37 by relaxation, relaxation 2124, corridors 128");
}

}  // namespace seize::testing
