#include "engine/bmc/scene.hpp"

namespace seize::bmc {

Scene::Scene(const Stage& game, const Board& board, const Position& start)
    : stage(game), circuit(board.budget()), terrain(board, circuit) {
  const auto uses_of = [](int uses) { return Amount(uses == unlimited ? 1 : uses); };
  for (UnitId id = 0; id < stage.unit_count(); ++id) {
    const UnitState& state = start[id];
    figures.push_back({terrain.nowhere(), Amount(state.hp), uses_of(state.uses),
                       uses_of(state.heal_uses), state.patient ? yes : no});
    if (!state.alive()) continue;
    figures.back().place[board.tile_at(state.at)] = yes;
    (unit(id).is_player() ? party : enemies).push_back(id);
  }
  std::ranges::sort(party, {}, [&](UnitId id) { return target_rank(unit(id).def, id); });
}

}  // namespace seize::bmc
