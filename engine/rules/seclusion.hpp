// Which marches nobody can notice, so that a replay need not play them step by step.
//
// Let a unit that is not the Lord be alone in its room, on a stage with no healer and no condition.
// Let it walk along a row or a column that is all floor, and out of the longest enemy range from
// every tile of every room that holds an enemy. Units never leave their rooms. So each move is
// legal, since nobody can be in the way. And until it arrives no enemy can attack it, chase it or
// be blocked by it, and no action of another unit asks where it is. So it may be put at the end of
// its march at once, provided that it does nothing else in those rounds.
#pragma once

#include "engine/rules/board.hpp"

namespace seize {

class Seclusion {
 public:
  Seclusion(const Stage& stage, const Board& board);

  [[nodiscard]] bool hides(UnitId id, Point from, Point to) const;

 private:
  const Stage& stage_;
  const Board& board_;
  bool is_watched_;  // by a healer or a condition
  int enemy_range_ = 0;
  ChargedVector<int> headcounts_;  // by room
  Grid enemy_rooms_;
  Charge charge_;
};

}  // namespace seize
