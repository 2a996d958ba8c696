// An enemy phase as clauses: at first a relaxation, which is then refined until it is exact.
//
// At first the player decides for each enemy whom it attacks, if anyone, and where it goes. It only
// has to keep to what is legal, and to stay if it is patient or has nobody to chase. A refinement
// adds one of the rules by which the enemy really decides. The real turn keeps them all, so no play
// is ever lost.
#pragma once

#include "engine/bmc/scene.hpp"

namespace seize::bmc {

class EnemyPhase {
 public:
  // Carries the scene on. `after_turn` is called whenever an enemy may have died.
  EnemyPhase(Scene& scene, const std::function<void(UnitId enemy)>& after_turn);

  // Adds the rules for attacks and for chasing each room's best target, and then those for the
  // other chases in the model. False if none was missing.
  bool refine(const Model& model);

 private:
  struct Turn {
    UnitId enemy;
    Tiles start;
    std::vector<int> steps;  // by tile, from the start
    Tiles open;              // no player unit stands there
    Tiles free;              // nor another enemy
    Tiles reached;
    Tiles end;
    Literal is_armed;
    Literal attacks;
    Literal chases;
    // These go by the party's order.
    std::vector<Literal> alive;
    std::vector<Literal> targets;
    std::vector<Literal> quarries;  // false once its rule is added
    // Once refined, if it moves: its place before each step and after the last. It may mark time.
    std::vector<Tiles> path;
  };
  using Signpost = std::array<Literal, 5>;  // by Terrain::around

  void choose_aim(Turn& turn);
  void find_room(Turn& turn, const Tiles& earlier, const Tiles& later);
  void move(Turn& turn);
  void fight(const Turn& turn);

  void require_usual_rules();
  [[nodiscard]] Literal threatens(const Turn& turn, Tile from, std::size_t rank);
  void require_best_target(const Turn& turn);
  void lay_path(Turn& turn);
  void require_first_approach(const Turn& turn);
  void require_chase(Turn& turn, std::size_t rank);
  [[nodiscard]] const Signpost& signpost(Tile tile, std::size_t rank);

  Scene& scene_;
  Circuit& circuit_;
  Terrain& terrain_;
  std::vector<Figure> party_;  // as the phase finds it
  std::vector<Turn> turns_;
  bool is_refined_ = false;
  std::map<std::pair<Tile, std::size_t>, Signpost> signposts_;
};

}  // namespace seize::bmc
