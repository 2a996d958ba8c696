// The master problem: to give each unit one of its options so as to meet all landmarks, as SAT.
//
// In a real play each unit keeps within one option, and a winning play meets every landmark. So if
// no choice of options meets them all, the stage is lost. A MasterProblem is for one thread.
// Any member may throw Stopped and std::bad_alloc.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/relaxation/proof/interference.hpp"
#include "engine/relaxation/proof/sat_solver.hpp"

namespace seize::relaxation {

struct Choice {
  UnitId unit;
  int option;

  friend auto operator<=>(const Choice&, const Choice&) = default;
};

[[nodiscard]] std::vector<Choice> choices_of(Actor actor);

// A disjunctive landmark: every winning play makes one of these choices, against these enemies.
struct Landmark {
  std::vector<Choice> choices;
  std::vector<UnitId> enemies;
};

class MasterProblem {
 public:
  MasterProblem(const Snapshot& snapshot, std::span<const Summary> summaries, const Meter& meter);

  void add(Landmark landmark);
  // Rules out this selection. After that, having none is no proof of a loss.
  void forbid(const Selection& selection);
  // Nothing if there is none.
  [[nodiscard]] std::optional<Selection> solve();

  // Once there is none: the enemies, in file order, of some landmarks that cannot all be met.
  [[nodiscard]] std::vector<UnitId> culprits() const;

 private:
  [[nodiscard]] int literal(Choice choice) const;
  void give_one_option_each(SatSolver& solver) const;
  [[nodiscard]] std::vector<int> clause_of(const Landmark& landmark) const;

  const Snapshot& snapshot_;
  const Meter& meter_;
  std::vector<int> option_counts_;    // by unit
  std::vector<int> first_variables_;  // by unit, and one past the last

  std::vector<Landmark> landmarks_;
  absl::flat_hash_set<std::vector<int>> known_;  // their clauses
  Charge charge_;
  SatSolver solver_;
};

}  // namespace seize::relaxation
