// A QBF in the shape that the layout takes: one variable after another, outermost first, with at
// least one clause and no empty one. It is true exactly when the formula that it came from is.
#pragma once

#include <compare>
#include <vector>

#include "reductions/formula.hpp"

namespace seize::reductions::qbf {

struct Variable {
  int number = 0;  // in the user's formula; 0 for one of ours
  Quantifier quantifier = Quantifier::exists;

  [[nodiscard]] bool is_universal() const { return quantifier == Quantifier::forall; }
};

struct Occurrence {
  int variable = 0;  // an index into Prenex::variables
  bool positive = true;

  friend auto operator<=>(const Occurrence&, const Occurrence&) = default;
};

struct Prenex {
  std::vector<Variable> variables;
  std::vector<std::vector<Occurrence>> clauses;  // each sorted, without repeats
};

// Free variables become existential and outermost. Nothing is simplified: a quantified variable
// stays even if no clause holds it. An empty clause becomes (u) for a new innermost universal u,
// and a formula without clauses gets (e) for a new existential e.
[[nodiscard]] Prenex to_prenex(const Formula& formula);

}  // namespace seize::reductions::qbf
