// What the player units may do, as far as it can matter to one another.
//
// A unit *touches* an anchored enemy if it attacks it at its post, or may be attacked by it from
// there. A unit's *options* are the maximal sets of enemies that it can touch in one
// play. Every touch, and every tile on which it may end an action, carries the mask of the options
// under which it can happen. In any real play each unit keeps within one of its options.
//
// Doings is immutable, so any number of threads may each read it through their own Witness.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/pruning/relaxation/conditions.hpp"
#include "engine/pruning/relaxation/field.hpp"

namespace seize::pruning::relaxation {

using OptionMask = std::uint64_t;
// The top bit stands for no option and is always granted, so that `every_option` always holds.
inline constexpr std::size_t max_options = 63;
inline constexpr OptionMask always_granted = OptionMask{1} << max_options;
inline constexpr OptionMask every_option = ~OptionMask{0};

// An enemy or a tile, with the options under which a unit gets to it.
struct Mark {
  std::int32_t subject;
  OptionMask options;
};

// All that one unit may do. Every list is sorted and free of repeats.
struct Repertoire {
  int option_count = 1;
  std::vector<Mark> touches;  // Enemies.
  std::vector<Mark> stands;   // Tiles.
  std::vector<UnitId> stirs;  // Enemies that it may bring off their posts.
};

// A unit that does something under some of its options.
struct Doer {
  UnitId unit;
  OptionMask options;
};

// The enemies of one room that may be off their posts and fight alike.
struct Strays {
  UnitId example;
  bool several;
};

class Doings {
 public:
  // `repertoires` has an entry for each of field.players(), in that order.
  Doings(const Field& field, std::span<const Repertoire> repertoires, Walker& walker);

  [[nodiscard]] std::span<const Doer> touchers(UnitId enemy) const { return touchers_[enemy]; }
  [[nodiscard]] std::span<const Doer> standers(Tile tile) const { return standers_[tile]; }
  [[nodiscard]] std::span<const Strays> strays(int room) const { return strays_[room]; }
  // Whether a unit on `tile` may have a combat with a stray.
  [[nodiscard]] bool near_strays(Tile tile) const { return near_strays_[tile]; }

 private:
  Buckets<Doer> touchers_;
  Buckets<Doer> standers_;
  Buckets<Strays> strays_;
  std::vector<bool> near_strays_;
};

// One unit's view of what the others may do. It notes what its answers relied on.
class Witness {
 public:
  // `granted` holds, by unit, the options that it may take; if it is empty, all are granted.
  Witness(const Field& field, const Doings& doings, UnitId self, Waivers waivers,
          std::span<const OptionMask> granted = {})
      : field_(field), doings_(doings), self_(self), waivers_(waivers), granted_(granted) {}

  [[nodiscard]] UnitId self() const { return self_; }
  [[nodiscard]] bool counts_options() const { return !granted_.empty(); }
  [[nodiscard]] bool keeps(Condition condition) const { return waivers_.keeps(condition); }
  [[nodiscard]] const Doings& doings() const { return doings_; }

  // Whether another unit may touch `enemy`, and so move it, hurt it or wear it out. A turret can
  // only be hurt, so its fire may be drawn off although it is not contested.
  bool contested(UnitId enemy);
  // Whether another unit may stand on `tile`.
  bool ally_may_stand(Tile tile);
  // Whether a unit that `striker` prefers to this one may stand on `tile`.
  bool decoy_may_stand(Tile tile, const Fighter& striker);

  // Both logs grow until the caller clears them.
  std::vector<Doer> reliances;   // Any of these options would have turned a "no" into a "yes".
  std::vector<UnitId> contests;  // The enemies found contested, if options are counted.

 private:
  template <class Matters>
  bool any_granted(std::span<const Doer> doers, Matters matters);

  const Field& field_;
  const Doings& doings_;
  UnitId self_;
  Waivers waivers_;
  std::span<const OptionMask> granted_;
};

}  // namespace seize::pruning::relaxation
