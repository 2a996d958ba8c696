#include "reductions/qbf/prenex.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <unordered_set>

namespace seize::reductions::qbf {
namespace {

std::vector<Variable> ordered_variables(const Formula& formula) {
  std::vector<Variable> bound;
  std::unordered_set<int> seen;
  for (const QuantifierBlock& block : formula.prefix) {
    for (const int number : block.variables) {
      if (seen.insert(number).second) bound.push_back({number, block.quantifier});
    }
  }
  std::vector<Variable> variables;
  for (const int number : used_variables(formula)) {
    if (!seen.contains(number)) variables.push_back({number, Quantifier::exists});
  }
  variables.insert(variables.end(), bound.begin(), bound.end());
  return variables;
}

Occurrence add_innermost(Prenex& prenex, Quantifier quantifier) {
  prenex.variables.push_back({.quantifier = quantifier});
  return {.variable = static_cast<int>(prenex.variables.size()) - 1};
}

}  // namespace

Prenex to_prenex(const Formula& formula) {
  Prenex prenex{.variables = ordered_variables(formula)};
  std::unordered_map<int, int> indices;
  for (const Variable& variable : prenex.variables) {
    indices.emplace(variable.number, static_cast<int>(indices.size()));
  }

  std::optional<Occurrence> falsum;
  for (const Clause& clause : formula.clauses) {
    std::vector<Occurrence>& occurrences = prenex.clauses.emplace_back();
    for (const Literal literal : clause) {
      occurrences.push_back({indices.at(variable_of(literal)), literal > 0});
    }
    std::ranges::sort(occurrences);
    occurrences.erase(std::unique(occurrences.begin(), occurrences.end()), occurrences.end());
    if (!clause.empty()) continue;
    if (!falsum) falsum = add_innermost(prenex, Quantifier::forall);
    occurrences.push_back(*falsum);
  }
  if (prenex.clauses.empty()) prenex.clauses.push_back({add_innermost(prenex, Quantifier::exists)});
  return prenex;
}

}  // namespace seize::reductions::qbf
