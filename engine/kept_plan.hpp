// The best plan so far, kept beside the checkpoints of a search for a shorter one.
#pragma once

#include <optional>
#include <string>

#include "engine/rules/plan.hpp"

namespace seize {

// False if it cannot be written.
[[nodiscard]] bool keep_plan(const std::string& directory, const Stage& stage,
                             const PlanSource& plan);

// Nothing unless one is there and wins this stage under the reference rules.
[[nodiscard]] std::optional<Plan> recall_plan(const std::string& directory, const Stage& stage);

}  // namespace seize
