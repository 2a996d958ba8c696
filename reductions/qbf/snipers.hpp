// Snipers are placed by rule, not drawn into the gadgets, so that no wrong turn can be overlooked.
#pragma once

#include "reductions/qbf/track.hpp"

namespace seize::reductions::qbf {

// From the end of every intended run, lists each run that outpaces the Dragon. Where no lane takes
// it, covers its end from an isolated tile that covers no stop. By induction on the rounds, a
// living Lord has then kept to the lanes.
//
// Throws LayoutError where there is no such tile, or a stray run meets the throne.
void post_snipers(Track& track);

}  // namespace seize::reductions::qbf
