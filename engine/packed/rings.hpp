// Which spots of a patch lie in range of a centre, from a cache. For one thread.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "engine/packed/reach.hpp"

namespace seize::packed {

class Rings {
 public:
  explicit Rings(const Terrain& terrain)
      : terrain_(&terrain),
        cache_(std::bit_ceil(std::min<std::size_t>(16 * std::size_t(terrain.spot_count()), 4096))) {
  }

  [[nodiscard]] Word filter(const Patch& patch, Spot centre, Range range) {
    const unsigned mixed = 16U * centre + 5U * patch.chunk + 2U * range.min + range.max;
    Entry& entry = cache_[mixed & (cache_.size() - 1)];
    if (entry.centre != centre || entry.chunk != patch.chunk || entry.range != range) {
      entry = {centre, patch.chunk, range, compute(patch.chunk, centre, range)};
    }
    return patch.bits & entry.bits;
  }

 private:
  struct Entry {
    Spot centre = no_spot;
    int chunk = 0;
    Range range;
    Word bits = 0;
  };

  [[nodiscard]] Word compute(int chunk, Spot centre, Range range) const {
    Word bits = 0;
    for (Spot spot = 64 * chunk; spot < std::min(64 * chunk + 64, terrain_->spot_count()); ++spot) {
      bits |= range.contains(terrain_->distance(spot, centre)) ? Patch::bit(spot) : 0;
    }
    return bits;
  }

  const Terrain* terrain_;
  std::vector<Entry> cache_;  // direct-mapped
};

}  // namespace seize::packed
