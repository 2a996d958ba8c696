// The parts of Theorem 1 (Gao, section 5), each with its contract. docs/qbf.md draws them, and
// tests/qbf/gadget_test.cpp proves the contracts by exhaustive search.
//
// A contract holds on any Track that passes check_layout and has been through post_snipers. Lay all
// lanes first: the parts with a room dig it beside them.
#pragma once

#include "reductions/qbf/track.hpp"

namespace seize::reductions::qbf {

inline constexpr int lord_hp = 3;
inline constexpr int healer_gain = 2;
inline constexpr int damager_harm = 2;
inline constexpr int archer_harm = 1;

// The first unit of every Track.
inline constexpr UnitId lord_id = 0;

// Chase. The Lord starts on `stop`, with the Dragon two steps back along `heading`. She survives a
// round only by running six steps without turning round, and he is then two steps behind again.
void add_chase(Track& track, Point stop, Point heading);

// Turn. A bend with a detour, which keeps the stops where the next crossover needs them: it leads
// from the stop `from` on a column to the stop six tiles to the right and two up, in two rounds.
[[nodiscard]] Lane turn(Point from);

// Crossover. Two straight lanes meet, one on a stop and the other 2 or 4 steps after one. The Lord
// leaves on the lane that she came by; every wrong turn ends under a Sniper at once.
[[nodiscard]] constexpr bool is_sound_crossover(int offset, int other_offset) {
  return offset % 2 == 0 && other_offset % 2 == 0 && (offset == 0) != (other_offset == 0);
}

// Merge. Two lanes join 1, 2 or 4 steps after their latest stops. The Lord leaves by the outlet: a
// run up the other inlet misses its stops and ends under a Sniper. That makes every lane a one-way
// path, since a merge is the only place where she could enter one backwards.
[[nodiscard]] constexpr bool is_sound_merge(int offset) {
  return offset == 1 || offset == 2 || offset == 4;
}

// Healing unit. On `stop` the Lord may regain 2 HP as she arrives, and again as she leaves.
void add_healer(Track& track, Point stop, Point room);

// Damaging unit. On `stop` the Lord loses 2 HP.
void add_damager(Track& track, Point stop, Point room);

// Sniper. The Lord dies if she ends a round two tiles from `room`.
void add_sniper(Track& track, Point room);

// A door stands beside a column, between two rows that pass four tiles above and below its gate.
// Each direction is a single step.
struct DoorSite {
  Point gate;
  Point heading;    // along the column, as the Lord runs it
  Point room_side;  // from the column towards the room
  Point open_side;  // from the gate towards the row that opens it
};

// Door. It starts closed. A stop on the open switch opens it and a stop on the close switch closes
// it, from either direction and however often. The Lord survives the gate exactly when the door is
// open, which it stays. She can leave each of the three paths with full HP.
void add_door(Track& track, const DoorSite& site);

}  // namespace seize::reductions::qbf
