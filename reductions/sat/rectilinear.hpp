// The rectilinear form: variables on a line in the order of their numbers, positive clauses above
// it and negative clauses below, each a comb whose teeth cross no other comb.
#pragma once

#include <optional>
#include <vector>

#include "reductions/sat/derived.hpp"

namespace seize::reductions::sat {

inline constexpr int max_clause_length = 3;
inline constexpr int max_occurrences = 3;  // Of one sign, in a 3-bounded formula.

struct Tooth {
  int variable = 0;
  int slot = 0;  // Its place, from the left, among the teeth on this side of the variable.
};

struct Comb {
  bool positive = true;
  int level = 0;             // Above that of every comb under it. 0 for one tooth: it has no bar.
  std::vector<Tooth> teeth;  // From left to right.
};

// A comb for each clause, in the formula's order, or nothing if the formula lacks the form. Clauses
// must not repeat a variable.
[[nodiscard]] std::optional<std::vector<Comb>> embed(const Formula& formula);

// For a formula that must have the form: throws std::logic_error if it does not.
[[nodiscard]] std::vector<Comb> combs_of(const Formula& formula);

// The greatest level on one side, or -1 if it has no comb.
[[nodiscard]] int top_level(const std::vector<Comb>& combs, bool positive);

// Makes a rectilinear formula 3-bounded with the paper's chain of copies (its Figure 2), as short
// as each variable allows. A variable within the bound stays as it is.
[[nodiscard]] Derived bound_occurrences(const Derived& input);

}  // namespace seize::reductions::sat
