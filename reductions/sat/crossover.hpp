// Replaces the crossings of a drawing with a planar gadget.
//
// Where the clauses (W or E) and (N or S) cross, both hold exactly when some two neighbouring
// literals do. So each of the four quadrants gets a variable that implies the two literals beside
// it, and a hub says that one quadrant is true. This is Lichtenstein's crossover ("Planar formulae
// and their uses", 1982) cut down to wires that only carry an implication.
#pragma once

#include "reductions/sat/drawing.hpp"

namespace seize::reductions::sat {

// What one gadget adds, at least.
inline constexpr int variables_per_crossover = 5;
inline constexpr int literals_per_crossover = 18;

// Every edge of a crossing must end at a variable.
void replace_crossings(Drawing& drawing);

}  // namespace seize::reductions::sat
