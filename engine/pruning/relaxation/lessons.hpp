// Corrects a unit's options by what the planner finds that it cannot do.
//
// An option promises touches, and a plan needs kills. The corrected options no longer cover every
// real play, so they serve to look for a plan and prove nothing.
#pragma once

#include <span>

#include "engine/pruning/relaxation/doings.hpp"

namespace seize::pruning::relaxation {

// Replaces each option that touches all of `enemies` with options that each leave out one of them,
// as far as there is room for more options. They must be among its touches, and not be none.
void rule_out(Repertoire& repertoire, std::span<const UnitId> enemies);

}  // namespace seize::pruning::relaxation
