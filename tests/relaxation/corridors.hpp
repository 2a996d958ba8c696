// Seeded stages of the kind that the relaxation has most to say about: a few corridors and cells
// within range of each other, patient enemies, and units that die of one or two strikes.
#pragma once

#include "engine/rules/stage.hpp"
#include "support/random.hpp"

namespace seize::testing {

// Neither gives a stage with a fault.
[[nodiscard]] Stage corridor_stage(Random& random);
// One stat, tile, unit or rule changed.
[[nodiscard]] Stage with_one_change(const Stage& stage, Random& random);

}  // namespace seize::testing
