// A guess at how far a key is from a win, for searches that try the likeliest first. It proves
// nothing, and no verdict rests on it. For one thread.
#pragma once

#include "engine/pruning/pruned_model.hpp"

namespace seize::pruning {

class Guide {
 public:
  // Each `temper` but 0 weighs things a little differently.
  Guide(const Pruner& pruner, std::uint64_t temper);

  // Lower is better. It adds up the walks still to go, the enemies' HP and the party's wounds.
  [[nodiscard]] float estimate(const Word* key) const { return estimate(key, key); }
  // The same, once the enemy phase has been played as if those yet to act had waited.
  [[nodiscard]] float foresee(const Word* partial);

 private:
  // A round of the Lord's walk to the throne weighs 1.
  struct Weights {
    float ally_walk = 0.4F;
    float target = 2.5F;  // the HP of an enemy that must die
    float enemy = 0.4F;
    float lord_wounds = 1.0F;
    float ally_wounds = 0.4F;
  };
  struct Foe {
    const Piece* piece;
    bool must_die;
  };

  [[nodiscard]] float estimate(const Word* key, const Word* turn) const;
  [[nodiscard]] int steps_to_goal(const Piece& unit, const Word* key) const;

  const packed::Rulebook& rules_;
  const std::vector<int>& to_throne_;
  Weights weights_;
  std::vector<Foe> foes_;  // those that can be hurt
  packed::EnemyPhase enemy_phase_;
  std::vector<Word> future_;
};

}  // namespace seize::pruning
