#include "engine/relaxation/proof/sat_solver.hpp"

#include <utility>

namespace seize::relaxation {

SatSolver::SatSolver(const Meter& meter) : Solver(meter.budget()), meter_(meter) {
  // Both are slow on long chains of landmarks, which plain elimination undoes.
  cadical().set("probe", 0);
  cadical().set("elimsubst", 0);
}

std::vector<int> SatSolver::core(std::vector<int> assumptions, int most_conflicts) {
  counts_conflicts_ = false;  // They say nothing of how hard the stage is.
  for (const int literal : assumptions) cadical().assume(literal);
  cadical().limit("conflicts", most_conflicts);
  if (!decide_timed().value_or(true))
    std::erase_if(assumptions, [&](int one) { return !cadical().failed(one); });
  return assumptions;
}

std::optional<bool> SatSolver::decide_timed() {
  constexpr int least_preprocessed = 100;  // variables
  constexpr int preprocessing_rounds = 3;
  struct Timer {
    double& seconds;
    Stopwatch clock;
    ~Timer() { seconds += clock.seconds(); }
  } const timer{meter_.counters().sat_seconds};
  // Landmarks come in long chains, which elimination collapses long before the search would try it.
  if (variables() > least_preprocessed && !std::exchange(is_preprocessed_, true)) {
    cadical().limit("preprocessing", preprocessing_rounds);
  }
  return decide();
}

bool SatSolver::wants_learnt(int /*size*/) {
  if (counts_conflicts_) meter_.count(&Counters::sat_conflicts, 1);
  return false;
}

}  // namespace seize::relaxation
