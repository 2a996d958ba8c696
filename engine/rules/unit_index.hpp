// Units by the square of the map that they stand in, so that those near a tile are soon found. It
// is a chained hash table, whose memory follows the units.
#pragma once

#include <algorithm>
#include <bit>

#include "engine/rules/stage.hpp"

namespace seize {

class UnitIndex {
 public:
  UnitIndex(const Stage& stage, const Budget& budget)
      : columns_(stage.map.width() / square_side + 1),
        rows_(stage.map.height() / square_side + 1),
        first_(std::bit_ceil(stage.units.size()), no_unit, budget),
        entries_(stage.units.size(), budget) {}

  void add(UnitId id, Point at) {
    entries_[id] = {square_of(at), first_[chain_of(square_of(at))]};
    first_[chain_of(square_of(at))] = id;
  }
  void remove(UnitId id) {
    UnitId* link = &first_[chain_of(entries_[id].square)];
    while (*link != id) link = &entries_[*link].next;
    *link = entries_[id].next;
  }
  void move(UnitId id, Point to) {
    if (entries_[id].square == square_of(to)) return;
    remove(id);
    add(id, to);
  }

  // Visits all within `radius`, and some others.
  template <class Visit>
  void for_each_near(Point centre, int radius, Visit visit) const {
    const int last_column = std::min((centre.x + radius) / square_side, columns_ - 1);
    const int last_row = std::min((centre.y + radius) / square_side, rows_ - 1);
    for (int row = std::max(centre.y - radius, 0) / square_side; row <= last_row; ++row) {
      for (int column = std::max(centre.x - radius, 0) / square_side; column <= last_column;
           ++column) {
        const Square square = Square(row) * columns_ + column;
        for (UnitId id = first_[chain_of(square)]; id != no_unit; id = entries_[id].next) {
          if (entries_[id].square == square) visit(id);
        }
      }
    }
  }

 private:
  using Square = std::uint64_t;
  static constexpr int square_side = 16;

  struct Entry {
    Square square = 0;
    UnitId next = no_unit;
  };

  [[nodiscard]] Square square_of(Point p) const {
    return Square(p.y / square_side) * columns_ + p.x / square_side;
  }
  // Neighbours in a row mostly share a cache line, and no width of map piles up a column.
  [[nodiscard]] std::size_t chain_of(Square square) const {
    return (square + (square / 16 * 0x9E3779B97F4A7C15 >> 32)) & (first_.size() - 1);
  }

  int columns_;
  int rows_;
  ChargedVector<UnitId> first_;   // by chain
  ChargedVector<Entry> entries_;  // by unit
};

}  // namespace seize
