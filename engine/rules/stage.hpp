// A stage as its file states it: map, units and objective. docs/rules.md gives their meaning.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/rules/grid.hpp"

namespace seize {

// Stated limits. Two stats add up within an int, and so does a stat and a distance.
inline constexpr std::size_t max_units = std::size_t{1} << 21;
inline constexpr int max_stat = 1'000'000'000;

using Rounds = std::uint64_t;
using UnitId = int;  // the position among the stage's units, from 0
inline constexpr UnitId no_unit = -1;

// Manhattan distances from `min` to `max`.
struct Range {
  int min = 1;
  int max = 1;

  [[nodiscard]] static constexpr Range none() { return {1, 0}; }
  [[nodiscard]] constexpr bool empty() const { return max < min; }
  [[nodiscard]] constexpr bool contains(int length) const { return min <= length && length <= max; }
  friend constexpr bool operator==(Range, Range) = default;
};

[[nodiscard]] constexpr Range overlap(Range one, Range other) {
  return {std::max(one.min, other.min), std::min(one.max, other.max)};
}

enum class Side : std::uint8_t { player, enemy };
enum class Objective : std::uint8_t { seize, rout, leader, condition };  // no file has the last
class StateCondition;

inline constexpr int unlimited = -1;  // of weapon or staff uses

struct Unit {
  std::string name;
  Side side = Side::player;
  Point at;
  int hp = 1;
  int max_hp = 1;
  int atk = 0;
  int def = 0;
  int mov = 6;
  Range range;
  int uses = unlimited;
  int heal = 0;
  Range heal_range;
  int heal_uses = unlimited;
  bool lord = false;
  bool leader = false;
  bool patient = false;
  bool temper_is_watched = false;  // a condition asks for it, so it matters in any room

  [[nodiscard]] bool is_player() const { return side == Side::player; }
  [[nodiscard]] bool starts_armed() const { return !range.empty() && uses != 0; }
  [[nodiscard]] bool starts_with_staff() const { return heal > 0 && heal_uses != 0; }
  friend bool operator==(const Unit&, const Unit&) = default;
};

struct Stage {
  Objective objective = Objective::seize;
  bool counters = true;
  std::optional<Rounds> rounds;  // the k of Poly-round FE
  Grid map;
  std::optional<Point> throne;
  std::vector<Unit> units;
  // Set by condition.hpp, and never written to a file. A goal goes with Objective::condition.
  std::shared_ptr<const StateCondition> goal;
  std::shared_ptr<const StateCondition> keep;

  [[nodiscard]] int unit_count() const { return static_cast<int>(units.size()); }
  // Each scans the units, and gives no_unit if there is none.
  [[nodiscard]] UnitId find_lord() const;
  [[nodiscard]] UnitId find_leader() const;
  friend bool operator==(const Stage&, const Stage&) = default;
};

// What is wrong with a stage as a whole, and the unit to blame if there is one.
struct StageFault {
  std::string cause;
  UnitId unit = no_unit;
  bool about_throne = false;
};

// The engine takes only stages without a fault. read_stage checks this; so must other makers.
[[nodiscard]] std::optional<StageFault> find_fault(const Stage& stage);

}  // namespace seize
