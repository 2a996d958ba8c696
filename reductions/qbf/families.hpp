// The formulas of the benchmark families qbf-doubling and qbf-random.
#pragma once

#include <cstdint>

#include "reductions/formula.hpp"

namespace seize::reductions::qbf {

// For all x1 ... xn there is a y equal to xn. It is true, and each x doubles the rounds to win.
[[nodiscard]] Formula doubling_formula(int universals);

// Every third variable from the second is universal, unless it is the last. Each clause has three
// distinct variables, at most one of them universal, as in Gent and Walsh's model A; it has fewer
// only where the variables do not suffice.
[[nodiscard]] Formula random_formula(int variables, std::uint64_t seed);

}  // namespace seize::reductions::qbf
