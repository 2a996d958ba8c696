// A fight in TOML, as docs/planners.md describes it. Faults throw InputError.
#pragma once

#include "knapsack/planners/fight/fight.hpp"
#include "support/line_reader.hpp"

namespace seize::planners {

Fight read_fight(LineReader& input);

}  // namespace seize::planners
