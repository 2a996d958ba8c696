// From a true formula to a plan that wins its stage, with no game search.
#pragma once

#include <optional>

#include "engine/rules/plan.hpp"
#include "reductions/qbf/reduce.hpp"

namespace seize::reductions::qbf {

inline constexpr Rounds max_plan_rounds = 100'000'000;

// The fewest rounds in which the stage is won if its formula is true, or nothing past 2^62. Each
// universal variable about doubles them.
[[nodiscard]] std::optional<Rounds> rounds_to_win(const Reduction& reduction);

// Nothing if the formula is false. The plan is made as it is streamed, takes rounds_to_win rounds,
// and refers to `reduction`. Throws UserError past max_plan_rounds or max_expanded_literals.
[[nodiscard]] std::optional<PlanSource> winning_plan(const Reduction& reduction);

}  // namespace seize::reductions::qbf
