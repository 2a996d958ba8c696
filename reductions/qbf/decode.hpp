// From a plan that wins a formula's stage back to the formula.
#pragma once

#include <vector>

#include "engine/rules/replay.hpp"
#include "reductions/qbf/reduce.hpp"

namespace seize::reductions::qbf {

struct Decoded {
  ReplayResult replay;
  // If the plan wins: the true literal of each variable outside every universal one, free variables
  // included, in increasing order. The rest of the formula is true under them.
  std::vector<Literal> assignment;
};

// Replays any plan for reduction.stage(), ours or not, with the reference rules.
[[nodiscard]] Decoded decode(const Reduction& reduction, const PlanSource& plan);

}  // namespace seize::reductions::qbf
