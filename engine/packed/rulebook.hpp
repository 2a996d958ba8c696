// All that the packed rules know of a stage and never change, and the effects of one deed on a key.
// Threads share one Rulebook. It keeps references to its stage and budget, and all that is built on
// it charges and polls that budget. Whatever has thrown std::bad_alloc or Stopped is not used
// again.
#pragma once

#include "engine/packed/approaches.hpp"
#include "engine/packed/relevance.hpp"
#include "engine/rules/combat.hpp"
#include "engine/rules/condition.hpp"

namespace seize::packed {

class Rulebook {
 public:
  explicit Rulebook(const Stage& stage, const Budget& budget = no_limits());

  Layout layout;
  Relevance relevant;
  Approaches approaches{layout};
  UnitId lord;
  Spot throne = no_spot;       // unless the Lord wins there
  const StateCondition* goal;  // the stage's; null if it has none
  const StateCondition* keep;
  bool order_matters;  // to `keep`, even of actions that commute

  // `fallen` counts as dead, which a key does not show of one whose death wins the game.
  [[nodiscard]] bool holds(const StateCondition& condition, const Word* key,
                           UnitId fallen = no_unit) const;

  // A strike and perhaps a counter, between units `gap` apart. The key means nothing afterwards
  // unless the game stays open.
  Outcome fight(Word* key, const Piece& attacker, const Piece& defender, int gap) const {
    (attacker.is_player ? defender : attacker).patience.clear(key);
    const Fallen fallen = resolve_combat(
        [&] { return strike(key, attacker, defender); },
        [&] {
          return counter_range(counters_, defender.range).contains(gap) && defender.armed(key);
        },
        [&] { return strike(key, defender, attacker); });
    if (fallen == Fallen::nobody) return Outcome::open;
    return bury(key, fallen == Fallen::attacker ? attacker : defender);
  }

  static void heal(Word* key, const Piece& healer, const Piece& patient) {
    spend(key, healer.staff);
    const int hp = healed(patient.health(key), patient.max_hp, healer.heal);
    patient.hp.set(key, patient.scale->code(hp));
  }

  // The bits that tell whether a side is wiped out, if that can happen and would end the game.
  [[nodiscard]] const std::vector<Word>& life_bits(bool of_players) const {
    return of_players ? player_lives_ : enemy_lives_;
  }

 private:
  static void spend(Word* key, const BitField& uses) {
    if (uses.exists()) key[uses.word] -= Word{1} << uses.shift;
  }

  // True if the victim dies.
  static bool strike(Word* key, const Piece& striker, const Piece& victim) {
    spend(key, striker.uses);
    const int loss = damage(striker.atk, victim.def);
    if (loss == 0) return false;
    const int hp = victim.health(key) - loss;
    if (hp > 0) victim.hp.set(key, victim.scale->code(hp));
    return hp <= 0;
  }

  Outcome bury(Word* key, const Piece& dead) const;

  bool counters_;
  std::vector<Word> player_lives_;
  std::vector<Word> enemy_lives_;
};

}  // namespace seize::packed
