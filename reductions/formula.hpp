// A formula in conjunctive normal form, with the quantifier prefix of a QBF if it has one.
//
// Variables count from 1, and a literal is a variable or its negative, as in DIMACS.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <vector>

namespace seize::reductions {

using Literal = int;
using Clause = std::vector<Literal>;

[[nodiscard]] inline int variable_of(Literal literal) { return std::abs(literal); }

enum class Quantifier : std::uint8_t { exists, forall };

struct QuantifierBlock {
  Quantifier quantifier = Quantifier::exists;
  std::vector<int> variables;

  friend bool operator==(const QuantifierBlock&, const QuantifierBlock&) = default;
};

struct Formula {
  int variable_count = 0;               // No literal names a greater variable; some may be unused.
  std::vector<QuantifierBlock> prefix;  // Outermost first. Empty for a plain CNF.
  std::vector<Clause> clauses;

  friend bool operator==(const Formula&, const Formula&) = default;
};

// The variables that occur in a clause, in increasing order.
[[nodiscard]] std::vector<int> used_variables(const Formula& formula);

// The literal in the numbering where `used[i]` is variable i + 1. `used` is sorted and holds it.
[[nodiscard]] Literal renumbered(Literal literal, const std::vector<int>& used);

// The same formula without repeated literals, tautologies and repeated clauses. Each clause is
// sorted by variable; the clauses keep their order, and an empty one stays.
[[nodiscard]] Formula without_redundancy(const Formula& formula);

// The prefix that the formula means: exactly the used variables, free ones existential and
// outermost, in blocks that alternate and are not empty.
[[nodiscard]] std::vector<QuantifierBlock> closed_prefix(const Formula& formula);

// Whether every clause holds one of `true_literals`. The prefix is ignored.
[[nodiscard]] bool satisfies(std::vector<Literal> true_literals, const Formula& formula);

}  // namespace seize::reductions
