// Splits the variables of a plane formula until a line can pass through each of them.
//
// Afterwards the positive occurrences of a variable are neighbours in its rotation, so are the
// negative ones, and there are at most three of each. The drawing stays plane.
#pragma once

#include "reductions/sat/drawing.hpp"

namespace seize::reductions::sat {

void separate_signs(Drawing& drawing);

}  // namespace seize::reductions::sat
