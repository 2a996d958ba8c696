// Floor and wall. Everything outside the map is wall.
//
// The map is cut into square blocks, and only those that hold floor are kept, a bit a tile. So
// memory, and the time of every member, follow the floor and not the bounding box.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <vector>

#include "support/sparse_array.hpp"

namespace seize {

// Stated limits.
inline constexpr int max_side = 1 << 24;          // width or height
inline constexpr int max_blocks = (1 << 21) - 1;  // that hold floor; an int can then number it

struct Point {
  int x = 0;  // runs right
  int y = 0;  // runs down

  friend constexpr auto operator<=>(const Point&, const Point&) = default;
  friend constexpr Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
};

[[nodiscard]] inline int distance(Point a, Point b) {
  return std::abs(a.x - b.x) + std::abs(a.y - b.y);
}

// The tiles from one corner to the other, both included.
struct Rect {
  Point first;  // top left
  Point last;

  [[nodiscard]] constexpr int width() const { return last.x - first.x + 1; }
  [[nodiscard]] constexpr int height() const { return last.y - first.y + 1; }
  [[nodiscard]] constexpr std::int64_t area() const { return std::int64_t{width()} * height(); }
  friend constexpr bool operator==(const Rect&, const Rect&) = default;
};

class Grid {
 public:
  static constexpr int block_side = 32;
  using Rows = std::array<std::uint32_t, block_side>;  // the leftmost tile in the lowest bit
  struct Block {
    Point origin;
    Rows rows{};
  };

  Grid() = default;
  // All wall. Throws UserError past max_side.
  Grid(std::int64_t width, std::int64_t height);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  [[nodiscard]] bool contains(Point p) const {
    return p.x >= 0 && p.y >= 0 && p.x < width_ && p.y < height_;
  }
  [[nodiscard]] bool is_floor(Point p) const {
    return (blocks_[block_of(p)].rows[p.y & (block_side - 1)] >> (p.x & (block_side - 1)) & 1) != 0;
  }
  [[nodiscard]] std::int64_t floor_count() const;
  // The area may reach outside.
  [[nodiscard]] std::int64_t floor_count(Rect area) const;
  // Visits the floor of row `y` from `left` to `right`, any of which may lie outside.
  template <class Visit>
  void for_each_floor(int y, int left, int right, Visit visit) const {
    constexpr int last = block_side - 1;
    if (y < 0 || y >= height_) return;
    right = std::min(right, width_ - 1);
    for (int x = std::max(left, 0); x <= right; x = (x | last) + 1) {
      std::uint32_t row = blocks_[directory_[entry_of({x, y})]].rows[y & last] >> (x & last);
      if (right - x < last) row &= (2U << (right - x)) - 1;
      for (; row != 0; row &= row - 1) visit(Point{x + std::countr_zero(row), y});
    }
  }

  // Both take tiles inside the map, and throw UserError past max_blocks.
  void set_floor(Point p, bool floor = true) { fill({p, p}, floor); }
  void fill(Rect area, bool floor = true);

  // The floor in disjoint rectangles, by their first corners in reading order. A straight corridor
  // is one, whichever way it runs.
  [[nodiscard]] std::vector<Rect> rectangles(const Budget& budget = no_limits()) const;
  // A *lane* is a longest straight row of tiles that each have floor before and behind them, have
  // wall on both sides, and are not floor in `except`. These are the lanes of at least
  // `least_length`, which is above 1: first those that run right, in reading order, and then those
  // that run down, column by column.
  [[nodiscard]] std::vector<Rect> lanes(int least_length, const Grid& except,
                                        const Budget& budget) const;
  // This map with those tiles walled up.
  [[nodiscard]] Grid without(std::span<const Rect> areas, const Budget& budget) const;

  // In no order. Block 0 is all wall, and stands for every block that is not kept.
  [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }
  [[nodiscard]] int block_of(Point p) const { return contains(p) ? directory_[entry_of(p)] : 0; }
  [[nodiscard]] std::uint64_t memory_bytes() const;

  friend bool operator==(const Grid& a, const Grid& b);

 private:
  [[nodiscard]] std::uint64_t entry_of(Point p) const {
    return columns_ * (static_cast<unsigned>(p.y) / block_side) +
           static_cast<unsigned>(p.x) / block_side;
  }
  Rows& rows_to_write(Point p);

  int width_ = 0;
  int height_ = 0;
  std::uint64_t columns_ = 0;  // of blocks
  SparseArray directory_;
  std::vector<Block> blocks_{1};
};

}  // namespace seize
