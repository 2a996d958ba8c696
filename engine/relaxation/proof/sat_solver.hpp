// The SAT solver under a Meter, which counts its conflicts and seconds.
#pragma once

#include <vector>

#include "engine/cdcl/solver.hpp"
#include "engine/relaxation/meter.hpp"

namespace seize::relaxation {

class SatSolver final : public cdcl::Solver {
 public:
  explicit SatSolver(const Meter& meter);

  [[nodiscard]] bool is_satisfiable() { return decide_timed().value(); }
  // Of assumptions that cannot all hold, some that cannot; all if that takes too many conflicts.
  [[nodiscard]] std::vector<int> core(std::vector<int> assumptions, int most_conflicts);

 private:
  std::optional<bool> decide_timed();
  bool wants_learnt(int size) override;

  const Meter& meter_;
  bool is_preprocessed_ = false;
  bool counts_conflicts_ = true;
};

}  // namespace seize::relaxation
