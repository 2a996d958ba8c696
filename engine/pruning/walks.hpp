// Walking distances, with no regard to units that may move or die.
#pragma once

#include <limits>
#include <vector>

#include "engine/packed/rulebook.hpp"

namespace seize::pruning {

using hashing::Word;
using packed::Piece;
using packed::Spot;

inline constexpr int no_way = std::numeric_limits<int>::max();

// By spot: the steps to the nearest of `goals` over spots that are not `barred`, or no_way.
[[nodiscard]] std::vector<int> steps_to(const packed::Terrain& terrain,
                                        const std::vector<Spot>& goals,
                                        const std::vector<Spot>& barred);

// Can the unit do nothing more in the round being played?
[[nodiscard]] inline bool is_done(const packed::Layout& layout, const Piece& piece,
                                  const Word* key) {
  return piece.acted.any(key) || layout.closed().any(key);
}

}  // namespace seize::pruning
