// Threads one closed curve, the spine, through all variables of a plane monotone formula.
//
// The spine passes through each variable between its positive and its negative occurrences, and
// crosses no edge. So positive clauses lie on one side and negative clauses on the other, and
// cutting it open and pulling it straight gives the rectilinear form.
//
// Pieces of the spine that meet in a face are spliced for free. Where none meet, the spine goes
// over an edge and back through two new variables, which pass the edge's literal on.
#pragma once

#include <vector>

#include "reductions/sat/drawing.hpp"

namespace seize::reductions::sat {

// The drawing must have been through separate_signs and make_monotone. Returns the variables in
// the order of the spine, one component after another.
[[nodiscard]] std::vector<NodeId> thread_spine(Drawing& drawing);

}  // namespace seize::reductions::sat
