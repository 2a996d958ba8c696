// Turns an assignment of enemies to units into a plan, by playing it out under the reference rules.
//
// Each unit plans alone how to kill its enemies, or failing that to draw them off, and the scripts
// are played side by side. Those under threat go first; then the rest, and any whose script went
// wrong, plan from the position that really arose. A stray that they leave in her room is hunted by
// a unit from another. At last the Lord looks for her way to the throne. A plan is given only if
// the game was won in this way.
//
// The game is played on the board without quiet corridors. A unit that crosses one waits at its far
// end for the rounds that the walk takes, and the plan has the walk in place of the wait.
#pragma once

#include <optional>
#include <vector>

#include "engine/relaxation/snapshot.hpp"
#include "engine/rules/timetable.hpp"

namespace seize::relaxation {

struct Rollout {
  std::optional<Timetable> plan;
  std::vector<Assignment> too_hard;  // if there is no plan, the jobs that seem to be the cause
  std::uint64_t tries = 0;           // rounds of the game tried
};

// `snapshot` must be of the stage's start, but for the Lord's HP. Uses the budget's threads, and
// throws Stopped and std::bad_alloc.
[[nodiscard]] Rollout roll_out(const Snapshot& snapshot, const std::vector<Assignment>& assignments,
                               const Meter& meter);

}  // namespace seize::relaxation
