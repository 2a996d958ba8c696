#include "engine/packed/terrain.hpp"

namespace seize::packed {

Terrain::Terrain(const Stage& stage) : board_(stage.map), room_starts_{0} {
  std::vector<int> renumbered(board_.room_count(), -1);
  for (const Unit& unit : stage.units) {
    const int room = board_.room_at(unit.at);
    if (renumbered[room] >= 0) continue;
    renumbered[room] = room_count();
    room_starts_.push_back(room_starts_.back() + board_.room_size(room));
  }

  points_.resize(room_starts_.back());
  rooms_.resize(points_.size());
  spots_.assign(board_.tile_count(), wall());
  std::vector<Spot> next = room_starts_;
  for (Tile tile = 0; tile < board_.tile_count(); ++tile) {
    const int room = renumbered[board_.room_of(tile)];
    if (room < 0) continue;
    const Spot spot = spots_[tile] = next[room]++;
    points_[spot] = board_.point(tile);
    rooms_[spot] = room;
  }

  neighbours_.reserve(points_.size());
  for (const auto [x, y] : points_) {
    neighbours_.push_back(
        {spot_at({x - 1, y}), spot_at({x + 1, y}), spot_at({x, y - 1}), spot_at({x, y + 1})});
  }
}

}  // namespace seize::packed
