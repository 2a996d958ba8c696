// Bounded model checking: a few rounds of a stage, unrolled into one formula.
//
// Every play that wins in `least` to `most` rounds gives a model, so an unsatisfiable formula
// proves that there is none:
//  - The player phase is exact (player_phase.hpp), and the enemy phase allows the real turns at
//    every degree of refinement (enemy_phase.hpp).
//  - A game that is won is played on with every unit waiting, which is always legal. Under `seize`
//    the Lord then stays on the throne, so she is never farther from it than she can walk in the
//    rounds left.
//  - A game that is lost is played on too, but it meets no goal: each asks for the Lord's life, and
//    the dead kill nobody.
// A model is only a guess until the reference rules have played it. If it fails there, the rules
// that it skipped are added (counterexample-guided abstraction refinement).
//
// A SAT solver learns which few units a failure depends on, where a search would meet it again for
// every move of all the others. For one thread. Any member may throw Stopped and std::bad_alloc.
#pragma once

#include <deque>

#include "engine/bmc/enemy_phase.hpp"
#include "engine/bmc/player_phase.hpp"

namespace seize::bmc {

class Unrolling {
 public:
  // Is the formula of a size that a solver may finish, and are the rules those that it knows?
  [[nodiscard]] static bool suits(const Stage& stage, Rounds rounds);

  // From the start of a round of an open game.
  Unrolling(const Stage& stage, const Board& board, const Position& start, Rounds least,
            Rounds most);

  [[nodiscard]] const Circuit& circuit() const { return scene_.circuit; }
  [[nodiscard]] Plan plan_of(const Model& model) const;
  // Adds rules that the model has skipped, in the first round with any. False if there are none.
  bool refine(const Model& model);

 private:
  [[nodiscard]] Literal is_slain();

  Scene scene_;
  std::deque<PlayerPhase> player_phases_;
  std::deque<EnemyPhase> enemy_phases_;
};

}  // namespace seize::bmc
