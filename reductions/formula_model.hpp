// Satisfying assignments, from CaDiCaL. Reductions use them for plans and labels, never for stages.
#pragma once

#include <optional>
#include <vector>

#include "reductions/formula.hpp"

namespace seize::reductions {

// The true literal of each used variable, in increasing order, or nothing if no assignment
// satisfies the clauses. The prefix is ignored.
[[nodiscard]] std::optional<std::vector<Literal>> find_model(const Formula& formula);

}  // namespace seize::reductions
