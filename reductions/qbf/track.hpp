// A stage under construction, with what its maker means to happen in it.
//
// The road is the union of the lanes, and the only room that the Lord and the Dragon ever see.
// Every other unit has a room of its own beside it. A Track only records: checks.hpp judges it, and
// snipers.hpp closes the ways that no lane takes.
#pragma once

#include <vector>

#include "reductions/qbf/lane.hpp"

namespace seize::reductions::qbf {

// One intended round.
struct Run {
  Point from;
  Point to;
  Point behind;  // the tile before `to`, where the Dragon's way leads in

  friend auto operator<=>(const Run&, const Run&) = default;
};

// A unit in a one-tile room, and the stop that it is there for.
struct Post {
  UnitId unit = no_unit;
  Point stop;
};

// The paper's names for the tiles are in the comments.
struct Door {
  std::vector<Point> room;
  Point open_tile;     // A: the Archer's tile while the door is open
  Point closed_tile;   // E: his tile while it is closed
  Point guard_tile;    // B: where he shoots at the gate from
  Point open_switch;   // a
  Point close_switch;  // b'
  Point damage_stop;
  Point gate;  // c
};

class Track {
 public:
  Track(int width, int height);

  void add_lane(const Lane& lane);
  // Adds a tile to the road.
  void pave(Point tile);
  // Digs a tile that is not part of the road.
  void dig(Point tile);
  // Appends the unit's number to its name.
  UnitId add_unit(Unit unit);

  [[nodiscard]] bool is_road(Point p) const { return road_.is_floor(p); }
  [[nodiscard]] bool is_stop(Point p) const { return stops_.is_floor(p); }
  [[nodiscard]] int road_neighbours(Point p) const;
  [[nodiscard]] const std::vector<Lane>& lanes() const { return lanes_; }
  // Those of all lanes, sorted, each once.
  [[nodiscard]] std::vector<Run> runs() const;

  // Calls visit(tile, steps) along every way of up to `limit` steps from `from` that never turns
  // round, and does not start by going to `behind`.
  template <class Visit>
  void explore(Point from, Point behind, int limit, const Visit& visit, int steps = 1) const {
    for (const Point heading : unit_steps) {
      const Point next = from + heading;
      if (next == behind || !is_road(next)) continue;
      visit(next, steps);
      if (steps < limit) explore(next, from, limit, visit, steps + 1);
    }
  }

  Stage stage;
  Run start;  // as if the Lord had just arrived where she starts
  std::vector<Post> healers;
  std::vector<Post> damagers;
  std::vector<Door> doors;

 private:
  void require_inside(Point tile) const;

  Grid road_;
  Grid stops_;
  std::vector<Lane> lanes_;
};

}  // namespace seize::reductions::qbf
