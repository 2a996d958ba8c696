// Seeded formulas for benchmarks, the same on every platform. Both families are rectilinear,
// monotone and 3-bounded as they stand, so their stages have one gadget a variable.
#pragma once

#include <cstdint>

#include "reductions/formula.hpp"

namespace seize::reductions::sat {

inline constexpr int min_family_size = 2;

// Neighbours on a ring of `size` variables differ: satisfiable exactly when `size` is even.
[[nodiscard]] Formula ring_formula(int size);

// Random nested clauses of two or three literals over `size` variables.
[[nodiscard]] Formula random_formula(int size, std::uint64_t seed);

}  // namespace seize::reductions::sat
