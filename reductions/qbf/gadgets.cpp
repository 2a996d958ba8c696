#include "reductions/qbf/gadgets.hpp"

#include <string>
#include <utility>

namespace seize::reductions::qbf {
namespace {

constexpr int lord_def = 1;
constexpr int deadly_stat = 5;  // as Atk it kills the Lord at once; as Def it stops any strike
constexpr Range shot_range{2, 2};

Point operator*(int count, Point step) { return {count * step.x, count * step.y}; }

// Every enemy has its Atk for HP and Def too, as in the paper's Table 3. The Lord can hurt none.
Unit enemy(std::string name, Point at, int stat, Range range = shot_range) {
  return {.name = std::move(name),
          .side = Side::enemy,
          .at = at,
          .hp = stat,
          .max_hp = stat,
          .atk = stat,
          .def = stat,
          .mov = stride,
          .range = range};
}

// The Archer walks four steps between A and E, and to B six from E but eight from A.
//
//                   a
//
//                   A
//                   .
//       c   B . .   .
//               . . .
//                   E
//
//                   b'
Door draw_door(const DoorSite& site) {
  const auto at = [&](int aside, int towards_open) {
    return site.gate + aside * site.room_side + towards_open * site.open_side;
  };
  return {.room = {at(6, 2), at(6, 1), at(6, 0), at(6, -1), at(6, -2), at(5, -1), at(4, -1),
                   at(4, 0), at(3, 0), at(2, 0)},
          .open_tile = at(6, 2),
          .closed_tile = at(6, -2),
          .guard_tile = at(2, 0),
          .open_switch = at(6, 4),
          .close_switch = at(6, -4),
          .damage_stop = site.gate - stride * site.heading,
          .gate = site.gate};
}

}  // namespace

void add_chase(Track& track, Point stop, Point heading) {
  if (!track.stage.units.empty()) throw LayoutError(stop, "the chase must come first");
  for (int back = 1; back <= head_start; ++back) track.pave(stop - back * heading);
  track.start = {.from = stop, .to = stop, .behind = stop - heading};
  track.stage.units = {{.name = "Lord",
                        .at = stop,
                        .hp = lord_hp,
                        .max_hp = lord_hp,
                        .atk = 1,
                        .def = lord_def,
                        .mov = stride,
                        .range = shot_range,
                        .lord = true},
                       enemy("Dragon", stop - head_start * heading, deadly_stat, Range{1, 1})};
}

Lane turn(Point from) {
  return {from,
          from + Point{2, 0},
          from + Point{2, 2},
          from + Point{4, 2},
          from + Point{4, -2},
          from + Point{6, -2}};
}

// The paper's heal range of 2-10 reaches the Lord on a gate, and a frail Cleric falls to Snipers.
void add_healer(Track& track, Point stop, Point room) {
  track.dig(room);
  const UnitId cleric = track.add_unit({.name = "Cleric",
                                        .at = room,
                                        .def = deadly_stat,
                                        .mov = stride,
                                        .range = Range::none(),
                                        .heal = healer_gain,
                                        .heal_range = shot_range});
  track.healers.push_back({cleric, stop});
}

void add_damager(Track& track, Point stop, Point room) {
  track.dig(room);
  track.damagers.push_back({track.add_unit(enemy("Damager", room, lord_def + damager_harm)), stop});
}

void add_sniper(Track& track, Point room) {
  track.dig(room);
  track.add_unit(enemy("Sniper", room, deadly_stat));
}

void add_door(Track& track, const DoorSite& site) {
  Door door = draw_door(site);
  for (const Point tile : door.room) track.dig(tile);
  track.add_unit(enemy("Door", door.closed_tile, lord_def + archer_harm));

  // The Lord reaches the gate on her last HP, so that the Archer's one shot decides.
  const Point after_gate = site.gate + stride * site.heading;
  add_damager(track, door.damage_stop, door.damage_stop - 2 * site.room_side);
  add_healer(track, after_gate, after_gate - 2 * site.room_side);
  add_healer(track, door.open_switch, door.open_switch + 2 * site.open_side);
  add_healer(track, door.close_switch, door.close_switch - 2 * site.open_side);
  track.doors.push_back(std::move(door));
}

}  // namespace seize::reductions::qbf
