#include "engine/relaxation/corridors.hpp"

#include <algorithm>
#include <utility>

#include "engine/relaxation/conditions.hpp"
#include "engine/relaxation/meter.hpp"

namespace seize::relaxation {
namespace {

constexpr int least_lane = 8;  // A shorter one is not worth cutting.
constexpr int longest_range_worth_tracing_in_full = 64;

int longest_range(const Stage& stage) {
  int longest = 0;
  for (const Unit& unit : stage.units) {
    longest = std::max({longest, unit.range.max, unit.heal > 0 ? unit.heal_range.max : 0});
  }
  return longest;
}

// By room, whether it is not private.
std::vector<bool> busy_rooms(const Stage& stage, const Board& board) {
  std::vector<bool> manned(board.room_count());
  std::vector<bool> busy(board.room_count());
  for (const Unit& unit : stage.units) {
    const int room = board.room_at(unit.at);
    busy[room] = manned[room] || !unit.is_player() || unit.lord || unit.heal > 0;
    manned[room] = true;
  }
  return busy;
}

}  // namespace

std::vector<Rect> quiet_corridors(const Stage& stage, const Budget& budget) {
  const Grid& map = stage.map;
  const int range = longest_range(stage);
  if (range > longest_range_worth_tracing_in_full) return {};

  // A square around a tile holds all that is in range of it.
  Grid noisy(map.width(), map.height());
  Charge charge(budget);
  Poll poll(budget);
  const auto disturb = [&](Rect area, int reach) {
    const Rect wider{{std::max(area.first.x - reach, 0), std::max(area.first.y - reach, 0)},
                     {std::min(area.last.x + reach, map.width() - 1),
                      std::min(area.last.y + reach, map.height() - 1)}};
    poll.step(1 + wider.area() / Grid::block_side);
    noisy.fill(wider);
    charge.cover(2 * noisy.memory_bytes());
  };
  for (const Unit& unit : stage.units) disturb({unit.at, unit.at}, 0);
  if (stage.throne) disturb({*stage.throne, *stage.throne}, 0);

  std::vector<Rect> lanes = map.lanes(least_lane, noisy, budget);
  if (lanes.empty()) return lanes;
  const Board skeleton(map, lanes, Board::Lanes::cut_out, budget);
  const std::vector<bool> busy = busy_rooms(stage, skeleton);
  const int reach = is_waived(Condition::weapons_reach_corridors) ? 0 : range;
  const auto step_along = [](Rect lane) { return lane.width() == 1 ? Point{0, 1} : Point{1, 0}; };
  for (const Rect lane : lanes) {
    if (busy[skeleton.room_at(lane.first - step_along(lane))]) disturb(lane, reach);
  }
  skeleton.for_each_run([&](Rect run, int room) {
    if (busy[room]) disturb(run, reach);
  });

  lanes = map.lanes(least_lane, noisy, budget);
  for (Rect& lane : lanes) lane = {lane.first + step_along(lane), lane.last - step_along(lane)};
  return lanes;
}

}  // namespace seize::relaxation
