// Which units a round must look at, so that its cost does not grow with a quiet map.
//
// The *party* (player units) and the *regulars* (enemies) are looked at in every round. The rest
// are local, and are listed at the spots from which a member of the party can meet them:
//  - A local enemy never moves, or is shut in a room with no player unit, and changes nothing
//  unless
//    the party is near. The enemies of such a room are listed together, since they block each
//    other.
//  - A bystander is a player unit that cannot move, fight or change, but may heal.
#pragma once

#include <span>
#include <vector>

#include "engine/packed/layout.hpp"

namespace seize::packed {

// Units by spot, each list in file order.
class SpotLists {
 public:
  SpotLists() = default;
  SpotLists(int spot_count, std::vector<std::pair<Spot, UnitId>> entries);

  [[nodiscard]] bool empty() const { return units_.empty(); }
  [[nodiscard]] std::span<const UnitId> at(Spot spot) const {
    if (empty()) return {};
    return {units_.data() + starts_[spot], units_.data() + starts_[spot + 1]};
  }

 private:
  std::vector<std::size_t> starts_;
  std::vector<UnitId> units_;
};

struct Cast {
  explicit Cast(const Layout& layout);

  std::vector<UnitId> party;  // these three in file order
  std::vector<UnitId> regulars;
  std::vector<UnitId> movers;  // those of both that are not fixtures
  SpotLists local_enemies;
  SpotLists bystanders;  // at the spots in their heal range
};

}  // namespace seize::packed
