#include "reductions/qbf/checks.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "reductions/qbf/gadgets.hpp"

namespace seize::reductions::qbf {
namespace {

void require(bool condition, Point where, std::string_view cause) {
  if (!condition) throw LayoutError(where, cause);
}

// How lanes arrive at a junction: the offset, by the tile that they come from.
using Inlets = std::map<Point, int>;

std::map<Point, Inlets> find_junctions(const Track& track) {
  std::map<Point, Inlets> junctions;
  for (const Lane& lane : track.lanes()) {
    for_each_step(lane, [&](const Step& step) {
      if (track.road_neighbours(step.to) < 3) return;
      const int offset = junctions[step.to].try_emplace(step.from, step.offset).first->second;
      require(offset == step.offset, step.to, "two lanes share a road but not its stops");
    });
  }
  return junctions;
}

// The Lord ends her run eight steps from the Dragon. He must have just one way that short, which
// holds for all of a cycle if it holds from one of its junctions.
void check_cycles_through(const Track& track, Point junction) {
  std::vector<Point> reached;
  track.explore(junction, junction, stride + head_start,
                [&](Point tile, int /*steps*/) { reached.push_back(tile); });
  std::ranges::sort(reached);
  require(std::ranges::adjacent_find(reached) == reached.end(), junction,
          "a cycle is shorter than 18 tiles");
}

void check_junction(const Track& track, Point junction, const Inlets& inlets) {
  if (inlets.size() == 1) return;  // a fork
  require(inlets.size() == 2, junction, "more than two lanes meet");
  const auto [from, offset] = *inlets.begin();
  const auto [other_from, other_offset] = *inlets.rbegin();
  if (track.road_neighbours(junction) == 4) {
    const bool at_right_angles = from.x != other_from.x && from.y != other_from.y;
    require(at_right_angles && is_sound_crossover(offset, other_offset), junction,
            "a crossover has unsound offsets");
  } else {
    require(offset == other_offset && is_sound_merge(offset), junction,
            "a merge has unsound offsets");
  }
}

bool holds(const std::vector<Point>& room, Point tile) {
  return std::ranges::find(room, tile) != room.end();
}

void check_walls(const Track& track, const std::vector<Point>& room) {
  for (const Point tile : room) {
    for (const Point step : unit_steps) {
      require(!track.stage.map.is_floor(tile + step) || holds(room, tile + step), tile,
              "a room is not walled off");
    }
  }
}

std::vector<Point> stops_in_range(const Track& track, Point tile) {
  std::vector<Point> stops;
  for (const Point shot : shots) {
    if (track.is_stop(tile + shot)) stops.push_back(tile + shot);
  }
  return stops;
}

void check_posts(const Track& track) {
  for (const Post& healer : track.healers) {
    const Point room = track.stage.units[healer.unit].at;
    check_walls(track, {room});
    require(holds(stops_in_range(track, room), healer.stop), room, "a Cleric misses her stop");
  }
  for (const Post& damager : track.damagers) {
    const Point room = track.stage.units[damager.unit].at;
    check_walls(track, {room});
    require(stops_in_range(track, room) == std::vector{damager.stop}, room,
            "a damaging unit must reach its stop and no other");
  }
}

bool is_one_move(const std::vector<Point>& room, Point from, Point to) {
  std::vector<Point> reached{from};
  for (int steps = 0; steps < stride; ++steps) {
    for (const Point tile : std::vector(reached)) {
      for (const Point step : unit_steps) {
        if (holds(room, tile + step) && !holds(reached, tile + step))
          reached.push_back(tile + step);
      }
    }
  }
  return holds(reached, to);
}

void check_archer(const Track& track, const Door& door) {
  check_walls(track, door.room);
  for (const Point tile : door.room) {
    std::vector<Point> targets;
    if (tile == door.open_tile) targets.push_back(door.open_switch);
    if (tile == door.closed_tile) targets.push_back(door.close_switch);
    if (tile == door.guard_tile) targets.push_back(door.gate);
    require(stops_in_range(track, tile) == targets, tile, "an Archer has the wrong stops in range");
  }
  require(is_one_move(door.room, door.open_tile, door.closed_tile) &&
              is_one_move(door.room, door.closed_tile, door.guard_tile) &&
              !is_one_move(door.room, door.open_tile, door.guard_tile),
          door.gate, "a door's room has the wrong length");
}

void check_doors(const Track& track) {
  std::set<Point> near_cleric;
  for (const Post& healer : track.healers) {
    for (const Point shot : shots) near_cleric.insert(track.stage.units[healer.unit].at + shot);
  }
  std::map<Point, Point> damage_stops;  // by gate
  for (const Door& door : track.doors) {
    check_archer(track, door);
    require(!near_cleric.contains(door.damage_stop) && !near_cleric.contains(door.gate), door.gate,
            "a Cleric can heal the Lord through a closed door");
    for (const Point tile : door.room) {
      require(!near_cleric.contains(tile), tile, "a Cleric lures an Archer");
    }
    damage_stops[door.gate] = door.damage_stop;
  }
  for (const Run& run : track.runs()) {
    const auto door = damage_stops.find(run.to);
    require(door == damage_stops.end() || door->second == run.from, run.to,
            "a lane comes to a gate without its damage stop");
  }
}

}  // namespace

void check_layout(const Track& track) {
  for (const auto& [junction, inlets] : find_junctions(track)) {
    check_cycles_through(track, junction);
    check_junction(track, junction, inlets);
  }
  check_posts(track);
  check_doors(track);
}

}  // namespace seize::reductions::qbf
