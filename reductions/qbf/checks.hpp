// The conditions under which the gadgets keep their contracts. The paper leaves most of them out.
#pragma once

#include "reductions/qbf/track.hpp"

namespace seize::reductions::qbf {

// Throws LayoutError unless:
// - no cycle of the road is shorter than 18 tiles, so the Dragon follows in the Lord's steps;
// - every crossover and merge has sound offsets;
// - every room is walled off;
// - every healing and damaging unit reaches its stop, and a damaging unit no other;
// - an Archer can shoot at his switches and gate only, each from one tile, and reaches the gate
//   only while the door is closed;
// - the Lord comes to a gate only from its damage stop, and no Cleric can heal her on either, or
//   lure the Archer.
void check_layout(const Track& track);

}  // namespace seize::reductions::qbf
