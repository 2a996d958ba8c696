// Makes every clause of a plane formula all positive or all negative.
//
// A literal x in a negative clause becomes (x or y), with (not y) in its place: one new variable on
// the edge. Negating variables and choosing the side of each clause are free, so a local search
// first makes as many edges agree as it can. No variable gains an occurrence.
#pragma once

#include "reductions/sat/drawing.hpp"
#include "support/random.hpp"

namespace seize::reductions::sat {

// Afterwards both darts of every edge have the same sign.
void make_monotone(Drawing& drawing, Random& random);

}  // namespace seize::reductions::sat
