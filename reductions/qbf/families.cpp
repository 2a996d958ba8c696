#include "reductions/qbf/families.hpp"

#include <algorithm>
#include <numeric>

#include "support/random.hpp"

namespace seize::reductions::qbf {
namespace {

// From about 6 variables on, true and false formulas are both common at this density.
constexpr int clauses_per_ten_variables = 18;

bool is_universal_among(int variable, int variables) {
  return variable % 3 == 2 && variable != variables;
}

Clause random_clause(int variables, Random& random) {
  Clause clause;
  bool has_universal = false;
  while (std::ssize(clause) < std::min(3, variables)) {
    const int variable = random.between(1, variables);
    const bool universal = is_universal_among(variable, variables);
    const bool repeated = std::ranges::find(clause, variable, variable_of) != clause.end();
    if (repeated || (universal && has_universal)) continue;
    has_universal = has_universal || universal;
    clause.push_back(random.percent(50) ? variable : -variable);
  }
  return clause;
}

}  // namespace

Formula doubling_formula(int universals) {
  std::vector<int> xs(universals);
  std::iota(xs.begin(), xs.end(), 1);
  const int y = universals + 1;
  return {.variable_count = y,
          .prefix = {{Quantifier::forall, xs}, {Quantifier::exists, {y}}},
          .clauses = {{universals, -y}, {-universals, y}}};
}

Formula random_formula(int variables, std::uint64_t seed) {
  Formula formula{.variable_count = variables};
  for (int variable = 1; variable <= variables; ++variable) {
    const Quantifier quantifier =
        is_universal_among(variable, variables) ? Quantifier::forall : Quantifier::exists;
    if (formula.prefix.empty() || formula.prefix.back().quantifier != quantifier) {
      formula.prefix.push_back({.quantifier = quantifier});
    }
    formula.prefix.back().variables.push_back(variable);
  }
  Random random(seed);
  formula.clauses.resize((variables * clauses_per_ten_variables + 9) / 10);
  for (Clause& clause : formula.clauses) clause = random_clause(variables, random);
  return formula;
}

}  // namespace seize::reductions::qbf
