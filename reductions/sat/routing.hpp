// Draws a 3-CNF in the plane with few crossings.
//
// Clauses are inserted one at a time along shortest paths through the faces, as in the
// planarization method of graph drawing. A wire only has to say "this literal is true", so it may
// start from any earlier wire of the same literal: each literal grows a tree, and that saves most
// of the crossings that a drawing of the incidence graph would have.
//
// In the result every edge of a crossing ends at a variable, and the two edges that face each
// other across it stand for one clause of two literals.
#pragma once

#include <optional>

#include "reductions/formula.hpp"
#include "reductions/sat/drawing.hpp"
#include "support/random.hpp"

namespace seize::reductions::sat {

// Each clause must hold one to three distinct variables, and every variable must be used. Gives up
// once there are more than `crossing_limit` crossings.
[[nodiscard]] std::optional<Drawing> route(const Formula& formula, int crossing_limit,
                                           Random& random);

}  // namespace seize::reductions::sat
