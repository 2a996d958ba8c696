// A position whose fields are literals, and what is common to both phases. For one thread.
#pragma once

#include "engine/bmc/amount.hpp"
#include "engine/bmc/terrain.hpp"
#include "engine/rules/combat.hpp"
#include "engine/rules/game.hpp"

namespace seize::bmc {

// The rules whose omission would refute a win (support/mutation.hpp).
enum class Condition : std::uint8_t {
  kills_clear_paths,   // A unit may pass where an ally has killed an enemy.
  allies_make_room,    // It may end where an ally stood,
  the_fallen_do_too,   // or where one has died of a counter.
  heals_come_first,    // A heal may save a unit that fights later in the phase.
  deaths_clear_paths,  // An enemy may pass where an earlier one has killed a unit.
  chasers_fall_back,   // A chaser that would end on another enemy stops short.
  quarries_change,     // When the best target is dead, the next is chased.
  wins_are_final,      // The Lord may die once the leader has.
  count
};

struct Figure {
  Tiles place;
  Amount hp;
  Amount uses;  // these two are 1 for ever if they are unlimited
  Amount staff;
  Literal patient;

  [[nodiscard]] Literal alive() const { return hp.at_least(1); }
};

// `figures` is the position so far, which each phase carries on.
struct Scene {
  Scene(const Stage& game, const Board& board, const Position& start);

  [[nodiscard]] const Unit& unit(UnitId id) const { return stage.units[id]; }
  [[nodiscard]] int room(UnitId id) const { return terrain.board().room_at(unit(id).at); }
  [[nodiscard]] int steps(UnitId id) const {
    return std::min(unit(id).mov, terrain.board().room_size(room(id)) - 1);
  }
  [[nodiscard]] int damage_to(UnitId victim, UnitId striker) const {
    return damage(unit(striker).atk, unit(victim).def);
  }
  [[nodiscard]] Literal is_armed(UnitId id, const Amount& uses) const {
    return unit(id).range.empty() ? no : uses.at_least(1);
  }
  void wear(UnitId id, Amount& uses, Literal strikes) {
    if (unit(id).uses != unlimited) uses.lose(circuit, strikes, 1);
  }
  // Is there an attack between these places whose defender has the attacker in counter range?
  [[nodiscard]] Literal is_answerable(Literal attacks, UnitId attacker, const Tiles& from,
                                      UnitId defender, const Tiles& at) {
    return terrain.is_also_in_range(attacks, from, at, unit(attacker).range,
                                    counter_range(stage.counters, unit(defender).range));
  }

  const Stage& stage;
  Circuit circuit;
  Terrain terrain;
  std::vector<UnitId> party;    // the best target first
  std::vector<UnitId> enemies;  // in file order
  std::vector<Figure> figures;  // by unit
};

}  // namespace seize::bmc
