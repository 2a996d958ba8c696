// A greedy search, under the reference rules, for what one unit should do while all others wait.
//
// A state is kept as its difference from the starting position, and an action is played only when
// it comes to the head of the queue. So a straight walk costs one round of the game a step, however
// large the stage. The search is incomplete and proves nothing.
#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "engine/relaxation/meter.hpp"
#include "engine/rules/game.hpp"

namespace seize::relaxation {

using Changes = std::vector<std::pair<UnitId, UnitState>>;  // sorted by unit

struct Subsearch {
  UnitId unit = no_unit;
  // How much is left to do in a position: 0 when it is done, and `ruined` to go no further.
  std::function<int(const Game&)> shortfall;
  // Of two actions from equally good positions, the lower is tried first.
  std::function<int(const Game&, const Action&)> remoteness;
  Rounds max_rounds = 0;
  std::uint64_t max_tries = 0;

  static constexpr int ruined = std::numeric_limits<int>::max();
};

struct Script {
  std::vector<Action> actions;  // one a round, to the least shortfall found
  int shortfall = 0;
  Changes changes;  // what they lead to
  std::uint64_t tries = 0;
};

// `game` must be at the start of a round, in a position equal to `start` but for the subsearch's
// unit. It is left as it was found, unless this throws Stopped or std::bad_alloc.
[[nodiscard]] Script run_subsearch(const Subsearch& subsearch, Game& game, const Position& start,
                                   const Meter& meter);

}  // namespace seize::relaxation
