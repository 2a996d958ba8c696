// Stages that the relaxation's tests share.
#pragma once

#include <string_view>
#include <vector>

#include "engine/pruning/relaxation/conditions.hpp"
#include "engine/rules/stage.hpp"
#include "support/random.hpp"

namespace seize::testing {

// A stage that is won, but is called lost if the condition is waived.
struct ConditionSample {
  pruning::relaxation::Condition condition;
  std::string_view name;
  Stage stage;
};

// One for each condition.
[[nodiscard]] std::vector<ConditionSample> condition_samples();

// Turned or mirrored, and with its units renamed and in another order. The order decides ties
// between targets, so this keeps the verdict only of stages that are built not to depend on it.
[[nodiscard]] Stage scrambled(Stage stage, Random& random);

}  // namespace seize::testing
