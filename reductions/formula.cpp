#include "reductions/formula.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <unordered_set>
#include <utility>

namespace seize::reductions {
namespace {

template <class Value>
void erase_adjacent_repeats(std::vector<Value>& values) {
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

bool precedes_by_variable(Literal left, Literal right) {
  return std::pair(variable_of(left), left) < std::pair(variable_of(right), right);
}

bool is_tautology(const Clause& sorted) {
  const auto opposite = [](Literal left, Literal right) { return left == -right; };
  return std::adjacent_find(sorted.begin(), sorted.end(), opposite) != sorted.end();
}

void append_to_prefix(std::vector<QuantifierBlock>& prefix, Quantifier quantifier, int variable) {
  if (prefix.empty() || prefix.back().quantifier != quantifier) {
    prefix.push_back({quantifier, {}});
  }
  prefix.back().variables.push_back(variable);
}

}  // namespace

std::vector<int> used_variables(const Formula& formula) {
  std::vector<int> variables;
  for (const Clause& clause : formula.clauses) {
    for (const Literal literal : clause) {
      variables.push_back(variable_of(literal));
    }
  }
  std::sort(variables.begin(), variables.end());
  erase_adjacent_repeats(variables);
  return variables;
}

Literal renumbered(Literal literal, const std::vector<int>& used) {
  const auto place = std::lower_bound(used.begin(), used.end(), variable_of(literal));
  const int variable = static_cast<int>(place - used.begin()) + 1;
  return literal > 0 ? variable : -variable;
}

Formula without_redundancy(const Formula& formula) {
  Formula result{formula.variable_count, formula.prefix, {}};
  std::unordered_set<Clause, boost::hash<Clause>> seen;
  for (Clause clause : formula.clauses) {
    std::sort(clause.begin(), clause.end(), precedes_by_variable);
    erase_adjacent_repeats(clause);
    if (!is_tautology(clause) && seen.insert(clause).second) {
      result.clauses.push_back(std::move(clause));
    }
  }
  return result;
}

std::vector<QuantifierBlock> closed_prefix(const Formula& formula) {
  std::unordered_set<int> bound;
  for (const QuantifierBlock& block : formula.prefix) {
    bound.insert(block.variables.begin(), block.variables.end());
  }
  const std::vector<int> used = used_variables(formula);
  std::vector<QuantifierBlock> prefix;
  for (const int variable : used) {
    if (!bound.contains(variable)) {
      append_to_prefix(prefix, Quantifier::exists, variable);
    }
  }
  for (const QuantifierBlock& block : formula.prefix) {
    for (const int variable : block.variables) {
      if (std::binary_search(used.begin(), used.end(), variable)) {
        append_to_prefix(prefix, block.quantifier, variable);
      }
    }
  }
  return prefix;
}

bool satisfies(std::vector<Literal> true_literals, const Formula& formula) {
  std::sort(true_literals.begin(), true_literals.end());
  const auto is_true = [&](Literal literal) {
    return std::binary_search(true_literals.begin(), true_literals.end(), literal);
  };
  return std::all_of(formula.clauses.begin(), formula.clauses.end(), [&](const Clause& clause) {
    return std::any_of(clause.begin(), clause.end(), is_true);
  });
}

}  // namespace seize::reductions
