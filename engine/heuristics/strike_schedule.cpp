#include "engine/heuristics/strike_schedule.hpp"

#include <algorithm>
#include <bit>

#include "engine/heuristics/slot_matching.hpp"
#include "engine/heuristics/tile_set.hpp"
#include "engine/packed/grace_poll.hpp"
#include "support/mutation.hpp"

namespace seize::heuristics {
namespace {

using hashing::Word;
using packed::Piece;

constexpr int most_players = 16;
constexpr std::size_t most_scheduled_targets = 32;  // Leaving one out only weakens the bound.
constexpr int most_scheduled_rounds = 8;

template <std::size_t Words>
class StrikeScheduler final : public search::Refuter {
 public:
  explicit StrikeScheduler(const packed::Rulebook& rules)
      : layout_(rules.layout), map_(layout_.stage().map), poll_(layout_.budget()) {
    const Stage& stage = layout_.stage();
    for (UnitId id = 0; id < stage.unit_count(); ++id) {
      const Piece& piece = layout_.piece(id);
      (piece.is_player ? all_players_ : all_enemies_).push_back(&piece);
      if (must_die(stage, stage.units[id]) && all_targets_.size() < most_scheduled_targets) {
        all_targets_.push_back({&piece});
      }
    }
  }

  Finding refute(const Word* key, Rounds rounds, std::uint64_t effort) override {
    if (rounds > most_scheduled_rounds || rounds * all_players_.size() > most_slots) {
      return Finding::unrefuted;
    }
    rounds_ = static_cast<int>(rounds);
    effort_ = effort;
    if (nodes_.empty()) nodes_.resize(1);
    set_up(key, nodes_[0]);
    return search(0);
  }

 private:
  using Set = TileSet<Words>;

  struct Target {
    const Piece* piece;
    float failures = 1;  // kept from one question to the next
    std::array<int, most_players> damage{};
    std::array<std::uint8_t, most_players> by_damage{};  // the players, the strongest first
  };
  struct Node {
    std::vector<Set> tiles;  // by unit, the players first, and by round from 0
    std::vector<Set> zones;  // by slot: the tiles that it may have in range
    std::vector<Need> needs;
  };
  // A strike that is made: two entries of `tiles` are in range of each other.
  struct Link {
    int player;
    int enemy;
    Range range;
  };
  struct Strike {
    std::size_t target;
    int slot;
    bool is_counter;
  };

  [[nodiscard]] int player_count() const { return static_cast<int>(players_.size()); }
  [[nodiscard]] int entry(int unit, int round) const { return unit * (rounds_ + 1) + round; }
  [[nodiscard]] int target_entry(std::size_t target, int round) const {
    return entry(player_count() + static_cast<int>(target), round);
  }
  // Slots go round by round, from round 1.
  [[nodiscard]] int player_of(int slot) const { return slot_players_[slot]; }
  [[nodiscard]] int round_of(int slot) const { return slot_rounds_[slot]; }
  [[nodiscard]] Slots slots_of_round(int round) const {
    return (slot_bit(player_count()) - 1) << ((round - 1) * player_count());
  }
  [[nodiscard]] Set post_of(const Piece& piece, const Word* key) const {
    return map_.only(layout_.terrain().point(piece.spot(key)));
  }
  [[nodiscard]] Range reply_range(int player, const Piece& enemy) const {
    return overlap(counter_range(layout_.stage().counters, weapons_[player]), enemy.range);
  }

  // Setting out

  void set_up(const Word* key, Node& node) {
    players_.clear();
    weapons_.clear();
    steps_.clear();
    targets_.clear();
    links_.clear();
    for (const Piece* const piece : all_players_) {
      if (!piece->alive(key)) continue;
      players_.push_back(piece);
      weapons_.push_back(piece->armed(key) ? piece->range : Range::none());
    }
    for (Target& target : all_targets_) {
      if (target.piece->alive(key)) targets_.push_back(&target);
    }
    node.tiles.resize(target_entry(targets_.size(), 0));
    node.zones.resize(rounds_ * players_.size());
    node.needs.resize(targets_.size());
    std::fill_n(anyone_.begin(), rounds_ + 1, Set());
    std::fill_n(attackable_.begin(), rounds_ + 1, Set());
    may_attack_ = 0;
    for (int player = 0; player < player_count(); ++player) add_player(player, key, node);
    for (std::size_t target = 0; target < targets_.size(); ++target) add_target(target, key, node);
  }

  void add_player(int player, const Word* key, Node& node) {
    const Piece& piece = *players_[player];
    const bool is_done = layout_.is_done(piece, key);
    steps_.push_back(piece.steps);
    Set tiles = node.tiles[entry(player, 0)] = post_of(piece, key);
    for (int round = 1; round <= rounds_; ++round) {
      const int slot = (round - 1) * player_count() + player;
      slot_players_[slot] = player;
      slot_rounds_[slot] = round;
      slots_of_player_[player] = (round > 1 ? slots_of_player_[player] : 0) | slot_bit(slot);
      if (round > 1 || !is_done) {
        tiles = map_.walk(tiles, piece.steps, round > 1 ? map_.floor() : open_to(player, key));
        may_attack_ |= slot_bit(slot);
      }
      node.tiles[entry(player, round)] = tiles;
      node.zones[slot] = map_.ring(tiles, weapons_[player]);
      anyone_[round] = anyone_[round] | tiles;
      if (round > 1 || !is_done) attackable_[round] = attackable_[round] | node.zones[slot];
    }
  }

  // The floor, less the enemies that will still be there when this unit moves in round 1.
  [[nodiscard]] Set open_to(int player, const Word* key) {
    const packed::Terrain& terrain = layout_.terrain();
    const auto gap = [&](int unit, const Piece& enemy) {
      return terrain.distance(players_[unit]->spot(key), enemy.spot(key));
    };
    Set open = map_.floor();
    for (const Piece* const enemy : all_enemies_) {
      if (!enemy->alive(key) || gap(player, *enemy) > players_[player]->steps) continue;
      std::int64_t hp = enemy->health(key);
      for (int ally = 0; ally < player_count(); ++ally) {
        const Piece& piece = *players_[ally];
        if (ally == player || weapons_[ally].empty() || layout_.is_done(piece, key)) continue;
        if (gap(ally, *enemy) <= piece.span()) hp -= damage(piece.atk, enemy->def);
      }
      if (hp > 0 || is_waived(ScheduleCondition::blockers_may_fall))
        open = open - post_of(*enemy, key);
    }
    return open;
  }

  void add_target(std::size_t index, const Word* key, Node& node) {
    Target& target = *targets_[index];
    const Piece& enemy = *target.piece;
    steps_.push_back(enemy.steps);
    place_target(index, key, node);
    Need& need = node.needs[index] = {enemy.health(key)};
    for (int player = 0; player < player_count(); ++player) {
      target.damage[player] =
          weapons_[player].empty() ? 0 : damage(players_[player]->atk, enemy.def);
      // Insertion keeps equals in order.
      int place = player;
      for (; place > 0 && target.damage[target.by_damage[place - 1]] < target.damage[player];
           --place) {
        target.by_damage[place] = target.by_damage[place - 1];
      }
      target.by_damage[place] = player;
      if (target.damage[player] == 0) continue;
      need.attacks |= slots_of_player_[player] & may_attack_;
      if (enemy.armed(key) && !reply_range(player, enemy).empty() &&
          !is_waived(ScheduleCondition::counters_share_work)) {
        need.counters |= slots_of_player_[player];
      }
    }
    drop_strikes_out_of_range(index, ~Slots{0}, node);
  }

  void place_target(std::size_t index, const Word* key, Node& node) const {
    const Piece& enemy = *targets_[index]->piece;
    const Set post = post_of(enemy, key);
    Set tiles = node.tiles[target_entry(index, 0)] = post;
    bool is_asleep = enemy.patience.any(key);
    for (int round = 1; round <= rounds_; ++round) {
      tiles = map_.walk(tiles, enemy.steps, map_.floor());
      if (!(attackable_[round] & post).empty() &&
          !is_waived(ScheduleCondition::sleepers_are_woken)) {
        is_asleep = false;
      }
      if (is_asleep) {
        const bool strikes = enemy.armed(key) && !is_waived(ScheduleCondition::sleepers_strike);
        tiles = tiles & map_.ring(anyone_[round], strikes ? enemy.range : Range::none());
        is_asleep = tiles.empty() || is_waived(ScheduleCondition::strikers_stay_awake);
        tiles = tiles | node.tiles[target_entry(index, round - 1)];
      }
      node.tiles[target_entry(index, round)] = tiles;
    }
  }

  // Propagation

  void drop_strikes_out_of_range(std::size_t target, Slots among, Node& node) const {
    Need& need = node.needs[target];
    const auto misses = [&](int slot, int round) {
      return (node.zones[slot] & node.tiles[target_entry(target, round)]).empty() ? slot_bit(slot)
                                                                                  : 0;
    };
    for_each_slot(need.attacks & among,
                  [&](int slot) { need.attacks ^= misses(slot, round_of(slot) - 1); });
    for_each_slot(need.counters & among,
                  [&](int slot) { need.counters ^= misses(slot, round_of(slot)); });
  }

  // Narrows an entry and those that depend on it. False if one is left with no tile.
  bool narrow(int at, const Set& allowed, Node& node) {
    if ((node.tiles[at] - allowed).empty()) return true;
    const Set tiles = node.tiles[at] = node.tiles[at] & allowed;
    if (tiles.empty()) return false;
    const int unit = at / (rounds_ + 1);
    const int round = at % (rounds_ + 1);
    if (unit < player_count()) {
      changed_slots_ |= slot_bit((round - 1) * player_count() + unit);
    } else {
      changed_targets_ |= slot_bit(unit - player_count());
    }
    const Set near = map_.walk(tiles, steps_[unit], map_.floor());
    if (round > 1 && !narrow(at - 1, near, node)) return false;
    if (round < rounds_ && !narrow(at + 1, near, node)) return false;
    return std::ranges::all_of(links_, [&](const Link& link) {
      if (link.player != at && link.enemy != at) return true;
      return narrow(link.player + link.enemy - at, map_.ring(node.tiles[at], link.range), node);
    });
  }

  bool make(const Strike& strike, Node& node) {
    const auto [target, slot, is_counter] = strike;
    const int player = player_of(slot);
    const int round = round_of(slot);
    node.needs[target].hp -= targets_[target]->damage[player];
    if (is_counter) node.needs[target].counters &= ~slots_of_round(round);
    for (Need& need : node.needs) need.attacks &= is_counter ? ~Slots{0} : ~slot_bit(slot);

    const Link link = links_.emplace_back(
        Link{entry(player, round), target_entry(target, is_counter ? round : round - 1),
             is_counter ? reply_range(player, *targets_[target]->piece) : weapons_[player]});
    changed_slots_ = changed_targets_ = 0;
    if (!narrow(link.player, map_.ring(node.tiles[link.enemy], link.range), node) ||
        !narrow(link.enemy, map_.ring(node.tiles[link.player], link.range), node)) {
      return false;
    }
    for_each_slot(changed_slots_, [&](int changed) {
      const int unit = player_of(changed);
      node.zones[changed] = map_.ring(node.tiles[entry(unit, round_of(changed))], weapons_[unit]);
    });
    for (std::size_t other = 0; other < targets_.size(); ++other) {
      if (node.needs[other].hp <= 0) continue;
      const bool has_moved = (changed_targets_ >> other & 1) != 0;
      drop_strikes_out_of_range(other, has_moved ? ~Slots{0} : changed_slots_, node);
    }
    return true;
  }

  // Branch and bound

  struct Prospect {
    std::int64_t attacks = 0;  // the fewest that it needs, given the best counter in every round
    std::int64_t damage = 0;   // of all that it may still take
  };

  [[nodiscard]] Prospect prospect_of(const Target& target, const Need& need) const {
    Prospect prospect;
    Slots counters = need.counters;
    for (int place = 0; place < player_count() && counters != 0; ++place) {
      const int player = target.by_damage[place];
      for_each_slot(counters & slots_of_player_[player], [&](int slot) {
        prospect.damage += target.damage[player];
        counters &= ~slots_of_round(round_of(slot));
      });
    }
    for (int place = 0; place < player_count(); ++place) {
      const int player = target.by_damage[place];
      for_each_slot(need.attacks & slots_of_player_[player], [&](int /*slot*/) {
        prospect.attacks += prospect.damage < need.hp ? 1 : 0;
        prospect.damage += target.damage[player];
      });
    }
    return prospect;
  }

  // False if the branch ends. Otherwise it sets the target to branch on, unless all are dead.
  bool choose_target(const Node& node, std::optional<std::size_t>& chosen) {
    SlotMatching matching(node.needs);
    float most_pressing = 0;
    for (std::size_t index = 0; index < targets_.size(); ++index) {
      const Need& need = node.needs[index];
      if (need.hp <= 0) continue;
      Target& target = *targets_[index];
      Prospect prospect = prospect_of(target, need);
      bool may_die = prospect.damage >= need.hp;
      while (may_die && prospect.attacks-- > 0) may_die = matching.add(index);
      if (!may_die) {
        blame(target);
        return false;
      }
      const float pressing =
          target.failures * static_cast<float>(need.hp) / static_cast<float>(prospect.damage);
      if (pressing <= most_pressing) continue;
      most_pressing = pressing;
      chosen = index;
    }
    return true;
  }

  // Old failures fade, so that the weights follow the keys that are asked about.
  void blame(Target& target) {
    constexpr float most_failures = 64;
    if (++target.failures < most_failures) return;
    for (Target& other : all_targets_) other.failures = (other.failures + 1) / 2;
  }

  // The strongest; a counter before an attack, which others may need; a later round before an
  // earlier one, which leaves less time to get there.
  [[nodiscard]] Strike choose_strike(std::size_t target, const Need& need) const {
    for (int place = 0;; ++place) {
      const Slots own = slots_of_player_[targets_[target]->by_damage[place]];
      const bool is_counter = (need.counters & own) != 0;
      const Slots slots = (is_counter ? need.counters : need.attacks) & own;
      if (slots != 0) return {target, 63 - std::countl_zero(slots), is_counter};
    }
  }

  Finding search(std::size_t depth) {
    if (nodes_.size() == depth + 1) nodes_.emplace_back();
    for (;; poll_.step(512)) {
      std::optional<std::size_t> target;
      if (!choose_target(nodes_[depth], target)) return Finding::refuted;
      if (!target) return Finding::unrefuted;
      if (effort_-- == 0) return Finding::undecided;

      Need& need = nodes_[depth].needs[*target];
      const Strike strike = choose_strike(*target, need);
      (strike.is_counter ? need.counters : need.attacks) ^= slot_bit(strike.slot);
      nodes_[depth + 1] = nodes_[depth];
      if (!make(strike, nodes_[depth + 1])) {
        blame(*targets_[*target]);
      } else if (const Finding finding = search(depth + 1); finding != Finding::refuted) {
        return finding;
      }
      links_.pop_back();
    }
  }

  const packed::Layout& layout_;
  TileGeometry<Words> map_;
  packed::GracePoll poll_;
  std::vector<const Piece*> all_players_;
  std::vector<const Piece*> all_enemies_;
  std::vector<Target> all_targets_;

  // Of the question being answered.
  int rounds_ = 0;
  std::uint64_t effort_ = 0;
  std::vector<const Piece*> players_;  // these two are the living
  std::vector<Target*> targets_;
  std::vector<Range> weapons_;  // by player
  std::vector<int> steps_;      // by unit
  std::array<Slots, most_players> slots_of_player_{};
  std::array<int, most_slots> slot_players_{};
  std::array<int, most_slots> slot_rounds_{};
  Slots may_attack_ = 0;
  std::array<Set, most_scheduled_rounds + 1> anyone_;      // by round: where a player unit may be,
  std::array<Set, most_scheduled_rounds + 1> attackable_;  // and what one may attack

  std::vector<Node> nodes_;  // by depth
  std::vector<Link> links_;
  Slots changed_slots_ = 0;
  std::uint64_t changed_targets_ = 0;
};

}  // namespace

std::unique_ptr<search::Refuter> make_strike_scheduler(const packed::Rulebook& rules) {
  const Stage& stage = rules.layout.stage();
  const auto is_target = [&](const Unit& unit) { return must_die(stage, unit); };
  if (std::ranges::none_of(stage.units, is_target) ||
      std::ranges::count_if(stage.units, &Unit::is_player) > most_players) {
    return nullptr;
  }
  if (TileGeometry<4>::fits(stage.map)) return std::make_unique<StrikeScheduler<4>>(rules);
  if (TileGeometry<16>::fits(stage.map)) return std::make_unique<StrikeScheduler<16>>(rules);
  return nullptr;
}

}  // namespace seize::heuristics
