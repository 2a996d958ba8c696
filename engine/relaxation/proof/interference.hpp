// What the player units may do, as far as it can matter to one another: their interference.
//
// A unit *touches* an anchored enemy if it attacks it at its post, or may be attacked by it from
// there. A unit's *options* are the maximal sets of enemies that it can touch in one
// play. Every touch, and every tile on which it may end an action, carries the mask of the options
// under which it can happen. In any real play each unit keeps within one of its options.
//
// It is immutable, so any number of threads may each read it through their own Environment.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <atomic>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "engine/relaxation/snapshot.hpp"

namespace seize::relaxation {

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

// A unit's interference summary: all that it may do. Every list is sorted and free of repeats.
struct Summary {
  int option_count = 1;
  std::vector<Mark> touches;  // Enemies.
  std::vector<Mark> stands;   // Tiles.
  std::vector<UnitId> stirs;  // Enemies that it may bring off their posts.
};

// A unit that does something under some of its options.
struct Actor {
  UnitId unit;
  OptionMask options;
};

// The enemies of one room that may be off their posts and fight alike.
struct Strays {
  UnitId example;
  bool several;
};

class Interference {
 public:
  // `summaries` has an entry for each of snapshot.players(), in that order.
  Interference(const Snapshot& snapshot, std::span<const Summary> summaries, Walker& walker);

  [[nodiscard]] std::span<const Actor> touchers(UnitId enemy) const { return touchers_[enemy]; }
  [[nodiscard]] std::span<const Actor> standers(Tile tile) const { return standers_[tile]; }
  [[nodiscard]] std::span<const Strays> strays(int room) const { return strays_[room]; }
  // Whether a unit on `tile` may have a combat with a stray.
  [[nodiscard]] bool near_strays(Tile tile) const { return near_strays_[tile]; }

 private:
  Buckets<Actor> touchers_;
  Buckets<Actor> standers_;
  Buckets<Strays> strays_;
  std::vector<std::atomic<bool>> near_strays_;
};

// By UnitId, the option that a player unit takes.
using Selection = std::vector<int>;

// Something that the other units may do, and that one unit asks about.
struct Fact {
  enum class Kind : std::uint8_t { contested, ally_stands, decoy_stands };

  Kind kind;
  std::int32_t subject;  // an enemy or a tile

  friend bool operator==(Fact, Fact) = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash hash, Fact fact) {
    return Hash::combine(std::move(hash), std::int64_t{fact.subject} << 2 | int(fact.kind));
  }
};

// The part of the others' interference that is not withheld: what they do under every option, under
// the selected one if there is a selection, and these facts.
struct Grants {
  const Selection* selection = nullptr;
  absl::flat_hash_set<Fact> facts;
};

// One unit's view of what the others may do. It notes what its answers relied on.
class Environment {
 public:
  // Without `grants`, nothing is withheld. With them, `self` must be the Lord.
  Environment(const Snapshot& snapshot, const Interference& interference, UnitId self,
              const Grants* grants = nullptr)
      : snapshot_(snapshot), interference_(interference), self_(self), grants_(grants) {}

  [[nodiscard]] UnitId self() const { return self_; }
  [[nodiscard]] bool counts_options() const { return grants_ != nullptr; }
  [[nodiscard]] const Interference& interference() const { return interference_; }

  // Whether another unit may touch `enemy`, and so move it, hurt it or wear it out. A turret can
  // only be hurt, so its fire may be drawn off although it is not contested.
  bool contested(UnitId enemy);
  // Whether another unit may stand on `tile`.
  bool ally_may_stand(Tile tile) {
    return !interference_.standers(tile).empty() && holds({Fact::Kind::ally_stands, tile});
  }
  // Whether a unit that `striker` prefers to this one may stand on `tile`.
  bool decoy_may_stand(Tile tile, const Fighter& striker) {
    return !interference_.standers(tile).empty() &&
           holds({Fact::Kind::decoy_stands, tile}, &striker);
  }
  // The units that can make a fact true, each with the options under which it can.
  [[nodiscard]] std::vector<Actor> supporters(Fact fact) const;

  // Both logs grow until the caller clears them.
  std::vector<Fact> reliances;   // The withheld facts that were asked about.
  std::vector<UnitId> contests;  // The enemies found contested, if options are counted.

 private:
  [[nodiscard]] std::span<const Actor> actors_of(Fact fact) const;
  [[nodiscard]] bool supports(UnitId other, Fact fact, const Fighter* striker) const;
  bool holds(Fact fact, const Fighter* striker = nullptr);

  const Snapshot& snapshot_;
  const Interference& interference_;
  UnitId self_;
  const Grants* grants_;
};

}  // namespace seize::relaxation
