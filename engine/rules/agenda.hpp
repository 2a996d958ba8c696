// Which enemies must be given their turn, so that a round on a large, quiet map costs little.
//
// An enemy may be put to sleep if it found nobody to attack and nobody to chase, or if its attack
// changed nothing: no step, no wound, no wear. Whom it attacks, and from where, depends only on
// where units stand within its reach (steps plus range), so it would do the same again until a unit
// enters or leaves a tile there, or it is in another combat. The caller reports both.
#pragma once

#include <absl/container/btree_set.h>

#include <vector>

#include "engine/rules/stage.hpp"
#include "support/memory.hpp"

namespace seize {

class Agenda {
 public:
  // Every enemy starts awake.
  explicit Agenda(const Stage& stage, const Budget& budget = no_limits());

  // The first enemy awake after `previous` in file order, or no_unit. Start from no_unit.
  [[nodiscard]] UnitId next_awake(UnitId previous) const;

  void sleep(UnitId enemy, Point at, int reach);
  void wake(UnitId enemy);
  // A unit has entered or left this tile.
  void disturb(Point tile);
  // Takes a dead enemy off the agenda until it is woken by name.
  void drop(UnitId enemy);

 private:
  using Listing = ChargedVector<UnitId>;
  struct Sleeper {
    Point at;
    int reach = -1;  // negative when not asleep
  };

  Listing& cell(int column, int row);
  template <class Visit>
  void for_each_cell(const Sleeper& sleeper, Visit visit);

  int columns_;
  int rows_;
  SparseArray places_;  // by square, its index in `cells_`; the first stands for the unused ones
  ChargedVector<Listing> cells_;  // the sleepers whose reach meets each square of tiles
  std::vector<Sleeper> sleepers_;
  absl::btree_set<UnitId> awake_;
  Poll poll_;
};

}  // namespace seize
