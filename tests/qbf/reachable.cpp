#include "tests/qbf/reachable.hpp"

#include <utility>
#include <vector>

namespace seize::testing {
namespace {

// Waiting is left out, since the phase may end at any time.
std::vector<Action> useful_actions(const Game& game) {
  std::vector<Action> actions;
  for (UnitId id = 0; id < game.stage().unit_count(); ++id) {
    if (!game.stage().units[id].is_player()) continue;
    const std::vector<Action> legal = game.legal_actions(id);
    actions.insert(actions.end(), legal.begin(), legal.end());
    std::erase(actions, Action{id, game.position()[id].at});
  }
  return actions;
}

}  // namespace

std::set<Position> reachable_states(const Stage& stage) {
  const Board board(stage.map);
  Game game(stage, board);
  std::set<Position> states{game.position()};
  std::vector<Position> open{game.position()};
  while (!open.empty()) {
    const Position from = std::move(open.back());
    open.pop_back();
    game.set_position(from);
    const std::vector<Action> actions = useful_actions(game);
    game.enemy_phase();
    if (game.outcome() == Outcome::open && states.insert(game.position()).second) {
      open.push_back(game.position());
    }
    for (const Action& action : actions) {
      game.set_position(from);
      game.play(action);
      if (game.outcome() == Outcome::open) open.push_back(game.position());
    }
  }
  return states;
}

}  // namespace seize::testing
