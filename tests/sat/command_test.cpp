// `seize reduce sat` and `seize decode sat`, as a user runs them.
#include <boost/test/unit_test.hpp>

#include "engine/rules/stage_file.hpp"
#include "reductions/dimacs.hpp"
#include "tests/fixtures/locations.hpp"
#include "tests/fixtures/process.hpp"

namespace seize::testing {
namespace {

struct SatFiles {
  TempDir folder;
  std::string stage = folder.path("out.stage");
  std::string plan = folder.path("out.plan");

  [[nodiscard]] Finished reduce(const std::string& text, std::vector<std::string> more = {}) const {
    more.insert(more.begin(), {"reduce", "sat", "-", "-o", stage, "--plan", plan});
    return run_seize(more, text);
  }
  [[nodiscard]] Finished decode(const std::string& text) const {
    return run_seize({"decode", "sat", "-", stage, plan}, text);
  }
};

const std::string forced_formula = "p cnf 4 3\n1 -2 0\n2 0\n-1 -3 0\n";
const std::string false_formula = "p cnf 1 2\n1 0\n-1 0\n";

}  // namespace

BOOST_FIXTURE_TEST_SUITE(commands, SatFiles)

BOOST_AUTO_TEST_CASE(a_plan_decodes_to_the_model) {
  BOOST_REQUIRE(reduce(forced_formula).status == 0);
  const Finished decoded = decode(forced_formula);
  BOOST_TEST(decoded.status == 0);
  BOOST_TEST(decoded.out == "s SATISFIABLE\nv 1 2 -3 -4 0\n");
}

BOOST_AUTO_TEST_CASE(decode_fails_for_another_formula_or_a_losing_plan) {
  BOOST_REQUIRE(reduce(forced_formula).status == 0);
  BOOST_TEST(decode(false_formula).out.starts_with("no-model"));
  folder.write("out.plan", "plan 1\nround 1\n");
  const Finished decoded = decode(forced_formula);
  BOOST_TEST(decoded.status == 1);
  BOOST_TEST(decoded.out.starts_with("no-win"));
}

BOOST_AUTO_TEST_CASE(a_false_formula_gets_a_stage_and_no_plan) {
  const Finished finished = reduce(false_formula, {"--json"});
  BOOST_TEST(finished.status == 0);
  BOOST_TEST(finished.out.find("\"satisfiable\":false") != std::string::npos);
  BOOST_TEST(file_exists(stage));
  BOOST_TEST(!file_exists(plan));
}

BOOST_AUTO_TEST_CASE(options_reach_the_stage) {
  const Finished finished =
      reduce(forced_formula, {"--no-counters", "--durability", "4", "--objective", "leader",
                              "--as-printed", "--cnf", folder.path("step.cnf"), "--step", "3-sat"});
  BOOST_REQUIRE(finished.status == 0);
  BOOST_TEST(finished.err.find("leaks") != std::string::npos);
  const Stage built = load_stage(stage);
  BOOST_TEST((!built.counters && built.objective == Objective::leader && built.units[0].uses == 4));
  BOOST_TEST(format_dimacs(reductions::load_dimacs(folder.path("step.cnf")).formula) ==
             "p cnf 3 3\n1 -2 0\n2 0\n-1 -3 0\n");
}

BOOST_AUTO_TEST_CASE(a_qbf_plan_decodes_to_its_outermost_choices) {
  const std::string formula = source_path("examples/witness.qdimacs");
  BOOST_REQUIRE(run_seize({"reduce", "qbf", formula, "-o", stage, "--plan", plan}).status == 0);
  BOOST_TEST(run_seize({"decode", "qbf", formula, plan}).out == "s SATISFIABLE\nv 1 -2 0\n");
}

BOOST_AUTO_TEST_CASE(bad_input_leaves_the_old_output) {
  folder.write("out.stage", "old");
  BOOST_TEST(reduce("p cnf 1 1\n1 x 0\n").status == 2);
  BOOST_TEST(reduce(forced_formula, {"--durability", "3"}).status == 2);
  BOOST_TEST(read_file(stage) == "old");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace seize::testing
