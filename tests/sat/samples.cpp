#include "tests/sat/samples.hpp"

#include <fmt/core.h>

#include "reductions/dimacs.hpp"
#include "tests/fixtures/locations.hpp"

namespace seize::testing {

using namespace reductions;

std::vector<sat::Options> every_variant() {
  std::vector<sat::Options> variants;
  for (const bool counters : {true, false}) {
    for (const int durability : {unlimited, sat::min_durability}) {
      for (const bool leader : {false, true}) {
        variants.push_back({.counters = counters, .durability = durability, .leader = leader});
      }
    }
  }
  return variants;
}

std::string describe(const sat::Options& options) {
  return fmt::format("counters {}, durability {}, leader {}, as printed {}", options.counters,
                     options.durability, options.leader, options.as_printed);
}

Formula messy_formula(int most_variables, Random& random) {
  Formula formula{.variable_count = random.between(1, most_variables)};
  formula.clauses.resize(random.between(0, 5 * formula.variable_count));
  const std::vector<int> lengths{1, 2, 2, 2, 3, 3, 3, 3, 3, 3, 4, 6};
  for (Clause& clause : formula.clauses) {
    clause.resize(random.below(300) == 0 ? 0 : random.pick(lengths));
    for (Literal& literal : clause) {
      literal = random.between(1, formula.variable_count);
      if (random.percent(50)) literal = -literal;
    }
  }
  return formula;
}

void for_each_assignment(int variables,
                         const std::function<void(const std::vector<Literal>&)>& visit) {
  for (unsigned values = 0; values < 1U << variables; ++values) {
    std::vector<Literal> assignment;
    for (int variable = 1; variable <= variables; ++variable) {
      assignment.push_back((values >> (variable - 1) & 1) != 0 ? variable : -variable);
    }
    visit(assignment);
  }
}

bool has_model(const Formula& formula) {
  bool found = false;
  for_each_assignment(formula.variable_count, [&](const std::vector<Literal>& assignment) {
    found = found || satisfies(assignment, formula);
  });
  return found;
}

Formula example_formula(const std::string& name) {
  return load_dimacs(source_path("examples/" + name)).formula;
}

}  // namespace seize::testing
