// The floor of a map as a graph: tiles numbered from 0, and grouped into rooms.
//
// Tiles are *listed*, in reading order, with their points, neighbours and rooms. But on a large map
// the tiles of long lanes (grid.hpp) are only numbered, after all listed ones, and the rest is
// worked out when asked for. So a corridor costs no more than its ends.
//
// A Board is immutable, and keeps references to its Grid and Budget. Whatever is built on a Board
// charges that budget and polls it, and so may throw std::bad_alloc or Stopped.
#pragma once

#include <array>
#include <bit>
#include <span>

#include "engine/rules/stage.hpp"
#include "support/memory.hpp"

namespace seize {

using Tile = int;
inline constexpr Tile no_tile = -1;
inline constexpr std::int64_t max_listed_tiles = std::int64_t{1} << 27;  // a stated limit

class Board {
 public:
  enum class Lanes : std::uint8_t {
    numbered,
    cut_out,  // They are no tiles at all, and the tiles at their two ends are neighbours.
  };

  // Both throw UserError past max_listed_tiles.
  explicit Board(const Grid& map, const Budget& budget = no_limits());
  // `lanes` are some of map.lanes(), or parts of those, in the same order.
  Board(const Grid& map, std::span<const Rect> lanes, Lanes treatment, const Budget& budget);

  [[nodiscard]] const Grid& map() const { return *map_; }
  [[nodiscard]] const Budget& budget() const { return charge_.budget(); }
  [[nodiscard]] int tile_count() const { return tile_count_; }
  [[nodiscard]] Point point(Tile tile) const {
    return tile < listed_ ? points_[tile] : point_in_lane(tile);
  }

  // no_tile for a wall.
  [[nodiscard]] Tile tile_at(Point p) const {
    constexpr int mask = Grid::block_side - 1;
    const int block = listed_map_.block_of(p);
    const std::uint32_t row = listed_map_.blocks()[block].rows[p.y & mask];
    const std::uint32_t bit = std::uint32_t{1} << (p.x & mask);
    if ((row & bit) == 0) return lanes_.empty() ? no_tile : tile_in_lane(p);
    return first_tiles_[block][p.y & mask] + std::popcount(row & (bit - 1));
  }

  // Left, right, up, down, the order that ranks paths; no_tile for a wall.
  [[nodiscard]] std::array<Tile, 4> neighbours(Tile tile) const {
    return tile < listed_ ? neighbours_[tile] : neighbours_in_lane(tile);
  }

  [[nodiscard]] int room_count() const { return static_cast<int>(room_sizes_.size()); }
  [[nodiscard]] int room_of(Tile tile) const {
    return rooms_[tile < listed_ ? tile : lane_of(tile).before];
  }
  [[nodiscard]] int room_at(Point floor) const { return room_of(tile_at(floor)); }
  [[nodiscard]] int room_size(int room) const { return room_sizes_[room]; }

  // Calls visit(area, room) for straight pieces of floor that together hold every tile.
  template <class Visit>
  void for_each_run(Visit visit) const {
    for (Tile tile = 0; tile < listed_; ++tile) {
      const Point first = points_[tile];
      while (tile + 1 < listed_ && points_[tile + 1] == points_[tile] + Point{1, 0}) ++tile;
      visit(Rect{first, points_[tile]}, rooms_[tile]);
    }
    for (const Lane& lane : lanes_) visit(lane.area, rooms_[lane.before]);
  }

  // Is the graph a forest?
  [[nodiscard]] bool is_cycle_free() const { return edges_ == listed_ - room_count(); }

 private:
  struct Lane {
    Rect area;
    Tile first;
    Tile before;  // the listed tiles at its ends
    Tile after;

    [[nodiscard]] bool runs_down() const { return area.width() == 1; }
    [[nodiscard]] Tile last() const { return first + distance(area.first, area.last); }
  };

  void list_tiles(Poll& poll);
  void link_tiles();
  void find_rooms(Poll& poll);
  void number_lanes(Poll& poll);

  [[nodiscard]] const Lane& lane_of(Tile tile) const;
  [[nodiscard]] Point point_in_lane(Tile tile) const;
  [[nodiscard]] Tile tile_in_lane(Point p) const;
  [[nodiscard]] std::array<Tile, 4> neighbours_in_lane(Tile tile) const;

  const Grid* map_;
  Grid listed_map_;
  Charge charge_;
  int listed_ = 0;
  int tile_count_ = 0;
  int edges_ = 0;  // between listed tiles, counting a lane as one
  ChargedVector<std::array<Tile, Grid::block_side>> first_tiles_{budget()};  // by block and row
  ChargedVector<Point> points_{budget()};
  ChargedVector<std::array<Tile, 4>> neighbours_{budget()};
  ChargedVector<int> rooms_{budget()};
  ChargedVector<int> room_sizes_{budget()};
  ChargedVector<Lane> lanes_{budget()};
  ChargedVector<int> sampled_lanes_{budget()};  // of every so many tiles past the listed ones
};

}  // namespace seize
