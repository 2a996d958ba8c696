#include "reductions/qbf/track.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace seize::reductions::qbf {

Track::Track(int width, int height) : road_(width, height), stops_(width, height) {
  stage.map = Grid(width, height);
}

void Track::require_inside(Point tile) const {
  if (!road_.contains(tile)) throw LayoutError(tile, "the tile is off the map");
}

void Track::add_lane(const Lane& lane) {
  (void)rounds_of(lane);  // throws unless the lane is well formed
  const auto lay = [&](const Step& step) {
    pave(step.to);
    if (step.offset == 0) stops_.set_floor(step.to);
  };
  lay({.to = lane.front()});
  for_each_step(lane, lay);
  lanes_.push_back(lane);
}

void Track::pave(Point tile) {
  require_inside(tile);
  stage.map.set_floor(tile);
  road_.set_floor(tile);
}

void Track::dig(Point tile) {
  require_inside(tile);
  if (stage.map.is_floor(tile)) throw LayoutError(tile, "two parts claim one tile");
  stage.map.set_floor(tile);
}

UnitId Track::add_unit(Unit unit) {
  const UnitId id = stage.unit_count();
  unit.name += std::to_string(id);
  stage.units.push_back(std::move(unit));
  return id;
}

int Track::road_neighbours(Point p) const {
  return static_cast<int>(
      std::ranges::count_if(unit_steps, [&](Point step) { return is_road(p + step); }));
}

std::vector<Run> Track::runs() const {
  std::vector<Run> runs;
  for (const Lane& lane : lanes_) {
    Point stop = lane.front();
    for_each_step(lane, [&](const Step& step) {
      if (step.offset == 0) runs.push_back({std::exchange(stop, step.to), step.to, step.from});
    });
  }
  std::ranges::sort(runs);
  runs.erase(std::unique(runs.begin(), runs.end()), runs.end());
  return runs;
}

}  // namespace seize::reductions::qbf
