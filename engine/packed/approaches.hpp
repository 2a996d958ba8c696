// On a small map, a table of each enemy's first path to attack each spot, as if no unit were there.
//
// Legal paths are some of those. So if there is none, the enemy cannot attack; and if it crosses no
// player unit and ends on a free spot, it is the one taken. Immutable, so threads share it.
#pragma once

#include <map>

#include "engine/packed/layout.hpp"

namespace seize::packed {

struct Approach {
  static constexpr std::uint8_t none = 255;

  std::uint8_t end = none;
  std::array<std::uint8_t, 7> way{};  // the spots before the end, and then the first for the rest
};

class Approaches {
 public:
  explicit Approaches(const Layout& layout);

  // By the target's spot. Null if this enemy has no table.
  [[nodiscard]] const Approach* from(UnitId enemy, Spot spot) const {
    const Approach* const table = tables_.empty() ? nullptr : tables_[enemy];
    return table == nullptr ? nullptr : table + static_cast<std::size_t>(spot) * spots_;
  }

 private:
  std::size_t spots_;
  std::map<std::array<int, 3>, ChargedVector<Approach>> kinds_;  // by steps and range
  std::vector<const Approach*> tables_;                          // by unit
};

}  // namespace seize::packed
