// Theorem 2 of Gao's "The Computational Complexity of Fire Emblem Series and similar Tactical
// Role-Playing Games" (arXiv 1909.07816), repaired: any CNF becomes a cycle-free stage without
// healers that is won, within its round limit, exactly when the formula is satisfiable.
#pragma once

#include "reductions/sat/builder.hpp"
#include "reductions/sat/chain.hpp"

namespace seize::reductions::sat {

struct Reduction {
  Options options;
  Chain chain;
  Layout layout;
  Stage stage;
  Cast cast;
};

// Depends on the clauses alone, never on their truth. Throws UserError if the formula has a
// universal variable, or if the stage would pass a stated limit.
[[nodiscard]] Reduction reduce(const Formula& formula, const Options& options = {});

}  // namespace seize::reductions::sat
