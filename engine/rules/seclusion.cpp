#include "engine/rules/seclusion.hpp"

#include <algorithm>

namespace seize {

Seclusion::Seclusion(const Stage& stage, const Board& board)
    : stage_(stage),
      board_(board),
      is_watched_(stage.goal || stage.keep ||
                  std::ranges::any_of(stage.units, &Unit::starts_with_staff)),
      headcounts_(board.room_count(), board.budget()),
      enemy_rooms_(stage.map.width(), stage.map.height()),
      charge_(board.budget(), stage.map.memory_bytes()) {
  std::vector<bool> has_enemy(board.room_count());
  for (const Unit& unit : stage.units) {
    const int room = board.room_at(unit.at);
    ++headcounts_[room];
    if (unit.is_player()) continue;
    has_enemy[room] = true;
    enemy_range_ = std::max(enemy_range_, unit.range.max);
  }
  Poll poll(board.budget());
  board.for_each_run([&](Rect run, int room) {
    poll.step(1 + run.area() / Grid::block_side);
    if (has_enemy[room]) enemy_rooms_.fill(run);
  });
}

bool Seclusion::hides(UnitId id, Point from, Point to) const {
  constexpr int longest_range_worth_a_look = 64;
  const Unit& unit = stage_.units[id];
  const Rect way{std::min(from, to), std::max(from, to)};
  const Point margin{enemy_range_, enemy_range_};
  return !is_watched_ && enemy_range_ <= longest_range_worth_a_look && unit.is_player() &&
         !unit.lord && headcounts_[board_.room_at(unit.at)] == 1 &&
         (from.x == to.x || from.y == to.y) && stage_.map.floor_count(way) == way.area() &&
         enemy_rooms_.floor_count({way.first - margin, way.last + margin}) == 0;
}

}  // namespace seize
