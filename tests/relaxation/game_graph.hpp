// Solves a whole small game under the reference rules: every position, half-played ones too.
#pragma once

#include <optional>
#include <vector>

#include "engine/rules/game.hpp"

namespace seize::testing {

struct SolvedPosition {
  Position position;
  std::optional<Rounds> rounds_to_win;  // the fewest, counting the round in progress
};

// The open positions, the start first. Empty if the game is over or needs more than `max_actions`.
// The stage's round limit is ignored.
[[nodiscard]] std::vector<SolvedPosition> solve_whole_game(const Stage& stage, const Board& board,
                                                           std::size_t max_actions);

}  // namespace seize::testing
