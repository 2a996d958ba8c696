#include "engine/relaxation/snapshot.hpp"

#include <absl/container/flat_hash_set.h>

#include <queue>
#include <ranges>

#include "engine/relaxation/workers.hpp"

namespace seize::relaxation {
namespace {

// The arrays by tile and by unit of the whole analysis.
constexpr std::uint64_t bytes_per_tile = 16;
constexpr std::uint64_t bytes_per_unit = 256;

std::uint64_t own_bytes(const Board& board, const Position& position) {
  return bytes_per_tile * board.tile_count() + bytes_per_unit * position.size();
}

struct Box {
  Point low{max_side, max_side};
  Point high{-1, -1};

  void include(Point p) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y)};
  }
  [[nodiscard]] int gap_to(const Box& other) const {
    return std::max({low.x - other.high.x, other.low.x - high.x, 0}) +
           std::max({low.y - other.high.y, other.low.y - high.y, 0});
  }
};

}  // namespace

Snapshot::Snapshot(const Stage& stage, const Board& board, const Position& position, Meter& meter,
                   Settings settings, Hunches hunches)
    : stage_(stage),
      board_(board),
      settings_(settings),
      hunches_(hunches),
      charge_(meter.budget(), own_bytes(board, position)),
      threats_(meter.budget()) {
  Walker walker(board, meter);
  Poll poll(meter.budget());
  units_.resize(position.size());
  posted_.assign(tile_count(), no_unit);
  for (UnitId id = 0; id < stage.unit_count(); ++id) {
    if (position[id].alive()) enlist(id, position[id]);
  }
  units_[std::ranges::min(players_, [this](UnitId a, UnitId b) { return outranks(a, b); })]
      .prime_target = true;

  std::vector<bool> manned(room_count());
  for (const UnitId player : players_) manned[room(units_[player].post)] = true;
  for (const UnitId enemy : enemies_) {
    Fighter& foe = units_[enemy];
    foe.rooted = foe.mov == 0 || board.room_size(room(foe.post)) == 1;
    foe.can_chase = !foe.rooted && manned[room(foe.post)];
    if (foe.loose()) loose_enemies_.push_back(enemy);
    posted_[foe.post] = enemy;
  }
  find_threats(manned, meter);
  find_healable(position, walker, poll);
  find_goals(walker, poll);
  find_stakes(poll);
}

void Snapshot::enlist(UnitId id, const UnitState& state) {
  const Unit& unit = stage_.units[id];
  const int uses = state.uses == unlimited ? unlimited_uses : state.uses;
  units_[id] = {.post = board_.tile_at(state.at),
                .hp = state.hp,
                .max_hp = unit.max_hp,
                .atk = unit.atk,
                .def = unit.def,
                .mov = unit.mov,
                .range = unit.range,
                .uses = unit.range.empty() ? 0 : uses,
                .lord = unit.lord,
                .patient = state.patient};
  longest_range_ = std::max(longest_range_, unit.range.max);
  (unit.is_player() ? players_ : enemies_).push_back(id);
}

void Snapshot::find_threats(const std::vector<bool>& manned, Meter& meter) {
  constexpr std::size_t batch = 1024;
  using Threats = ChargedVector<std::pair<Tile, UnitId>>;
  std::vector<Threats> found((enemies_.size() + batch - 1) / batch, Threats(meter.budget()));
  const auto find_batch = [&](std::size_t index, Walker& walker) {
    std::vector<Tile> ends;
    absl::flat_hash_set<Tile> zone;
    for (const UnitId enemy :
         std::span(enemies_).subspan(index * batch) | std::views::take(batch)) {
      const Fighter& foe = units_[enemy];
      if (foe.uses == 0) continue;
      walker.reach(foe.post, foe.mov, ends);
      zone.erase(zone.begin(), zone.end());
      for (const Tile end : ends) {
        walker.for_each_in_range(end, foe.range, [&](Tile tile) {
          if (manned[room(tile)] && zone.insert(tile).second)
            found[index].emplace_back(tile, enemy);
        });
      }
    }
  };
  for_each_index(
      meter.team(), found.size(), found.size(), [&] { return Walker(board_, meter); }, find_batch);
  threats_ = {tile_count(), meter, [&](std::size_t first, std::size_t end, auto put) {
                for (const auto& [tile, enemy] : found | std::views::join) {
                  if (tile - first < end - first) put(tile, enemy);
                }
              }};
}

// Units never leave their rooms, so the rooms' bounding boxes bound the distance between them.
void Snapshot::find_healable(const Position& position, Walker& walker, Poll& poll) {
  std::vector<Box> boxes;
  for (const UnitId healer : players_) {
    if (stage_.units[healer].heal == 0 || position[healer].heal_uses == 0) continue;
    if (boxes.empty()) {
      boxes.resize(room_count());
      for (Tile tile = 0; tile < board_.tile_count(); ++tile) {
        poll.step();
        boxes[room(tile)].include(board_.point(tile));
      }
    }
    const Box& box = boxes[room(units_[healer].post)];
    for (const UnitId other : players_) {
      const int gap = box.gap_to(boxes[room(units_[other].post)]);
      if (other != healer && gap <= stage_.units[healer].heal_range.max) {
        units_[other].healable = true;
      }
    }
    walker.count(players_.size());
  }
}

void Snapshot::find_goals(Walker& walker, Poll& poll) {
  switch (stage_.objective) {
    case Objective::seize:
      runner_ = stage_.find_lord();
      goals_ = {board_.tile_at(*stage_.throne)};
      return;
    case Objective::rout:
    case Objective::condition:  // no tile is known to matter
      return;
    case Objective::leader:
      break;
  }
  const UnitId lord = stage_.find_lord();
  const UnitId leader = stage_.find_leader();
  if (lord == no_unit || units_[leader].loose()) return;
  std::vector<Tile> zone;
  for (Tile tile = 0; tile < board_.tile_count(); ++tile) {
    poll.step();
    if (threatens(leader, tile)) zone.push_back(tile);
  }
  const auto rival = [&](UnitId player) {
    return player != lord && !contact_tiles(player, leader, zone, walker).empty();
  };
  if (!is_waived(Condition::others_reach_leader) && std::ranges::any_of(players_, rival)) return;
  runner_ = lord;
  goals_ = contact_tiles(lord, leader, zone, walker);
}

// The tiles of the player's room, sorted, where it would touch the enemy that threatens `zone`.
std::vector<Tile> Snapshot::contact_tiles(UnitId player, UnitId enemy, std::span<const Tile> zone,
                                          Walker& walker) const {
  std::vector<Tile> tiles(zone.begin(), zone.end());
  walker.for_each_in_range(units_[enemy].post, units_[player].range,
                           [&](Tile tile) { tiles.push_back(tile); });
  walker.count(zone.size());
  std::erase_if(tiles, [&](Tile tile) { return room(tile) != room(units_[player].post); });
  std::ranges::sort(tiles);
  return tiles;
}

void Snapshot::find_stakes(Poll& poll) {
  if (runner_ == no_unit) {
    for (const UnitId enemy : enemies_) {
      units_[enemy].at_stake = must_die(stage_, stage_.units[enemy]);
    }
    return;
  }
  const int road = room(units_[runner_].post);
  for (Tile tile = 0; tile < board_.tile_count(); ++tile) {
    poll.step(1 + threats(tile).size());
    if (room(tile) != road) continue;
    if (posted_[tile] != no_unit) units_[posted_[tile]].at_stake = true;
    for (const UnitId enemy : threats(tile)) units_[enemy].at_stake = true;
  }
}

std::vector<int> Snapshot::steps_to_goal() const {
  Poll poll(budget());
  std::vector<int> steps(tile_count(), unreachable);
  for (const Tile goal : goals_) steps[goal] = 0;
  for (std::queue open(std::deque(goals_.begin(), goals_.end())); !open.empty(); open.pop()) {
    poll.step();
    for (const Tile next : board_.neighbours(open.front())) {
      if (next == no_tile || steps[next] != unreachable) continue;
      steps[next] = steps[open.front()] + 1;
      open.push(next);
    }
  }
  return steps;
}

}  // namespace seize::relaxation
