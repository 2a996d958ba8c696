// The enemy phase on a packed key, for one thread. It visits the regulars, and the local enemies
// that are near the party.
#pragma once

#include "engine/packed/routes.hpp"
#include "engine/packed/rulebook.hpp"

namespace seize::packed {

class EnemyPhase {
 public:
  explicit EnemyPhase(const Rulebook& rules);

  // Turns a closed partial into the next state. The key means nothing unless the game stays open.
  Outcome play(Word* key);

 private:
  [[nodiscard]] std::span<const UnitId> call_up_locals(const Word* key);
  Outcome take_kept_turns(Word* key, std::span<const UnitId> turns);
  Outcome take_turn(Word* key, UnitId id);
  // Both give the spot from which it attacks the target, or no_spot.
  Spot approach(const Piece& enemy, Spot at, Spot target);
  Spot take(const Approach& first, const Piece& enemy, Spot at, Spot target);
  Outcome attack(Word* key, UnitId id, Spot from, UnitId target);
  void put_on(const Word* key, std::span<const UnitId> units);
  void take_off(UnitId id);
  void move(Word* key, UnitId id, Spot to);

  const Rulebook* rules_;
  const Piece* pieces_;
  Occupancy occupancy_;
  Routes routes_;
  GracePoll poll_;
  ChargedVector<Spot> spots_;  // by unit, while it is on the map; no_spot for the dead
  std::vector<UnitId> locals_;
  std::vector<UnitId> turns_;
};

}  // namespace seize::packed
