// Units by the square of the map that they stand in, so that those near a tile are soon found.
#pragma once

#include <algorithm>

#include "engine/rules/stage.hpp"

namespace seize {

class UnitIndex {
 public:
  UnitIndex(const Stage& stage, const Budget& budget)
      : columns_(stage.map.width() / square_side + 1),
        rows_(stage.map.height() / square_side + 1),
        first_(std::uint64_t(columns_) * rows_, no_unit, budget),
        next_(stage.units.size(), budget) {}

  void add(UnitId id, Point at) {
    next_[id] = first_[square_of(at)];
    first_.set(square_of(at), id);
  }
  void remove(UnitId id, Point at) {
    UnitId before = first_[square_of(at)];
    if (before == id) return first_.set(square_of(at), next_[id]);
    while (next_[before] != id) before = next_[before];
    next_[before] = next_[id];
  }
  void move(UnitId id, Point from, Point to) {
    if (square_of(from) == square_of(to)) return;
    remove(id, from);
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
        const std::uint64_t square = std::uint64_t(row) * columns_ + column;
        for (UnitId id = first_[square]; id != no_unit; id = next_[id]) visit(id);
      }
    }
  }

 private:
  static constexpr int square_side = 16;

  [[nodiscard]] std::uint64_t square_of(Point p) const {
    return std::uint64_t(p.y / square_side) * columns_ + p.x / square_side;
  }

  int columns_;
  int rows_;
  SparseArray first_;           // by square
  ChargedVector<UnitId> next_;  // by unit, in its square
};

}  // namespace seize
