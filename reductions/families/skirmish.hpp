// Random stages shaped like the game's own: wide and shallow, where formulas give narrow and deep.
#pragma once

#include <cstdint>

#include "engine/rules/stage.hpp"

namespace seize::reductions {

// A map `size` + 6 tiles wide and two thirds as high, all one room, cut by walls with gaps. A party
// of two to five starts in the lower left corner, and a boss holds the throne on the right edge.
// The stage may or may not be winnable.
[[nodiscard]] Stage skirmish(int size, std::uint64_t seed);

}  // namespace seize::reductions
