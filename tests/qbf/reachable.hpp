// Everything that can happen in a stage under the reference rules. A verdict alone cannot state a
// contract such as "the Lord never leaves her lane", so these tests look at the states themselves.
#pragma once

#include <set>

#include "engine/rules/game.hpp"

namespace seize::testing {

// The states of the census, by every legal action of every unit in every order.
[[nodiscard]] std::set<Position> reachable_states(const Stage& stage);

}  // namespace seize::testing
