// A player phase as clauses, whose models are exactly the ways to play it.
//
// Each living unit chooses a tile and at most one deed, and each pair chooses who goes first. An
// action sees the deeds of those before it. So orders that make no difference are never told apart.
// A unit may heal one that is unhurt, which is a wait that wastes a use of the staff.
#pragma once

#include "engine/bmc/scene.hpp"

namespace seize::bmc {

class PlayerPhase {
 public:
  // Carries the scene on. The Lord ends on a tile for which `lord_may_end`. A unit that dies keeps
  // no place.
  PlayerPhase(Scene& scene, const std::function<bool(Tile)>& lord_may_end);

  // Where a unit ends its move, even if it then dies.
  [[nodiscard]] const Tiles& end_of(UnitId id) const { return choices_[id].end; }
  // In the order played.
  [[nodiscard]] std::vector<Action> actions(const Model& model) const;

 private:
  struct Choice {
    Tiles end;
    std::vector<Literal> deeds;       // by the unit that it attacks or heals
    std::vector<Literal> counters;    // by enemy: does it strike back at this unit?
    std::vector<Literal> goes_after;  // by ally
  };

  [[nodiscard]] Literal is_before(UnitId one, UnitId other) const {
    return choices_[other].goes_after[one];
  }
  void choose_order();
  void choose_deed(UnitId id);
  [[nodiscard]] Figure enemy_met_by(UnitId id, UnitId enemy);
  void walk(UnitId id, const std::vector<Literal>& blocks);
  void receive_heals(UnitId id, Amount& hp, bool before_acting);
  void act(UnitId id, std::vector<Figure>& after);
  void keep_apart(UnitId one, UnitId other, const std::vector<Figure>& after);

  Scene& scene_;
  Circuit& circuit_;
  std::vector<Choice> choices_;  // by unit
};

}  // namespace seize::bmc
