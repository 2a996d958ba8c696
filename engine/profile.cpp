#include "engine/profile.hpp"

#include <algorithm>

#include "engine/packed/layout.hpp"

namespace seize {
namespace {

bool is_simplified(const Unit& unit) {
  return std::max({unit.max_hp, unit.atk, unit.def, unit.heal}) <= 8 && unit.mov == 6 &&
         unit.uses == unlimited && unit.heal_uses == unlimited;
}

bool has_range_1(const Unit& unit) {
  return unit.range.max <= 1 && (unit.heal == 0 || unit.heal_range.max <= 1);
}

}  // namespace

StageProfile profile_of(const Stage& stage) {
  const packed::Layout layout(stage);
  const Board& board = layout.terrain().board();
  const auto players = static_cast<int>(std::ranges::count_if(stage.units, &Unit::is_player));
  return {.floor_tiles = board.tile_count(),
          .rooms = board.room_count(),
          .players = players,
          .enemies = stage.unit_count() - players,
          .state_bits = layout.state_bits(),
          .cycle_free = board.is_cycle_free(),
          .simplified = std::ranges::all_of(stage.units, is_simplified),
          .monotone = std::ranges::none_of(stage.units, [](const Unit& u) { return u.heal > 0; }),
          .range_1 = std::ranges::all_of(stage.units, has_range_1)};
}

}  // namespace seize
