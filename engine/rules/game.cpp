#include "engine/rules/game.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>

#include "engine/rules/combat.hpp"
#include "engine/rules/stage_file.hpp"
#include "support/text.hpp"

namespace seize {
namespace {

constexpr std::size_t index_of(Side side) { return static_cast<std::size_t>(side); }

void spend(int& uses) {
  if (uses != unlimited) --uses;
}

}  // namespace

Position start_position(const Stage& stage) {
  Position position;
  position.reserve(stage.units.size());
  for (const Unit& unit : stage.units) {
    position.push_back({unit.at, unit.hp, unit.uses, unit.heal_uses, unit.patient});
  }
  return position;
}

Game::Game(const Stage& stage, const Board& board, Idlers idlers)
    : stage_(&stage),
      board_(&board),
      lord_(stage.find_lord()),
      room_players_(board.room_count(), board.budget()),
      occupants_(board.tile_count(), no_unit, board.budget()),
      players_(stage, board.budget()),
      flood_(board.budget()),
      flooded_(board.tile_count(), 0, board.budget()),
      first_paths_(board.tile_count(), board.budget()),
      poll_(board.budget()) {
  for (UnitId id = 0; id < stage.unit_count(); ++id) {
    sides_[index_of(unit(id).side)].push_back(id);
    if (unit(id).is_player()) room_players_[board.room_at(unit(id).at)].push_back(id);
  }
  for (auto& players : room_players_) {
    std::ranges::sort(players, [this](UnitId a, UnitId b) { return is_better_target(a, b); });
  }
  if (idlers == Idlers::skipped) agenda_.emplace(stage, board.budget());
  set_position(start_position(stage));
  judge_goal();
}

void Game::set_position(const Position& position) {
  for (UnitId id = 0; id < std::ssize(position_); ++id) {
    if (position_[id].alive()) take_off_map(id);
  }
  position_ = position;
  acted_.clear();
  for (UnitId id = 0; id < stage_->unit_count(); ++id) {
    if (!position_[id].alive()) continue;
    put_on_map(id);
    if (position_[id].acted) acted_.push_back(id);
    if (agenda_ && !unit(id).is_player()) agenda_->wake(id);
  }
  judge();
}

void Game::amend(std::span<const std::pair<UnitId, UnitState>> changes) {
  const auto mark = [this](UnitId id, bool is_there) {
    if (!position_[id].alive()) return;
    is_there ? put_on_map(id) : take_off_map(id);
    if (agenda_) agenda_->disturb(position_[id].at);
  };
  for (const auto& [id, state] : changes) mark(id, false);
  for (const auto& [id, state] : changes) {
    position_[id] = state;
    mark(id, true);
    if (state.acted) acted_.push_back(id);
    if (!agenda_ || unit(id).is_player()) continue;
    agenda_->drop(id);
    if (state.alive()) agenda_->wake(id);
  }
  judge();
}

// Board and units

UnitId Game::unit_at(Point p) const {
  const Tile tile = board_->tile_at(p);
  return tile == no_tile ? no_unit : occupants_[tile];
}

bool Game::is_armed(UnitId id) const { return !unit(id).range.empty() && position_[id].uses != 0; }

bool Game::has_staff(UnitId id) const { return unit(id).heal > 0 && position_[id].heal_uses != 0; }

// No unit farther than this can be attacked by `id` in one turn, or stand in its way.
int Game::reach(UnitId id) const {
  const int longest_path = board_->room_size(board_->room_at(unit(id).at)) - 1;
  return std::min(unit(id).mov, longest_path) + unit(id).range.max;
}

// The living units of a side within `radius`, from the list if that is short, or else from the map.
std::vector<UnitId> Game::units_near(Point centre, int radius, Side side) const {
  std::vector<UnitId> found;
  const std::vector<UnitId>& all = sides_[index_of(side)];
  const auto area = 2 * static_cast<std::uint64_t>(radius) * radius;
  poll_.step(1 + std::min<std::uint64_t>(area, all.size()));
  if (area >= all.size()) {
    for (const UnitId id : all) {
      if (position_[id].alive() && distance(position_[id].at, centre) <= radius) {
        found.push_back(id);
      }
    }
    return found;
  }
  if (side == Side::player) {
    players_.for_each_near(centre, radius, [&](UnitId id) {
      if (distance(position_[id].at, centre) <= radius) found.push_back(id);
    });
    return found;
  }
  for (int dy = -radius; dy <= radius; ++dy) {
    const int span = radius - std::abs(dy);
    stage_->map.for_each_floor(centre.y + dy, centre.x - span, centre.x + span, [&](Point tile) {
      const UnitId id = unit_at(tile);
      if (id != no_unit && unit(id).side == side) found.push_back(id);
    });
  }
  return found;
}

// The first tile, in the order of paths, where the unit may end a move and `is_goal` holds.
template <class IsGoal>
std::optional<Point> Game::find_destination(UnitId id, IsGoal is_goal) const {
  // On a vast map, a short list is sooner scanned than marked.
  const std::size_t most_scanned =
      std::cmp_greater(board_->tile_count(), SparseArray::longest_plain) ? 16 : 0;
  std::size_t marked = 0;
  const auto is_flooded = [&](Tile tile) {
    if (flood_.size() <= most_scanned) return std::ranges::count(flood_, tile, &Step::tile) > 0;
    for (; marked < flood_.size(); ++marked) flooded_.set(flood_[marked].tile, 1);
    return flooded_[tile] != 0;
  };
  std::optional<Point> found;
  flood_.assign(1, {board_->tile_at(position_[id].at), 0});
  for (std::size_t head = 0; head < flood_.size() && !found; ++head, poll_.step()) {
    const auto [tile, length] = flood_[head];
    const bool may_end = occupants_[tile] == no_unit || occupants_[tile] == id;
    if (may_end && is_goal(board_->point(tile))) found = board_->point(tile);
    if (length == unit(id).mov) continue;
    for (const Tile next : board_->neighbours(tile)) {
      if (next == no_tile || is_flooded(next)) continue;
      if (occupants_[next] != no_unit && hostile(id, occupants_[next])) continue;
      flood_.push_back({next, length + 1});
    }
  }
  for (const Step& step : std::span(flood_).first(marked)) flooded_.set(step.tile, 0);
  return found;
}

std::vector<Point> Game::destinations(UnitId id) const {
  std::vector<Point> ends;
  find_destination(id, [&](Point end) {
    ends.push_back(end);
    return false;
  });
  return ends;
}

// The player phase

std::vector<Action> Game::legal_actions(UnitId id) const {
  std::vector<Action> actions;
  if (!position_[id].alive() || position_[id].acted) return actions;
  const Unit& actor = unit(id);
  for (const Point to : destinations(id)) {
    actions.push_back({id, to});
    if (is_armed(id)) {
      for (const UnitId enemy : units_near(to, actor.range.max, Side::enemy)) {
        if (!actor.range.contains(distance(to, position_[enemy].at))) continue;
        actions.push_back({id, to, Deed::attack, enemy});
      }
    }
    if (!has_staff(id)) continue;
    for (const UnitId ally : units_near(to, actor.heal_range.max, Side::player)) {
      if (ally == id || position_[ally].hp == unit(ally).max_hp) continue;
      if (!actor.heal_range.contains(distance(to, position_[ally].at))) continue;
      actions.push_back({id, to, Deed::heal, ally});
    }
  }
  return actions;
}

std::optional<std::string> Game::why_illegal(const Action& action) const {
  if (!unit(action.unit).is_player()) return "is an enemy, and a plan moves only player units";
  if (!position_[action.unit].alive()) return "is dead";
  if (position_[action.unit].acted) return "has already acted in this round";
  if (auto rule = why_illegal_move(action)) return rule;
  return action.deed == Deed::none ? std::nullopt : why_illegal_deed(action);
}

// Whether the unit gets there over empty tiles without a turn, as most moves of a long plan do.
bool Game::lies_straight_ahead(UnitId id, Point to) const {
  const Point from = position_[id].at;
  if ((from.x == to.x) == (from.y == to.y)) return false;
  const int direction = from.y == to.y ? int{from.x < to.x} : 2 + int{from.y < to.y};
  Tile tile = board_->tile_at(from);
  const int steps = distance(from, to);
  for (int left = std::min(steps, unit(id).mov); left > 0; --left, poll_.step()) {
    tile = board_->neighbours(tile)[direction];
    if (tile == no_tile || occupants_[tile] != no_unit) return false;
  }
  return board_->point(tile) == to;
}

std::optional<std::string> Game::why_illegal_move(const Action& action) const {
  if (lies_straight_ahead(action.unit, action.to)) return std::nullopt;
  if (find_destination(action.unit, [&](Point end) { return end == action.to; }))
    return std::nullopt;
  const std::string refusal = fmt::format("cannot move to ({}, {}): ", action.to.x, action.to.y);
  if (!stage_->map.is_floor(action.to)) return refusal + "it is a wall";
  if (const UnitId other = unit_at(action.to); other != no_unit) {
    return refusal + quote(unit(other).name) + " stands there";
  }
  const Point from = position_[action.unit].at;
  return refusal + fmt::format("no path of at most {} from ({}, {}) avoids walls and enemies",
                               counted(unit(action.unit).mov, "step"), from.x, from.y);
}

std::optional<std::string> Game::why_illegal_deed(const Action& action) const {
  const bool attacks = action.deed == Deed::attack;
  const Unit& target = unit(action.target);
  const auto refuse = [&](std::string_view rule) {
    return fmt::format("cannot {} {}: {}", attacks ? "attack" : "heal", quote(target.name), rule);
  };
  if (attacks && !is_armed(action.unit)) return refuse("it has no weapon with a use left");
  if (attacks && target.is_player()) return refuse("the target is not an enemy");
  if (!attacks && !has_staff(action.unit)) return refuse("it has no staff with a use left");
  if (!attacks && (!target.is_player() || action.target == action.unit)) {
    return refuse("the target is not another player unit");
  }
  if (!position_[action.target].alive()) return refuse("the target is dead");
  if (!attacks && position_[action.target].hp == target.max_hp) {
    return refuse("the target is at full HP");
  }
  const Range range = attacks ? unit(action.unit).range : unit(action.unit).heal_range;
  const int gap = distance(action.to, position_[action.target].at);
  if (range.contains(gap)) return std::nullopt;
  return refuse(fmt::format("the distance is {}, out of range {}", gap, to_string(range)));
}

void Game::play(const Action& action) {
  assert(outcome_ == Outcome::open && !why_illegal(action));
  position_[action.unit].acted = true;
  acted_.push_back(action.unit);
  move(action.unit, action.to);
  judge();
  const Deed deed = outcome_ == Outcome::open ? action.deed : Deed::none;
  if (deed == Deed::attack) fight(action.unit, action.target);
  if (deed == Deed::heal) heal(action.unit, action.target);
  judge_keep();
}

// The enemy phase

void Game::enemy_phase() {
  assert(outcome_ == Outcome::open);
  for (const UnitId id : acted_) position_[id].acted = false;
  acted_.clear();
  poll_.step();
  if (!agenda_) {
    for (const UnitId enemy : sides_[index_of(Side::enemy)]) take_turn(enemy);
  } else {
    for (UnitId id = no_unit; (id = agenda_->next_awake(id)) != no_unit;) take_turn(id);
  }
  judge_goal();
}

void Game::take_turn(UnitId enemy) {
  if (outcome_ != Outcome::open || !position_[enemy].alive()) return;
  poll_.step(8);
  bool is_idle = false;
  if (const std::optional<Action> attack = choose_attack(enemy)) {
    const std::pair before(position_[enemy], position_[attack->target]);
    move(enemy, attack->to);
    fight(enemy, attack->target);
    is_idle =
        events_ == nullptr && before == std::pair(position_[enemy], position_[attack->target]);
  } else {
    is_idle = !try_chase(enemy);
  }
  if (is_idle && agenda_) agenda_->sleep(enemy, position_[enemy].at, reach(enemy));
  judge_keep();
}

bool Game::is_better_target(UnitId a, UnitId b) const {
  return target_rank(unit(a).def, a) < target_rank(unit(b).def, b);
}

std::optional<Action> Game::choose_attack(UnitId enemy) const {
  if (!is_armed(enemy)) return std::nullopt;
  std::vector<UnitId> targets = units_near(position_[enemy].at, reach(enemy), Side::player);
  if (targets.empty()) return std::nullopt;
  std::ranges::sort(targets, [this](UnitId a, UnitId b) { return is_better_target(a, b); });
  const std::vector<Point> ends = destinations(enemy);
  for (const UnitId target : targets) {
    poll_.step(ends.size());
    for (const Point end : ends) {
      if (!unit(enemy).range.contains(distance(end, position_[target].at))) continue;
      return Action{enemy, end, Deed::attack, target};
    }
  }
  return std::nullopt;
}

bool Game::try_chase(UnitId enemy) {
  if (position_[enemy].patient) return false;
  const auto& players = room_players_[board_->room_at(position_[enemy].at)];
  const auto target =
      std::ranges::find_if(players, [&](UnitId id) { return position_[id].alive(); });
  poll_.step(1 + (target - players.begin()));
  if (target == players.end()) return false;

  Point last_free = position_[enemy].at;
  int steps = unit(enemy).mov;
  const auto step = [&](unsigned /*direction*/, Tile tile) {
    if (occupants_[tile] == no_unit) last_free = board_->point(tile);
    return --steps > 0 && (occupants_[tile] == no_unit || !hostile(enemy, occupants_[tile]));
  };
  const Tile goal = board_->tile_at(position_[*target].at);
  if (steps > 0) first_paths_.follow(*board_, board_->tile_at(last_free), goal, poll_, step);
  move(enemy, last_free);
  return true;
}

// Effects

void Game::note(UnitId id) {
  if (journal_ != nullptr) journal_->emplace_back(id, position_[id]);
}

void Game::move(UnitId id, Point to) {
  const Point from = position_[id].at;
  if (from == to) return;
  note(id);
  occupants_.set(board_->tile_at(from), no_unit);
  occupants_.set(board_->tile_at(to), id);
  position_[id].at = to;
  if (unit(id).is_player()) players_.move(id, to);
  if (events_ != nullptr) events_->push_back({Event::Kind::move, id, no_unit, from, to});
  if (!agenda_) return;
  agenda_->disturb(from);
  agenda_->disturb(to);
}

void Game::fight(UnitId attacker, UnitId defender) {
  note(attacker);
  note(defender);
  const UnitId enemy = unit(attacker).is_player() ? defender : attacker;
  if (unit(enemy).temper_is_watched ||
      !room_players_[board_->room_at(position_[enemy].at)].empty()) {
    position_[enemy].patient = false;
  }
  if (agenda_) agenda_->wake(enemy);

  const int gap = distance(position_[attacker].at, position_[defender].at);
  const Range reply = counter_range(stage_->counters, unit(defender).range);
  const Fallen fallen =
      resolve_combat([&] { return strike(attacker, defender, Event::Kind::attack); },
                     [&] { return is_armed(defender) && reply.contains(gap); },
                     [&] { return strike(defender, attacker, Event::Kind::counter); });
  if (fallen != Fallen::nobody) remove(fallen == Fallen::attacker ? attacker : defender);
}

// True if the victim dies.
bool Game::strike(UnitId striker, UnitId victim, Event::Kind kind) {
  spend(position_[striker].uses);
  UnitState& hit = position_[victim];
  hit.hp = std::max(0, hit.hp - damage(unit(striker).atk, unit(victim).def));
  if (events_ != nullptr) {
    events_->push_back({kind, striker, victim, position_[striker].at, hit.at, hit.hp});
  }
  return !hit.alive();
}

void Game::heal(UnitId healer, UnitId patient) {
  note(healer);
  note(patient);
  spend(position_[healer].heal_uses);
  UnitState& state = position_[patient];
  state.hp = healed(state.hp, unit(patient).max_hp, unit(healer).heal);
  if (events_ == nullptr) return;
  events_->push_back(
      {Event::Kind::heal, healer, patient, position_[healer].at, state.at, state.hp});
}

void Game::remove(UnitId id) {
  const Point at = position_[id].at;
  take_off_map(id);
  position_[id] = {};
  if (agenda_) {
    if (!unit(id).is_player()) agenda_->drop(id);
    agenda_->disturb(at);
  }
  judge();
}

void Game::put_on_map(UnitId id) {
  occupants_.set(board_->tile_at(position_[id].at), id);
  if (unit(id).is_player()) players_.add(id, position_[id].at);
  count_living(id, 1);
}

void Game::take_off_map(UnitId id) {
  occupants_.set(board_->tile_at(position_[id].at), no_unit);
  if (unit(id).is_player()) players_.remove(id);
  count_living(id, -1);
}

void Game::count_living(UnitId id, int change) {
  living_[index_of(unit(id).side)] += change;
  if (must_die(*stage_, unit(id))) doomed_ += change;
}

}  // namespace seize
