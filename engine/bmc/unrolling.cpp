#include "engine/bmc/unrolling.hpp"

#include "support/mutation.hpp"

namespace seize::bmc {

bool Unrolling::suits(const Stage& stage, Rounds rounds) {
  constexpr Rounds most_rounds = 16;
  constexpr int most_units = 64;
  constexpr int most_players = 16;
  constexpr std::int64_t most_tiles = 1024;
  constexpr std::int64_t most_steps = 400'000;     // from any tile, by any unit, in any round
  constexpr std::int64_t most_wounds = 4'000'000;  // each HP, by striker, order and round
  const std::int64_t tiles = std::int64_t{stage.map.width()} * stage.map.height();
  const std::int64_t players = std::ranges::count_if(stage.units, &Unit::is_player);
  if (stage.goal || stage.keep || rounds > most_rounds || tiles > most_tiles ||
      stage.unit_count() > most_units || players > most_players) {
    return false;
  }
  std::int64_t steps = 0;
  std::int64_t wounds = 0;
  for (const Unit& unit : stage.units) {
    steps += tiles * (1 + std::min<std::int64_t>(unit.mov, tiles));
    wounds += unit.max_hp * (unit.is_player() ? stage.unit_count() : players * players);
  }
  const auto count = static_cast<std::int64_t>(rounds);
  return steps * count <= most_steps && wounds * count <= most_wounds;
}

Unrolling::Unrolling(const Stage& stage, const Board& board, const Position& start, Rounds least,
                     Rounds most)
    : scene_(stage, board, start) {
  const bool seizes = is_won_on_throne(stage.objective);
  const UnitId lord = stage.find_lord();
  Tiles throne = scene_.terrain.nowhere();
  if (seizes) throne[board.tile_at(*stage.throne)] = yes;
  const std::vector<int> to_throne = scene_.terrain.steps_from(throne);
  // After a rout nobody can harm the Lord, so it is enough to look at the end.
  const bool may_die_after =
      stage.objective == Objective::leader && !is_waived(Condition::wins_are_final);

  Literals wins;
  for (Rounds round = 1; round <= most; ++round) {
    const PlayerPhase& phase = player_phases_.emplace_back(scene_, [&](Tile tile) {
      return !seizes || to_throne[tile] <= static_cast<int>(most - round) * scene_.steps(lord);
    });
    const bool counts = round >= least;
    if (counts && seizes) wins.push_back(phase.end_of(lord)[board.tile_at(*stage.throne)]);
    if (counts && may_die_after) wins.push_back(is_slain());
    if (seizes && round == most) break;
    enemy_phases_.emplace_back(scene_, [&](UnitId enemy) {
      if (counts && may_die_after && stage.units[enemy].leader) wins.push_back(is_slain());
    });
    // Said outright, this spares the solver from finding it out.
    if (!counts && lord != no_unit) scene_.circuit.require({scene_.figures[lord].alive()});
  }
  if (!seizes && !may_die_after) wins.push_back(is_slain());
  scene_.circuit.require(wins);
}

// Are all dead who must die, while the Lord lives?
Literal Unrolling::is_slain() {
  Literals needs;
  for (UnitId id = 0; id < scene_.stage.unit_count(); ++id) {
    if (scene_.unit(id).lord) needs.push_back(scene_.figures[id].alive());
    if (must_die(scene_.stage, scene_.unit(id))) needs.push_back(-scene_.figures[id].alive());
  }
  return scene_.circuit.all(needs);
}

Plan Unrolling::plan_of(const Model& model) const {
  Plan plan;
  for (const PlayerPhase& phase : player_phases_) {
    plan.begin_round();
    for (const Action& action : phase.actions(model)) plan.add(action);
  }
  return plan;
}

bool Unrolling::refine(const Model& model) {
  return std::ranges::any_of(enemy_phases_, [&](EnemyPhase& phase) { return phase.refine(model); });
}

}  // namespace seize::bmc
