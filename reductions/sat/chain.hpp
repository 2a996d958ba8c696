// From any CNF to Rectilinear Monotone 3-Bounded 3-SAT, the problem that Theorem 2 starts from.
//
// Each step keeps satisfiability, and looks only at where literals stand: nothing is propagated,
// resolved or solved. A formula that is already monotone and rectilinear in its own numbering is
// not drawn again. The result is the same on every platform.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "reductions/sat/rectilinear.hpp"

namespace seize::reductions::sat {

inline constexpr std::array<std::string_view, 6> step_names{"3-sat",    "planar",      "separated",
                                                            "monotone", "rectilinear", "3-bounded"};

struct Chain {
  Derived three_sat;
  Derived result;
  std::vector<Formula> steps;  // the formula after each of step_names
  bool direct = false;         // the formula needed no drawing
  int crossings = 0;
};

// Drops redundancy and unused variables, splits long clauses, and replaces an empty clause by
// (y) and (not y).
[[nodiscard]] Derived to_3sat(const Formula& formula);

// Makes `attempts` drawings, or fewer the larger the formula if that is 0, and keeps the one that
// ends with the fewest variables. Gives nothing if the first has over `crossing_limit` crossings.
[[nodiscard]] std::optional<Chain> run_chain(const Derived& three_sat, int attempts,
                                             int crossing_limit);

}  // namespace seize::reductions::sat
