// A position as the relaxation sees it: who stands where, and which tiles each enemy threatens.
//
// A unit's *post* is its tile in that position. An enemy is *loose* if it is already chasing
// someone. Any other is *anchored*: it stays at its post until it takes part in a combat.
//
// A Snapshot is immutable. It keeps references to its Stage, Board and Budget.
#pragma once

#include <algorithm>
#include <limits>
#include <span>
#include <vector>

#include "engine/relaxation/buckets.hpp"
#include "engine/relaxation/conditions.hpp"
#include "engine/relaxation/walker.hpp"
#include "engine/rules/combat.hpp"
#include "engine/rules/game.hpp"

namespace seize::relaxation {

inline constexpr int unlimited_uses = std::numeric_limits<int>::max();

struct Fighter {
  Tile post = no_tile;
  int hp = 0;
  int max_hp = 0;
  int atk = 0;
  int def = 0;
  int mov = 0;
  Range range;
  int uses = 0;  // 0 if it has no weapon

  // Of player units.
  bool lord = false;
  bool healable = false;      // A healer may get in range of it.
  bool prime_target = false;  // Enemies prefer it to every other.

  // Of enemies.
  bool patient = false;
  bool rooted = false;     // It cannot move.
  bool can_chase = false;  // It can move, and a player unit shares its room.
  bool at_stake = false;   // It must die, or may bar the Lord's way to her goal.

  [[nodiscard]] bool loose() const { return can_chase && !patient; }
  [[nodiscard]] bool tireless() const { return uses == unlimited_uses; }
  [[nodiscard]] bool turret() const { return rooted && tireless(); }
  [[nodiscard]] int best_hp() const { return healable ? max_hp : hp; }
  [[nodiscard]] int damage_to(const Fighter& victim) const { return damage(atk, victim.def); }
  [[nodiscard]] bool can_hurt(const Fighter& victim) const {
    return uses > 0 && damage_to(victim) > 0;
  }
};

// Favours that enemies seldom do, and that a guess may ignore. With any, nothing is proved.
struct Hunches {
  bool chasers_stay = false;     // A loose enemy is taken to be anchored.
  bool strays_give_way = false;  // No stray holds a striker's attack tile.
  bool allies_give_way = false;  // No player unit stands in a striker's path.
};

// How the work is done. Any of them is sound.
struct Settings {
  bool cuts_corridors = true;  // corridors.hpp
  int stretch_moves = 256;     // The Lord's moves in a stretch (landmarks.hpp); 0 for one stretch.
};

// The enemies that a unit is to deal with.
struct Assignment {
  UnitId unit;
  std::vector<UnitId> enemies;

  friend auto operator<=>(const Assignment&, const Assignment&) = default;
};

// The steps that one attempt on a stage may take. A SAT stage takes about a tenth of them.
[[nodiscard]] inline std::uint64_t allowance(const Stage& stage, const Board& board) {
  return 1'000'000 + 1500 * (board.tile_count() + stage.units.size());
}

class Snapshot {
 public:
  // The game must be open in `position`.
  Snapshot(const Stage& stage, const Board& board, const Position& position, Meter& meter,
           Settings settings = {}, Hunches hunches = {});

  [[nodiscard]] const Stage& stage() const { return stage_; }
  [[nodiscard]] const Board& board() const { return board_; }
  [[nodiscard]] const Budget& budget() const { return charge_.budget(); }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Hunches& hunches() const { return hunches_; }
  [[nodiscard]] Range counter_range(const Fighter& defender) const {
    return seize::counter_range(stage_.counters, defender.range);
  }
  [[nodiscard]] std::size_t tile_count() const { return board_.tile_count(); }
  [[nodiscard]] std::size_t room_count() const { return board_.room_count(); }
  [[nodiscard]] int room(Tile tile) const { return board_.room_of(tile); }
  [[nodiscard]] int distance(Tile a, Tile b) const {
    return seize::distance(board_.point(a), board_.point(b));
  }

  [[nodiscard]] std::size_t unit_count() const { return units_.size(); }
  [[nodiscard]] const Fighter& unit(UnitId id) const { return units_[id]; }
  // The living, in file order.
  [[nodiscard]] std::span<const UnitId> players() const { return players_; }
  [[nodiscard]] std::span<const UnitId> enemies() const { return enemies_; }
  [[nodiscard]] std::span<const UnitId> loose_enemies() const { return loose_enemies_; }
  [[nodiscard]] int longest_range() const { return longest_range_; }
  // Whether enemies prefer `a` to `b` as a target.
  [[nodiscard]] bool outranks(UnitId a, UnitId b) const {
    return target_rank(units_[a].def, a) < target_rank(units_[b].def, b);
  }

  // The Lord, if no play wins before she has ended a move on a *goal*; otherwise no_unit. The goal
  // is the throne; or, if no other unit can touch an anchored leader, any tile where she touches
  // it.
  [[nodiscard]] UnitId runner() const { return runner_; }
  [[nodiscard]] bool is_goal(Tile tile) const { return std::ranges::binary_search(goals_, tile); }

  [[nodiscard]] UnitId enemy_posted_at(Tile tile) const { return posted_[tile]; }
  // The armed enemies that could attack `tile` from their posts if no unit were in the way, in
  // file order. Only tiles in a player unit's room have any.
  [[nodiscard]] std::span<const UnitId> threats(Tile tile) const { return threats_[tile]; }
  [[nodiscard]] bool threatens(UnitId enemy, Tile tile) const {
    return std::ranges::binary_search(threats(tile), enemy);
  }

  // By tile, the steps from there to a goal, or `unreachable`. It takes linear time.
  [[nodiscard]] std::vector<int> steps_to_goal() const;
  static constexpr int unreachable = std::numeric_limits<int>::max();

 private:
  void enlist(UnitId id, const UnitState& state);
  void find_threats(const std::vector<bool>& manned, Meter& meter);
  void find_healable(const Position& position, Walker& walker, Poll& poll);
  void find_goals(Walker& walker, Poll& poll);
  [[nodiscard]] std::vector<Tile> contact_tiles(UnitId player, UnitId enemy,
                                                std::span<const Tile> zone, Walker& walker) const;
  void find_stakes(Poll& poll);

  const Stage& stage_;
  const Board& board_;
  Settings settings_;
  Hunches hunches_;
  Charge charge_;
  std::vector<Fighter> units_;
  std::vector<UnitId> players_;
  std::vector<UnitId> enemies_;
  std::vector<UnitId> loose_enemies_;
  UnitId runner_ = no_unit;
  std::vector<Tile> goals_;
  int longest_range_ = 0;
  std::vector<UnitId> posted_;
  Buckets<UnitId> threats_;
};

}  // namespace seize::relaxation
