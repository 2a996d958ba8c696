#include "reductions/sat/chain.hpp"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/boyer_myrvold_planar_test.hpp>
#include <boost/test/unit_test.hpp>
#include <limits>
#include <map>

#include "reductions/dimacs.hpp"
#include "reductions/formula_model.hpp"
#include "reductions/sat/families.hpp"
#include "tests/fixtures/files.hpp"
#include "tests/fixtures/locations.hpp"
#include "tests/sat/samples.hpp"

namespace seize::testing {
namespace {

using namespace reductions;

sat::Chain chain_of(const Formula& formula, int attempts = 2) {
  return sat::run_chain(sat::to_3sat(formula), attempts, std::numeric_limits<int>::max()).value();
}

// By Boyer and Myrvold's test, which knows nothing of our drawing.
bool is_planar(const Formula& formula) {
  boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS> graph(formula.variable_count +
                                                                            1);
  for (const Clause& clause : formula.clauses) {
    const auto vertex = boost::add_vertex(graph);
    for (const Literal literal : clause) boost::add_edge(vertex, variable_of(literal), graph);
  }
  return boost::boyer_myrvold_planarity_test(graph);
}

bool is_three_bounded(const Formula& formula) {
  std::map<Literal, int> occurrences;
  for (const Clause& clause : formula.clauses) {
    for (const Literal literal : clause) {
      if (++occurrences[literal] > sat::max_occurrences) return false;
    }
  }
  return true;
}

void check_every_step(const Formula& formula, bool satisfiable) {
  const sat::Chain chain = chain_of(formula);
  BOOST_REQUIRE(chain.steps.size() == sat::step_names.size());
  for (std::size_t step = 0; step < chain.steps.size(); ++step) {
    BOOST_TEST(find_model(chain.steps[step]).has_value() == satisfiable, sat::step_names.at(step));
  }
  BOOST_TEST(is_planar(chain.steps[1]));
  BOOST_TEST(sat::embed(chain.result.formula).has_value());
  BOOST_TEST(is_three_bounded(chain.result.formula));
}

// Whether `assignment` of the input extends to a model of the derived formula.
bool extends(const std::vector<Literal>& assignment, const sat::Derived& derived) {
  Formula fixed = derived.formula;
  for (int variable = 1; variable <= fixed.variable_count; ++variable) {
    const Literal source = derived.source_of(variable);
    if (source == 0) continue;
    fixed.clauses.push_back({assignment[variable_of(source) - 1] == source ? variable : -variable});
  }
  return find_model(fixed).has_value();
}

// Stronger than equal satisfiability: the models are the same.
void check_same_models(const Formula& formula, const sat::Derived& derived) {
  for_each_assignment(formula.variable_count, [&](const std::vector<Literal>& assignment) {
    BOOST_TEST(extends(assignment, derived) == satisfies(assignment, formula));
  });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(chain)

BOOST_AUTO_TEST_CASE(each_step_keeps_satisfiability_on_random_formulas) {
  Random random(1);
  int satisfiable = 0;
  constexpr int formulas = 200;
  for (int index = 0; index < formulas; ++index) {
    const Formula formula = messy_formula(8, random);
    satisfiable += has_model(formula) ? 1 : 0;
    BOOST_TEST_CONTEXT(format_dimacs(formula)) { check_every_step(formula, has_model(formula)); }
  }
  BOOST_TEST((satisfiable > formulas / 5 && satisfiable < formulas * 4 / 5));
}

BOOST_AUTO_TEST_CASE(the_chain_keeps_every_model_and_adds_none) {
  Random random(2);
  int crossings = 0;
  for (int index = 0; index < 100; ++index) {
    const Formula formula = messy_formula(5, random);
    const sat::Chain chain = chain_of(formula, 1);
    crossings += chain.crossings;
    BOOST_TEST_CONTEXT(format_dimacs(formula)) { check_same_models(formula, chain.result); }
  }
  BOOST_TEST(crossings > 20);
}

BOOST_AUTO_TEST_CASE(each_step_keeps_satisfiability_on_the_corpus, NEEDS_SHARED) {
  for (const Row& row : read_tsv(shared_path("corpus/cnf/expected.tsv"))) {
    BOOST_TEST_CONTEXT(row.at("file")) {
      check_every_step(load_dimacs(shared_path("corpus/cnf/" + row.at("file"))).formula,
                       row.at("verdict") == "SAT");
    }
  }
}

BOOST_AUTO_TEST_CASE(a_formula_in_form_is_embedded_as_it_is) {
  const Formula formula = example_formula("figure4.cnf");
  const sat::Chain chain = chain_of(formula);
  BOOST_TEST(chain.direct);
  BOOST_TEST((chain.result.formula == formula));
}

BOOST_AUTO_TEST_CASE(clauses_that_interleave_or_mix_signs_have_no_embedding) {
  const auto embeds = [](std::vector<Clause> clauses) {
    return sat::embed({5, {}, std::move(clauses)}).has_value();
  };
  BOOST_TEST(embeds({{1, 3}, {-2, -4}}));
  BOOST_TEST(embeds({{1, 3, 5}, {1, 5}, {1, 2, 3}, {3}, {3, 4}}));
  BOOST_TEST(!embeds({{1, 3}, {2, 4}}));
  BOOST_TEST(!embeds({{1, 2, 4}, {1, 3, 4}}));
  BOOST_TEST(!embeds({{1, 3, 5}, {2, 3, 4}}));
  BOOST_TEST(!embeds({{1, -2}}));
  BOOST_TEST(!embeds({{1, 2, 3, 4}}));
}

BOOST_AUTO_TEST_CASE(a_crowded_variable_becomes_a_chain_of_copies) {
  const Formula star{6, {}, {{1, 3}, {2, 3}, {3, 4}, {3, 5}, {3, 6}, {-1, -3}, {-3, -4, -5}}};
  const sat::Chain chain = chain_of(star);
  BOOST_TEST(chain.direct);
  BOOST_TEST(chain.result.formula.variable_count == 10);
  check_every_step(star, true);
  check_same_models(star, chain.result);
}

BOOST_AUTO_TEST_CASE(the_full_formula_of_three_variables_stays_small) {
  Formula full{.variable_count = 3};
  for_each_assignment(3, [&](const Clause& clause) { full.clauses.push_back(clause); });
  BOOST_TEST(chain_of(full, 0).result.formula.variable_count <= 40);
}

BOOST_AUTO_TEST_CASE(a_ring_is_satisfiable_when_its_size_is_even) {
  for (int size = sat::min_family_size; size < 12; ++size) {
    const Formula ring = sat::ring_formula(size);
    BOOST_TEST(has_model(ring) == (size % 2 == 0));
    BOOST_TEST((chain_of(ring).result.formula == ring));
  }
}

BOOST_AUTO_TEST_CASE(the_random_family_is_in_form_and_has_both_verdicts) {
  constexpr int seeds = 40;
  for (const int size : {6, 20, 100, 500}) {
    int satisfiable = 0;
    for (int seed = 0; seed < seeds; ++seed) {
      const Formula formula = sat::random_formula(size, seed);
      BOOST_TEST((chain_of(formula).result.formula == formula));
      satisfiable += find_model(formula) ? 1 : 0;
    }
    BOOST_TEST((satisfiable >= 8 && satisfiable <= seeds - 8), size << ": " << satisfiable);
  }
}

BOOST_AUTO_TEST_CASE(the_random_family_is_the_same_on_every_platform) {
  BOOST_TEST(format_dimacs(sat::random_formula(4, 1)) ==
             "p cnf 4 8\n1 2 0\n2 3 4 0\n2 4 0\n1 4 0\n-1 -2 0\n-2 -3 0\n-1 -3 0\n-3 -4 0\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace seize::testing
