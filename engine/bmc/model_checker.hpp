// Decides an Unrolling by a portfolio of SAT solvers, one for each thread that works on it. They
// search in different ways, and share the formula, its refinements and their short learnt clauses.
#pragma once

#include "engine/packed/rulebook.hpp"
#include "search/heuristics.hpp"

namespace seize::bmc {

// Asks for a win in `least` to `most` rounds from a state that has no shorter one. Null if the
// stage does not suit the method.
[[nodiscard]] std::unique_ptr<search::ModelChecker> make_model_checker(
    const packed::Rulebook& rules, const packed::Word* state, Rounds least, Rounds most,
    const Budget& budget);

}  // namespace seize::bmc
