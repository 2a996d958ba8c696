// Decides a QBF, and finds how to answer the universal variables. It serves plans and labels; no
// stage depends on it.
//
// The universal variables are expanded: an existential one gets a copy for each assignment to those
// outside it, and a model of the resulting CNF is a strategy. That is exponential, but so is a
// plan, which runs every clause for every assignment.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "reductions/qbf/prenex.hpp"

namespace seize::reductions::qbf {

inline constexpr std::uint64_t max_expanded_literals = std::uint64_t{1} << 23;

// Is the expansion within max_expanded_literals?
[[nodiscard]] bool can_decide(const Prenex& formula);

class Strategy {
 public:
  // Nothing if the formula is false. Throws UserError unless can_decide.
  [[nodiscard]] static std::optional<Strategy> find(const Prenex& formula);

  // The value for an existential variable, given those of the variables before it.
  [[nodiscard]] bool choose(std::size_t variable, const std::vector<bool>& values) const;

 private:
  std::vector<int> universals_;             // those that occur in a clause, outermost first
  std::vector<std::vector<bool>> answers_;  // by variable, then a bit for each universal outside it
};

}  // namespace seize::reductions::qbf
